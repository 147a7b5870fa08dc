package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shows the library's insides to Python. Each line has a "view" and a "probe", and gets a line of JSON. */
public final class Probe {
    public static void main(String[] words) throws Exception {
        Bot bot = Bot.load(new FileInputStream(words[0]));
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            try {
                System.out.println(answer(bot, Json.parseObject(line)));
            } catch (IllegalArgumentException refused) {
                System.out.println("{\"error\": " + Json.quote(refused.getMessage()) + "}");
            }
        }
    }

    private static Object answer(Bot bot, Map<?, ?> json) {
        Map<?, ?> fields = (Map<?, ?>) json.get("view");
        View view = JsonViews.read(fields);
        Difficulty level =
                json.containsKey("level") ? JsonViews.named(Difficulty.values(), json, "level") : Difficulty.HARD;
        List<Object> answers = new ArrayList<>();
        switch ((String) json.get("probe")) {
            case "decision":
                Sight sight = view.sight.asRememberedAt(level);
                Cards picked = sight.order.pack(JsonViews.cards(json, "picked"), "picked");
                long allowed = Legal.actions(sight, picked);
                Observation observation = bot.network.observe(sight, picked, allowed);
                answers.add("\"" + Base64.getEncoder().encodeToString(observation.bytes) + "\"");
                answers.add(allowed);
                answers.add(Network.best(bot.network.logits(observation, allowed)));
                return answers;
            case "legal":
                return view.isLegal(JsonViews.cards(json, "cards"));
            case "hints":
                for (Hint hint : bot.hints(view, JsonViews.number(json, "count"))) {
                    answers.add("[" + JsonViews.write(hint.cards()) + ", " + hint.chance() + "]");
                }
                return answers;
            case "seeds":
                for (int seed = 0; seed < JsonViews.number(json, "count"); seed++) {
                    answers.add(JsonViews.write(bot.choose(view, level, seed)));
                }
                return answers;
            case "threads":
                return onThreads(bot, view, level, JsonViews.number(json, "count"));
            case "level":
                return Arrays.asList(level.countsCards, level.readsPlayers, level.temperature, level.plausible);
            default:
                throw new AssertionError("unknown probe");
        }
    }

    /** As "seeds", but with one bot and one view shared by four threads. */
    private static Object onThreads(Bot bot, View view, Difficulty level, int count) {
        ForkJoinPool pool = new ForkJoinPool(4);
        try {
            return pool.submit(() -> IntStream.range(0, count).parallel()
                    .mapToObj(seed -> JsonViews.write(bot.choose(view, level, seed)))
                    .collect(Collectors.toList())).join();
        } finally {
            pool.shutdown();
        }
    }
}
