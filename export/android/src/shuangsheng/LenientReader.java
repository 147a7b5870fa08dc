package shuangsheng;

import java.util.Collections;
import java.util.List;

/**
 * Replays a lenient view's history, and believes it even where it breaks the library's rules. Python's lenient.py does
 * the same.
 */
final class LenientReader {
    private static final int MAX_POINTS = 1000000;

    private final View.Builder view;
    private final Table table;
    /** Every card whose place is certain. */
    private Cards seen = Cards.NONE;
    /**
     * By seat, single cards played in a suit in which it seemed to have no pair. A twin played later disproves that.
     */
    private final long[] unpaired = new long[4];
    private int trickPoints;
    /** The last card that was bid or flipped. */
    private Card trumpCard;

    private LenientReader(View.Builder view) {
        this.view = view;
        boolean bidding = view.ask == View.Ask.BID && !view.isBuried();
        int dealer = bidding && view.dealer == null ? Table.NOBODY : Require.between(0, 3, view.dealer, "the dealer");
        int held = Require.given(view.hand, "the hand").size();
        int first = dealer == Table.NOBODY ? view.seat : dealer;
        first = view.first == null ? first : Require.between(0, 3, view.first, "the first seat");
        // If the view leaves out dealt or first, the size of the hand gives it.
        int dealt = Table.DRAWN;
        if (bidding && view.dealt == null) {
            dealt = Math.min(dealt, Math.max(0, 4 * held - 3 + (view.seat - first + 4) % 4));
        } else if (bidding) {
            dealt = Require.between(0, Table.DRAWN, view.dealt, "dealt");
            for (int turn = 0; turn < 4 && view.first == null && Table.drawn(view.seat, first, dealt) != held; turn++) {
                first = (first + 1) % 4;
            }
        }
        table = new Table(view.rules, Require.given(view.level, "the level"), view.attackersLevel, first);
        table.phase = view.ask;
        table.dealt = dealt;
        table.dealer = dealer;
        table.isBuried = view.isBuried();
    }

    static Sight read(View.Builder view) {
        LenientReader reader = new LenientReader(view);
        reader.readBids();
        if (view.ask == View.Ask.PLAY) {
            for (View.Event play : view.plays) {
                reader.replay(play, "play " + (reader.table.plays + 1));
            }
            reader.takeTurn(view.seat, "seat " + view.seat + " is asked");
        }
        if (view.points != null) {
            reader.table.points = Require.between(-MAX_POINTS, MAX_POINTS, view.points, "points");
        }
        return reader.takeSeat();
    }

    private void readBids() {
        for (View.Event bid : view.bids.subList(0, view.earlyBids())) {
            readBid(bid, false);
        }
        if (view.flipped != null && !table.isDrawing()) {
            table.flipped = trumpCard = view.flipped;
            show(table.dealer, Collections.singletonList(view.flipped));
        }
        for (View.Event bid : view.bids.subList(view.earlyBids(), view.bids.size())) {
            readBid(bid, true);
        }
        if (table.isBuried && (view.ask == View.Ask.BURY || view.burier != null)) {
            int burier = view.ask == View.Ask.BURY ? view.seat : Require.between(0, 3, view.burier, "the burier");
            table.burierTurn = (burier - table.dealer) & 3;
        }
        Trump named = trumpCard != null ? trumpCard.trumpNamed() : table.isDrawing() ? Trump.NO_TRUMP : null;
        table.setTrump(Require.given(view.trump == null ? named : view.trump, "the trump"));
    }

    private void readBid(View.Event bid, boolean takesKitty) {
        Require.between(0, 3, bid.seat, "the seat of a bid");
        int stated = bid.dealt == null
                ? Math.max(table.bids == 0 ? 0 : table.madeBids[table.bids - 1].dealt, ViewReader.USUAL_DEALT)
                : Require.between(0, Table.DRAWN, bid.dealt, "dealt of a bid");
        if (bid.cards.isEmpty()) {
            return;
        }
        if (takesKitty) {
            table.passKitty(bid.seat);
        }
        trumpCard = Collections.min(bid.cards);
        show(bid.seat, bid.cards);
        // Any bid is logged as the nearest that the library knows: a joker, or the level card of its suit.
        int levelCard = trumpCard.suit().ordinal() * Card.RANKS + table.level.ordinal();
        Card card = trumpCard.suit() == Suit.JOKERS ? trumpCard : Card.values()[levelCard];
        int when = takesKitty ? Table.DRAWN : Math.min(stated, table.dealt);
        table.logBid(new Table.Bid(bid.seat, card, Math.min(2, bid.cards.size()), when));
    }

    private void show(int seat, List<Card> cards) {
        table.memory.known[seat].include(table.order.pack(cards, "a bid"));
    }

    private void replay(View.Event play, String what) {
        int seat = Require.between(0, 3, play.seat, "the seat of " + what);
        takeTurn(seat, what + " is");
        Cards move = packAndCount(play.cards, what);
        Cards tried = move;
        if (table.isFollowing()) {
            Require.that(move.size() == table.leadSize,
                    "%s has %d cards, but %d were led", what, move.size(), table.leadSize);
        } else {
            Require.that(!move.isEmpty(), "%s has no cards, and a lead needs at least one", what);
            tried = move.or(table.order.pack(play.shown, what));
            trickPoints = 0;
        }
        Require.that(move.size() + table.memory.played[seat].size() <= Table.HAND,
                "%s has more cards than seat %d had left", what, seat);
        dropContradicted(seat, tried);
        trickPoints += table.order.points(move);
        table.notePlay(move, tried);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            unpaired[seat] |= table.memory.hasNoPairs[seat][suit] ? move.one & ~move.two & table.order.slots(suit) : 0;
        }
    }

    /** Checks a follower's turn. A leader is believed to have won the last trick, whose points move to its team. */
    private void takeTurn(int seat, String who) {
        if (table.isFollowing()) {
            Require.that(seat == table.seatToPlay(), "%s out of turn: seat %d was to play", who, table.seatToPlay());
            return;
        }
        if (table.plays > 0) {
            table.points += (table.attacks(seat) ? trickPoints : 0) - (table.attacks(table.leader) ? trickPoints : 0);
            table.winner = seat;
        }
        table.leader = seat;
    }

    /** Forgets a void, or a lack of pairs, that these cards of the seat disprove. */
    private void dropContradicted(int seat, Cards held) {
        for (int suit = 0; suit < Order.SUITS; suit++) {
            long slots = table.order.slots(suit);
            table.memory.isVoid[seat][suit] &= (held.one & slots) == 0;
            if (((held.two | held.one & unpaired[seat]) & slots) != 0) {
                table.memory.hasNoPairs[seat][suit] = false;
                unpaired[seat] &= ~slots;
            }
        }
    }

    /** Adds cards to those whose place is certain, and refuses a third copy. */
    private Cards packAndCount(List<Card> names, String what) {
        Cards cards = table.order.pack(names, what);
        for (Card third : table.order.list(cards.minus(Cards.ALL.minus(seen)))) {
            throw new IllegalArgumentException("the view has three copies of " + third + ", and the game has two");
        }
        seen = seen.plus(cards);
        return cards;
    }

    private Sight takeSeat() {
        int seat = view.seat;
        // Whoever buries first is the dealer.
        table.dealer = view.ask == View.Ask.BURY && !table.isBuried ? seat : table.dealer;
        boolean hasBuried =
                view.ask != View.Ask.BURY && (table.isBuried || !table.isDrawing() && seat == table.dealer);
        Require.that(!hasBuried || view.buried.size() <= Table.KITTY, "more than 8 cards are given as buried");
        Cards hand = packAndCount(view.hand, "the hand");
        Cards buried = Cards.NONE;
        if (hasBuried) {
            buried = seat == table.burier()
                    ? packAndCount(view.buried, "the kitty")
                    : table.order.pack(view.buried, "the kitty");
        }
        Sight sight = new Sight(table, table.memory, seat, hand, buried);
        int due = sight.cardsHeld(seat);
        Require.that(due > 0 || view.ask == View.Ask.BID, "seat %d has played all its cards: the deal is over", seat);
        Require.that(hand.size() == due,
                "the hand has %d cards, but seat %d must hold %d here", hand.size(), seat, due);
        dropContradicted(seat, hand);
        Pile[] known = table.memory.known;
        for (int each = 0; each < 4; each++) {
            known[each].set(known[each].and(each == seat ? hand.plus(sight.buried) : Cards.ALL.minus(seen)));
            seen = each == seat ? seen : seen.plus(known[each]);
        }
        return sight;
    }
}
