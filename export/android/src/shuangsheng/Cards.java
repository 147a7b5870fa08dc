package shuangsheng;

/**
 * Up to two copies of each card, as bits in the slots of an {@link Order}. They never change, unless they are a
 * {@link Pile}. Each method that returns cards makes a new object, so the code of a playout does not call those.
 */
class Cards {
    static final Cards NONE = new Cards(0, 0);
    static final Cards ALL = pairs(Order.ALL_SLOTS);

    /** The cards held at least once. */
    long one;
    /** The cards held twice: the pairs. */
    long two;

    Cards(long one, long two) {
        this.one = one;
        this.two = two;
    }

    static Cards pairs(long slots) {
        return new Cards(slots, slots);
    }

    boolean isEmpty() {
        return one == 0;
    }

    int size() {
        return sizeWithin(Order.ALL_SLOTS);
    }

    /** How many of the cards lie in some slots. Without a JIT compiler, counting bits is slow enough to avoid. */
    int sizeWithin(long slots) {
        if ((one & slots) == 0) {
            return 0;
        }
        return Long.bitCount(one & slots) + ((two & slots) == 0 ? 0 : Long.bitCount(two & slots));
    }

    int pairCount() {
        return two == 0 ? 0 : Long.bitCount(two);
    }

    int copies(int slot) {
        return (int) ((one >>> slot & 1) + (two >>> slot & 1));
    }

    boolean holds(Cards part) {
        return part.slotsBeyond(this) == 0;
    }

    /** The slots in which a card is left once some cards are gone. */
    long slotsBeyond(Cards gone) {
        return (one & ~gone.one) | (two & ~gone.two);
    }

    Cards copy() {
        return new Cards(one, two);
    }

    Cards within(long slots) {
        return new Cards(one & slots, two & slots);
    }

    Cards plus(int slot) {
        return new Cards(one | Bits.of(slot), two | (one & Bits.of(slot)));
    }

    Cards plus(Cards more) {
        return new Cards(one | more.one, two | more.two | (one & more.one));
    }

    Cards minus(Cards gone) {
        return new Cards(slotsBeyond(gone), two & ~gone.one);
    }

    /** The cards that both sets hold. */
    Cards and(Cards others) {
        return new Cards(one & others.one, two & others.two);
    }

    /** The fewest cards that hold both sets. */
    Cards or(Cards others) {
        return new Cards(one | others.one, two | others.two);
    }

    /** Orders sets of cards by their highest slots, so that ties between moves break alike everywhere. */
    int compare(Cards other) {
        return Long.signum(one != other.one ? one - other.one : two - other.two);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Cards && one == ((Cards) other).one && two == ((Cards) other).two;
    }

    @Override
    public int hashCode() {
        long both = 31 * one + two;
        return (int) (both ^ both >>> 32);
    }
}
