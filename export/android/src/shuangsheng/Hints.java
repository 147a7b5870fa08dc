package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Puts the policy's likeliest moves together with what the critic expects of them, and with their reasons. */
final class Hints {
    private static final int WORLDS = 32;
    private static final double CLEAR_CHANCE = 0.005;

    private Hints() {}

    static List<Hint> startingWith(
            Cards first, int count, Search search, Network network, View view, Random random, Deadline deadline) {
        Sight sight = view.sight;
        Map<Cards, Double> chances = Candidates.likeliest(network, sight, deadline);
        List<Search.Trial> trials = new ArrayList<>();
        double chance = chances.isEmpty() ? Double.NaN : Candidates.chanceOf(network, sight, first, chances);
        trials.add(new Search.Trial(first, chance));
        for (Cards move : chances.keySet()) {
            // One more than were asked for, since one may be left out.
            if (count > 1 && trials.size() <= count && !move.equals(first) && view.host.accepts(move)) {
                trials.add(new Search.Trial(move, chances.get(move)));
            }
        }
        // Our rules can say nothing of a move that only the host allows.
        boolean isOurs = Legal.isMove(sight, first);
        Worlds worlds = new Worlds(sight, network);
        for (World world : worlds.draw(search.isPossible() && isOurs ? WORLDS : 0, random, deadline)) {
            search.tryAll(trials, world);
        }
        List<Appraisal> shown = inOrder(trials);
        shown = shown.subList(0, Math.min(count, shown.size()));
        List<Hint> hints = new ArrayList<>();
        for (Appraisal each : shown) {
            Cards move = each.trial.move;
            List<Reason> reasons = new ArrayList<>();
            if (!hints.isEmpty()) {
                reasons.addAll(isOurs ? Comparisons.against(sight, move, first) : Collections.<Reason>emptyList());
                reasons.addAll(Reasons.of(sight, move, worlds, random));
            } else if (isOurs) {
                reasons = forFirst(sight, shown, Reasons.of(sight, move, worlds, random));
            }
            hints.add(new Hint(sight.order.list(move), each, reasons));
        }
        return hints;
    }

    private static List<Appraisal> inOrder(List<Search.Trial> trials) {
        List<Appraisal> shown = new ArrayList<>();
        for (Search.Trial trial : trials) {
            Appraisal appraisal = new Appraisal(trial, trials.get(0));
            if (shown.isEmpty() || !appraisal.seemsBetterThan(shown.get(0))) {
                shown.add(appraisal);
            }
        }
        Collections.sort(shown.subList(1, shown.size()));
        return shown;
    }

    /** What speaks for the first move comes before what speaks against it. */
    private static List<Reason> forFirst(Sight sight, List<Appraisal> shown, List<Reason> own) {
        double[] prospect = shown.get(0).prospect;
        List<Cards> others = new ArrayList<>();
        String givesUp = null;
        for (Appraisal other : shown.subList(1, shown.size())) {
            others.add(other.trial.move);
            if (givesUp == null && prospect != null && other.prospect[Worth.WIN] > prospect[Worth.WIN] + CLEAR_CHANCE) {
                boolean isAlone = sight.table.attackersLevel == null;
                givesUp = isAlone && prospect[Worth.SCORE] > other.prospect[Worth.SCORE] ? "for_levels" : "for_match";
            }
        }
        List<Reason> said = Comparisons.inFavour(sight, shown.get(0).trial.move, others);
        if (givesUp != null) {
            said.add(new Reason(givesUp, Double.NaN));
        }
        List<Reason> drawbacks = new ArrayList<>();
        for (Reason reason : own) {
            (Words.DRAWBACKS.contains(reason.code()) ? drawbacks : said).add(reason);
        }
        if (said.isEmpty() && prospect != null) {
            said.add(new Reason("nothing_better", Double.NaN));
        }
        said.addAll(drawbacks);
        return said;
    }
}
