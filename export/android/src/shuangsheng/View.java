package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that one seat knows when it is asked for a move. Immutable, and checked when it is built. */
public final class View {
    /** What the seat is asked for. */
    public enum Ask { BID, BURY, PLAY }

    final Sight sight;
    final Host host;
    private final Builder given;
    /** Of every move; null if the seat may make one. */
    private final Refusal refusal;

    private View(Builder builder) {
        this(builder.copy(), builder.lenient ? LenientReader.read(builder) : ViewReader.read(builder), null);
    }

    /** A referee's, which needs no check. Neither argument may change afterwards. */
    View(Builder builder, Sight sight, Refusal refusal) {
        given = builder;
        this.sight = sight;
        this.refusal = refusal;
        host = new Host(sight, given);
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
        return whyIllegal(move) == null;
    }

    /** Null if the move is legal. */
    public Refusal whyIllegal(Collection<Card> move) {
        if (refusal != null) {
            return refusal;
        }
        Cards cards = sight.order.packOrNull(move);
        Refusal ours = Refusal.of(sight, cards);
        return ours != Refusal.NOT_HELD && host.accepts(cards) ? null : ours == null ? Refusal.HOST : ours;
    }

    /** The cards that can join the picked ones on the way to a legal move, each once. There is no dead end. */
    public List<Card> pickable(Collection<Card> picked) {
        Cards cards = sight.order.packOrNull(picked);
        return sorted(new Cards(cards == null || !mayMove() ? 0 : host.next(cards), 0));
    }

    /** Every bid that the seat may make now. A pass is not listed. */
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

    /** False for the view of a seat that waits, which a bot refuses. */
    public boolean mayMove() {
        return refusal == null;
    }

    public Ask ask() {
        return given.ask;
    }

    public int seat() {
        return given.seat;
    }

    /** Sorted for the present trump, as {@link Card#sorted} has it. */
    public List<Card> hand() {
        return sorted(sight.hand);
    }

    /** The view as one line of the bot protocol, which Python reads too. A {@link MoveCheck} is left out. */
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
        /** More than the cards after a failed throw. */
        final List<Card> shown;
        /** Null if it is not known. */
        final Integer dealt;
        /** A bid that came after a burial. */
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
        /** Only a {@link Match} sets it. */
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

        /** Under rebury, the seat that buried last. It is needed for a bid after a burial. */
        public Builder burier(int value) {
            burier = value;
            return this;
        }

        /** The eight cards that this seat buried last, even if another seat has taken them since. */
        public Builder buried(Collection<Card> cards) {
            buried = Require.copyOf(cards, "the buried cards");
            return this;
        }

        /** Adds the next bid, made when {@code dealt} cards had been drawn. Passes are not listed. */
        public Builder addBid(int seat, Collection<Card> cards, int dealt) {
            bids.add(new Event(seat, cards, cards, dealt));
            return this;
        }

        /** Adds the next bid, if the app does not know when it was made. */
        public Builder addBid(int seat, Collection<Card> cards) {
            bids.add(new Event(seat, cards, cards, null));
            return this;
        }

        /** Under rebury, adds the next bid that took the buried kitty. */
        public Builder addReburyBid(int seat, Collection<Card> cards) {
            addBid(seat, cards, Table.DRAWN);
            bids.get(bids.size() - 1).takesKitty = true;
            return this;
        }

        /** Adds the next play. List every play of the deal, oldest first. */
        public Builder addPlay(int seat, Collection<Card> cards) {
            return addFailedThrow(seat, cards, cards);
        }

        /** In place of a play, a throw that failed: {@code led} is what stayed, and {@code shown} all of it. */
        public Builder addFailedThrow(int seat, Collection<Card> led, Collection<Card> shown) {
            plays.add(new Event(seat, led, shown, Table.DRAWN));
            return this;
        }

        /** Believe the history, and do not judge it: for an app whose rules may differ from the library's. */
        public Builder lenient(boolean value) {
            lenient = value;
            return this;
        }

        /** In a lenient view, the attackers' points so far as the app counts them. */
        public Builder points(int value) {
            points = value;
            return this;
        }

        /** Whole moves that the app accepts. The bot makes one of these, even one that the library's rules forbid. */
        public Builder legal(Collection<? extends Collection<Card>> moves) {
            legal = new ArrayList<>();
            for (Collection<Card> move : Require.copyOf(moves, "the legal moves")) {
                legal.add(Require.copyOf(move, "a legal move"));
            }
            return this;
        }

        /** Those moves are only a sample, and any that the library's rules allow will do too. */
        public Builder moreLegal(boolean value) {
            moreLegal = value;
            return this;
        }

        /** The app's own test of a move, in place of the library's. The bot offers its moves to it, best first. */
        public Builder moveCheck(MoveCheck value) {
            check = value;
            return this;
        }

        /** @throws IllegalArgumentException with the cause, if no deal could give this view */
        public View build() {
            return new View(this);
        }

        /** The bids before any burial. */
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
