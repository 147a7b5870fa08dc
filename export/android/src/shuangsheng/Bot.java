package shuangsheng;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A player for any seat of any deal. Load it once, and call it from any thread: it keeps nothing between calls.
 * Interrupting that thread ends a search or hints with what has been found, and leaves the thread interrupted.
 *
 * <p>Every call for a move or for hints throws {@link IllegalArgumentException} if the view's seat may not move, and
 * {@link NoMoveException} if the view's {@link MoveCheck} accepts nothing that the bot can find.
 *
 * <pre>
 * Bot bot = Bot.load();
 * List&lt;Card&gt; move = bot.choose(view);
 * </pre>
 */
public final class Bot {
    private static final int MAX_WORLDS = 2000;
    /** Hints with a deadline stop here. */
    private static final int TIMED_HINT_WORLDS = 32;

    final Network network;

    private Bot(Network network) {
        this.network = network;
    }

    /**
     * Loads the bot whose weights are in {@code shuangsheng.jar}.
     *
     * @return the bot
     * @throws IOException if the library was not added as that jar, or the weights need an {@link Evaluator}
     */
    public static Bot load() throws IOException {
        return load(weightsInJar());
    }

    /**
     * Opens the weights in {@code shuangsheng.jar}, as for {@link #load(InputStream, Evaluator)}.
     *
     * @return a stream of the weights
     * @throws IOException if the library was not added as that jar
     */
    public static InputStream weightsInJar() throws IOException {
        InputStream weights = Bot.class.getResourceAsStream("/shuangsheng.weights");
        if (weights == null) {
            throw new IOException("only shuangsheng.jar has weights in it; give Bot.load the weights' asset");
        }
        return weights;
    }

    /**
     * Loads a bot whose network the library runs by itself.
     *
     * @param weights the export's {@code shuangsheng.weights}. The stream is read to its end, and closed
     * @return the bot
     * @throws IOException if the weights are cut off, damaged, made for a later library, or need an {@link Evaluator}
     */
    public static Bot load(InputStream weights) throws IOException {
        return read(weights, null);
    }

    /**
     * Loads a bot from any export, whose network the app runs.
     *
     * @param weights the export's {@code shuangsheng.weights}. The stream is read to its end, and closed
     * @param evaluator runs the graph that was exported with these weights
     * @return the bot
     * @throws IOException if the weights are cut off, damaged, or made for a later library
     */
    public static Bot load(InputStream weights, Evaluator evaluator) throws IOException {
        return read(weights, Require.given(evaluator, "the evaluator"));
    }

    private static Bot read(InputStream weights, Evaluator evaluator) throws IOException {
        Require.given(weights, "the stream of weights");
        try {
            return new Bot(Network.read(new WeightsReader(weights), evaluator));
        } finally {
            weights.close();
        }
    }

    /** @return whether these weights can guess hands and value a deal. If not, EXPERT plays as HARD does */
    public boolean canSearch() {
        return network.canSearch();
    }

    /**
     * Chooses a move at {@link Difficulty#HARD}.
     *
     * @param view the position of a seat that may move
     * @return a bid, no cards for a pass, the eight cards to bury, or a play
     */
    public List<Card> choose(View view) {
        return choose(view, Difficulty.HARD, 0);
    }

    /**
     * Chooses a move at a difficulty.
     *
     * @param view the position of a seat that may move
     * @param difficulty how well to play
     * @param seed for the random choices. The same view and seed give the same result, and one seed can serve a whole
     *     match
     * @return a whole move, as {@link #choose(View)} gives
     */
    public List<Card> choose(View view, Difficulty difficulty, long seed) {
        return choose(view, skillOf(difficulty), seed, worldsOf(difficulty), Deadline.INTERRUPT);
    }

    /**
     * Chooses a move at any strength up to HARD. Each step of skill adds about the same strength.
     *
     * @param view the position of a seat that may move
     * @param skill from 0, a little under EASY, to 100, which is HARD
     * @param seed for the random choices. The same view and seed give the same result, and one seed can serve a whole
     *     match
     * @return a whole move, as {@link #choose(View)} gives
     */
    public List<Card> chooseAt(View view, int skill, long seed) {
        return choose(view, Require.between(0, Skill.FULL, skill, "the skill"), seed, 0, Deadline.INTERRUPT);
    }

    /**
     * Chooses EXPERT's move with a fixed amount of work.
     *
     * @param view the position of a seat that may move
     * @param seed for the random choices. The same view and seed give the same result, and one seed can serve a whole
     *     match
     * @param worlds the most guesses at the hidden hands to try, from 1 to 2,000. EXPERT takes 128
     * @return a whole move, as {@link #choose(View)} gives
     */
    public List<Card> search(View view, long seed, int worlds) {
        Require.between(1, MAX_WORLDS, worlds, "worlds");
        return choose(view, Skill.FULL, seed, worlds, Deadline.INTERRUPT);
    }

    /**
     * Chooses EXPERT's move within a time. It stops sooner if one move is clearly best, or after 128 guesses at the
     * hidden hands.
     *
     * @param view the position of a seat that may move
     * @param seed for the guesses at the hidden hands
     * @param millis about how long to think. With too little time, the move is HARD's
     * @return a whole move, as {@link #choose(View)} gives
     */
    public List<Card> searchFor(View view, long seed, long millis) {
        return choose(view, Skill.FULL, seed, Search.WORLDS, new Deadline(millis));
    }

    /**
     * Gives the best few moves, with figures and reasons.
     *
     * @param view the position of a seat that may move
     * @param count the most hints to give
     * @return the move of {@link #choose(View)}, and then other legal moves, best first
     */
    public List<Hint> hints(View view, int count) {
        return hints(view, count, Difficulty.HARD, 0);
    }

    /**
     * Gives hints that start with the move of a difficulty.
     *
     * @param view the position of a seat that may move
     * @param count the most hints to give
     * @param difficulty whose move comes first
     * @param seed for the random choices. The same view and seed give the same result, and one seed can serve a whole
     *     match
     * @return the move of {@link #choose(View, Difficulty, long)}, and then other legal moves, best first
     */
    public List<Hint> hints(View view, int count, Difficulty difficulty, long seed) {
        return hints(view, count, difficulty, seed, Deadline.INTERRUPT);
    }

    /**
     * Gives hints within a time.
     *
     * @param view the position of a seat that may move
     * @param count the most hints to give
     * @param difficulty whose move comes first
     * @param seed for the random choices
     * @param millis about how long to think. With little time there is one hint, with rough figures. With none,
     *     they are NaN
     * @return the difficulty's move, and then other legal moves, best first
     */
    public List<Hint> hintsFor(View view, int count, Difficulty difficulty, long seed, long millis) {
        return hints(view, count, difficulty, seed, new Deadline(millis));
    }

    private List<Hint> hints(View view, int count, Difficulty difficulty, long seed, Deadline deadline) {
        Require.that(count >= 0, "the count of hints must not be negative, and is %d", count);
        int skill = skillOf(difficulty);
        Random random = randomFor(view, seed);
        int searched = view.ask() == View.Ask.BID ? 0 : worldsOf(difficulty);
        Playouts playouts = new Playouts(network.inference(), view.sight, searched, random);
        List<Cards> ranking = ranking(playouts, view.host, skill, random, searched, deadline.half());
        int worlds = searched > 0 ? playouts.budget.shareOf(searched) : TIMED_HINT_WORLDS;
        Hints hints = difficulty == Difficulty.EXPERT || deadline != Deadline.INTERRUPT
                ? new Hints(playouts, worlds, worlds)
                : new Hints(playouts, Hints.QUICK_WORLDS, Hints.QUICK_WORLDS_FOR_GAPS);
        return count == 0 ? new ArrayList<Hint>() : hints.startingWith(ranking, count, view.host, deadline);
    }

    private static int skillOf(Difficulty difficulty) {
        return Require.given(difficulty, "the difficulty").skill();
    }

    private static int worldsOf(Difficulty difficulty) {
        return difficulty == Difficulty.EXPERT ? Search.WORLDS : 0;
    }

    private List<Card> choose(View view, int skill, long seed, int worlds, Deadline deadline) {
        Random random = randomFor(view, seed);
        Playouts playouts = new Playouts(network.inference(), view.sight, worlds, random);
        return view.sight.order.list(ranking(playouts, view.host, skill, random, worlds, deadline).get(0));
    }

    /** The move to make, which the app accepts, and then the others that a search has tried. */
    private static List<Cards> ranking(
            Playouts playouts, Host host, int skill, Random random, int worlds, Deadline deadline) {
        Cards own = Skill.move(playouts.policy, playouts.sight, skill, random);
        List<Cards> ranking = new ArrayList<>();
        if (worlds > 0 && playouts.arePossible() && playouts.budget.maxCandidates > 1) {
            ranking = Search.ranking(playouts, own, worlds, deadline);
        } else {
            ranking.add(own);
        }
        Cards move = host.firstAccepted(ranking);
        if (move == null) {
            move = host.firstAccepted(
                    Candidates.likeliest(playouts.policy, playouts.sight, Candidates.BEAM, deadline).keySet());
        }
        move = move == null ? host.nearestTo(ranking.get(0)) : move;
        ranking.remove(move);
        ranking.add(0, move);
        return ranking;
    }

    /** Combines the seed with the position, so that one seed gives other random numbers at each move. */
    private static Random randomFor(View view, long seed) {
        Require.that(Require.given(view, "the view").mayMove(), "it is not the turn of seat %d", view.seat());
        Sight sight = view.sight;
        return new Random(
                Seeds.derive(Seeds.keyOf(seed), sight.hand.one, sight.hand.two, sight.table.plays, sight.table.dealt));
    }
}
