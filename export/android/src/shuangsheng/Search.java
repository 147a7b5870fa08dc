package shuangsheng;

import static shuangsheng.Worth.WORTH;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Races the policy's likeliest moves, as Python's expert.py does. Each round tries the remaining moves in more worlds,
 * and drops those that trail.
 *
 * <p>A move's <i>merit</i> is its mean worth, plus a weight times the logarithm of the policy's chance for it. The
 * weight falls with the number of worlds.
 */
final class Search {
    static final int WORLDS = 128;
    /** The logits that one unit of mean worth makes up for, for each world. */
    private static final double LOGITS_PER_WORTH = 6;
    /** A lower chance counts as this one. */
    private static final double MIN_CHANCE = 1e-7;
    /** Deals with less at stake would take a third of the time, for a tenth of the gain. */
    private static final double MIN_STAKES = 0.6;
    /** The policy itself plays on only if the time left is so many times what finding the candidates took. */
    private static final int TIME_FOR_POLICY = 200;
    /** The worlds of the first round, or an eighth of all if that is more. Each later round doubles the total. */
    private static final int FIRST_ROUND = 16;
    /** How many standard errors the worlds to come are thought to make up for. */
    private static final double DROP_ERRORS = 1.5;

    private final Playouts playouts;
    private final Deadline deadline;
    private final Map<Cards, Double> chances = new LinkedHashMap<>();
    private final Map<Cards, Double> merits = new HashMap<>();

    private Search(Playouts playouts, Deadline deadline) {
        this.playouts = playouts;
        this.deadline = deadline;
    }

    /**
     * The best move, and then the others in the order of how long they stayed in the race. At the deadline, the worlds
     * so far decide.
     */
    static List<Cards> ranking(Playouts playouts, Cards greedyMove, int worlds, Deadline deadline) {
        Search search = new Search(playouts, deadline);
        if (search.isDecided(worlds)) {
            return new ArrayList<>(Collections.singletonList(greedyMove));
        }
        search.findCandidates(greedyMove);
        playouts.isByPolicy &= deadline.leaves(TIME_FOR_POLICY);
        return search.race(playouts.budget.shareOf(worlds));
    }

    /** Whether the policy sees too little at stake for a search. With more worlds, less will do. */
    private boolean isDecided(int worlds) {
        Sight sight = playouts.sight;
        if (!playouts.policy.network.hasOutcome || Worth.hookMatters(sight.table)) { // the outcome knows of no hook
            return false;
        }
        double stakes = Worth.stakes(sight.table, playouts.policy.outcome(sight), sight.seat);
        return stakes < MIN_STAKES * Math.min(1, (double) WORLDS / worlds);
    }

    /** The moves to try are the policy's greedy move, and then its likeliest others. */
    private void findCandidates(Cards greedyMove) {
        Budget budget = playouts.budget;
        Map<Cards, Double> found = Candidates.decent(playouts.policy, playouts.sight, budget.minChance / 4, deadline);
        chances.put(greedyMove, Candidates.chanceOf(playouts.policy, playouts.sight, greedyMove, found));
        for (Cards move : found.keySet()) {
            if (chances.size() < budget.maxCandidates && found.get(move) >= budget.minChance) {
                chances.put(move, found.get(move));
            }
        }
    }

    private List<Cards> race(int total) {
        List<Cards> remaining = new ArrayList<>(chances.keySet());
        List<Cards> dropped = new ArrayList<>();
        for (int round = Math.max(FIRST_ROUND, total / 8); remaining.size() > 1; round *= 2) {
            int used = playouts.run(remaining, Math.min(round, total), deadline);
            boolean isLast = used < round || used == total;
            if (used > 0) {
                sort(remaining, used, isLast ? used : total);
            }
            for (int index = remaining.size() - 1; index > 0; index--) {
                if (isLast || trails(remaining.get(index), remaining.get(0), used, total)) {
                    dropped.add(0, remaining.remove(index));
                }
            }
        }
        remaining.addAll(dropped);
        return remaining;
    }

    /** Sorts by the merit in the worlds that were {@code used}, with the weight that {@code total} worlds give. */
    private void sort(List<Cards> moves, int used, int total) {
        for (Cards move : moves) {
            double prior = StrictMath.log(Math.max(chances.get(move), MIN_CHANCE)) / (LOGITS_PER_WORTH * total);
            merits.put(move, playouts.mean(move, WORTH, used) + prior);
        }
        Collections.sort(moves, new Comparator<Cards>() {
            @Override
            public int compare(Cards first, Cards second) {
                return Double.compare(merits.get(second), merits.get(first));
            }
        });
    }

    /** Whether a move is unlikely to pass the leader by a margin. Telling near equals apart would gain little. */
    private boolean trails(Cards move, Cards leader, int used, int total) {
        double error = playouts.spread(leader, move, WORTH, used) * Math.sqrt(1.0 / used - 1.0 / total);
        return merits.get(leader) - merits.get(move) + 1.0 / total >= DROP_ERRORS * error;
    }
}
