package shuangsheng;

/** Pairs, tractors and throws. A parameter {@code pairs} is a set of slots of one suit, each held twice. */
final class Shapes {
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
        if (!Bits.has(hand.two, slot)) {
            return 0;
        }
        int suit = order.suitOf(slot);
        int step = order.stepOf(slot);
        long others = runAround(hand.two & order.slots(suit), slot) & ~order.onSteps(suit, step, step);
        long run = others | Bits.of(slot);
        return others == 0 ? run : tractorAt(run, order.topStep(run), Bits.count(pairSteps(run)));
    }

    /** The longest <i>part</i> of some cards of one suit: a tractor, a pair or a card. At a tie, the lowest. */
    Cards firstPart(Cards cards) {
        if (cards.two == 0) {
            return new Cards(Long.lowestOneBit(cards.one), 0);
        }
        long tops = pairSteps(cards.two);
        int length = 1;
        while ((tops & tops << 1) != 0) {
            tops &= tops << 1;
            length++;
        }
        return Cards.pairs(length > 1 ? tractorAt(cards.two, Bits.lowest(tops), length) : Long.lowestOneBit(cards.two));
    }

    /** The lengths in pairs of the cards' tractors, the longest first. */
    int[] tractorLengths(Cards cards) {
        Cards part = firstPart(cards);
        if (part.pairCount() < 2) {
            return new int[0];
        }
        int[] shorter = tractorLengths(cards.minus(part));
        int[] lengths = new int[1 + shorter.length];
        lengths[0] = part.pairCount();
        System.arraycopy(shorter, 0, lengths, 1, shorter.length);
        return lengths;
    }

    /** The cards that reach the table: the lead itself, or the smallest and lowest beatable part of a throw. */
    Cards led(Cards[] hands, int seat, Cards tried) {
        Cards chosen = tried;
        for (Cards left = tried; !left.isEmpty(); ) {
            Cards part = firstPart(left);
            left = left.minus(part);
            // Parts come longest first and then lowest first, so only a shorter one replaces the one chosen.
            for (int other = 0; other < hands.length && part.size() < chosen.size(); other++) {
                chosen = other != seat && canTop(hands[other], part) ? part : chosen;
            }
        }
        return chosen;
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
        Cards higher = cards.within(order.above(suit, step));
        return size == 1 ? higher.size() : higher.pairCount();
    }
}
