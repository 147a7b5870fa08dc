package shuangsheng;

/** Pairs, tractors and throws. A parameter {@code pairs} is a set of slots of one suit, each held twice. */
final class Shapes {
    private static final int[] NO_TRACTORS = {};

    final Order order;
    private final boolean levelTractors;

    Shapes(Order order, Rules rules) {
        this.order = order;
        levelTractors = rules.levelTractors;
    }

    /** The pairs that may be part of a tractor. */
    long joinable(long pairs) {
        return levelTractors ? pairs : pairs & ~Order.LEVEL_CARDS;
    }

    /** A bit for each step that has a pair which may be part of a tractor. */
    long pairSteps(long pairs) {
        long steps = 0;
        for (long left = joinable(pairs); left != 0; left &= left - 1) {
            steps |= Bits.of(order.bottomStep(left));
        }
        return steps;
    }

    /** A bit for each step on which a tractor of a length, two pairs or more, can end. */
    long tractorTops(long pairs, int length) {
        long tops = pairSteps(pairs);
        for (int joined = 1; joined < length; joined++) {
            tops &= tops << 1;
        }
        return tops;
    }

    /** The tractor that ends on a step. Of equal level pairs it takes the first. */
    long tractorAt(long pairs, int top, int length) {
        int suit = order.suitOf(Bits.lowest(pairs));
        long tractor = 0;
        for (int step = top - length + 1; step <= top; step++) {
            tractor |= Long.lowestOneBit(pairs & order.onSteps(suit, step, step));
        }
        return tractor;
    }

    /** The unbroken run of pairs around the pair in a slot: all that can be in one tractor with it. */
    long runAround(long pairs, int slot) {
        if (joinable(Bits.of(slot)) == 0) {
            return Bits.of(slot);
        }
        long gaps = ~pairSteps(pairs);
        int step = order.stepOf(slot);
        int low = Bits.highest(gaps & ~Bits.from(step)) + 1;
        int high = Bits.lowest(gaps & Bits.from(step)) - 1;
        return joinable(pairs) & order.onSteps(order.suitOf(slot), low, high);
    }

    /** The hand's longest tractor through a card; else its pair; else nothing. */
    long tractorThrough(Cards hand, int slot) {
        if ((hand.two & 1L << slot) == 0) {
            return 0;
        }
        int suit = order.suitOf(slot);
        long pairs = hand.two & order.slots(suit);
        if (!Bits.hasSeveral(pairs)) {
            return pairs;
        }
        int step = order.stepOf(slot);
        long others = runAround(pairs, slot) & ~order.onSteps(suit, step, step);
        long run = others | Bits.of(slot);
        return others == 0 ? run : tractorAt(run, order.topStep(run), Bits.count(pairSteps(run)));
    }

    /** The longest <i>part</i> of some cards of one suit: a tractor, a pair or a card. At a tie, the lowest. */
    Cards firstPart(Cards cards) {
        return cards.two == 0 ? new Cards(Long.lowestOneBit(cards.one), 0) : Cards.pairs(firstPairs(cards.two));
    }

    /** The slots of the longest part of some pairs. At a tie, the lowest. None if there are no pairs. */
    long firstPairs(long pairs) {
        if (!Bits.hasSeveral(pairs)) {
            return pairs;
        }
        long tops = pairSteps(pairs);
        int length = 1;
        while ((tops & tops << 1) != 0) {
            tops &= tops << 1;
            length++;
        }
        return length > 1 ? tractorAt(pairs, Bits.lowest(tops), length) : pairs & -pairs;
    }

    /** The lengths of the tractors among some pairs, the longest first. */
    int[] tractorLengths(long pairs) {
        long part = firstPairs(pairs);
        if (!Bits.hasSeveral(part)) {
            return NO_TRACTORS;
        }
        int[] shorter = tractorLengths(pairs ^ part);
        int[] lengths = new int[1 + shorter.length];
        lengths[0] = Bits.count(part);
        System.arraycopy(shorter, 0, lengths, 1, shorter.length);
        return lengths;
    }

    /** Cuts a throw down to its smallest and lowest beatable part, if it has one. Returns whether it did. */
    boolean cutIfBeatable(Pile lead, Cards[] hands, int seat) {
        int suit = order.suitOf(lead);
        int whole = lead.size();
        int size = whole;
        long singles = lead.one & ~lead.two;
        // Parts come longest first and then lowest first, so only a shorter one replaces the one chosen.
        for (long pairs = lead.two; (pairs | singles) != 0 && size > 1; ) {
            long part = pairs != 0 ? firstPairs(pairs) : singles & -singles;
            int partSize = pairs != 0 ? 2 * Bits.count(part) : 1;
            for (int other = 0; other < hands.length && partSize < size; other++) {
                if (other != seat && partsAbove(hands[other], suit, partSize, order.topStep(part)) > 0) {
                    lead.set(part, part & pairs);
                    size = partSize;
                }
            }
            pairs &= ~part;
            singles &= ~part;
        }
        return size < whole;
    }

    /** Whether some cards hold a higher single card, pair or tractor than this one, in its suit. */
    boolean canTop(Cards cards, Cards part) {
        return partsAbove(cards, order.suitOf(part), part.size(), order.topStep(part.one)) > 0;
    }

    /** How many single cards, pairs or tractors of a size in cards, higher than a step, there are in a suit. */
    int partsAbove(Cards cards, int suit, int size, int step) {
        if (size > 2) {
            return Bits.count(tractorTops(cards.two & order.slots(suit), size / 2) >>> step + 1);
        }
        long higher = order.above(suit, step);
        return size == 1 ? cards.sizeWithin(higher) : Long.bitCount(cards.two & higher);
    }
}
