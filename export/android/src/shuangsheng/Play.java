package shuangsheng;

import java.util.Collections;
import java.util.List;

/** A bid or a play that all seats saw. */
public final class Play {
    private final int seat;
    private final List<Card> cards;
    private final List<Card> shown;

    Play(int seat, List<Card> cards, List<Card> shown) {
        this.seat = seat;
        this.cards = Collections.unmodifiableList(cards);
        this.shown = Collections.unmodifiableList(shown);
    }

    public int seat() {
        return seat;
    }

    /** What went on the table. */
    public List<Card> cards() {
        return cards;
    }

    /** What the seat tried: more than {@link #cards} after a failed throw. */
    public List<Card> shown() {
        return shown;
    }

    @Override
    public String toString() {
        return "seat " + seat + ": " + cards + (shown.size() > cards.size() ? ", after throwing " + shown : "");
    }
}
