package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The moves that the app accepts: those of the library's rules, of its own list, or of its own check. */
final class Host {
    private final Sight sight;
    private final Set<Cards> listed = new LinkedHashSet<>();
    /** Whether only the listed moves are accepted. */
    private final boolean isListComplete;
    private final MoveCheck check;

    Host(Sight sight, View.Builder view) {
        this.sight = sight;
        check = view.check;
        isListComplete = view.legal != null && !view.moreLegal;
        for (List<Card> cards : view.legal == null ? new ArrayList<List<Card>>() : view.legal) {
            Cards move = sight.order.pack(cards, "a legal move");
            Require.that(sight.hand.holds(move), "the legal moves have %s, which the hand does not hold", cards);
            listed.add(move);
        }
        Require.that(!isListComplete || !listed.isEmpty(), "the list of legal moves is empty; a pass is an empty move");
    }

    /** Whether the app accepts a move, whose cards must all be in the hand. */
    boolean accepts(Cards move) {
        boolean possible = listed.contains(move) || !isListComplete && (check != null || Legal.isMove(sight, move));
        return possible && (check == null || check.accepts(sight.order.list(move)));
    }

    /** The first of these moves that the app accepts; null if there is none. */
    Cards firstAccepted(Collection<Cards> moves) {
        for (Cards move : moves) {
            if (accepts(move)) {
                return move;
            }
        }
        return null;
    }

    /**
     * The listed move that differs least from the wanted one; at a tie, the one with fewer points and lower cards. If
     * no listed move will do, it asks {@link FallbackMoves}.
     */
    Cards nearestTo(Cards wanted) {
        Cards best = null;
        for (Cards move : listed) {
            int order = best == null ? -1 : cost(move, wanted) - cost(best, wanted);
            best = (order < 0 || order == 0 && move.compare(best) < 0) && accepts(move) ? move : best;
        }
        best = best == null && !isListComplete ? new FallbackMoves(sight, this).near(wanted) : best;
        if (best == null) {
            throw new NoMoveException("the app's check refused every move that the bot tried with the hand "
                    + sight.order.list(sight.hand) + "; give the view a list of legal moves");
        }
        return best;
    }

    private int cost(Cards move, Cards wanted) {
        return 1000 * (move.minus(wanted).size() + wanted.minus(move).size()) + sight.order.points(move);
    }

    /** The slots that can join the picked cards on the way to an accepted move. A {@link MoveCheck} is not asked. */
    long next(Cards picked) {
        long next = 0;
        for (Cards move : listed) {
            next |= move.holds(picked) ? move.minus(picked).one : 0;
        }
        if (!isListComplete && Legal.isBegun(sight, picked)) {
            next |= Legal.actions(sight, picked) & ~Legal.MAY_END;
        }
        return next;
    }

    Collection<Cards> listed() {
        return listed;
    }
}
