package shuangsheng;

import java.util.Collections;
import java.util.List;

/** A legal move, and how much the bot likes it. */
public final class Hint {
    private final List<Card> cards;
    private final double chance;

    Hint(List<Card> cards, double chance) {
        this.cards = Collections.unmodifiableList(cards);
        this.chance = chance;
    }

    /** The whole move. No cards pass a bid. */
    public List<Card> cards() {
        return cards;
    }

    /**
     * The chance, from 0 to 1, that the policy makes this move, in any order of its cards. It is not a chance of
     * winning. For a move of many cards, such as burying, it is an estimate from below.
     */
    public double chance() {
        return chance;
    }

    @Override
    public String toString() {
        return (cards.isEmpty() ? "pass" : cards.toString()) + " " + Math.round(100 * chance) + "%";
    }
}
