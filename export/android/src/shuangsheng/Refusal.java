package shuangsheng;

import java.util.Locale;

/** Why a move is illegal. */
public enum Refusal {
    OVER, OUT_OF_TURN, NOT_HELD,
    BID_OPENING, BID_OWN, BID_STRONGER,
    BURY_COUNT,
    LEAD_EMPTY, LEAD_ONE_SUIT, LEAD_SHAPE,
    FOLLOW_COUNT, FOLLOW_SUIT, FOLLOW_PAIRS, FOLLOW_TRACTOR,
    /** The view's own list of moves, or its {@link MoveCheck}, refuses it. */
    HOST;

    /** A name such as "follow_suit", which stays the same in later releases. */
    public String code() {
        return name().toLowerCase(Locale.US);
    }

    public String english() {
        return Words.of(code(), 0);
    }

    public String chinese() {
        return Words.of(code(), 1);
    }

    /** Null if our rules allow the move. */
    static Refusal of(Sight sight, Cards move) {
        Table table = sight.table;
        if (move == null || !sight.hand.holds(move)) {
            return NOT_HELD;
        }
        if (Legal.isMove(sight, move)) {
            return null;
        }
        if (table.phase == View.Ask.BID) {
            boolean own = table.bidder == sight.seat && !table.rules.selfCounter;
            return table.isBuried ? BID_STRONGER : table.bids == 0 ? BID_OPENING : own ? BID_OWN : BID_STRONGER;
        }
        if (table.phase == View.Ask.BURY) {
            return BURY_COUNT;
        }
        if (!table.isFollowing()) {
            boolean mixed = !move.isEmpty() && (move.one & ~sight.order.slots(sight.order.suitOf(move))) != 0;
            return move.isEmpty() ? LEAD_EMPTY : mixed ? LEAD_ONE_SUIT : LEAD_SHAPE;
        }
        Cards held = sight.hand.within(sight.order.slots(table.leadSuit));
        if (move.size() != table.leadSize) {
            return FOLLOW_COUNT;
        }
        if (move.and(held).size() < Math.min(held.size(), table.leadSize)) {
            return FOLLOW_SUIT;
        }
        return move.and(held).pairCount() < Math.min(table.leadPairs, held.pairCount()) ? FOLLOW_PAIRS : FOLLOW_TRACTOR;
    }
}
