package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/** What one move keeps that another does not. Python's comparisons.py says the same, in the same order. */
final class Comparisons {
    private static final int MOST_KEPT = 2;

    private final Sight sight;
    private final Order order;
    private final boolean speaksForBetter;
    private final List<String> codes = new ArrayList<>();
    private final List<Reason> said = new ArrayList<>();

    private Comparisons(Sight sight, boolean speaksForBetter) {
        this.sight = sight;
        this.speaksForBetter = speaksForBetter;
        order = sight.order;
    }

    static List<Reason> inFavour(Sight sight, Cards first, List<Cards> others) {
        Comparisons comparisons = new Comparisons(sight, true);
        for (Cards other : others) {
            comparisons.compare(first, other);
        }
        return comparisons.said;
    }

    static List<Reason> against(Sight sight, Cards move, Cards first) {
        Comparisons comparisons = new Comparisons(sight, false);
        comparisons.compare(first, move);
        return comparisons.said;
    }

    private boolean sayIf(boolean isTrue, String kept, String spent, Object... values) {
        if (isTrue && said.size() < MOST_KEPT && !codes.contains(kept)) {
            codes.add(kept);
            said.add(new Reason(speaksForBetter ? kept : spent, Double.NaN, values));
        }
        return isTrue;
    }

    private boolean sayOfTop(long slots, String kept, String spent) {
        return slots != 0 && sayIf(true, kept, spent, "card", order.cardAt(Bits.highest(slots)));
    }

    private void compare(Cards own, Cards other) {
        Table table = sight.table;
        if (table.phase == View.Ask.BID) {
            return;
        }
        Cards left = sight.hand.minus(own);
        Cards otherLeft = sight.hand.minus(other);
        sayIf(table.isFollowing() && sight.turnOf(table.winner) == 2 && table.strength(other) > table.winningStrength
                && table.strength(own) <= table.winningStrength, "leaves_lead", "overtakes_partner");
        long broken = splitTractorCards(other) & ~own.one;
        if (broken != 0) {
            String suit = Reasons.suitName(order, order.suitOf(Bits.lowest(broken)));
            sayIf(true, "keeps_tractor", "breaks_tractor", "suit", suit);
        } else {
            sayOfTop(other.one & otherLeft.one & left.two, "keeps_pair", "breaks_pair");
        }
        if (table.phase == View.Ask.PLAY && !table.isFollowing()) {
            return; // a good card that is led is used, not lost
        }
        long spared = other.minus(own).one;
        int trumps = left.within(order.slots(Order.TRUMPS)).size();
        int otherTrumps = otherLeft.within(order.slots(Order.TRUMPS)).size();
        boolean isOnly = masters(otherLeft) == 0;
        if (!sayIf(trumps > 0 && otherTrumps == 0, "keeps_last_trump", "spends_last_trump")
                && !sayOfTop(masters(left) & spared, isOnly ? "saves_entry" : "keeps_master",
                        isOnly ? "spends_entry" : "spends_master")
                && !sayIf(trumps > otherTrumps, "keeps_more_trumps", "spends_more_trumps")) {
            sayOfTop(higher(spared, own.minus(other).one), "keeps_higher", "spends_higher");
        }
    }

    /** The played cards that were in a tractor of the hand, if the move takes a part of it and leaves a part. */
    private long splitTractorCards(Cards move) {
        long split = 0;
        for (long left = move.one & sight.hand.two; left != 0; left &= left - 1) {
            int slot = Bits.lowest(left);
            long tractor = sight.table.shapes.stretchAround(sight.hand.two & order.slots(order.suitOf(slot)), slot);
            split |= Bits.count(tractor) > 1 && (tractor & ~move.two) != 0 ? Bits.of(slot) : 0;
        }
        return split;
    }

    /** Those that no unseen card of their suit is above. */
    private long masters(Cards cards) {
        long masters = 0;
        for (long left = cards.one; left != 0; left &= left - 1) {
            int slot = Bits.lowest(left);
            long above = order.above(order.suitOf(slot), order.stepOf(slot));
            masters |= (sight.unseen().one & above) == 0 ? Bits.of(slot) : 0;
        }
        return masters;
    }

    /** The spared cards that are above all that were played in their place in their suit. */
    private long higher(long spared, long instead) {
        long higher = 0;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            long played = instead & order.slots(suit);
            higher |= played == 0 ? 0 : spared & order.above(suit, order.topStep(played));
        }
        return higher;
    }
}
