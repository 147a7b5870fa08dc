package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** All that one seat knows when it is asked for a move. Immutable, and checked when it is built. */
public final class View {
    /** What the seat is asked for. */
    public enum Ask { BID, BURY, PLAY }

    final Sight sight;

    private View(Sight sight) {
        this.sight = sight;
    }

    /** Starts the view of a seat. Seats 0, 1, 2 and 3 act in that order, and 0 and 2 are one team. */
    public static Builder builder(Ask ask, int seat) {
        return new Builder(ask, seat);
    }

    /**
     * Whether the seat may make this whole move. No cards pass a bid. A throw is legal even if it would fail: that
     * depends on the other hands.
     */
    public boolean isLegal(Collection<Card> move) {
        Cards cards = Cards.NONE;
        for (Card card : Require.copyOf(move, "the move")) {
            int slot = sight.order.slotOf(card);
            if (cards.copies(slot) == 2) {
                return false;
            }
            cards = cards.plus(slot);
        }
        return Legal.isMove(sight, cards);
    }

    /** A bid or a play that all seats saw. */
    static final class Event {
        final int seat;
        final List<Card> cards;
        /** More than the cards after a failed throw. */
        final List<Card> shown;
        final int dealt;

        Event(int seat, Collection<Card> cards, Collection<Card> shown, int dealt) {
            this.seat = seat;
            this.cards = Require.copyOf(cards, "a bid or play");
            this.shown = Require.copyOf(shown, "a failed throw");
            this.dealt = dealt;
        }
    }

    /** Collects a view. The level, the first seat and the hand are always needed. Cards may come in any order. */
    public static final class Builder {
        final Ask ask;
        final int seat;
        Rules rules = Rules.APP;
        Rank level;
        Rank attackersLevel;
        Integer first;
        Integer dealer;
        Trump trump;
        Integer dealt;
        Card flipped;
        List<Card> hand;
        List<Card> buried = new ArrayList<>();
        final List<Event> bids = new ArrayList<>();
        final List<Event> plays = new ArrayList<>();

        private Builder(Ask ask, int seat) {
            this.ask = Require.given(ask, "ask");
            this.seat = Require.between(0, 3, seat, "the seat");
        }

        /** The default is {@link Rules#APP}. */
        public Builder rules(Rules value) {
            rules = Require.given(value, "rules");
            return this;
        }

        /** The rank of this deal's level cards. */
        public Builder level(Rank value) {
            level = value;
            return this;
        }

        /** In a match, the other team's level. */
        public Builder attackersLevel(Rank value) {
            attackersLevel = value;
            return this;
        }

        /** The seat that drew the first card. */
        public Builder first(int value) {
            first = value;
            return this;
        }

        /** Leave it out only while a match's first deal has no bid. */
        public Builder dealer(int value) {
            dealer = value;
            return this;
        }

        /** Optional, since the bids and the flipped card decide it. If given, it is checked against them. */
        public Builder trump(Trump value) {
            trump = value;
            return this;
        }

        /** The cards drawn so far by all seats, 1 to 100. It is needed only for a bid. */
        public Builder dealt(int value) {
            dealt = value;
            return this;
        }

        /** The seat's cards now: 33 when it is asked to bury. */
        public Builder hand(Collection<Card> cards) {
            hand = Require.copyOf(cards, "the hand");
            return this;
        }

        /** The kitty card that was shown because nobody bid. */
        public Builder flipped(Card card) {
            flipped = card;
            return this;
        }

        /** The eight buried cards, in the dealer's view only. */
        public Builder buried(Collection<Card> cards) {
            buried = Require.copyOf(cards, "the buried cards");
            return this;
        }

        /** Adds the next bid, made when {@code dealt} cards had been drawn. Passes are not listed. */
        public Builder addBid(int seat, Collection<Card> cards, int dealt) {
            bids.add(new Event(seat, cards, cards, dealt));
            return this;
        }

        /** Adds the next play. List every play of the deal, oldest first. */
        public Builder addPlay(int seat, Collection<Card> cards) {
            return addFailedThrow(seat, cards, cards);
        }

        /** Adds a throw that failed, in place of a play: the part that was led, and the whole attempt. */
        public Builder addFailedThrow(int seat, Collection<Card> led, Collection<Card> shown) {
            plays.add(new Event(seat, led, shown, Table.DRAWN));
            return this;
        }

        /** @throws IllegalArgumentException with the cause, if no deal could give this view */
        public View build() {
            return new View(ViewReader.read(this));
        }
    }
}
