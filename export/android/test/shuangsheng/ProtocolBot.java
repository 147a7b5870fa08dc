package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.Map;

/** The library as a program that answers the bot protocol, so that the very code that ships can be measured. */
public final class ProtocolBot {
    private ProtocolBot() {}

    /** Arguments: the weights, and optionally a difficulty. A view may carry a "seed"; the default is 0. */
    public static void main(String[] words) {
        try {
            Require.that(words.length == 1 || words.length == 2, "give the weights, and optionally a difficulty");
            Map<String, String> options = Collections.singletonMap("difficulty", words.length > 1 ? words[1] : "hard");
            serve(Bot.load(new FileInputStream(words[0])), JsonViews.named(Difficulty.values(), options, "difficulty"));
        } catch (IOException | IllegalArgumentException failure) {
            System.err.println("error: " + failure.getMessage());
            System.exit(1);
        }
    }

    private static void serve(Bot bot, Difficulty difficulty) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (!line.trim().isEmpty()) {
                System.out.println(answer(bot, difficulty, line));
                System.out.flush();
            }
        }
    }

    private static String answer(Bot bot, Difficulty difficulty, String line) {
        try {
            Map<?, ?> json = Json.parseObject(line);
            long seed = json.get("seed") == null ? 0 : Json.as(Long.class, json.get("seed"), "seed");
            return "{\"cards\": " + ViewWriter.names(bot.choose(JsonViews.read(json), difficulty, seed)) + "}";
        } catch (IllegalArgumentException refused) {
            return "{\"error\": " + Json.quote(refused.getMessage()) + "}";
        }
    }
}
