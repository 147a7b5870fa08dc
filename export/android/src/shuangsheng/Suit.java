package shuangsheng;

/** What is printed on a card. */
public enum Suit {
    SPADES, HEARTS, CLUBS, DIAMONDS, JOKERS
}
