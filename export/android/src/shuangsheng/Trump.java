package shuangsheng;

/** The trump suit of a deal. */
public enum Trump {
    SPADES, HEARTS, CLUBS, DIAMONDS, NO_TRUMP;

    /** @return "S", "H", "C", "D" or "NT" */
    public String symbol() {
        return this == NO_TRUMP ? "NT" : name().substring(0, 1);
    }
}
