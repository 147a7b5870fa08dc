package shuangsheng;

/** Sets of slots, steps or actions as the bits of a long. */
final class Bits {
    /** Each shift of this number has other top bits, so they tell by which single bit it was multiplied. */
    private static final long DE_BRUIJN = 0x03F79D71B4CB0A89L;
    private static final byte[] INDEX_OF_BIT = new byte[128];

    static {
        INDEX_OF_BIT[0] = 64;
        for (byte index = 0; index < 64; index++) {
            INDEX_OF_BIT[(int) (DE_BRUIJN << index >>> 57)] = index;
        }
    }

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

    static boolean hasSeveral(long bits) {
        return (bits & bits - 1) != 0;
    }

    /** The index of the lowest bit; 64 if there is none. Without a JIT compiler, Long's method is much slower. */
    static int lowest(long bits) {
        return INDEX_OF_BIT[(int) ((bits & -bits) * DE_BRUIJN >>> 57)];
    }

    /** The index of the highest bit; -1 if there is none. */
    static int highest(long bits) {
        return 63 - Long.numberOfLeadingZeros(bits);
    }
}
