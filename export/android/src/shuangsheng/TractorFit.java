package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/** The best ways for a follower's pairs to match the led tractors with tractors of their own. */
final class TractorFit {
    /** The slots of the pairs used, for each best way. If no tractor fits, the one layout is empty. */
    final List<Long> layouts = new ArrayList<>();

    private final Order order;
    private final int suit;
    /** The room left in each led tractor, in pairs. */
    private final int[] roomLeft;
    private final boolean allowShort;
    private long best;

    TractorFit(Shapes shapes, long pairs, int[] ledLengths, boolean allowShort) {
        order = shapes.order;
        suit = order.suitOf(Bits.lowest(pairs));
        roomLeft = ledLengths.clone();
        this.allowShort = allowShort;
        search(shapes.joinable(pairs), 0, 0);
    }

    /** Whether each led tractor is matched by one of its length. */
    boolean isFull() {
        long full = 0;
        for (int room : roomLeft) {
            full += weightOf(room);
        }
        return best == full;
    }

    /** A tractor's weight. Each outweighs any 7 shorter ones, so the heaviest layout has the longest tractors. */
    private static long weightOf(int length) {
        return Bits.of(3 * length);
    }

    /** Tries the lowest free pair both left out and as the start of a tractor. {@code fit} is the weight so far. */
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

    /** Tries a begun tractor both as the match for a led one, and with one more pair on the next step. */
    private void grow(long free, long laid, long fit, long tractor) {
        int length = Bits.count(tractor);
        long roomsTried = 0;
        for (int led = 0; led < roomLeft.length; led++) {
            int room = roomLeft[led];
            if (length > 1 && (room == length || allowShort && room > length) && !Bits.has(roomsTried, room)) {
                roomLeft[led] -= length;
                search(free, laid | tractor, fit + weightOf(length));
                roomLeft[led] = room;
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
