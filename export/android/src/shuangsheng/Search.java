package shuangsheng;

import static shuangsheng.Worth.WORTH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Tries some moves in guessed worlds, as Python's expert.py does. In each <i>playout</i>, every seat goes on with the
 * policy's greedy moves, from its own sight, and the network then estimates the position's value.
 *
 * <p>A move's <i>merit</i> is the logarithm of the policy's chance for it, plus a weight times its mean worth. The
 * weight grows with the number of worlds.
 */
final class Search {
    static final int WORLDS = 64;
    /** The merit of one unit of mean worth, for each world. */
    static final double LOGITS_PER_WORTH = 3;
    /** A move is dropped after a round if it trails the leader by this many standard errors. */
    private static final double DROP_ERRORS = 1.5;
    private static final int ENDGAME_CARDS = 14;
    /** A hand this small is played to the end, which costs about as much as an estimate. */
    private static final int LAST_CARDS = 2;

    /** How much work the search does at a stage of the deal. */
    private enum Budget {
        EARLY(6, 0.01, 12, 2, 4),
        /** The search gains most in the endgame, often by a move that the policy finds very unlikely. */
        ENDGAME(16, 1e-7, 32, 2, 4, 6);

        final int maxCandidates;
        /** A play is tried only if the policy gives it more than this chance. */
        final double minChance;
        /** The number of worlds in the first round. Each later round doubles the total. */
        final int firstRound;
        /** A playout is valued after each of these numbers of tricks, this one included. The values are averaged. */
        final int[] horizons;

        Budget(int maxCandidates, double minChance, int firstRound, int... horizons) {
            this.maxCandidates = maxCandidates;
            this.minChance = minChance;
            this.firstRound = firstRound;
            this.horizons = horizons;
        }
    }

    private final Inference policy;
    private final Sight sight;
    private final Deadline deadline;
    private final Budget budget;
    private final int[] horizons;
    /** Every playout reuses these. */
    private final Deal deal;
    private final Pile move = new Pile();

    /** If {@code playsOut} is false, a position is valued right after the move. */
    Search(Inference policy, Sight sight, boolean playsOut, Deadline deadline) {
        this.policy = policy;
        this.sight = sight;
        this.deadline = deadline;
        boolean isEndgame = sight.table.phase == View.Ask.PLAY && sight.hand.size() <= ENDGAME_CARDS;
        budget = isEndgame ? Budget.ENDGAME : Budget.EARLY;
        boolean predicts = policy.network.predictsOutcome();
        deal = new Deal(sight);
        horizons = !predicts ? new int[] {Table.HAND} : playsOut ? budget.horizons : new int[] {0};
    }

    /**
     * Whether a search can help. A network that predicts no outcome needs playouts to the end of the deal, and before
     * the endgame those are too noisy.
     */
    boolean isPossible() {
        return policy.network.canSearch() && (policy.network.predictsOutcome() || budget == Budget.ENDGAME);
    }

    /** A move, the policy's chance for it, and its value estimate in each world so far. */
    static final class Candidate {
        final Cards move;
        final double chance;
        final List<double[]> valueEstimates = new ArrayList<>();
        private double merit;

        Candidate(Cards move, double chance) {
            this.move = move;
            this.chance = chance;
        }

        double[] meanValueEstimate() {
            double[] mean = new double[3];
            for (double[] estimate : valueEstimates) {
                for (int index = 0; index < mean.length; index++) {
                    mean[index] += estimate[index] / valueEstimates.size();
                }
            }
            return mean;
        }
    }

    /** The moves to try: the policy's greedy move, and then its likeliest others. */
    List<Candidate> candidates(Cards greedyMove) {
        // Burials have no floor: there are so many that each one's chance is small.
        double minChance = sight.table.phase == View.Ask.PLAY ? budget.minChance : 0;
        Map<Cards, Double> chances = Candidates.decent(policy, sight, minChance / 4, deadline);
        List<Candidate> candidates = new ArrayList<>();
        candidates.add(new Candidate(greedyMove, Candidates.chanceOf(policy, sight, greedyMove, chances)));
        for (Cards move : chances.keySet()) {
            if (candidates.size() < budget.maxCandidates && chances.get(move) > minChance && !move.equals(greedyMove)) {
                candidates.add(new Candidate(move, chances.get(move)));
            }
        }
        return candidates;
    }

    /**
     * The candidates, best first. After each round of worlds, those that clearly trail are dropped. At the deadline,
     * the worlds so far decide.
     */
    List<Candidate> ranked(List<Candidate> candidates, List<World> worlds) {
        List<Candidate> remaining = new ArrayList<>(candidates);
        List<Candidate> dropped = new ArrayList<>();
        int used = 0;
        for (int end = budget.firstRound; used < worlds.size() && remaining.size() > 1; ) {
            if (!evaluateAll(remaining, worlds.get(used))) {
                break;
            }
            if (++used == end && used < worlds.size()) {
                sort(remaining, worlds.size());
                for (int index = remaining.size() - 1; index > 0; index--) {
                    if (trails(remaining.get(index), remaining.get(0), worlds.size())) {
                        dropped.add(0, remaining.remove(index));
                    }
                }
                end *= 2;
            }
        }
        if (used > 0) {
            sort(remaining, used);
        }
        remaining.addAll(dropped);
        return remaining;
    }

    /** Tries every candidate in one more world. False if the deadline passes first, and then none has changed. */
    boolean evaluateAll(List<Candidate> candidates, World world) {
        double[][] valueEstimates = new double[candidates.size()][3];
        for (int index = 0; index < valueEstimates.length; index++) {
            deal.restart(world).move(candidates.get(index).move);
            for (int horizon : horizons) {
                if (!playOut(4 * (sight.table.plays / 4 + horizon))) {
                    return false;
                }
                addValueEstimate(valueEstimates[index], 1.0 / horizons.length);
            }
            // The network does not predict a jack hook, so an endgame in which one matters is played to its end.
            // Earlier in the deal, that would add too much noise.
            if (budget == Budget.ENDGAME && !Arrays.equals(sight.table.worth()[0], sight.table.worth()[1])) {
                if (!playOut(Table.DRAWN)) {
                    return false;
                }
                valueEstimates[index][WORTH] += Worth.atEnd(deal.table, sight.seat, deal.table.isHooked())
                        - Worth.atEnd(deal.table, sight.seat, false);
            }
        }
        for (int index = 0; index < valueEstimates.length; index++) {
            candidates.get(index).valueEstimates.add(valueEstimates[index]);
        }
        return true;
    }

    /** Plays greedy moves until the deal has had so many plays, or is over. False if the deadline passes first. */
    private boolean playOut(int plays) {
        while (!deadline.hasPassed()) {
            boolean isEnding = deal.table.phase == View.Ask.PLAY && deal.hands[deal.seat].size() <= LAST_CARDS;
            if (deal.isOver || deal.table.plays >= plays && !isEnding) {
                return true;
            }
            deal.move(policy.playout().completeGreedily(deal.sight(), move.set(Cards.NONE)));
        }
        return false;
    }

    private void addValueEstimate(double[] sum, double weight) {
        if (deal.isOver) {
            Worth.addResult(deal.table, sight.seat, weight, sum);
        } else {
            Worth.addExpected(deal.table, policy.predictOutcome(deal), deal.seat, sight.seat, weight, sum);
        }
    }

    private static void sort(List<Candidate> candidates, int worlds) {
        for (Candidate candidate : candidates) {
            double meanWorth = candidate.meanValueEstimate()[WORTH];
            candidate.merit = StrictMath.log(candidate.chance) + LOGITS_PER_WORTH * worlds * meanWorth;
        }
        Collections.sort(candidates, new Comparator<Candidate>() {
            @Override
            public int compare(Candidate first, Candidate second) {
                return Double.compare(second.merit, first.merit);
            }
        });
    }

    /** Whether a move is unlikely to catch up with the leader by the time that so many worlds are tried. */
    private static boolean trails(Candidate candidate, Candidate leader, int worlds) {
        int used = candidate.valueEstimates.size();
        double sum = 0;
        double squares = 0;
        for (int world = 0; world < used; world++) {
            double gap = leader.valueEstimates.get(world)[WORTH] - candidate.valueEstimates.get(world)[WORTH];
            sum += gap;
            squares += gap * gap;
        }
        double variance = Math.max(0, squares - sum * sum / used) / used * (1.0 / used - 1.0 / worlds);
        return leader.merit - candidate.merit > DROP_ERRORS * LOGITS_PER_WORTH * worlds * Math.sqrt(variance);
    }
}
