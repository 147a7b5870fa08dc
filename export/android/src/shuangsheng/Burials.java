package shuangsheng;

import java.util.Arrays;

/** Where shown and buried cards can have gone, as the kitty passed from one burier to the next. */
final class Burials {
    /** In a set of places, beside a bit for each seat. */
    static final int KITTY = 4;

    private Burials() {}

    /** A bit for each place in which a seat's {@link #wandering} cards can lie. */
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

    /** The unseen cards that a seat showed before it buried, or is known to have buried. */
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
     * For each burial that was taken, eight cards that it could have held, given these hands and this kitty. Null if
     * all that was shown or handed on cannot have ended so.
     */
    static Cards[] trace(Sight sight, Cards[] hands, Cards kitty) {
        Table table = sight.table;
        Cards[] passed = new Cards[table.reburials];
        Arrays.fill(passed, Cards.NONE);
        long followed = sight.handedOn.one;
        for (int seat = 0; seat < 4; seat++) {
            followed |= table.shown(seat).one;
        }
        for (; followed != 0; followed &= followed - 1) {
            int slot = Bits.lowest(followed);
            int[] least = null;
            int[] way = new int[table.reburials + 1];
            for (way[table.reburials] = kitty.copies(slot); way != null; way = next(way)) {
                if (fits(sight, slot, way, hands)) {
                    least = least == null ? way.clone() : least;
                    for (int burial = 0; burial < passed.length; burial++) {
                        least[burial] = Math.min(least[burial], way[burial]);
                    }
                }
            }
            for (int burial = 0; burial < passed.length; burial++) {
                for (int copy = 0; least != null && copy < least[burial]; copy++) {
                    passed[burial] = passed[burial].plus(slot);
                }
                if (least == null || passed[burial].size() > Table.KITTY) {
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

    /** Counts through a card's copies in each burial before the last; null after all. */
    private static int[] next(int[] way) {
        for (int burial = 0; burial < way.length - 1; burial++) {
            if ((way[burial] = (way[burial] + 1) % 3) > 0) {
                return way;
            }
        }
        return null;
    }

    /** Whether a card can have ended as it did, with so many copies in each burial. */
    private static boolean fits(Sight sight, int slot, int[] way, Cards[] hands) {
        Table table = sight.table;
        int own = sight.handedOn.isEmpty() ? -1 : table.lastBurial(sight.seat);
        boolean fits = own < 0 || way[own] == sight.handedOn.copies(slot);
        for (int seat = 0; seat < 4 && fits; seat++) {
            int held = hands[seat].copies(slot) + table.memory.played[seat].copies(slot);
            for (int burial = table.reburials; burial >= 0; burial--) {
                held += table.burialSeat(burial) == seat ? way[burial] - (burial > 0 ? way[burial - 1] : 0) : 0;
                fits &= held >= table.shownBefore(burial, seat).copies(slot);
            }
        }
        return fits;
    }

    private static Cards filled(Cards cards, Cards kitty, Cards lastHand) {
        while (cards.size() < Table.KITTY) {
            cards = cards.plus(Bits.lowest((cards.holds(kitty) ? lastHand : kitty).minus(cards).one));
        }
        return cards;
    }
}
