package shuangsheng;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A player for any seat of any deal. Load it once, and call it from any thread: it keeps nothing between calls.
 * Interrupting that thread ends a search or hints with what has been found, and leaves it interrupted.
 *
 * <pre>
 * Bot bot = Bot.load(context.getAssets().open("shuangsheng.weights"));
 * List&lt;Card&gt; move = bot.choose(view);
 * </pre>
 */
public final class Bot {
    private static final int MOST_WORLDS = 2000;
    /** More gain nothing that can be measured. */
    private static final int AMPLE_WORLDS = 128;

    final Network network;

    private Bot(Network network) {
        this.network = network;
    }

    /**
     * Reads the weights, and closes the stream.
     *
     * @throws IOException if they are cut off, damaged, made for another version of this library, or need an evaluator
     */
    public static Bot load(InputStream weights) throws IOException {
        return read(weights, null);
    }

    /** The same, for any export. The app runs the network that was exported with the weights. */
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

    /** Whether these weights can guess hands and value a deal. If not, EXPERT plays as HARD does. */
    public boolean canSearch() {
        return network.canSearch();
    }

    /** The move at {@link Difficulty#HARD}: a bid, no cards for a pass, the eight cards to bury, or a play. */
    public List<Card> choose(View view) {
        return choose(view, Difficulty.HARD, 0);
    }

    /**
     * A legal move at a difficulty. The same view and seed give the same move; one seed can serve a whole match.
     *
     * @throws NoMoveException if the view has a {@link MoveCheck} that accepts nothing that the bot can find
     */
    public List<Card> choose(View view, Difficulty difficulty, long seed) {
        return choose(view, difficulty, seed, Search.WORLDS, Deadline.INTERRUPT);
    }

    /** The same on a dial from 0, a little under EASY, to 100, which is HARD. Each step adds about as much. */
    public List<Card> chooseAt(View view, int skill, long seed) {
        return choose(view, Require.between(0, Skill.FULL, skill, "the skill"), seed, 0, Deadline.INTERRUPT);
    }

    /** EXPERT's move after a fixed amount of work: at most so many guesses at the hidden hands. It is repeatable. */
    public List<Card> search(View view, long seed, int worlds) {
        Require.between(1, MOST_WORLDS, worlds, "worlds");
        return choose(view, Difficulty.EXPERT, seed, worlds, Deadline.INTERRUPT);
    }

    /** EXPERT's move after about so many milliseconds, or sooner if it is clear. With too few, it is HARD's. */
    public List<Card> searchFor(View view, long seed, long millis) {
        return choose(view, Difficulty.EXPERT, seed, AMPLE_WORLDS, new Deadline(millis));
    }

    /** Up to {@code count} legal moves, best first. The first is the one that {@link #choose(View)} makes. */
    public List<Hint> hints(View view, int count) {
        return hints(view, count, Difficulty.HARD, 0);
    }

    /** The same, starting with the move that this difficulty and seed give. */
    public List<Hint> hints(View view, int count, Difficulty difficulty, long seed) {
        return hints(view, count, difficulty, seed, Deadline.INTERRUPT);
    }

    /** The same after about so many milliseconds. With too few, there is one hint, whose figures are NaN. */
    public List<Hint> hintsFor(View view, int count, Difficulty difficulty, long seed, long millis) {
        return hints(view, count, difficulty, seed, new Deadline(millis));
    }

    private List<Hint> hints(View view, int count, Difficulty difficulty, long seed, Deadline deadline) {
        Require.that(count >= 0, "the count of hints must not be negative, and is %d", count);
        List<Card> first = choose(view, difficulty, seed, Search.WORLDS, deadline.half());
        boolean looksAhead = difficulty == Difficulty.EXPERT && view.sight.table.phase != View.Ask.BID;
        Search search = new Search(network, view.sight, looksAhead, deadline);
        Random random = new Random(mixed(seed, view.sight));
        return Hints.startingWith(view.sight.order.pack(first, "the move"), count, search, network, view, random,
                deadline);
    }

    private List<Card> choose(View view, Difficulty difficulty, long seed, int worlds, Deadline deadline) {
        boolean searches = Require.given(difficulty, "the difficulty") == Difficulty.EXPERT;
        return choose(view, difficulty.skill(), seed, searches ? worlds : 0, deadline);
    }

    private List<Card> choose(View view, int skill, long seed, int worlds, Deadline deadline) {
        Require.that(Require.given(view, "the view").mayMove(), "it is not the turn of seat %d", view.seat());
        Sight sight = view.sight;
        Random random = new Random(mixed(seed, sight));
        List<Cards> wanted = new ArrayList<>();
        wanted.add(Skill.move(network, sight, skill, random));
        Search search = new Search(network, sight, true, deadline);
        // Searching bids gains nothing that can be measured.
        if (worlds > 0 && search.isPossible() && sight.table.phase != View.Ask.BID) {
            List<Search.Trial> trials = search.candidates(wanted.remove(0));
            if (trials.size() > 1 && !deadline.hasPassed()) {
                trials = search.ranked(trials, new Worlds(sight, network).draw(worlds, random, deadline));
            }
            for (Search.Trial trial : trials) {
                wanted.add(trial.move);
            }
        }
        Cards move = view.host.firstAccepted(wanted);
        if (move == null) {
            move = view.host.firstAccepted(Candidates.likeliest(network, sight, deadline).keySet());
        }
        return sight.order.list(move == null ? view.host.nearestTo(wanted.get(0)) : move);
    }

    /** Stirs the position into the seed, so that neither a fixed seed nor a counter repeats its draws. */
    private static long mixed(long seed, Sight sight) {
        return Seeds.derive(Seeds.keyOf(seed), sight.hand.one, sight.hand.two, sight.table.plays, sight.table.dealt);
    }
}
