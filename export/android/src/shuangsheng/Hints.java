package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Builds hints: the policy's likeliest moves, each with its value estimate and its reasons. */
final class Hints {
    private static final int WORLDS = 32;
    /** If the first hint wins less often than another by this much, a reason says what it gains in return. */
    private static final double NOTABLE_WIN_CHANCE = 0.005;

    private Hints() {}

    static List<Hint> startingWith(
            Cards first, int count, Search search, Inference policy, View view, Random random, Deadline deadline) {
        Sight sight = view.sight;
        // Finding other burials takes long. If it fails, the first move must still have time for its figures.
        Map<Cards, Double> chances = Candidates.likeliest(policy, sight, deadline.half());
        List<Search.Candidate> candidates = new ArrayList<>();
        double chance = chances.isEmpty() ? Double.NaN : Candidates.chanceOf(policy, sight, first, chances);
        candidates.add(new Search.Candidate(first, chance));
        for (Cards move : chances.keySet()) {
            // Take one more move than was asked for, since inOrder may leave one out.
            if (count > 1 && candidates.size() <= count && !move.equals(first) && view.host.accepts(move)) {
                candidates.add(new Search.Candidate(move, chances.get(move)));
            }
        }
        // The library cannot value or explain a move that only the app's rules allow.
        boolean isLegal = Legal.isMove(sight, first);
        WorldSampler sampler = new WorldSampler(sight, policy);
        for (World world : sampler.draw(search.isPossible() && isLegal ? WORLDS : 0, random, deadline)) {
            search.evaluateAll(candidates, world);
        }
        List<Appraisal> shown = inOrder(candidates);
        shown = shown.subList(0, Math.min(count, shown.size()));
        List<Hint> hints = new ArrayList<>();
        for (Appraisal each : shown) {
            Cards move = each.candidate.move;
            List<Reason> reasons = new ArrayList<>();
            if (!hints.isEmpty()) {
                reasons.addAll(isLegal ? Comparisons.against(sight, move, first) : Collections.<Reason>emptyList());
                if (reasons.isEmpty() && each.valueEstimate != null && each.valueEstimate[Worth.WIN]
                        < shown.get(0).valueEstimate[Worth.WIN] - NOTABLE_WIN_CHANCE) {
                    reasons.add(new Reason("does_worse", Double.NaN));
                }
                reasons.addAll(Reasons.of(sight, move, sampler, random));
            } else if (isLegal) {
                reasons = reasonsForFirst(sight, shown, Reasons.of(sight, move, sampler, random));
            }
            hints.add(new Hint(sight.order.list(move), each, reasons));
        }
        return hints;
    }

    /** The first move, and then the others by worth, without those that seem better than the first. */
    private static List<Appraisal> inOrder(List<Search.Candidate> candidates) {
        List<Appraisal> shown = new ArrayList<>();
        for (Search.Candidate candidate : candidates) {
            Appraisal appraisal = new Appraisal(candidate, candidates.get(0));
            if (shown.isEmpty() || !appraisal.seemsBetterThan(shown.get(0))) {
                shown.add(appraisal);
            }
        }
        Collections.sort(shown.subList(1, shown.size()));
        return shown;
    }

    /** The first hint's reasons: comparisons with the other hints, then its merits, and then its drawbacks. */
    private static List<Reason> reasonsForFirst(Sight sight, List<Appraisal> shown, List<Reason> ofMove) {
        double[] first = shown.get(0).valueEstimate;
        List<Cards> others = new ArrayList<>();
        String tradeOff = null;
        for (Appraisal other : shown.subList(1, shown.size())) {
            others.add(other.candidate.move);
            double[] rival = other.valueEstimate;
            if (tradeOff == null && first != null && rival[Worth.WIN] > first[Worth.WIN] + NOTABLE_WIN_CHANCE) {
                boolean isSingleDeal = sight.table.attackersLevel == null;
                tradeOff = isSingleDeal && first[Worth.SCORE] > rival[Worth.SCORE] ? "for_levels" : "for_match";
            }
        }
        List<Reason> reasons = Comparisons.inFavour(sight, shown.get(0).candidate.move, others);
        if (tradeOff != null) {
            reasons.add(new Reason(tradeOff, Double.NaN));
        }
        List<Reason> drawbacks = new ArrayList<>();
        for (Reason reason : ofMove) {
            (Words.DRAWBACKS.contains(reason.code()) ? drawbacks : reasons).add(reason);
        }
        if (reasons.isEmpty() && first != null) {
            reasons.add(new Reason("nothing_better", Double.NaN));
        }
        reasons.addAll(drawbacks);
        return reasons;
    }
}
