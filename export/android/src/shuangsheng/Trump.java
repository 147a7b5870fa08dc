package shuangsheng;

/** The trump suit of a deal. */
public enum Trump {
    SPADES, HEARTS, CLUBS, DIAMONDS, NO_TRUMP
}
