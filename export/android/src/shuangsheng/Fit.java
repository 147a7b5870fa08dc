package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/** The best ways to lay tractors from some pairs inside the led tractors. */
final class Fit {
    /** Every set of pairs that fits best. If no tractor fits, that is the empty set. */
    final List<Long> layouts = new ArrayList<>();

    private final Order order;
    private final int suit;
    /** The room left in each led tractor, in pairs. */
    private final int[] rooms;
    private final boolean allowShort;
    private long best;

    Fit(Shapes shapes, long pairs, int[] ledLengths, boolean allowShort) {
        order = shapes.order;
        suit = order.suitOf(Bits.lowest(pairs));
        rooms = ledLengths.clone();
        this.allowShort = allowShort;
        search(shapes.joinable(pairs), 0, 0);
    }

    /** Whether each led tractor is matched by one of its length. */
    boolean isFull() {
        long full = 0;
        for (int room : rooms) {
            full += worth(room);
        }
        return best == full;
    }

    /** Sums of these compare as sorted lists of lengths do, since a play has fewer than 8 tractors. */
    private static long worth(int length) {
        return Bits.of(3 * length);
    }

    /** The lowest free pair either stays out, or starts a tractor. */
    private void search(long free, long laid, long fit) {
        if (free != 0) {
            long start = Long.lowestOneBit(free);
            search(free ^ start, laid, fit);
            grow(free ^ start, laid, fit, start);
        } else if (fit >= best) {
            if (fit > best) {
                best = fit;
                layouts.clear();
            }
            layouts.add(laid);
        }
    }

    /** A tractor is either laid in a led one, or grows by a pair on the next step. */
    private void grow(long free, long laid, long fit, long tractor) {
        int length = Bits.count(tractor);
        long roomsTried = 0;
        for (int led = 0; led < rooms.length; led++) {
            int room = rooms[led];
            if (length > 1 && (room == length || allowShort && room > length) && !Bits.has(roomsTried, room)) {
                rooms[led] -= length;
                search(free, laid | tractor, fit + worth(length));
                rooms[led] = room;
            }
            roomsTried |= Bits.of(room);
        }
        if (Bits.highest(roomsTried) > length) {
            int step = order.topStep(tractor) + 1;
            for (long next = free & order.onSteps(suit, step, step); next != 0; next &= next - 1) {
                long pair = Long.lowestOneBit(next);
                grow(free ^ pair, laid, fit, tractor | pair);
            }
        }
    }
}
