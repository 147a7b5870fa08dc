package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The order of the cards under one level and trump. A card's place in it is its <i>slot</i>:
 *
 * <pre>
 * 0-35   three side suits of twelve, in the order S, H, C, D, each from low to high
 * 36-47  the trump suit; in no-trump and before any bid, diamonds, which stay a side suit
 * 48-50  the level cards of the three side suits
 * 51     the level card of the suit in 36-47
 * 52-53  LJ, BJ
 * </pre>
 *
 * A <i>suit</i> is 0 to 3 for those runs of twelve, or {@link #TRUMPS}. A <i>step</i> is a card's height in its
 * suit: 0 to 11, then 12 and 13 for level cards, 14 for LJ and 15 for BJ.
 */
final class Order {
    static final int SLOTS = 54;
    static final int SUITS = 5;
    static final int TRUMPS = 4;
    static final int SUIT_LENGTH = 12;
    static final int FIRST_LEVEL_SLOT = 48;
    static final int TRUMP_LEVEL_SLOT = 51;
    static final int LITTLE_JOKER = 52;
    static final int BIG_JOKER = 53;
    static final long ALL_SLOTS = (1L << SLOTS) - 1;
    static final long ONE_SUIT = (1L << SUIT_LENGTH) - 1;
    static final long LEVEL_CARDS = 0xFL << FIRST_LEVEL_SLOT;
    static final long JOKERS = 3L << LITTLE_JOKER;
    private static final int SIDE_LEVEL_STEP = 12;
    private static final int TRUMP_LEVEL_STEP = 13;

    final Trump trump;
    final boolean noTrump;
    private final Card[] cardAt = new Card[SLOTS];
    private final int[] slotOf = new int[SLOTS];
    private long fives;
    private long tens;

    Order(Rank level, Trump trump) {
        this.trump = trump;
        noTrump = trump == Trump.NO_TRUMP;
        int last = Math.min(trump.ordinal(), 3);
        for (Card card : Card.values()) {
            int slot = card.ordinal();
            if (slot < LITTLE_JOKER) {
                int printed = card.ordinal() / Card.RANKS;
                int rank = card.ordinal() % Card.RANKS;
                int run = printed == last ? 3 : printed > last ? printed - 1 : printed;
                int step = rank > level.ordinal() ? rank - 1 : rank;
                slot = rank == level.ordinal() ? FIRST_LEVEL_SLOT + run : run * SUIT_LENGTH + step;
            }
            cardAt[slot] = card;
            slotOf[card.ordinal()] = slot;
            fives |= card.points() == 5 ? Bits.of(slot) : 0;
            tens |= card.points() == 10 ? Bits.of(slot) : 0;
        }
    }

    Card cardAt(int slot) {
        return cardAt[slot];
    }

    int slotOf(Card card) {
        return slotOf[card.ordinal()];
    }

    /** The cards as bits. {@code what} names them in the error for a third copy. */
    Cards pack(List<Card> cards, String what) {
        Cards packed = Cards.NONE;
        for (Card card : cards) {
            int slot = slotOf(card);
            Require.that(packed.copies(slot) < 2, "%s has three copies of %s, and the game has two", what, card);
            packed = packed.plus(slot);
        }
        return packed;
    }

    /** The cards as a list, from the lowest slot to the highest. */
    List<Card> list(Cards cards) {
        List<Card> list = new ArrayList<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            for (int copy = cards.copies(slot); copy > 0; copy--) {
                list.add(cardAt[slot]);
            }
        }
        return list;
    }

    /** As {@link #pack}, but null if there are three copies of a card. */
    Cards packOrNull(Collection<Card> cards) {
        Cards packed = Cards.NONE;
        for (Card card : Require.copyOf(cards, "the move")) {
            packed = packed.plus(slotOf(card));
        }
        return packed.size() == cards.size() ? packed : null;
    }

    /** Moves cards from the slots of another order into this one's. */
    Cards from(Order other, Cards cards) {
        return pack(other.list(cards), "the cards");
    }

    long scoringSlots() {
        return fives | tens;
    }

    int points(Cards cards) {
        return 5 * cards.within(fives).size() + 10 * cards.within(tens).size();
    }

    int suitOf(int slot) {
        int run = slot / SUIT_LENGTH;
        return run == 3 && !noTrump ? TRUMPS : run;
    }

    /** The suit of the lowest of some cards. */
    int suitOf(Cards cards) {
        return suitOf(Bits.lowest(cards.one));
    }

    /** The slots of a suit. Suit 3 has none unless the deal is no-trump, since its slots are then the trumps'. */
    long slots(int suit) {
        if (suit == TRUMPS) {
            return LEVEL_CARDS | JOKERS | (noTrump ? 0 : ONE_SUIT << 3 * SUIT_LENGTH);
        }
        return suit == 3 && !noTrump ? 0 : ONE_SUIT << suit * SUIT_LENGTH;
    }

    int stepOf(int slot) {
        if (slot < FIRST_LEVEL_SLOT) {
            return slot % SUIT_LENGTH;
        }
        if (slot < TRUMP_LEVEL_SLOT) {
            return noTrump ? TRUMP_LEVEL_STEP : SIDE_LEVEL_STEP;
        }
        return TRUMP_LEVEL_STEP + slot - TRUMP_LEVEL_SLOT;
    }

    int topStep(long slots) {
        return stepOf(Bits.highest(slots));
    }

    int bottomStep(long slots) {
        return stepOf(Bits.lowest(slots));
    }

    /** The slots of a suit that are higher than a step. Step -1 gives them all. */
    long above(int suit, int step) {
        int first = TRUMP_LEVEL_SLOT + step - SIDE_LEVEL_STEP;
        if (step < SIDE_LEVEL_STEP) {
            first = Math.min(suit, 3) * SUIT_LENGTH + step + 1;
        } else if (step == SIDE_LEVEL_STEP && noTrump) {
            first = FIRST_LEVEL_SLOT;
        }
        return slots(suit) & Bits.from(first);
    }

    /** The slots of a suit from one step to another, both included. */
    long onSteps(int suit, int low, int high) {
        return above(suit, low - 1) & ~above(suit, high);
    }
}
