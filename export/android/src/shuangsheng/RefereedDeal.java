package shuangsheng;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The present deal of a {@link Match}. It refuses illegal moves, and logs the others so that they can be replayed. */
final class RefereedDeal {
    final Deal deal;
    final Table table;
    final boolean isLive;
    /** Oldest first. A pass while a live deal's bidding is open is not a move. */
    final List<Move> moves = new ArrayList<>();

    /** A logged move. One whose seat is {@link Table#NOBODY} closes a live deal's bidding. */
    static final class Move {
        final int seat;
        /** How many cards had been drawn when it was made. */
        final int dealt;
        /** What the seat was asked for. Null while a live deal's bidding is open, when nobody is asked. */
        final View.Ask ask;
        final List<Card> cards;

        Move(int seat, Deal before, Cards cards) {
            this.seat = seat;
            this.cards = before.table.order.list(cards);
            dealt = before.table.dealt;
            ask = before.isOpen ? null : before.table.phase;
        }
    }

    RefereedDeal(Table table, Card[] deck, boolean isLive) {
        this.table = table;
        this.isLive = isLive;
        deal = new Deal(table, deck, isLive);
    }

    int seatToAct() {
        return deal.isOver || deal.isOpen ? Table.NOBODY : deal.seat;
    }

    /** While the bidding is open, draws until so many cards are out. */
    void drawTo(int dealt) {
        while (deal.isOpen && table.dealt < Math.min(dealt, Table.DRAWN)) {
            deal.drawNext();
        }
    }

    void closeBidding() {
        Require.that(deal.isOpen, "no bidding is open; it is in a match from Match.live, until it is closed");
        Require.that(table.dealt == Table.DRAWN,
                "only %d cards are out; call draw() until it gives false", table.dealt);
        moves.add(new Move(Table.NOBODY, deal, Cards.NONE));
        deal.close();
    }

    void move(int seat, Collection<Card> cards) {
        Cards move = table.order.packOrNull(cards);
        if (deal.isOpen) {
            deal.seat = Require.between(0, 3, seat, "the seat");
        }
        Refusal refusal = whyNoMove(seat);
        refusal = refusal == null ? Refusal.of(deal.sight(), move) : refusal;
        if (refusal != null) {
            throw new IllegalMoveException(refusal);
        }
        if (!deal.isOpen || !move.isEmpty()) {
            moves.add(new Move(seat, deal, move));
            deal.move(move);
        }
    }

    /** Makes a logged move again, after drawing the cards that were out when it was made. */
    void replay(int seat, int dealt, List<Card> cards) {
        drawTo(dealt);
        if (seat == Table.NOBODY) {
            closeBidding();
        } else {
            move(seat, cards);
        }
    }

    /** This deal as it was before a seat's last move, replayed from the standing. Null if the seat has made none. */
    RefereedDeal beforeLastMove(int seat, Standing standing) {
        int last = moves.size() - 1;
        while (last >= 0 && moves.get(last).seat != seat) {
            last--;
        }
        if (last < 0) {
            return null;
        }
        RefereedDeal earlier = new RefereedDeal(standing.newTable(table.first, table.isFirstDeal), deal.deck, isLive);
        for (Move move : moves.subList(0, last)) {
            earlier.replay(move.seat, move.dealt, move.cards);
        }
        earlier.drawTo(moves.get(last).dealt);
        return earlier;
    }

    View view(int seat) {
        if (seat == seatToAct()) {
            return factsKnownTo(seat).build();
        }
        // build() would refuse the view of a seat that is not to act, so that seat's sight is made here.
        Table copy = table.copy();
        Sight sight = new Sight(copy, copy.memory, seat, deal.hands[seat].copy(), deal.burials[seat].copy());
        return new View(factsKnownTo(seat), sight, whyNoMove(seat));
    }

    /** The cards of each burial so far, oldest first. */
    List<List<Card>> burials() {
        List<List<Card>> burials = new ArrayList<>();
        for (Move move : moves) {
            if (move.ask == View.Ask.BURY) {
                burials.add(move.cards);
            }
        }
        return burials;
    }

    List<Play> bids() {
        List<Play> bids = new ArrayList<>();
        for (int index = 0; index < table.bids; index++) {
            Table.Bid bid = table.madeBids[index];
            List<Card> cards = Collections.nCopies(bid.copies, bid.card);
            bids.add(new Play(bid.seat, cards, cards));
        }
        return bids;
    }

    List<Play> plays() {
        List<Play> plays = new ArrayList<>();
        for (int index = 0; index < table.plays; index++) {
            Memory.Play play = table.memory.plays[index];
            plays.add(new Play(play.seat, table.order.list(play.cards), table.order.list(play.tried)));
        }
        return plays;
    }

    /** Null if the seat may move now. */
    private Refusal whyNoMove(int seat) {
        if (deal.isOver) {
            return Refusal.OVER;
        }
        return deal.isOpen || seat == deal.seat ? null : Refusal.OUT_OF_TURN;
    }

    private View.Builder factsKnownTo(int seat) {
        View.Builder view = View.builder(table.phase, seat)
                .rules(table.rules).level(table.level).attackersLevel(table.attackersLevel).first(table.first)
                .dealt(table.dealt).flipped(table.flipped)
                .hand(table.order.list(deal.hands[seat])).buried(table.order.list(deal.burials[seat]));
        view.isFirstDeal = table.isFirstDeal;
        view.burier = table.lastBurier();
        view.dealer = table.dealer == Table.NOBODY ? null : Integer.valueOf(table.dealer);
        for (int index = 0; index < table.bids; index++) {
            Table.Bid bid = table.madeBids[index];
            view.addBid(bid.seat, Collections.nCopies(bid.copies, bid.card), bid.dealt);
            view.bids.get(index).takesKitty = index >= table.bids - table.reburials;
        }
        for (Play play : plays()) {
            view.addFailedThrow(play.seat(), play.cards(), play.shown());
        }
        return view;
    }
}
