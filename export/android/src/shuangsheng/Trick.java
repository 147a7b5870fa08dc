package shuangsheng;

import java.util.Collections;
import java.util.List;

/** A finished trick. */
public final class Trick {
    private final List<Play> plays;
    private final int winner;

    Trick(List<Play> plays, int winner) {
        this.plays = Collections.unmodifiableList(plays);
        this.winner = winner;
    }

    /** @return the four plays, the lead first */
    public List<Play> plays() {
        return plays;
    }

    /** @return the seat that took the trick */
    public int winner() {
        return winner;
    }

    /** @return the points on the trick's cards, whichever team took them */
    public int points() {
        int points = 0;
        for (Play play : plays) {
            for (Card card : play.cards()) {
                points += card.points();
            }
        }
        return points;
    }
}
