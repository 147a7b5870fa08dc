package shuangsheng;

import static shuangsheng.Worth.WORTH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Tries some moves in guessed worlds, as Python's expert.py does. Every seat plays on by the policy, from its own
 * sight, and the position is then valued. A move's merit is the logarithm of its chance, plus its mean worth times the
 * trust in that.
 */
final class Search {
    static final int WORLDS = 64;
    /** Logits for a unit of mean worth, times the number of worlds. */
    static final double TRUST = 3;
    /** Standard errors by which a move must trail to be dropped after a round. */
    private static final double DOUBT = 1.5;
    private static final int ENDGAME_CARDS = 14;
    /** So few in a hand are always played, which costs about as much as a guess at the result. */
    private static final int LAST_CARDS = 2;

    private enum Effort {
        EARLY(6, 0.01, 12, 2, 4),
        /** Most of the gain lies here, often in a move that the policy all but rules out and that pays late. */
        ENDGAME(16, 1e-7, 32, 2, 4, 6);

        final int candidates;
        /** That the policy must give a play for it to be tried. */
        final double leastChance;
        /** Worlds; each later round doubles the number so far. */
        final int firstRound;
        /** Tricks after which a position is valued, this one included; the values are averaged. */
        final int[] horizons;

        Effort(int candidates, double leastChance, int firstRound, int... horizons) {
            this.candidates = candidates;
            this.leastChance = leastChance;
            this.firstRound = firstRound;
            this.horizons = horizons;
        }
    }

    private final Network network;
    private final Sight sight;
    private final Deadline deadline;
    private final Effort effort;
    private final int[] horizons;

    /** Unless it looks ahead, a position is valued right after the move. */
    Search(Network network, Sight sight, boolean looksAhead, Deadline deadline) {
        this.network = network;
        this.sight = sight;
        this.deadline = deadline;
        boolean isEndgame = sight.table.phase == View.Ask.PLAY && sight.hand.size() <= ENDGAME_CARDS;
        effort = isEndgame ? Effort.ENDGAME : Effort.EARLY;
        horizons = !network.hasProspects() ? new int[] {Table.HAND} : looksAhead ? effort.horizons : new int[] {0};
    }

    /** With nothing that values a position, deals are played to their end. Before the endgame, that is mere noise. */
    boolean isPossible() {
        return network.canSearch() && (network.hasProspects() || effort == Effort.ENDGAME);
    }

    /** A move, and its prospect in each world so far. */
    static final class Trial {
        final Cards move;
        final double chance;
        final List<double[]> outcomes = new ArrayList<>();
        private double merit;

        Trial(Cards move, double chance) {
            this.move = move;
            this.chance = chance;
        }

        double[] meanOutcome() {
            double[] mean = new double[3];
            for (double[] outcome : outcomes) {
                for (int index = 0; index < mean.length; index++) {
                    mean[index] += outcome[index] / outcomes.size();
                }
            }
            return mean;
        }
    }

    /** The policy's own move, and its likeliest others. */
    List<Trial> candidates(Cards reflex) {
        double least = sight.table.phase == View.Ask.PLAY ? effort.leastChance : 0; // no one burial is likely
        Map<Cards, Double> chances = Candidates.decent(network, sight, least / 4, deadline);
        List<Trial> trials = new ArrayList<>();
        trials.add(new Trial(reflex, Candidates.chanceOf(network, sight, reflex, chances)));
        for (Cards move : chances.keySet()) {
            if (trials.size() < effort.candidates && chances.get(move) > least && !move.equals(reflex)) {
                trials.add(new Trial(move, chances.get(move)));
            }
        }
        return trials;
    }

    /** Best first. A move that clearly trails is dropped. At the deadline, it goes by the worlds so far. */
    List<Trial> ranked(List<Trial> trials, List<World> worlds) {
        List<Trial> racing = new ArrayList<>(trials);
        List<Trial> dropped = new ArrayList<>();
        int used = 0;
        for (int end = effort.firstRound; used < worlds.size() && racing.size() > 1; ) {
            if (!tryAll(racing, worlds.get(used))) {
                break;
            }
            if (++used == end && used < worlds.size()) {
                sort(racing, worlds.size());
                for (int index = racing.size() - 1; index > 0; index--) {
                    if (trails(racing.get(index), racing.get(0), worlds.size())) {
                        dropped.add(0, racing.remove(index));
                    }
                }
                end *= 2;
            }
        }
        if (used > 0) {
            sort(racing, used);
        }
        racing.addAll(dropped);
        return racing;
    }

    /** Adds one world to each trial, or to none if the deadline passes. */
    boolean tryAll(List<Trial> trials, World world) {
        double[][] outcomes = new double[trials.size()][3];
        for (int index = 0; index < outcomes.length; index++) {
            Deal deal = world.deal();
            deal.move(trials.get(index).move);
            for (int horizon : horizons) {
                if (!playOn(deal, 4 * (sight.table.plays / 4 + horizon))) {
                    return false;
                }
                addValue(deal, outcomes[index], 1.0 / horizons.length);
            }
            // No outcome foresees a hook. Earlier in the deal, playing on to it would add too much noise.
            if (effort == Effort.ENDGAME && !Arrays.equals(sight.table.worth()[0], sight.table.worth()[1])) {
                if (!playOn(deal, Table.DRAWN)) {
                    return false;
                }
                outcomes[index][WORTH] += Worth.atEnd(deal.table, sight.seat, deal.table.isHooked())[WORTH]
                        - Worth.atEnd(deal.table, sight.seat, false)[WORTH];
            }
        }
        for (int index = 0; index < outcomes.length; index++) {
            trials.get(index).outcomes.add(outcomes[index]);
        }
        return true;
    }

    /** Until the deal has had so many plays, or is over. False if the deadline passes first. */
    private boolean playOn(Deal deal, int plays) {
        while (!deadline.hasPassed()) {
            boolean isEnding = deal.table.phase == View.Ask.PLAY && deal.hands[deal.seat].size() <= LAST_CARDS;
            if (deal.isOver || deal.table.plays >= plays && !isEnding) {
                return true;
            }
            deal.move(network.finish(deal.sight(), Cards.NONE));
        }
        return false;
    }

    private void addValue(Deal deal, double[] sum, double weight) {
        double[] prospect;
        if (deal.isOver) {
            prospect = Worth.atEnd(deal.table, sight.seat, false);
        } else {
            double[] chances = network.prospects(deal);
            double[] own = chances.clone();
            for (int index = 0; index < own.length && sight.turnOf(deal.seat) % 2 == 1; index++) {
                own[index] = chances[own.length - 1 - index];
            }
            prospect = Worth.expected(deal.table, own, sight.seat);
        }
        for (int index = 0; index < sum.length; index++) {
            sum[index] += weight * prospect[index];
        }
    }

    private static void sort(List<Trial> trials, int worlds) {
        for (Trial trial : trials) {
            trial.merit = StrictMath.log(trial.chance) + TRUST * worlds * trial.meanOutcome()[WORTH];
        }
        Collections.sort(trials, new Comparator<Trial>() {
            @Override
            public int compare(Trial first, Trial second) {
                return Double.compare(second.merit, first.merit);
            }
        });
    }

    /** Whether a move is unlikely to catch up with the leader by the time that so many worlds are tried. */
    private static boolean trails(Trial trial, Trial leader, int worlds) {
        int used = trial.outcomes.size();
        double sum = 0;
        double squares = 0;
        for (int world = 0; world < used; world++) {
            double gap = leader.outcomes.get(world)[WORTH] - trial.outcomes.get(world)[WORTH];
            sum += gap;
            squares += gap * gap;
        }
        double variance = Math.max(0, squares - sum * sum / used) / used * (1.0 / used - 1.0 / worlds);
        return leader.merit - trial.merit > DOUBT * TRUST * worlds * Math.sqrt(variance);
    }
}
