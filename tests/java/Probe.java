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
                for (Hint hint : bot.hints(view, JsonViews.number(json, "count"), difficulty, 0)) {
                    Object reasons = hint.reasons().stream()
                            .map(each -> List.of(each.code(), each.english(), each.chinese()))
                            .map(texts -> texts.stream().map(Json::quote).collect(Collectors.toList()))
                            .collect(Collectors.toList());
                    answers.add(List.of(ViewWriter.names(hint.cards()), hint.chance(), hint.winChance(), reasons,
                            hint.score()));
                }
                return answers;
            case "critic":
                Deal deal = new Deal(view.sight).restart(world(view.sight, json));
                return Arrays.toString(bot.network.inference().predictOutcome(deal));
            case "search":
                return searched(bot, view.sight, JsonViews.list(json, "worlds"));
            case "estimates":
                return estimated(bot, view.sight, JsonViews.list(json, "moves"), JsonViews.list(json, "worlds"));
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
        for (World world : sampler.draw(count, new Random(0), Deadline.NEVER)) {
            for (int each = 0; each < 4 * Order.SLOTS; each++) {
                copies[each % 4][each / 4] += world.hands[each % 4].copies(each / 4) / (double) count;
            }
        }
        return copies;
    }

    /** Best first, each move with its chance, and its value estimate in each world in which it was tried. */
    private static Object searched(Bot bot, Sight sight, List<?> given) {
        Search search = new Search(bot.network.inference(), sight, true, Deadline.NEVER);
        List<World> worlds = given.stream().map(each -> world(sight, (Map<?, ?>) each)).collect(Collectors.toList());
        Cards greedyMove = bot.network.inference().greedyMove(sight, Cards.NONE);
        return search.ranked(search.candidates(greedyMove), worlds).stream()
                .map(candidate -> List.of(ViewWriter.names(sight.order.list(candidate.move)), candidate.chance,
                        Arrays.deepToString(candidate.valueEstimates.toArray())))
                .collect(Collectors.toList());
    }

    /** For each move, the value estimate that a hint takes from each world. */
    private static Object estimated(Bot bot, Sight sight, List<?> moves, List<?> worlds) {
        List<Search.Candidate> candidates = moves.stream()
                .map(move -> new Search.Candidate(sight.order.pack(JsonViews.cards(move, "a move"), "a move"), 1))
                .collect(Collectors.toList());
        Search search = new Search(bot.network.inference(), sight, false, Deadline.NEVER);
        worlds.forEach(each -> search.evaluateAll(candidates, world(sight, (Map<?, ?>) each)));
        return candidates.stream().map(each -> Arrays.deepToString(each.valueEstimates.toArray()))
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
