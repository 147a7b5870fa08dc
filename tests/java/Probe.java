package shuangsheng;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shows the library's insides to Python. Each line has a "view" and a "probe", and gets a line of JSON. */
public final class Probe {
    public static void main(String[] args) throws Exception {
        Bot bot = Bot.load(new FileInputStream(args[0]));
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
        if (json.get("probe").equals("match")) {
            return Referee.replay(json);
        }
        Map<?, ?> fields = (Map<?, ?>) json.get("view");
        View view = JsonViews.read(fields);
        Difficulty difficulty =
                json.containsKey("level") ? JsonViews.named(Difficulty.values(), json, "level") : Difficulty.HARD;
        List<Object> answers = new ArrayList<>();
        switch ((String) json.get("probe")) {
            case "decision":
                Sight sight = Boolean.TRUE.equals(json.get("forgets")) ? view.sight.forgetting() : view.sight;
                Cards picked = sight.order.pack(JsonViews.cards(json, "picked"), "picked");
                long allowed = Legal.actions(sight, picked);
                Observation observation = bot.network.observe(sight, picked, allowed);
                answers.add("\"" + Base64.getEncoder().encodeToString(observation.only(bot.network.groups)) + "\"");
                answers.add(allowed);
                answers.add(Network.argmax(bot.network.inference().logits(observation), allowed));
                answers.add(Manners.mustPass(sight, allowed));
                answers.add(Manners.decentActions(sight, picked, allowed));
                answers.add(picked.isEmpty() && view.ask() == View.Ask.PLAY ? Manners.obviousCards(sight, allowed) : 0);
                return answers;
            case "legal":
                Refusal refusal = view.whyIllegal(JsonViews.cards(json, "cards"));
                return refusal == null ? null : Json.quote(refusal.code());
            case "screen":
                answers.add(view.toJson());
                answers.add(ViewWriter.names(view.hand()));
                answers.add(ViewWriter.names(view.pickable(JsonViews.cards(json, "picked"))));
                answers.add(view.openBids().stream().map(ViewWriter::names).collect(Collectors.toList()));
                return answers;
            case "hints":
                return bot.hints(view, JsonViews.number(json, "count"), difficulty, 0).stream().map(Probe::described)
                        .collect(Collectors.toList());
            case "critic":
                Deal deal = new Deal(view.sight).restart(world(view.sight, json));
                return Arrays.toString(bot.network.inference().predictOutcome(deal));
            case "search":
                return searched(playouts(bot, view.sight, json), JsonViews.number(json, "count"));
            case "estimates":
                return estimated(playouts(bot, view.sight, json), JsonViews.list(json, "moves"));
            case "appraisals":
                return appraised(playouts(bot, view.sight, json), view, JsonViews.number(json, "count"));
            case "worlds":
                return Arrays.deepToString(meanCopies(bot, view.sight, JsonViews.number(json, "count")));
            case "worth":
                return Arrays.deepToString(view.sight.table.worth());
            case "timed":
                long start = System.nanoTime();
                answers.add(ViewWriter.names(bot.searchFor(view, 0, JsonViews.number(json, "millis"))));
                answers.add((System.nanoTime() - start) / 1000000);
                return answers;
            case "seeds":
                for (int seed = 0; seed < JsonViews.number(json, "count"); seed++) {
                    answers.add(ViewWriter.names(bot.choose(view, difficulty, seed)));
                }
                return answers;
            case "threads":
                return onThreads(bot, view, difficulty, JsonViews.number(json, "count"));
            case "level":
                return difficulty.skill();
            default:
                throw new AssertionError("unknown probe");
        }
    }

    private static World world(Sight sight, Map<?, ?> json) {
        Cards[] hands = JsonViews.list(json, "hands").stream()
                .map(hand -> sight.order.pack(JsonViews.cards(hand, "a hand"), "a hand")).toArray(Cards[]::new);
        Cards kitty = sight.order.pack(JsonViews.cards(json, "kitty"), "the kitty");
        return new World(sight, hands, kitty, JsonViews.cards(json, "deck").toArray(new Card[0]));
    }

    /** By seat and slot, the mean number of copies in so many worlds. */
    private static double[][] meanCopies(Bot bot, Sight sight, int count) {
        double[][] copies = new double[4][Order.SLOTS];
        WorldSampler sampler = new WorldSampler(sight, bot.network.inference());
        Random random = new Random(0);
        for (int drawn = 0; drawn < count; drawn++) {
            World world = sampler.draw(random);
            for (int each = 0; each < 4 * Order.SLOTS; each++) {
                copies[each % 4][each / 4] += world.hands[each % 4].copies(each / 4) / (double) count;
            }
        }
        return copies;
    }

    /** Playouts in the question's worlds. */
    private static Playouts playouts(Bot bot, Sight sight, Map<?, ?> json) {
        Playouts playouts = new Playouts(bot.network.inference(), sight, JsonViews.number(json, "count"), new Random(0));
        JsonViews.list(json, "worlds").forEach(each -> playouts.worlds.add(world(sight, (Map<?, ?>) each)));
        return playouts;
    }

    private static List<Cards> ranking(Playouts playouts, int worlds) {
        return Search.ranking(playouts, playouts.policy.greedyMove(playouts.sight, Cards.NONE), worlds, Deadline.NEVER);
    }

    /** Best first, each move with its value estimate in each world in which it was tried. */
    private static Object searched(Playouts playouts, int worlds) {
        return ranking(playouts, worlds).stream()
                .map(move -> List.of(ViewWriter.names(playouts.sight.order.list(move)),
                        Arrays.deepToString(playouts.of(move).toArray())))
                .collect(Collectors.toList());
    }

    /** EXPERT's three hints. */
    private static Object appraised(Playouts playouts, View view, int worlds) {
        int count = playouts.budget.shareOf(worlds);
        return new Hints(playouts, count, count).startingWith(ranking(playouts, worlds), 3, view.host, Deadline.NEVER)
                .stream().map(Probe::described).collect(Collectors.toList());
    }

    private static Object described(Hint hint) {
        Object reasons = hint.reasons().stream()
                .map(each -> List.of(each.code(), each.english(), each.chinese()))
                .map(texts -> texts.stream().map(Json::quote).collect(Collectors.toList()))
                .collect(Collectors.toList());
        return List.of(ViewWriter.names(hint.cards()), hint.chance(), hint.winChance(), hint.score(), reasons,
                hint.isAboutEqual(), hint.isBetter());
    }

    /** Each move's value estimate in each world. */
    private static Object estimated(Playouts playouts, List<?> named) {
        List<Cards> moves = named.stream()
                .map(move -> playouts.sight.order.pack(JsonViews.cards(move, "a move"), "a move"))
                .collect(Collectors.toList());
        playouts.run(moves, playouts.worlds.size(), Deadline.NEVER);
        return moves.stream().map(move -> Arrays.deepToString(playouts.of(move).toArray()))
                .collect(Collectors.toList());
    }

    /** As "seeds", but with one bot and one view shared by four threads. */
    private static Object onThreads(Bot bot, View view, Difficulty difficulty, int count) {
        ForkJoinPool pool = new ForkJoinPool(4);
        try {
            return pool.submit(() -> IntStream.range(0, count).parallel()
                    .mapToObj(seed -> ViewWriter.names(bot.choose(view, difficulty, seed)))
                    .collect(Collectors.toList())).join();
        } finally {
            pool.shutdown();
        }
    }
}
