package shuangsheng;

import java.util.Locale;

/** Why a move is illegal. */
public enum Refusal {
    /** The deal is over. */
    OVER,
    /** Another seat is to act. */
    OUT_OF_TURN,
    /** The seat does not hold the cards. */
    NOT_HELD,
    /** These cards cannot open the bidding. */
    BID_OPENING,
    /** The seat would counter its own bid. */
    BID_OWN,
    /** The cards do not beat the standing bid. */
    BID_STRONGER,
    /** A burial must have eight cards. */
    BURY_COUNT,
    /** A lead must have a card. */
    LEAD_EMPTY,
    /** A lead must be of one suit. */
    LEAD_ONE_SUIT,
    /** Without throws, a lead must be a single card, a pair or a tractor. */
    LEAD_SHAPE,
    /** A follow must have as many cards as the lead. */
    FOLLOW_COUNT,
    /** The seat kept back cards of the suit that was led. */
    FOLLOW_SUIT,
    /** The seat kept back a pair that it must play. */
    FOLLOW_PAIRS,
    /** The seat kept back a tractor that it must play. */
    FOLLOW_TRACTOR,
    /** The view's own list of moves, or its {@link MoveCheck}, refuses it. */
    HOST;

    /** @return a name such as "follow_suit", which stays the same in later releases */
    public String code() {
        return name().toLowerCase(Locale.US);
    }

    /** @return a sentence for the player, in English */
    public String english() {
        return Words.of(code(), 0);
    }

    /** @return a sentence for the player, in Chinese */
    public String chinese() {
        return Words.of(code(), 1);
    }

    /** Why the library's rules refuse a move; null if they allow it. A null move has a third copy of a card. */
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
