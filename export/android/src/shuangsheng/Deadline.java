package shuangsheng;

/** A time by which to stop thinking. Any but {@link #NEVER} also passes when the thread is interrupted. */
final class Deadline {
    static final Deadline NEVER = new Deadline(Long.MAX_VALUE);
    static final Deadline INTERRUPT = new Deadline(Long.MAX_VALUE);

    private final long start = System.nanoTime();
    private final long millis;

    Deadline(long millis) {
        Require.that(millis >= 0, "the time must not be negative, and is %d ms", millis);
        this.millis = millis;
    }

    /** For a first step, which must leave time for the second. */
    Deadline half() {
        return new Deadline(millis / 2);
    }

    boolean hasPassed() {
        return this != NEVER
                && (Thread.currentThread().isInterrupted() || (System.nanoTime() - start) / 1000000 >= millis);
    }
}
