package shuangsheng.example;

import java.util.List;
import java.util.concurrent.Executor;
import shuangsheng.*;

/** Lets a bot think on a worker thread. Call it only from the thread that owns the match. */
final class Thinker {
    private final Executor ownThread;
    private Thread worker;

    Thinker(Executor ownThread) {
        this.ownThread = ownThread;
    }

    /** Makes the move of the seat to act, once it is found, and then runs {@code after}. */
    void think(final Match match, final Bot bot, final Difficulty difficulty, final long seed, final Runnable after) {
        cancel();
        final View view = match.view();  // a view never changes, so any thread may read it
        worker = new Thread() {
            @Override
            public void run() {
                final Thread finder = this;
                final List<Card> move = bot.choose(view, difficulty, seed);
                ownThread.execute(new Runnable() {
                    @Override
                    public void run() {
                        if (worker == finder) {  // else it was cancelled, and the match may have changed
                            match.move(view.seat(), move);
                            after.run();
                        }
                    }
                });
            }
        };
        worker.start();
    }

    /** Stops the thinking and drops its move, as before a take-back or in onPause(). */
    void cancel() {
        if (worker != null) {
            worker.interrupt();
            worker = null;
        }
    }
}
