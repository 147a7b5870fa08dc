package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that one seat knows when it is asked for a move. Immutable, and checked when it is built. */
public final class View {
    /** What the seat is asked for. */
    public enum Ask {
        /** A bid, or a pass. */
        BID,
        /** Eight cards to bury. */
        BURY,
        /** A lead or a follow. */
        PLAY
    }

    final Sight sight;
    final Host host;
    /** A private copy of the facts that the view was built from. */
    private final Builder given;
    /** Why the seat may make no move at all; null if it may make one. */
    private final Refusal refusal;

    private View(Builder builder) {
        this(builder.copy(), builder.lenient ? LenientReader.read(builder) : ViewReader.read(builder), null);
    }

    /** A view that a {@link Match} vouches for, and that is not checked. The arguments must not change afterwards. */
    View(Builder builder, Sight sight, Refusal refusal) {
        given = builder;
        this.sight = sight;
        this.refusal = refusal;
        host = new Host(sight, given);
    }

    /**
     * Starts the view of a seat.
     *
     * @param ask what the seat is asked for
     * @param seat 0 to 3. The seats act in that order, and 0 and 2 are one team
     * @return a builder with {@link Rules#APP}, and no history yet
     */
    public static Builder builder(Ask ask, int seat) {
        return new Builder(ask, seat);
    }

    /**
     * Whether the seat may make a move. A throw is legal even if it would fail, since that depends on the other hands.
     *
     * @param move a whole move; no cards for a pass
     * @return true if it is legal
     */
    public boolean isLegal(Collection<Card> move) {
        return whyIllegal(move) == null;
    }

    /**
     * Why the seat may not make a move.
     *
     * @param move a whole move; no cards for a pass
     * @return the reason; null if the move is legal
     */
    public Refusal whyIllegal(Collection<Card> move) {
        if (refusal != null) {
            return refusal;
        }
        Cards cards = sight.order.packOrNull(move);
        Refusal byRules = Refusal.of(sight, cards);
        return byRules != Refusal.NOT_HELD && host.accepts(cards) ? null : byRules == null ? Refusal.HOST : byRules;
    }

    /**
     * The cards that a screen should let the player pick next. Each leads on to a legal move.
     *
     * @param picked the cards picked so far
     * @return each card once, sorted as {@link #hand} is
     */
    public List<Card> pickable(Collection<Card> picked) {
        Cards cards = sight.order.packOrNull(picked);
        return sorted(new Cards(cards == null || !mayMove() ? 0 : host.next(cards), 0));
    }

    /** @return every bid that the seat may make now. A pass is not listed */
    public List<List<Card>> openBids() {
        Set<Cards> tried = new LinkedHashSet<>(host.listed());
        for (long left = sight.hand.one; left != 0; left &= left - 1) {
            tried.add(sight.hand.and(new Cards(Long.lowestOneBit(left), 0)));
            tried.add(sight.hand.within(Long.lowestOneBit(left)));
        }
        List<List<Card>> bids = new ArrayList<>();
        for (Cards bid : tried) {
            if (mayMove() && ask() == Ask.BID && !bid.isEmpty() && host.accepts(bid)) {
                bids.add(sight.order.list(bid));
            }
        }
        return bids;
    }

    /** @return false for the view of a seat that waits, which a bot refuses */
    public boolean mayMove() {
        return refusal == null;
    }

    /** @return what the seat is asked for */
    public Ask ask() {
        return given.ask;
    }

    /** @return the seat whose view this is */
    public int seat() {
        return given.seat;
    }

    /** @return the seat's cards, sorted for the present trump as by {@link Card#sorted} */
    public List<Card> hand() {
        return sorted(sight.hand);
    }

    /** @return the view as one line of the bot protocol, which Python reads too. A {@link MoveCheck} is left out */
    public String toJson() {
        return ViewWriter.json(given, sight.table);
    }

    private List<Card> sorted(Cards cards) {
        return Card.sorted(sight.order.list(cards), sight.table.level, sight.order.trump);
    }

    /** A bid or a play that all seats saw. */
    static final class Event {
        final int seat;
        final List<Card> cards;
        /** All that the seat tried: after a failed throw, more than {@link #cards}. */
        final List<Card> shown;
        /** How many cards had been drawn by then; null if that is not known. */
        final Integer dealt;
        /** Whether this is a bid that came after a burial. */
        boolean takesKitty;

        Event(int seat, Collection<Card> cards, Collection<Card> shown, Integer dealt) {
            this.seat = seat;
            this.cards = Require.copyOf(cards, "a bid or play");
            this.shown = Require.copyOf(shown, "a failed throw");
            this.dealt = dealt;
        }
    }

    /** Collects a view. The level and the hand are always needed. Cards may come in any order. */
    public static final class Builder implements Cloneable {
        final Ask ask;
        final int seat;
        Rules rules = Rules.APP;
        Rank level;
        Rank attackersLevel;
        Integer first;
        Integer dealer;
        /** Whether this is a match's first deal. Only a {@link Match} sets it. */
        Boolean isFirstDeal;
        Integer burier;
        Trump trump;
        Integer dealt;
        Card flipped;
        List<Card> hand;
        List<Card> buried = new ArrayList<>();
        List<Event> bids = new ArrayList<>();
        List<Event> plays = new ArrayList<>();
        boolean lenient;
        Integer points;
        List<List<Card>> legal;
        boolean moreLegal;
        MoveCheck check;

        private Builder(Ask ask, int seat) {
            this.ask = Require.given(ask, "ask");
            this.seat = Require.between(0, 3, seat, "the seat");
        }

        /**
         * Sets the table's options.
         *
         * @param value the rules; {@link Rules#APP} by default
         * @return this builder
         */
        public Builder rules(Rules value) {
            rules = Require.given(value, "rules");
            return this;
        }

        /**
         * Sets the level, which every view needs.
         *
         * @param value the rank of this deal's level cards
         * @return this builder
         */
        public Builder level(Rank value) {
            level = value;
            return this;
        }

        /**
         * Says that the deal is part of a match. Without this, a bot plays for this deal's score alone.
         *
         * @param value the level of the team that does not deal
         * @return this builder
         */
        public Builder attackersLevel(Rank value) {
            attackersLevel = value;
            return this;
        }

        /**
         * Sets who drew first. Only a lenient view may leave it out.
         *
         * @param value the seat that drew the first card
         * @return this builder
         */
        public Builder first(int value) {
            first = value;
            return this;
        }

        /**
         * Sets the dealer. Leave it out only while a match's first deal has no bid.
         *
         * @param value the dealer's seat
         * @return this builder
         */
        public Builder dealer(int value) {
            dealer = value;
            return this;
        }

        /**
         * Sets the trump. A lenient view believes it. Any other needs none, and checks it against the bids.
         *
         * @param value the deal's trump
         * @return this builder
         */
        public Builder trump(Trump value) {
            trump = value;
            return this;
        }

        /**
         * Sets how far the dealing has come. Only a bid needs it.
         *
         * @param value how many cards all seats have drawn so far, 1 to 100
         * @return this builder
         */
        public Builder dealt(int value) {
            dealt = value;
            return this;
        }

        /**
         * Sets the hand, which every view needs.
         *
         * @param cards the seat's cards now: 33 when it is asked to bury
         * @return this builder
         */
        public Builder hand(Collection<Card> cards) {
            hand = Require.copyOf(cards, "the hand");
            return this;
        }

        /**
         * Says that nobody bid, and that a kitty card named the trump.
         *
         * @param card the card that was shown
         * @return this builder
         */
        public Builder flipped(Card card) {
            flipped = card;
            return this;
        }

        /**
         * Under {@link Rules#rebury}, sets who buried last. A bid after a burial needs it.
         *
         * @param value the seat
         * @return this builder
         */
        public Builder burier(int value) {
            burier = value;
            return this;
        }

        /**
         * Sets what this seat buried, once it has.
         *
         * @param cards the eight cards that it buried last, even if another seat has taken them since
         * @return this builder
         */
        public Builder buried(Collection<Card> cards) {
            buried = Require.copyOf(cards, "the buried cards");
            return this;
        }

        /**
         * Adds the next bid. Passes are not listed.
         *
         * @param seat the bidder
         * @param cards the cards that it showed
         * @param dealt how many cards all seats had drawn by then
         * @return this builder
         */
        public Builder addBid(int seat, Collection<Card> cards, int dealt) {
            bids.add(new Event(seat, cards, cards, dealt));
            return this;
        }

        /**
         * Adds the next bid, if the app does not know when it was made.
         *
         * @param seat the bidder
         * @param cards the cards that it showed
         * @return this builder
         */
        public Builder addBid(int seat, Collection<Card> cards) {
            bids.add(new Event(seat, cards, cards, null));
            return this;
        }

        /**
         * Under {@link Rules#rebury}, adds the next bid that took the buried kitty.
         *
         * @param seat the bidder
         * @param cards the pair that it showed
         * @return this builder
         */
        public Builder addReburyBid(int seat, Collection<Card> cards) {
            addBid(seat, cards, Table.DRAWN);
            bids.get(bids.size() - 1).takesKitty = true;
            return this;
        }

        /**
         * Adds the next play. List every play of the deal, oldest first.
         *
         * @param seat the seat that played
         * @param cards the cards that it played
         * @return this builder
         */
        public Builder addPlay(int seat, Collection<Card> cards) {
            return addFailedThrow(seat, cards, cards);
        }

        /**
         * Adds a throw that failed, in place of a play.
         *
         * @param seat the seat that threw
         * @param led the part that it had to lead
         * @param shown all the cards that it tried, that part included
         * @return this builder
         */
        public Builder addFailedThrow(int seat, Collection<Card> led, Collection<Card> shown) {
            plays.add(new Event(seat, led, shown, Table.DRAWN));
            return this;
        }

        /**
         * Makes the view believe its history, for an app whose rules may differ from the library's.
         *
         * @param value true to take any bid, lead and follow as legal; false by default
         * @return this builder
         */
        public Builder lenient(boolean value) {
            lenient = value;
            return this;
        }

        /**
         * In a lenient view, replaces the library's count of the points.
         *
         * @param value the attackers' points so far, as the app counts them
         * @return this builder
         */
        public Builder points(int value) {
            points = value;
            return this;
        }

        /**
         * Lists the moves that the app accepts. The bot makes one of them, even one that the library's rules forbid.
         *
         * @param moves whole moves, with an empty one for a pass
         * @return this builder
         */
        public Builder legal(Collection<? extends Collection<Card>> moves) {
            legal = new ArrayList<>();
            for (Collection<Card> move : Require.copyOf(moves, "the legal moves")) {
                legal.add(Require.copyOf(move, "a legal move"));
            }
            return this;
        }

        /**
         * Says that the {@link #legal} moves are only a sample.
         *
         * @param value true if any move that the library's rules allow will do too; false by default
         * @return this builder
         */
        public Builder moreLegal(boolean value) {
            moreLegal = value;
            return this;
        }

        /**
         * Replaces the library's test of a move with the app's own.
         *
         * @param value the test, to which the bot offers its moves, best first
         * @return this builder
         */
        public Builder moveCheck(MoveCheck value) {
            check = value;
            return this;
        }

        /**
         * Replays the history, and checks it.
         *
         * @return the view, which later changes to this builder leave as it is
         * @throws IllegalArgumentException with the cause, if no deal could give this view
         */
        public View build() {
            return new View(this);
        }

        /** How many bids came before any burial. */
        int earlyBids() {
            int count = 0;
            while (count < bids.size() && !bids.get(count).takesKitty) {
                count++;
            }
            return count;
        }

        /** Whether there has been a burial that a bid could take. */
        boolean isBuried() {
            return earlyBids() < bids.size()
                    || (rules.rebury ? ask == Ask.PLAY || burier != null : lenient && burier != null);
        }

        private Builder copy() {
            try {
                Builder copy = (Builder) clone();
                copy.bids = new ArrayList<>(bids);
                copy.plays = new ArrayList<>(plays);
                return copy;
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }
}
