package shuangsheng;

import static shuangsheng.Worth.WORTH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Tries some moves in guessed worlds. Every seat plays on by the policy, from its own sight, and the critic then values
 * the position. A move's merit is the logarithm of its chance, plus its mean worth times the trust in that.
 */
final class Search {
    static final int WORLDS = 64;
    /** Tricks after which a position is valued, this one included; the values are averaged. */
    static final int[] HORIZONS = {1, 3};
    static final int[] AT_ONCE = {0};

    private static final int CANDIDATES = 5;
    private static final double LEAST_CHANCE = 0.01;
    /** With so few cards in hand, the best move is often one that the policy all but rules out. */
    private static final int ENDGAME_CARDS = 14;
    private static final int ENDGAME_CANDIDATES = 12;
    private static final double LEAST_ENDGAME_CHANCE = 1e-7;
    /** Logits for a unit of mean worth, times the number of worlds. */
    static final double TRUST = 3;
    private static final int FIRST_ROUND = 8;
    /** Standard errors by which a move must trail to be dropped after a round. */
    private static final double DOUBT = 1.2;

    private final RecallNetwork network;
    private final Sight sight;
    private final Deadline deadline;
    private final boolean isEndgame;

    Search(RecallNetwork network, Sight sight, Deadline deadline) {
        this.network = network;
        this.sight = sight;
        this.deadline = deadline;
        isEndgame = sight.table.phase == View.Ask.PLAY && sight.hand.size() <= ENDGAME_CARDS;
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

    /** The policy's own move and its likeliest others, best first. It stops early at the deadline. */
    List<Trial> ranked(Cards reflex, int mostWorlds, Random random) {
        int most = isEndgame ? ENDGAME_CANDIDATES : CANDIDATES;
        double leastPlay = isEndgame ? LEAST_ENDGAME_CHANCE : LEAST_CHANCE;
        double least = sight.table.phase == View.Ask.PLAY ? leastPlay : 0; // no one burial is likely
        Map<Cards, Double> chances = Candidates.likeliest(network, sight, least / 4, deadline);
        List<Trial> racing = new ArrayList<>();
        racing.add(new Trial(reflex, Candidates.chanceOf(network, sight, reflex, chances)));
        for (Cards move : chances.keySet()) {
            if (racing.size() < most && chances.get(move) > least && !move.equals(reflex)) {
                racing.add(new Trial(move, chances.get(move)));
            }
        }
        if (racing.size() == 1 || deadline.hasPassed()) {
            return racing;
        }
        Worlds worlds = new Worlds(sight, network);
        List<Trial> dropped = new ArrayList<>();
        int used = 0;
        while (used < mostWorlds && racing.size() > 1 && tryAll(racing, worlds.draw(random), HORIZONS)) {
            if (++used % FIRST_ROUND == 0) {
                sort(racing, Math.min(mostWorlds, 4 * used));
                for (int index = racing.size() - 1; index > 0; index--) {
                    if (trails(racing.get(index), racing.get(0), Math.min(mostWorlds, 4 * used))) {
                        dropped.add(0, racing.remove(index));
                    }
                }
            }
        }
        if (used > 0) {
            sort(racing, used);
        }
        racing.addAll(dropped);
        return racing;
    }

    /** Adds one world to each trial, or to none if the deadline passes. */
    boolean tryAll(List<Trial> trials, Worlds.World world, int[] horizons) {
        double[][] outcomes = new double[trials.size()][3];
        for (int index = 0; index < outcomes.length; index++) {
            Deal deal = world.after(trials.get(index).move);
            for (int horizon : horizons) {
                if (!playOn(deal, 4 * (sight.table.plays / 4 + horizon))) {
                    return false;
                }
                addValue(deal, outcomes[index], 1.0 / horizons.length);
            }
            // No outcome foresees a hook. Earlier in the deal, playing on to it would add too much noise.
            if (isEndgame && !Arrays.equals(sight.table.worth()[0], sight.table.worth()[1])) {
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
        while (!deal.isOver && deal.table.plays < plays) {
            if (deadline.hasPassed()) {
                return false;
            }
            deal.move(network.finish(deal.sight(), Cards.NONE, Difficulty.HARD, null));
        }
        return true;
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
