package shuangsheng;

/** A time by which to stop thinking. */
final class Deadline {
    static final Deadline NEVER = new Deadline(Long.MAX_VALUE);

    private final long start = System.nanoTime();
    private final long millis;

    Deadline(long millis) {
        this.millis = millis;
    }

    boolean hasPassed() {
        return this != NEVER && (System.nanoTime() - start) / 1000000 >= millis;
    }
}
