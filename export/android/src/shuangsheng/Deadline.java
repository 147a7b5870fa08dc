package shuangsheng;

/** A time by which to stop thinking. Every deadline but {@link #NEVER} also passes when the thread is interrupted. */
final class Deadline {
    static final Deadline NEVER = new Deadline(Long.MAX_VALUE);
    /** Passes only when the thread is interrupted. */
    static final Deadline INTERRUPT = new Deadline(Long.MAX_VALUE);

    private final long start = System.nanoTime();
    private final long millis;

    Deadline(long millis) {
        Require.that(millis >= 0, "the time must not be negative, and is %d ms", millis);
        this.millis = millis;
    }

    /** A deadline after half the time that is left, for a first step that must leave time for a second. */
    Deadline half() {
        return new Deadline(Math.max(0, millis - spent()) / 2);
    }

    /** Whether the time that is left is at least so many times what has been spent. */
    boolean leaves(int times) {
        return (times + 1) * ((System.nanoTime() - start) / 1e6) <= millis;
    }

    private long spent() {
        return (System.nanoTime() - start) / 1000000;
    }

    boolean hasPassed() {
        return this != NEVER && (Thread.currentThread().isInterrupted() || spent() >= millis);
    }
}
