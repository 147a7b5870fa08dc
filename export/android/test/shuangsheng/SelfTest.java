package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Checks this library and its weights against the answers that Python gave when they were exported. */
public final class SelfTest {
    private static final int FORMAT = 1;
    /** What another order of float sums may change a logit by, as a share of its size or the best one's. */
    private static final double TOLERANCE = 1e-3;
    private static final double CHANCE_TOLERANCE = 1e-3;
    /** The logit in a vector where the network rules an action out. */
    private static final double RULED_OUT = -1e9;

    private SelfTest() {}

    /**
     * Checks a bot against every golden vector.
     *
     * @param bot loaded from the same export as the vectors
     * @param golden the export's {@code shuangsheng-golden.jsonl}. The stream is closed
     * @return the number of vectors
     * @throws AssertionError at the first difference
     * @throws IOException if the stream cannot be read
     */
    public static int run(Bot bot, InputStream golden) throws IOException {
        Require.given(golden, "the stream of golden vectors");
        BufferedReader lines = new BufferedReader(new InputStreamReader(golden, "UTF-8"));
        int count = 0;
        try {
            Map<?, ?> header = Json.parseObject(Require.given(nextLine(lines), "the first line"));
            same("the golden vectors' format", FORMAT, JsonViews.number(header, "format"));
            String checksum = String.format(Locale.US, "%08x", bot.network.checksum);
            same("the checksum of the weights, which must be from the same export,", header.get("weights"), checksum);
            for (String line = nextLine(lines); line != null; line = nextLine(lines)) {
                check(bot, Json.parseObject(line), "vector " + (count + 1) + ": ");
                count++;
            }
            same("the number of vectors", JsonViews.number(header, "vectors"), count);
            return count;
        } catch (IllegalArgumentException unreadable) {
            throw new AssertionError("cannot read golden vector " + (count + 1) + ": " + unreadable.getMessage());
        } finally {
            lines.close();
        }
    }

    /**
     * Runs the self-test from the command line, and exits with 1 at a difference.
     *
     * @param args the weights' file, the golden vectors' file, and optionally "pipe" to use a {@link PipeEvaluator}
     */
    public static void main(String[] args) {
        try {
            Require.that(args.length == 2 || args.length == 3, "give two files: the weights, and the golden vectors");
            int count = run(PipeEvaluator.bot(args[0], args.length == 3), new FileInputStream(args[1]));
            System.out.println("All " + count + " golden vectors agree.");
        } catch (AssertionError | IOException | IllegalArgumentException failure) {
            System.err.println("error: " + failure.getMessage());
            System.exit(1);
        }
    }

    private static String nextLine(BufferedReader lines) throws IOException {
        String line = lines.readLine();
        while (line != null && line.trim().isEmpty()) {
            line = lines.readLine();
        }
        return line;
    }

    private static void check(Bot bot, Map<?, ?> vector, String where) {
        View view = JsonViews.read(Json.as(Map.class, vector.get("view"), "view"));
        Sight sight = view.sight;
        Cards picked = sight.order.pack(JsonViews.cards(vector, "picked"), "picked");
        long allowed = Legal.actions(sight, picked);
        byte[] mask = bytes(vector, "mask", Legal.ACTIONS);
        for (int action = 0; action < Legal.ACTIONS; action++) {
            same(where + "the mask of action " + action, mask[action] != 0, Bits.has(allowed, action));
        }
        Network network = bot.network;
        Observation observation = network.observe(sight, picked, allowed);
        checkObservation(bytes(vector, "observation", observation.only(network.groups).length), observation, network,
                where);
        Inference policy = network.inference();
        float[] logits = policy.logits(observation);
        checkLogits(JsonViews.list(vector, "logits"), logits, allowed, where);
        same(where + "the action", JsonViews.number(vector, "action"), Network.argmax(logits, allowed));
        if (vector.containsKey("outcome")) {
            checkChances(JsonViews.list(vector, "outcome"), policy.outcome(observation), where + "the outcome");
        }
        if (vector.containsKey("belief")) {
            checkBeliefs(JsonViews.list(vector, "belief"), policy.beliefs(observation), where);
        }
        List<Card> move = picked.isEmpty() ? bot.choose(view) : sight.order.list(policy.greedyMove(sight, picked));
        same(where + "the move", JsonViews.cards(vector, "move"), move);
        same(where + "whether the move is legal", true, view.isLegal(move));
    }

    private static void checkObservation(byte[] expected, Observation found, Network network, String where) {
        int next = 0;
        for (Part.Group group : network.groups) {
            for (Part part : Part.values()) {
                for (int index = 0; part.group == group && index < part.rows * group.columns; index++, next++) {
                    if ((expected[next] & 0xFF) != found.get(part, index)) {
                        same(where + "byte " + index + " of " + part, expected[next] & 0xFF, found.get(part, index));
                    }
                }
            }
        }
    }

    private static void checkLogits(List<?> expected, float[] logits, long allowed, String where) {
        same(where + "the number of logits", expected.size(), Bits.count(allowed));
        double scale = Math.max(1, Math.abs(logits[Network.argmax(logits, allowed)]));
        for (Object value : expected) {
            int action = Bits.lowest(allowed);
            allowed &= allowed - 1;
            double logit = Json.as(Number.class, value, "a logit").doubleValue();
            if (Math.abs(Math.max(RULED_OUT, logits[action]) - logit) > TOLERANCE * Math.max(scale, Math.abs(logit))) {
                same(where + "the logit of action " + action, logit, logits[action]);
            }
        }
    }

    private static void checkBeliefs(List<?> expected, double[][] beliefs, String where) {
        same(where + "the number of beliefs", expected.size(), beliefs.length);
        for (int slot = 0; slot < beliefs.length; slot++) {
            List<?> places = Json.as(List.class, expected.get(slot), "a belief");
            checkChances(places, beliefs[slot], where + "the belief of slot " + slot);
        }
    }

    private static void checkChances(List<?> expected, double[] chances, String what) {
        same(what + "'s length", expected.size(), chances.length);
        for (int index = 0; index < chances.length; index++) {
            double chance = Json.as(Number.class, expected.get(index), "a chance").doubleValue();
            if (Math.abs(chances[index] - chance) > CHANCE_TOLERANCE) {
                same(what + " at " + index, chance, chances[index]);
            }
        }
    }

    private static byte[] bytes(Map<?, ?> vector, String field, int length) {
        String hex = Json.as(String.class, vector.get(field), field);
        Require.that(hex.length() == 2 * length, "the %s has %d bytes, not %d", field, hex.length() / 2, length);
        byte[] bytes = new byte[length];
        for (int index = 0; index < length; index++) {
            bytes[index] = (byte) Integer.parseInt(hex.substring(2 * index, 2 * index + 2), 16);
        }
        return bytes;
    }

    private static void same(String what, Object expected, Object found) {
        if (!found.equals(expected)) {
            throw new AssertionError(what + " should be " + expected + ", but is " + found);
        }
    }
}
