package shuangsheng;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The library as a program that answers the bot protocol, so that the very code that ships can be measured. */
public final class ProtocolBot {
    private ProtocolBot() {}

    /**
     * Answers each view on standard input with a line on standard output. A view may carry a "seed", which is 0 by
     * default.
     *
     * @param args the weights' file; optionally a skill from 0 to 100, or "expert"; and then "pipe" to use a
     *     {@link PipeEvaluator}
     */
    public static void main(String[] args) {
        try {
            Require.that(1 <= args.length && args.length <= 3, "give the weights, and optionally a skill or expert");
            serve(PipeEvaluator.bot(args[0], args.length == 3), args.length > 1 ? args[1] : "100");
        } catch (IOException | IllegalArgumentException failure) {
            System.err.println("error: " + failure.getMessage());
            System.exit(1);
        }
    }

    private static void serve(Bot bot, String difficulty) throws IOException {
        for (String line = PipeEvaluator.INPUT.readLine(); line != null; line = PipeEvaluator.INPUT.readLine()) {
            if (!line.trim().isEmpty()) {
                System.out.println(answer(bot, difficulty, line));
                System.out.flush();
            }
        }
    }

    private static String answer(Bot bot, String difficulty, String line) {
        try {
            Map<?, ?> json = Json.parseObject(line);
            long seed = json.get("seed") == null ? 0 : Json.as(Long.class, json.get("seed"), "seed");
            View view = JsonViews.read(json);
            List<Card> move = difficulty.equals("expert")
                    ? bot.choose(view, Difficulty.EXPERT, seed)
                    : bot.chooseAt(view, Integer.parseInt(difficulty), seed);
            return "{\"cards\": " + ViewWriter.names(move) + "}";
        } catch (IllegalArgumentException refused) {
            return "{\"error\": " + Json.quote(refused.getMessage()) + "}";
        }
    }
}
