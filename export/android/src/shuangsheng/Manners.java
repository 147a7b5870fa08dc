package shuangsheng;

import static shuangsheng.Part.*;

/** Moves that no person would make, however weak, as in Python's manners.py. Sets of actions have a bit for each. */
final class Manners {
    private static final long HIGH = Order.LEVEL_CARDS | Order.JOKERS;
    /** As the strength of a bid. */
    private static final int LITTLE_JOKERS = 3;

    private Manners() {}

    /** Whether the only bid left would show both big jokers, and leave the trump and the bidding team as they are. */
    static boolean mustPass(Sight sight, long allowed) {
        Table table = sight.table;
        boolean isOurs = table.bidStrength == LITTLE_JOKERS && sight.turnOf(table.bidder) % 2 == 0;
        return table.isDrawing() && isOurs && Bits.has(allowed, Legal.DONE);
    }

    /** These bury no trump and split no pair, and follow with a high card only to win or if they must. */
    static long decentActions(Sight sight, Cards picked, long allowed) {
        if (sight.table.phase == View.Ask.BURY) {
            long twins = allowed & picked.one;
            long spare = allowed & ~sight.order.slots(Order.TRUMPS);
            return twins != 0 ? twins : picked.size() == Table.KITTY - 1 ? spare & ~sight.hand.two : spare;
        }
        if (!sight.table.isFollowing() || (allowed & HIGH) == 0) {
            return allowed;
        }
        return narrowed(allowed, where(new Observation(sight, picked, allowed, 0), ACTION_TAKES_LEAD) | ~HIGH);
    }

    /** The cards with which somebody who has no plan might begin a play. */
    static long obviousCards(Sight sight, long allowed) {
        Observation seen = new Observation(sight, Cards.NONE, allowed, 0);
        long decent = decentActions(sight, Cards.NONE, allowed);
        long wins = where(seen, ACTION_TAKES_LEAD);
        long scores = where(seen, ACTION_POINTS);
        long lowest = ~where(seen, ACTION_OWN_BELOW);
        if (!sight.table.isFollowing()) {
            return narrowed(decent, ~HIGH & (lowest | where(seen, ACTION_IS_MASTER) | sight.hand.two));
        }
        if (sight.turnOf(sight.table.winner) == 2) {
            return narrowed(decent, ~wins & (scores | lowest));
        }
        long winsCheaply = wins & ~where(seen, ACTION_CHEAPER_WINNERS);
        return narrowed(narrowed(decent, wins | ~scores), winsCheaply | ~wins & lowest);
    }

    private static long where(Observation seen, Part part) {
        long actions = 0;
        for (long left = seen.allowed; left != 0; left &= left - 1) {
            actions |= seen.get(part, Bits.lowest(left)) > 0 ? Long.lowestOneBit(left) : 0;
        }
        return actions;
    }

    /** Those that are wanted, if there are any. */
    private static long narrowed(long actions, long wanted) {
        return (actions & wanted) == 0 ? actions : actions & wanted;
    }
}
