package shuangsheng;

import static shuangsheng.Worth.WORTH;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * What some moves lead to from one sight, as in Python's playouts.py. In a <i>playout</i>, every seat goes on in a
 * guessed world with the playout policy's greedy moves, from its own sight, and the network then values the position.
 */
final class Playouts {
    /** A hand this small is played to the end, which costs about as much as an estimate. */
    private static final int LAST_CARDS = 2;

    final Inference policy;
    final Sight sight;
    final Budget budget;
    /** The worlds so far. More are drawn as they are needed. */
    final List<World> worlds = new ArrayList<>();
    /** Whether the policy itself plays on, and not its playout policy. Change it only before the first playout. */
    boolean isByPolicy;

    private final Random random;
    private final int[] horizons;
    private final Map<Cards, List<double[]>> results = new HashMap<>();
    private final Pile move = new Pile();
    // Made when they are first needed, since a position with only one move to try has no use for them.
    private WorldSampler sampler;
    private Deal deal;

    /** {@code searched} is the number of worlds of a search. With none, a position is valued right after the move. */
    Playouts(Inference policy, Sight sight, int searched, Random random) {
        this.policy = policy;
        this.sight = sight;
        this.random = random;
        policy.remember(sight);
        budget = Budget.of(sight, searched);
        isByPolicy = budget == Budget.LAST_TRICKS;
        boolean predicts = policy.network.predictsOutcome();
        horizons = !predicts ? new int[] {Table.HAND} : searched > 0 ? budget.horizons : new int[] {0};
    }

    /**
     * Whether playouts can help. A network that predicts no outcome needs them to go to the end of the deal, and before
     * the endgame those are too noisy.
     */
    boolean arePossible() {
        return policy.network.canSearch() && (policy.network.predictsOutcome() || budget.isEndgame());
    }

    /** A new world, which is not kept. */
    World guess() {
        sampler = sampler == null ? new WorldSampler(sight, policy) : sampler;
        return sampler.draw(random);
    }

    /** A move's value estimate in each world in which it has been tried. See {@link Worth}. */
    List<double[]> of(Cards tried) {
        if (!results.containsKey(tried)) {
            results.put(tried, new ArrayList<double[]>());
        }
        return results.get(tried);
    }

    /** Tries the moves in the first {@code count} worlds. Returns in how many all were tried before the deadline. */
    int run(Collection<Cards> moves, int count, Deadline deadline) {
        for (int world = 0; world < count; world++) {
            for (Cards tried : moves) {
                if (of(tried).size() == world && !playOut(tried, world, deadline)) {
                    return world;
                }
            }
        }
        return count;
    }

    /** The mean of one figure of a move's value estimates, in the first so many worlds. */
    double mean(Cards tried, int figure, int count) {
        double sum = 0;
        for (double[] estimate : of(tried).subList(0, count)) {
            sum += estimate[figure];
        }
        return sum / count;
    }

    /** The standard deviation of one figure over the first so many worlds; with a {@code second} move, of the gap. */
    double spread(Cards first, Cards second, int figure, int count) {
        double mean = mean(first, figure, count) - (second == null ? 0 : mean(second, figure, count));
        double squares = 0;
        for (int world = 0; world < count; world++) {
            double gap = of(first).get(world)[figure] - (second == null ? 0 : of(second).get(world)[figure]) - mean;
            squares += gap * gap;
        }
        return Math.sqrt(squares / count);
    }

    /** Adds to the move's results. False if the deadline passes first. */
    private boolean playOut(Cards tried, int world, Deadline deadline) {
        if (deadline.hasPassed()) {
            return false;
        }
        if (world == worlds.size()) {
            worlds.add(guess());
        }
        deal = deal == null ? new Deal(sight) : deal;
        deal.restart(worlds.get(world)).move(tried);
        double[] estimate = new double[3];
        for (int horizon : horizons) {
            if (!playOn(4 * (sight.table.plays / 4 + horizon), deadline)) {
                return false;
            }
            addValueEstimate(estimate, 1.0 / horizons.length);
        }
        // The network does not predict a jack hook, so an endgame in which one matters is played to its end.
        // Earlier in the deal, that would add too much noise.
        if (budget.isEndgame() && Worth.hookMatters(sight.table)) {
            if (!playOn(Table.DRAWN, deadline)) {
                return false;
            }
            estimate[WORTH] += Worth.atEnd(deal.table, sight.seat, deal.table.isHooked())
                    - Worth.atEnd(deal.table, sight.seat, false);
        }
        return of(tried).add(estimate);
    }

    /** Plays greedy moves until the deal has had so many plays, or is over. False if the deadline passes first. */
    private boolean playOn(int plays, Deadline deadline) {
        Inference player = isByPolicy ? policy : policy.playout();
        while (!deal.isOver && (deal.table.plays < plays || isEnding())) {
            if (deadline.hasPassed()) {
                return false;
            }
            deal.move(player.completeGreedily(deal.sight(), move.set(Cards.NONE)));
        }
        return true;
    }

    private boolean isEnding() {
        return deal.table.phase == View.Ask.PLAY && deal.hands[deal.seat].size() <= LAST_CARDS;
    }

    private void addValueEstimate(double[] sum, double weight) {
        if (deal.isOver) {
            Worth.addResult(deal.table, sight.seat, weight, sum);
        } else {
            Worth.addExpected(deal.table, policy.predictOutcome(deal), deal.seat, sight.seat, weight, sum);
        }
    }
}
