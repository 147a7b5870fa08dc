package shuangsheng;

/** Turns an app's seed into seeds for {@link java.util.Random}, so that nearby seeds give unrelated numbers. */
final class Seeds {
    private Seeds() {}

    /**
     * The key that stands for an app's seed. The seed must be scrambled before anything is combined with it: 2026 with
     * deal 2 and 2027 with deal 3 would otherwise cancel out to the same bits.
     */
    static long keyOf(long seed) {
        return scramble(seed);
    }

    /** A seed for one use of a key. Saved matches hold keys and shuffle by this, so it must never change. */
    static long derive(long key, long... parts) {
        for (long part : parts) {
            key = scramble(key ^ part);
        }
        return key;
    }

    private static long scramble(long bits) {
        bits *= 0x9E3779B97F4A7C15L;
        return bits ^ bits >>> 31;
    }
}
