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

    /** @return the seat that bid or played */
    public int seat() {
        return seat;
    }

    /** @return the cards that were bid, or that went into the trick */
    public List<Card> cards() {
        return cards;
    }

    /** @return all the cards that the seat tried, which after a failed throw are more than {@link #cards} */
    public List<Card> shown() {
        return shown;
    }

    @Override
    public String toString() {
        return "seat " + seat + ": " + cards + (shown.size() > cards.size() ? ", after throwing " + shown : "");
    }
}
