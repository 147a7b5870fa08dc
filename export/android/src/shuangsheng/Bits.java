package shuangsheng;

/** Sets of slots, steps or actions as the bits of a long. */
final class Bits {
    private Bits() {}

    static long of(int index) {
        return 1L << index;
    }

    /** All bits from an index up. */
    static long from(int index) {
        return -1L << index;
    }

    static boolean has(long bits, int index) {
        return (bits >>> index & 1) != 0;
    }

    static int count(long bits) {
        return Long.bitCount(bits);
    }

    static int lowest(long bits) {
        return Long.numberOfTrailingZeros(bits);
    }

    /** The index of the highest bit; -1 if there is none. */
    static int highest(long bits) {
        return 63 - Long.numberOfLeadingZeros(bits);
    }
}
