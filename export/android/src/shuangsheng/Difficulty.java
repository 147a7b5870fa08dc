package shuangsheng;

/** How well a {@link Bot} plays. The weaker levels forget things and are less sure, but never play at random. */
public enum Difficulty {
    /** A beginner: remembers nothing of earlier tricks, and picks loosely among the plausible cards. */
    EASY(false, false, 2.0, 4.0),
    /** Counts the cards that are gone but not who lacks what, and picks among the good cards. */
    NORMAL(true, false, 1.0, 2.0),
    /** Remembers everything, and always picks the card that it thinks best. */
    HARD(true, true, 0.0, 0.0);

    /** Remembers the cards of earlier tricks. */
    final boolean countsCards;
    /** Remembers what each seat showed, led, discarded and ran out of. */
    final boolean readsPlayers;
    /** Logits are divided by this before an action is drawn; at 0 nothing is drawn. */
    final double temperature;
    /** An action whose logit is further than this below the best is never taken. */
    final double plausible;

    Difficulty(boolean countsCards, boolean readsPlayers, double temperature, double plausible) {
        this.countsCards = countsCards;
        this.readsPlayers = readsPlayers;
        this.temperature = temperature;
        this.plausible = plausible;
    }
}
