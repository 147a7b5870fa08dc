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
    private static final int STEPS = 16;
    /** The orders that have been asked for, by level and trump. An order never changes, so threads can share it. */
    private static final Order[][] MADE = new Order[Card.RANKS][SUITS];

    final Trump trump;
    final boolean noTrump;
    private final Card[] cardAt = new Card[SLOTS];
    private final int[] slotOf = new int[SLOTS];
    private final long fives;
    private final long tens;
    // Tables behind the methods of the same names, which a playout calls thousands of times.
    private final long[] slots = new long[SUITS];
    private final int[] stepOf = new int[SLOTS];
    private final long[][] above = new long[SUITS][STEPS + 2];

    static Order of(Rank level, Trump trump) {
        Order made = MADE[level.ordinal()][trump.ordinal()];
        return made == null ? MADE[level.ordinal()][trump.ordinal()] = new Order(level, trump) : made;
    }

    private Order(Rank level, Trump trump) {
        this.trump = trump;
        noTrump = trump == Trump.NO_TRUMP;
        int last = Math.min(trump.ordinal(), 3);
        long[] byPoints = new long[11];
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
            byPoints[card.points()] |= Bits.of(slot);
            stepOf[slot] = findStep(slot);
            slots[suitOf(slot)] |= Bits.of(slot);
            for (int lower = -1; lower < stepOf[slot]; lower++) {
                above[suitOf(slot)][lower + 1] |= Bits.of(slot);
            }
        }
        fives = byPoints[5];
        tens = byPoints[10];
    }

    private int findStep(int slot) {
        if (slot < FIRST_LEVEL_SLOT) {
            return slot % SUIT_LENGTH;
        }
        if (slot < TRUMP_LEVEL_SLOT) {
            return noTrump ? TRUMP_LEVEL_STEP : SIDE_LEVEL_STEP;
        }
        return TRUMP_LEVEL_STEP + slot - TRUMP_LEVEL_SLOT;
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
    void sort(Pile cards, Order other) {
        cards.set(slotsFrom(other, cards.one), slotsFrom(other, cards.two));
    }

    private long slotsFrom(Order other, long others) {
        long own = 0;
        for (; others != 0; others &= others - 1) {
            own |= Bits.of(slotOf(other.cardAt[Bits.lowest(others)]));
        }
        return own;
    }

    long scoringSlots() {
        return fives | tens;
    }

    int points(Cards cards) {
        return 5 * fivesWithin(cards, ALL_SLOTS);
    }

    /** The points of the cards in some slots, divided by 5. */
    int fivesWithin(Cards cards, long within) {
        return cards.sizeWithin(within & fives) + 2 * cards.sizeWithin(within & tens);
    }

    /** The points of one card, divided by 5. */
    int fivesAt(int slot) {
        return (int) ((fives >>> slot & 1) + 2 * (tens >>> slot & 1));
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
        return slots[suit];
    }

    /** The highest slot of a suit. The suit's other slots lie right below it. */
    int topSlot(int suit) {
        return suit == TRUMPS ? BIG_JOKER : (suit + 1) * SUIT_LENGTH - 1;
    }

    int stepOf(int slot) {
        return stepOf[slot];
    }

    /** The step of the highest of some slots; -1 if there is none. */
    int topStep(long among) {
        return among == 0 ? -1 : stepOf[63 - Long.numberOfLeadingZeros(among)];
    }

    int bottomStep(long among) {
        return stepOf[Bits.lowest(among)];
    }

    /** The slots of a suit that are higher than a step. Step -1 gives them all. */
    long above(int suit, int step) {
        return above[suit][step + 1];
    }

    /** The slots of a suit that are at least as high as the highest of some of its slots. */
    long notBelow(int suit, long among) {
        return among == 0 ? slots[suit] : above[suit][topStep(among)];
    }

    /** The slots of a suit from one step to another, both included. */
    long onSteps(int suit, int low, int high) {
        return above[suit][low] & ~above[suit][high + 1];
    }
}
