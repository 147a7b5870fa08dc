package shuangsheng;

/**
 * Cards that are changed in place, such as a hand during a deal, so that a playout allocates nothing. Only a pile's
 * owner changes it. Whoever wants to keep the cards takes a {@link #copy}.
 */
final class Pile extends Cards {
    Pile() {
        super(0, 0);
    }

    /** An empty pile for each seat. */
    static Pile[] four() {
        return new Pile[] {new Pile(), new Pile(), new Pile(), new Pile()};
    }

    static void setAll(Pile[] piles, Cards[] cards) {
        for (int index = 0; index < piles.length; index++) {
            piles[index].set(cards[index]);
        }
    }

    Pile set(Cards cards) {
        one = cards.one;
        two = cards.two;
        return this;
    }

    Pile set(long once, long twice) {
        one = once;
        two = twice;
        return this;
    }

    Pile add(int slot) {
        two |= one & 1L << slot;
        one |= 1L << slot;
        return this;
    }

    Pile add(Cards more) {
        two |= more.two | one & more.one;
        one |= more.one;
        return this;
    }

    Pile remove(Cards gone) {
        long left = one & ~gone.one | two & ~gone.two;
        two &= ~gone.one;
        one = left;
        return this;
    }

    /** Adds those of some cards that the pile lacks. */
    Pile include(Cards cards) {
        one |= cards.one;
        two |= cards.two;
        return this;
    }

    Pile includePairs(long slots) {
        one |= slots;
        two |= slots;
        return this;
    }

    Pile keepOnly(long slots) {
        one &= slots;
        two &= slots;
        return this;
    }
}
