package shuangsheng;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The library as a program that answers the bot protocol, so that the very code that ships can be measured. */
public final class ProtocolBot {
    private ProtocolBot() {}

    /**
     * Arguments: the weights; optionally a skill or "expert"; and then "pipe" to use a {@link PipeEvaluator}. A view
     * may carry a "seed"; the default is 0.
     */
    public static void main(String[] words) {
        try {
            Require.that(1 <= words.length && words.length <= 3, "give the weights, and optionally a skill or expert");
            serve(PipeEvaluator.bot(words[0], words.length == 3), words.length > 1 ? words[1] : "100");
        } catch (IOException | IllegalArgumentException failure) {
            System.err.println("error: " + failure.getMessage());
            System.exit(1);
        }
    }

    private static void serve(Bot bot, String level) throws IOException {
        for (String line = PipeEvaluator.INPUT.readLine(); line != null; line = PipeEvaluator.INPUT.readLine()) {
            if (!line.trim().isEmpty()) {
                System.out.println(answer(bot, level, line));
                System.out.flush();
            }
        }
    }

    private static String answer(Bot bot, String level, String line) {
        try {
            Map<?, ?> json = Json.parseObject(line);
            long seed = json.get("seed") == null ? 0 : Json.as(Long.class, json.get("seed"), "seed");
            View view = JsonViews.read(json);
            List<Card> move = level.equals("expert")
                    ? bot.choose(view, Difficulty.EXPERT, seed)
                    : bot.chooseAt(view, Integer.parseInt(level), seed);
            return "{\"cards\": " + ViewWriter.names(move) + "}";
        } catch (IllegalArgumentException refused) {
            return "{\"error\": " + Json.quote(refused.getMessage()) + "}";
        }
    }
}
