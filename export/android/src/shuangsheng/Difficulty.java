package shuangsheng;

/** How well a {@link Bot} plays. The weaker levels forget things and are less sure, but never play at random. */
public enum Difficulty {
    /** A beginner: remembers nothing of earlier tricks, and picks loosely among the plausible cards. */
    EASY(false, false, 0.5, 0.6),
    /** Counts the cards that are gone but not who lacks what, and picks among the good cards. */
    NORMAL(true, false, 0.25, 0.4),
    /** Remembers everything, and always picks the card that it thinks best. */
    HARD(true, true, 0.0, 0.0),
    /** Guesses the hidden hands, and tries its best moves in them. It takes some hundred times as long as HARD. */
    EXPERT(true, true, 0.0, 0.0);

    /** Remembers the cards of earlier tricks. */
    final boolean countsCards;
    /** Remembers what each seat showed, led, discarded and ran out of. */
    final boolean readsPlayers;
    /** How loosely an action is drawn, as a share of the spread from the best allowed logit to the worst. */
    final double temperature;
    /** An action further below the best than this share of the spread is never taken. */
    final double plausible;

    Difficulty(boolean countsCards, boolean readsPlayers, double temperature, double plausible) {
        this.countsCards = countsCards;
        this.readsPlayers = readsPlayers;
        this.temperature = temperature;
        this.plausible = plausible;
    }
}
