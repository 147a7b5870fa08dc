package shuangsheng;

import java.util.Collections;
import java.util.List;

/** A legal move, what the bot expects of it, and why. */
public final class Hint {
    private final List<Card> cards;
    private final double chance;
    private final List<Reason> reasons;
    private final double winChance;
    private final double score;
    private final boolean aboutEqual;
    private final boolean better;

    Hint(List<Card> cards, double chance, Appraisal own, Appraisal first, List<Reason> reasons) {
        this.cards = Collections.unmodifiableList(cards);
        this.chance = chance;
        this.reasons = Collections.unmodifiableList(reasons);
        winChance = own.winChance;
        score = own.score;
        aboutEqual = own != first && own.ties(first);
        better = own.beats(first);
    }

    /** @return the whole move; no cards for a pass */
    public List<Card> cards() {
        return cards;
    }

    /**
     * How much the policy likes the move. This is not a chance of winning.
     *
     * @return the chance, from 0 to 1, that the policy picks these cards in any order. For a move of many cards, such
     *     as a burial, it may be too low. NaN if there was no time to work it out
     */
    public double chance() {
        return chance;
    }

    /** @return the chance, from 0 to 1, that the team wins the deal after this move; NaN if the bot cannot tell */
    public double winChance() {
        return winChance;
    }

    /** @return the score that the team can expect after this move; NaN if the bot cannot tell */
    public double score() {
        return score;
    }

    /** @return whether the bot cannot tell this move from the first hint's. It then has the first hint's figures */
    public boolean isAboutEqual() {
        return aboutEqual;
    }

    /** @return whether the move does clearly better than the first hint, which is the bot's own move */
    public boolean isBetter() {
        return better;
    }

    /** @return what speaks for and against the move, the weightiest first */
    public List<Reason> reasons() {
        return reasons;
    }

    @Override
    public String toString() {
        String move = cards.isEmpty() ? "pass" : cards.toString();
        return Double.isNaN(chance) ? move : move + " " + Math.round(100 * chance) + "%";
    }
}
