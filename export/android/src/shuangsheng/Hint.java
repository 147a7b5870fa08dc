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

    Hint(List<Card> cards, Appraisal appraisal, List<Reason> reasons) {
        this.cards = Collections.unmodifiableList(cards);
        this.reasons = Collections.unmodifiableList(reasons);
        chance = appraisal.trial.chance;
        winChance = appraisal.prospect == null ? Double.NaN : appraisal.prospect[Worth.WIN];
        score = appraisal.prospect == null ? Double.NaN : appraisal.prospect[Worth.SCORE];
        aboutEqual = appraisal.isLevel;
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

    /** The chance, from 0 to 1, that the team wins the deal after this move. NaN if the bot cannot tell. */
    public double winChance() {
        return winChance;
    }

    /** The score that the team can then expect. NaN if the bot cannot tell. */
    public double score() {
        return score;
    }

    /** Whether it cannot be told from the first hint, whose figures it then has. */
    public boolean isAboutEqual() {
        return aboutEqual;
    }

    /** The weightiest first. */
    public List<Reason> reasons() {
        return reasons;
    }

    @Override
    public String toString() {
        String move = cards.isEmpty() ? "pass" : cards.toString();
        return Double.isNaN(chance) ? move : move + " " + Math.round(100 * chance) + "%";
    }
}
