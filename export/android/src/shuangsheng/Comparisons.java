package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/**
 * Reasons that compare two moves by what each keeps in the hand. Python's comparisons.py gives the same, in the same
 * order.
 */
final class Comparisons {
    private static final int MAX_REASONS = 2;

    private final Sight sight;
    private final Order order;
    private final boolean isInFavour;
    private final List<String> codes = new ArrayList<>();
    private final List<Reason> found = new ArrayList<>();

    private Comparisons(Sight sight, boolean isInFavour) {
        this.sight = sight;
        this.isInFavour = isInFavour;
        order = sight.order;
    }

    static List<Reason> inFavour(Sight sight, Cards first, List<Cards> others) {
        Comparisons comparisons = new Comparisons(sight, true);
        for (Cards other : others) {
            comparisons.compare(first, other);
        }
        return comparisons.found;
    }

    static List<Reason> against(Sight sight, Cards move, Cards first) {
        Comparisons comparisons = new Comparisons(sight, false);
        comparisons.compare(first, move);
        return comparisons.found;
    }

    /** Adds a reason once, in the words for the move that keeps or for the one that spends. Returns {@code isTrue}. */
    private boolean addIf(boolean isTrue, String kept, String spent, Object... values) {
        if (isTrue && found.size() < MAX_REASONS && !codes.contains(kept)) {
            codes.add(kept);
            found.add(new Reason(isInFavour ? kept : spent, Double.NaN, values));
        }
        return isTrue;
    }

    private boolean addForHighest(long slots, String kept, String spent) {
        return slots != 0 && addIf(true, kept, spent, "card", order.cardAt(Bits.highest(slots)));
    }

    /** Adds what the move {@code own} keeps and the move {@code other} spends. */
    private void compare(Cards own, Cards other) {
        Table table = sight.table;
        if (table.phase == View.Ask.BID) {
            return;
        }
        Cards left = sight.hand.minus(own);
        Cards otherLeft = sight.hand.minus(other);
        addIf(table.isFollowing() && sight.turnOf(table.winner) == 2 && table.strength(other) > table.winningStrength
                && table.strength(own) <= table.winningStrength, "leaves_lead", "overtakes_partner");
        long broken = splitTractorCards(other) & ~own.one;
        if (broken != 0) {
            String suit = Reasons.suitName(order, order.suitOf(Bits.lowest(broken)));
            addIf(true, "keeps_tractor", "breaks_tractor", "suit", suit);
        } else {
            addForHighest(other.one & otherLeft.one & left.two, "keeps_pair", "breaks_pair");
        }
        if (table.phase == View.Ask.PLAY && !table.isFollowing()) {
            return; // leading a high card is no loss
        }
        long spared = other.minus(own).one;
        int trumps = left.within(order.slots(Order.TRUMPS)).size();
        int otherTrumps = otherLeft.within(order.slots(Order.TRUMPS)).size();
        long masters = masters(sight.hand);
        boolean isOnly = (otherLeft.one & masters) == 0 && Bits.count(left.one & masters) == 1;
        // A move that spends one top card in place of another keeps nothing.
        long kept = left.within(masters).size() > otherLeft.within(masters).size() ? spared & masters : 0;
        if (!addIf(trumps > 0 && otherTrumps == 0, "keeps_last_trump", "spends_last_trump")
                && !addForHighest(kept, isOnly ? "saves_entry" : "keeps_master",
                        isOnly ? "spends_entry" : "spends_master")
                && !addIf(trumps > otherTrumps, "keeps_more_trumps", "spends_more_trumps")) {
            addForHighest(higher(spared, own.minus(other).one), "keeps_higher", "spends_higher");
        }
    }

    /** The played cards that were in a tractor of the hand, if the move takes a part of it and leaves a part. */
    private long splitTractorCards(Cards move) {
        long split = 0;
        for (long left = move.one & sight.hand.two; left != 0; left &= left - 1) {
            int slot = Bits.lowest(left);
            long tractor = sight.table.shapes.runAround(sight.hand.two & order.slots(order.suitOf(slot)), slot);
            split |= Bits.count(tractor) > 1 && (tractor & ~move.two) != 0 ? Bits.of(slot) : 0;
        }
        return split;
    }

    /** The slots of the cards that no unseen card of their suit beats. */
    private long masters(Cards cards) {
        long masters = 0;
        for (long left = cards.one; left != 0; left &= left - 1) {
            int slot = Bits.lowest(left);
            long above = order.above(order.suitOf(slot), order.stepOf(slot));
            masters |= (sight.unseen().one & above) == 0 ? Bits.of(slot) : 0;
        }
        return masters;
    }

    /** The spared cards that are higher than all the cards of their suit that were played instead. */
    private long higher(long spared, long instead) {
        long higher = 0;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            long played = instead & order.slots(suit);
            higher |= played == 0 ? 0 : spared & order.above(suit, order.topStep(played));
        }
        return higher;
    }
}
