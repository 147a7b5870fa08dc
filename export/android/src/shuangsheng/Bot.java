package shuangsheng;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;

/**
 * A player for any seat of any deal. Load it once, and call it from any thread: it keeps nothing between calls.
 *
 * <pre>
 * Bot bot = Bot.load(context.getAssets().open("shuangsheng.weights"));
 * List&lt;Card&gt; move = bot.choose(view);
 * </pre>
 */
public final class Bot {
    final Network network;

    private Bot(Network network) {
        this.network = network;
    }

    /**
     * Reads the weights, and closes the stream.
     *
     * @throws IOException if they are cut off, damaged, or made for another version of this library
     */
    public static Bot load(InputStream weights) throws IOException {
        Require.given(weights, "the stream of weights");
        try {
            return new Bot(Network.read(new WeightsReader(weights)));
        } finally {
            weights.close();
        }
    }

    /** The strongest move: a bid, no cards for a pass, the eight cards to bury, or a play. It is always legal. */
    public List<Card> choose(View view) {
        return choose(view, Difficulty.HARD, 0);
    }

    /** A legal move at a difficulty. The same view and seed give the same move; one seed can serve a whole match. */
    public List<Card> choose(View view, Difficulty difficulty, long seed) {
        Sight sight = Require.given(view, "the view").sight.asRememberedAt(Require.given(difficulty, "the difficulty"));
        return sight.order.list(finish(sight, Cards.NONE, difficulty, new Random(mixed(seed, sight))));
    }

    /** Up to {@code count} legal moves, the likeliest first. */
    public List<Hint> hints(View view, int count) {
        Require.that(count >= 0, "the count of hints must not be negative, and is %d", count);
        return Hints.likeliest(network, Require.given(view, "the view").sight, count);
    }

    /** Adds one card at a time to the picked ones, until the move is whole. */
    Cards finish(Sight sight, Cards picked, Difficulty difficulty, Random random) {
        for (long allowed = Legal.actions(sight, picked); allowed != Legal.MAY_END; ) {
            float[] logits = network.logits(sight, picked, allowed);
            int action = difficulty == Difficulty.HARD ? Network.best(logits) : draw(logits, difficulty, random);
            if (action == Legal.DONE) {
                break;
            }
            picked = picked.plus(action);
            allowed = Legal.actions(sight, picked);
        }
        return picked;
    }

    /** One of the plausible actions, the better ones more often. */
    private static int draw(float[] logits, Difficulty difficulty, Random random) {
        double spread = Network.spread(logits);
        double unit = spread > 0 ? spread : 1;
        double[] chances = Network.chances(logits, difficulty.temperature * unit, difficulty.plausible * unit);
        double left = random.nextDouble();
        int drawn = -1;
        for (int action = 0; action < chances.length && left >= 0; action++) {
            if (chances[action] > 0) {
                drawn = action;
                left -= chances[action];
            }
        }
        return drawn;
    }

    /** Stirs the position into the seed, so that neither a fixed seed nor a counter repeats its draws. */
    private static long mixed(long seed, Sight sight) {
        for (long part : new long[] {sight.hand.one, sight.hand.two, sight.table.plays, sight.table.dealt}) {
            seed = (seed ^ part) * 0x9E3779B97F4A7C15L;
            seed ^= seed >>> 31;
        }
        return seed;
    }
}
