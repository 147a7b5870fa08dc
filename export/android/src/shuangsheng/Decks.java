package shuangsheng;

import java.util.List;
import java.util.Random;

/** Makes and checks decks: 108 cards in drawing order, the kitty last. */
final class Decks {
    private Decks() {}

    /** The deck of one deal of a match. Collections.shuffle is not used, since its order differs between platforms. */
    static Card[] shuffled(long key, int dealNumber) {
        Random random = new Random(Seeds.derive(key, dealNumber, 0));
        Card[] deck = new Card[Table.DRAWN + Table.KITTY];
        for (int index = 0; index < deck.length; index++) {
            int other = random.nextInt(index + 1);
            deck[index] = deck[other];
            deck[other] = Card.values()[index / 2];
        }
        return deck;
    }

    /** A copy of an app's deck, which must have two of each card. */
    static Card[] checked(List<Card> deck) {
        Cards cards = Order.of(Rank.TWO, Trump.NO_TRUMP).pack(Require.copyOf(deck, "the deck"), "the deck");
        Require.that(cards.equals(Cards.ALL), "the deck has %d cards; give 108, two of each", cards.size());
        return deck.toArray(new Card[0]);
    }
}
