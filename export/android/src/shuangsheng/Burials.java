package shuangsheng;

import java.util.Arrays;

/** Where shown and buried cards can have gone, as the kitty passed from one burier to the next. */
final class Burials {
    /** The kitty's bit in a set of places. Bits 0 to 3 are the seats. */
    static final int KITTY = 4;

    private Burials() {}

    /** The places in which a seat's {@link #wandering} cards can lie: the kitty, and the seats that took it since. */
    static int reach(Sight sight, int seat) {
        Table table = sight.table;
        int reach = 0;
        for (int burial = 0; burial < table.kittiesTaken(); burial++) {
            int burier = table.burialSeat(burial);
            boolean since = seat == sight.seat ? burial > table.lastBurial(seat) : reach != 0 || burier == seat;
            reach |= since ? 1 << burier : 0;
        }
        return reach == 0 ? 0 : reach | 1 << KITTY;
    }

    /**
     * Unseen cards that may have travelled with the kitty: those that another seat showed before it buried, or those
     * that this sight's seat buried and lost to a later bid.
     */
    static Cards wandering(Sight sight, int seat) {
        int reach = reach(sight, seat);
        Cards cards = reach == 0 ? Cards.NONE : seat == sight.seat ? sight.handedOn : sight.table.shown(seat);
        for (int holder = 0; holder < 4; holder++) {
            if (Bits.has(reach, holder)) {
                cards = cards.minus(sight.table.memory.played[holder]);
                cards = holder == sight.seat ? cards.minus(sight.hand).minus(sight.buried) : cards;
            }
        }
        return cards;
    }

    /**
     * Works back from guessed hands and a guessed kitty. For each burial that a bid took, it gives eight cards that the
     * burial could have held. Null if the cards that were shown or handed on cannot have ended in these places.
     */
    static Cards[] trace(Sight sight, Cards[] hands, Cards kitty) {
        Table table = sight.table;
        Cards[] passed = new Cards[table.reburials];
        Arrays.fill(passed, Cards.NONE);
        long tracked = sight.handedOn.one;
        for (int seat = 0; seat < 4; seat++) {
            tracked |= table.shown(seat).one;
        }
        for (; tracked != 0; tracked &= tracked - 1) {
            int slot = Bits.lowest(tracked);
            int[] fewest = null;
            int[] copies = new int[table.reburials + 1];
            for (copies[table.reburials] = kitty.copies(slot); copies != null; copies = nextCopies(copies)) {
                if (fits(sight, slot, copies, hands)) {
                    fewest = fewest == null ? copies.clone() : fewest;
                    for (int burial = 0; burial < passed.length; burial++) {
                        fewest[burial] = Math.min(fewest[burial], copies[burial]);
                    }
                }
            }
            for (int burial = 0; burial < passed.length; burial++) {
                for (int copy = 0; fewest != null && copy < fewest[burial]; copy++) {
                    passed[burial] = passed[burial].plus(slot);
                }
                if (fewest == null || passed[burial].size() > Table.KITTY) {
                    return null;
                }
            }
        }
        int last = table.burialSeat(table.reburials);
        for (int burial = 0; burial < passed.length; burial++) {
            passed[burial] = filled(passed[burial], kitty, hands[last].plus(table.memory.played[last]));
        }
        return passed;
    }

    /** Steps to the next way to put 0, 1 or 2 copies of a card in each burial but the last. Null after the last way. */
    private static int[] nextCopies(int[] copies) {
        for (int burial = 0; burial < copies.length - 1; burial++) {
            if ((copies[burial] = (copies[burial] + 1) % 3) > 0) {
                return copies;
            }
        }
        return null;
    }

    /** Whether a card can have ended in these hands, if each burial held so many copies of it. */
    private static boolean fits(Sight sight, int slot, int[] copies, Cards[] hands) {
        Table table = sight.table;
        int own = sight.handedOn.isEmpty() ? -1 : table.lastBurial(sight.seat);
        boolean fits = own < 0 || copies[own] == sight.handedOn.copies(slot);
        for (int seat = 0; seat < 4 && fits; seat++) {
            int held = hands[seat].copies(slot) + table.memory.played[seat].copies(slot);
            for (int burial = table.reburials; burial >= 0; burial--) {
                held += table.burialSeat(burial) == seat ? copies[burial] - (burial > 0 ? copies[burial - 1] : 0) : 0;
                fits &= held >= table.shownBefore(burial, seat).copies(slot);
            }
        }
        return fits;
    }

    /** Makes a burial up to eight cards, from the last kitty and then from the last burier's hand. */
    private static Cards filled(Cards cards, Cards kitty, Cards lastHand) {
        while (cards.size() < Table.KITTY) {
            cards = cards.plus(Bits.lowest((cards.holds(kitty) ? lastHand : kitty).minus(cards).one));
        }
        return cards;
    }
}
