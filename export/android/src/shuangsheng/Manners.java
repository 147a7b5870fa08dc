package shuangsheng;

import static shuangsheng.Part.*;

/**
 * Rules out moves that no person would make, however weak, as Python's manners.py does. A set of actions has a bit for
 * each.
 */
final class Manners {
    private static final long HIGH = Order.LEVEL_CARDS | Order.JOKERS;
    /** The strength of a bid of both little jokers. */
    private static final int LITTLE_JOKERS = 3;

    private Manners() {}

    /**
     * Whether the seat's own team has bid the little jokers. The big ones would change neither the trump nor the team.
     */
    static boolean mustPass(Sight sight, long allowed) {
        Table table = sight.table;
        boolean teamHoldsBid = table.bidStrength == LITTLE_JOKERS && sight.turnOf(table.bidder) % 2 == 0;
        return teamHoldsBid && table.isDrawing() && Bits.has(allowed, Legal.DONE);
    }

    /**
     * The allowed actions that do not look foolish. They bury no trump and no half of a pair, and follow with a level
     * card or a joker only to win the trick, or if nothing else is allowed. The last player to a one-card trick gives
     * the other team no points while it has a spare side card. If its partner wins, it does not overtake with a high
     * card, and gives points if it has an unpaired 10 or K of a side suit.
     */
    static long decentActions(Sight sight, Cards picked, long allowed) {
        if (sight.table.phase == View.Ask.BURY) {
            long twins = allowed & picked.one;
            long spare = allowed & ~sight.order.slots(Order.TRUMPS);
            return twins != 0 ? twins : picked.size() == Table.KITTY - 1 ? spare & ~sight.hand.two : spare;
        }
        if (!sight.table.isFollowing()) {
            return allowed;
        }
        boolean closes = sight.table.plays % 4 == 3 && sight.table.leadSize == 1;
        if (!closes) {
            return narrowed(allowed, Outlook.winningActions(sight, picked, allowed) | ~HIGH);
        }
        Observation observation = Observation.of(Part.groupsOf(0)).lookAt(sight).write(picked, allowed);
        long wins = actionsWith(observation, ACTION_TAKES_LEAD);
        long scores = actionsWith(observation, ACTION_POINTS);
        long loose = allowed & ~sight.order.slots(Order.TRUMPS) & ~sight.hand.two;
        if (sight.turnOf(sight.table.winner) == 2) {
            boolean hasTen = (loose & actionsAbove(observation, ACTION_POINTS, 1)) != 0;
            return narrowed(narrowed(allowed, ~HIGH), ~(HIGH & wins) & (hasTen ? scores : allowed));
        }
        boolean hasSpare = (loose & ~scores & ~actionsWith(observation, ACTION_IS_MASTER)) != 0;
        return narrowed(narrowed(allowed, wins | ~HIGH), hasSpare ? wins | ~scores : allowed);
    }

    /** The cards with which somebody who has no plan might begin a play. */
    static long obviousCards(Sight sight, long allowed) {
        Observation observation = Observation.of(Part.groupsOf(0)).lookAt(sight).write(Cards.NONE, allowed);
        long decent = decentActions(sight, Cards.NONE, allowed);
        long wins = actionsWith(observation, ACTION_TAKES_LEAD);
        long scores = actionsWith(observation, ACTION_POINTS);
        long lowest = ~actionsWith(observation, ACTION_OWN_BELOW);
        if (!sight.table.isFollowing()) {
            return narrowed(decent, ~HIGH & (lowest | actionsWith(observation, ACTION_IS_MASTER) | sight.hand.two));
        }
        if (sight.turnOf(sight.table.winner) == 2) {
            return narrowed(decent, ~wins & (scores | lowest));
        }
        long winsCheaply = wins & ~actionsWith(observation, ACTION_CHEAPER_WINNERS);
        return narrowed(narrowed(decent, wins | ~scores), winsCheaply | ~wins & lowest);
    }

    /** The allowed actions whose value in a part of the observation is above 0. */
    private static long actionsWith(Observation observation, Part part) {
        return actionsAbove(observation, part, 0);
    }

    private static long actionsAbove(Observation observation, Part part, int limit) {
        long actions = 0;
        for (long left = observation.allowed; left != 0; left &= left - 1) {
            actions |= observation.get(part, Bits.lowest(left)) > limit ? Long.lowestOneBit(left) : 0;
        }
        return actions;
    }

    /** The wanted ones among the actions; all the actions if none is wanted. */
    private static long narrowed(long actions, long wanted) {
        return (actions & wanted) == 0 ? actions : actions & wanted;
    }
}
