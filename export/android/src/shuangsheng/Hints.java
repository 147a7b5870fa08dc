package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Builds hints: a bot's own move and its likeliest others, each with its figures and its reasons. */
final class Hints {
    /**
     * The worlds for quick hints. The gap between two moves varies a quarter as much from world to world as a move's
     * own figure does, so the later moves are tried in fewer.
     */
    static final int QUICK_WORLDS = 16;
    static final int QUICK_WORLDS_FOR_GAPS = 8;
    /** The first move needs no more worlds than the others if they give its win chance with this standard error. */
    private static final double FINE_ERROR = 0.035;
    /** The half-built moves that are followed, for each hint that is wanted. */
    private static final int BEAM_PER_HINT = 3;

    private final Playouts playouts;
    private final Sight sight;
    private final int worlds;
    private final int worldsForGaps;

    /** The first move is tried in {@code worlds}, and the others in the first {@code worldsForGaps} of those. */
    Hints(Playouts playouts, int worlds, int worldsForGaps) {
        this.playouts = playouts;
        this.worlds = worlds;
        this.worldsForGaps = worldsForGaps;
        sight = playouts.sight;
    }

    /** {@code ranking} has the bot's own move, and then any that its search preferred. */
    List<Hint> startingWith(List<Cards> ranking, int count, Host host, Deadline deadline) {
        // Finding other burials takes long. If it fails, the first move must still have time for its figures.
        int beam = (int) Math.min(Candidates.BEAM, (long) BEAM_PER_HINT * count);
        Map<Cards, Double> chances = Candidates.likeliest(playouts.policy, sight, beam, deadline.half());
        List<Cards> moves = movesToShow(ranking, chances, count, host);
        // The library cannot value or explain a move that only the app's rules allow.
        boolean isLegal = Legal.isMove(sight, moves.get(0));
        List<Appraisal> shown = appraised(moves, playouts.arePossible() && isLegal ? worldsForGaps : 0, deadline);
        if (isBeaten(shown)) { // look again before saying so, since a few worlds can mislead
            shown = appraised(moves, worlds, deadline);
        }
        List<Hint> hints = new ArrayList<>();
        for (Appraisal each : shown) {
            List<Reason> reasons = new ArrayList<>();
            if (isLegal) {
                reasons = hints.isEmpty() ? reasonsForFirst(shown) : against(each, shown.get(0));
            }
            if (!hints.isEmpty()) {
                reasons.addAll(Reasons.of(playouts, each.move));
            }
            double chance = chances.isEmpty()
                    ? Double.NaN : Candidates.chanceOf(playouts.policy, sight, each.move, chances);
            hints.add(new Hint(sight.order.list(each.move), chance, each, shown.get(0), reasons));
        }
        return hints;
    }

    /** The first move, and then the others by their figures. */
    private List<Appraisal> appraised(List<Cards> moves, int wanted, Deadline deadline) {
        int forGaps = playouts.run(moves, wanted, deadline);
        boolean isRough = playouts.spread(moves.get(0), null, Worth.WIN, forGaps) > FINE_ERROR * Math.sqrt(forGaps);
        int forFirst = isRough ? playouts.run(moves.subList(0, 1), worlds, deadline) : forGaps;
        List<Appraisal> shown = new ArrayList<>();
        for (Cards move : moves) {
            shown.add(new Appraisal(playouts, move, moves.get(0), forFirst, forGaps));
        }
        Collections.sort(shown.subList(1, shown.size()));
        return shown;
    }

    private static boolean isBeaten(List<Appraisal> shown) {
        for (Appraisal other : shown) {
            if (other.beats(shown.get(0))) {
                return true;
            }
        }
        return false;
    }

    /** The ranked moves, the pass beside a bid, and then the likeliest. */
    private List<Cards> movesToShow(List<Cards> ranking, Map<Cards, Double> chances, int count, Host host) {
        List<Cards> offered = new ArrayList<>(ranking);
        if (sight.table.phase == View.Ask.BID) {
            offered.add(Cards.NONE);
        }
        offered.addAll(chances.keySet());
        List<Cards> moves = new ArrayList<>();
        for (Cards move : offered) {
            if (moves.size() < count && !moves.contains(move) && (moves.isEmpty() || host.accepts(move))) {
                moves.add(move);
            }
        }
        return moves;
    }

    /** The first hint's reasons: comparisons with the other hints, then its merits, and then its drawbacks. */
    private List<Reason> reasonsForFirst(List<Appraisal> shown) {
        Appraisal first = shown.get(0);
        List<Reason> reasons = inFavour(first, shown.subList(1, shown.size()));
        List<Reason> drawbacks = new ArrayList<>();
        for (Reason reason : Reasons.of(playouts, first.move)) {
            (Words.DRAWBACKS.contains(reason.code()) ? drawbacks : reasons).add(reason);
        }
        if (reasons.isEmpty() && !Double.isNaN(first.score) && !isBeaten(shown)) {
            reasons.add(new Reason("nothing_better", Double.NaN));
        }
        reasons.addAll(drawbacks);
        return reasons;
    }

    private List<Reason> inFavour(Appraisal own, List<Appraisal> others) {
        List<Cards> moves = new ArrayList<>();
        boolean trades = false;
        for (Appraisal other : others) {
            moves.add(other.move);
            trades |= own.tradesWith(other);
        }
        List<Reason> reasons = Comparisons.inFavour(sight, own.move, moves);
        if (trades) {
            reasons.add(trade());
        }
        return reasons;
    }

    /** What speaks against a later hint, compared with the first, or for it if it does better. */
    private List<Reason> against(Appraisal later, Appraisal first) {
        List<Reason> reasons = new ArrayList<>();
        if (later.beats(first)) {
            reasons.add(new Reason("does_better", Double.NaN));
            reasons.addAll(inFavour(later, Collections.singletonList(first)));
            return reasons;
        }
        if (later.tradesWith(first)) {
            reasons.add(trade());
        }
        reasons.addAll(Comparisons.against(sight, later.move, first.move));
        if (reasons.isEmpty() && later.winChance < first.winChance) {
            reasons.add(new Reason("does_worse", Double.NaN));
        }
        return reasons;
    }

    private Reason trade() {
        return new Reason(sight.table.attackersLevel == null ? "for_levels" : "for_match", Double.NaN);
    }
}
