package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A card, written suit then rank. The game has two of each, and they are interchangeable. */
public enum Card {
    S2, S3, S4, S5, S6, S7, S8, S9, S10, SJ, SQ, SK, SA,
    H2, H3, H4, H5, H6, H7, H8, H9, H10, HJ, HQ, HK, HA,
    C2, C3, C4, C5, C6, C7, C8, C9, C10, CJ, CQ, CK, CA,
    D2, D3, D4, D5, D6, D7, D8, D9, D10, DJ, DQ, DK, DA,
    /** The little joker. */
    LJ,
    /** The big joker. */
    BJ;

    static final int RANKS = 13;

    /**
     * Reads one card.
     *
     * @param name a suit and then a rank, such as "S10", or "LJ" or "BJ", in any letter case
     * @return the card
     * @throws IllegalArgumentException if there is no such card
     */
    public static Card of(String name) {
        try {
            return valueOf(String.valueOf(name).trim().toUpperCase(Locale.US));
        } catch (IllegalArgumentException unknown) {
            throw new IllegalArgumentException(
                    "unknown card \"" + name + "\"; write suit then rank, as in S2, H10, CK, DA, or LJ or BJ");
        }
    }

    /**
     * Reads several cards.
     *
     * @param names names with white space between them, such as "S3 S3 BJ"
     * @return a new list of the cards, in that order
     * @throws IllegalArgumentException if a name is not a card's
     */
    public static List<Card> list(String names) {
        List<Card> cards = new ArrayList<>();
        for (String name : names.split("\\s+")) {
            if (!name.isEmpty()) {
                cards.add(of(name));
            }
        }
        return cards;
    }

    /**
     * Sorts a hand as a screen shows it.
     *
     * @param cards the cards, which are left as they are
     * @param level the rank of the deal's level cards
     * @param trump the deal's trump. Null counts as no-trump
     * @return a new list: the trumps and then each side suit, from high to low
     */
    public static List<Card> sorted(Collection<Card> cards, Rank level, Trump trump) {
        final Order order = Order.of(Require.given(level, "the level"), trump == null ? Trump.NO_TRUMP : trump);
        List<Card> sorted = Require.copyOf(cards, "the cards");
        Collections.sort(sorted, new Comparator<Card>() {
            @Override
            public int compare(Card first, Card second) {
                return order.slotOf(second) - order.slotOf(first);
            }
        });
        return sorted;
    }

    /** @return the printed suit, whatever the trump */
    public Suit suit() {
        return Suit.values()[ordinal() / RANKS];
    }

    /** @return the rank; null for a joker */
    public Rank rank() {
        return suit() == Suit.JOKERS ? null : Rank.values()[ordinal() % RANKS];
    }

    /** @return 5 for a five, 10 for a ten or a king, and 0 for any other card */
    public int points() {
        int rank = ordinal() % RANKS;
        if (rank == Rank.FIVE.ordinal()) {
            return 5;
        }
        return rank == Rank.TEN.ordinal() || rank == Rank.KING.ordinal() ? 10 : 0;
    }

    /**
     * Whether the card is a trump. Jokers and level cards always are, even in no-trump.
     *
     * @param level the rank of the deal's level cards
     * @param trump the deal's trump, or null before any bid
     * @return true for a trump
     */
    public boolean isTrump(Rank level, Trump trump) {
        return suit() == Suit.JOKERS || rank() == level || trumpNamed() == trump;
    }

    /** The trump that this card makes when it is bid or flipped. */
    Trump trumpNamed() {
        return Trump.values()[ordinal() / RANKS];
    }
}
