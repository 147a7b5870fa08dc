package shuangsheng;

import java.util.List;

/** Replays a view's history, and refuses a view that no deal could give. */
final class ViewReader {
    /** The number of cards drawn that is assumed for a bid that does not say when it was made. */
    static final int USUAL_DEALT = 30;

    private final View.Builder view;
    private final Table table;
    private final boolean isDrawing;

    private ViewReader(View.Builder view) {
        this.view = view;
        isDrawing = view.ask == View.Ask.BID && !view.isBuried();
        table = new Table(
                view.rules,
                Require.given(view.level, "the level"),
                view.attackersLevel,
                Require.between(0, 3, view.first, "the first seat"));
        table.isFirstDeal = view.isFirstDeal;
    }

    static Sight read(View.Builder view) {
        ViewReader reader = new ViewReader(view);
        reader.replayBids();
        reader.settleDealer();
        reader.replayLateBids();
        reader.replayPlays();
        Sight sight = reader.takeSeat();
        reader.checkCopies(sight);
        return sight;
    }

    private void replayBids() {
        int dealt = Table.DRAWN;
        if (isDrawing) {
            dealt = Require.between(1, Table.DRAWN, view.dealt, "dealt");
        } else if (view.dealt != null) {
            Require.that(view.dealt == dealt, "dealt must be 100 after the bidding, not %d", view.dealt);
        }
        int earliest = 1;
        for (View.Event bid : view.bids.subList(0, view.earlyBids())) {
            String what = "bid " + (table.bids + 1);
            earliest = bid.dealt == null ? earliest : Require.between(earliest, dealt, bid.dealt, "dealt of " + what);
            table.dealt = bid.dealt == null ? Math.max(earliest, Math.min(dealt, USUAL_DEALT)) : earliest;
            replayBid(bid, what);
        }
        table.dealt = dealt;
    }

    private void replayBid(View.Event bid, String what) {
        Require.between(0, 3, bid.seat, "the seat of " + what);
        Require.that(!bid.cards.isEmpty(), "%s has no cards; a pass is not listed", what);
        Require.that(couldBeMade(bid.seat, table.order.pack(bid.cards, what)),
                "%s, %s, is not a legal bid at that point", what, bid.cards);
        table.noteBid(bid.seat, bid.cards.get(0), bid.cards.size());
    }

    private void replayLateBids() {
        table.isBuried = view.isBuried();
        for (View.Event bid : view.bids.subList(view.earlyBids(), view.bids.size())) {
            String what = "bid " + (table.bids + 1);
            Require.that(table.rules.rebury, "%s takes the kitty, but rebury is off", what);
            Require.that(bid.dealt == null || bid.dealt == Table.DRAWN, "dealt of %s must be 100", what);
            Require.that(bid.takesKitty && bid.seat != table.burier(),
                    "%s follows a burial, so it takes the kitty and comes from another seat", what);
            replayBid(bid, what);
        }
        table.phase = view.ask;
        Require.that(view.trump == null || view.trump == table.trump(),
                "the trump is %s, but the bids and the flipped card make it %s", view.trump, table.trump());
        if (table.isBuried) {
            Require.that(view.ask != View.Ask.BURY || table.reburials > 0,
                    "there is no burier until the dealer has buried");
            Require.that(view.burier == null || view.burier.equals(table.lastBurier()),
                    "the burier is %s, but the bids make it %s", view.burier, table.lastBurier());
            Require.that(view.ask != View.Ask.BID || view.seat != table.burier(),
                    "seat %d is asked to bid, but it buried last", view.seat);
        }
    }

    /** Whether a past bid or lead is legal for a seat that holds just those cards. */
    private boolean couldBeMade(int seat, Cards move) {
        return Legal.isMove(new Sight(table, table.memory, seat, move, Cards.NONE), move);
    }

    private void settleDealer() {
        boolean mustFlip = !isDrawing && table.bids == 0 && table.rules.noBid == Rules.NoBid.FLIP;
        Require.that(mustFlip == (view.flipped != null),
                "a flipped card is given once the kitty has been flipped for want of a bid, and only then");
        if (mustFlip) {
            table.noteFlip(view.flipped);
        }
        if (view.dealer == null) {
            Require.that(isDrawing && table.bids == 0, "the dealer is missing");
        } else {
            table.dealer = view.dealer;
            boolean lastDeals = table.rules.firstDealer == Rules.FirstDealer.LAST;
            Require.that(
                    table.dealer == table.first
                            || table.bids > 0 && table.dealer == (lastDeals ? table.bidder : view.bids.get(0).seat),
                    "the dealer is %d, but it must be the seat that drew first or a first deal's bidder", view.dealer);
            table.leader = table.dealer;
        }
    }

    private void replayPlays() {
        Require.that(view.ask == View.Ask.PLAY || view.plays.isEmpty(), "there are plays before the burying");
        for (View.Event play : view.plays) {
            String what = "play " + (table.plays + 1);
            int seat = table.seatToPlay();
            Require.that(play.seat == seat, "%s is out of turn: seat %d was to play", what, seat);
            Cards cards = table.order.pack(play.cards, what);
            Cards tried = cards;
            if (table.isFollowing()) {
                Require.that(cards.size() == table.leadSize,
                        "%s has %d cards, but %d were led", what, cards.size(), table.leadSize);
            } else {
                tried = checkedLead(seat, cards, play.shown, what);
            }
            Cards before = table.memory.played[seat];
            Require.that(tried.size() + before.size() <= Table.HAND,
                    "%s has more cards than seat %d had left", what, seat);
            Require.that(cards.plus(before).size() == cards.size() + before.size(),
                    "%s has a third copy of a card, and the game has two", what);
            checkEarlierFollows(seat, tried, what);
            table.notePlay(cards, tried);
        }
    }

    /** Checks a lead, and returns all the cards that the leader tried. */
    private Cards checkedLead(int seat, Cards led, List<Card> shown, String what) {
        Cards tried = table.order.pack(shown, what);
        Require.that(couldBeMade(seat, tried), "%s, %s, is not a legal lead", what, shown);
        if (!tried.equals(led)) {
            Require.that(table.rules.throwsAllowed, "%s is a failed throw, but throws are off", what);
            Require.that(!led.isEmpty() && tried.holds(led) && table.shapes.firstPart(led).equals(led),
                    "%s is a failed throw, so the led cards must be one part of those shown", what);
        }
        return tried;
    }

    /** Refuses cards that the seat would have had to play to an earlier trick. */
    private void checkEarlierFollows(int seat, Cards cards, String what) {
        for (int suit = 0; suit < Order.SUITS; suit++) {
            if (table.memory.isVoid[seat][suit]) {
                Require.that(cards.within(table.order.slots(suit)).isEmpty(),
                        "%s has a card of a suit that seat %d did not follow earlier", what, seat);
            }
            if (table.memory.hasNoPairs[seat][suit]) {
                Require.that(cards.within(table.order.slots(suit)).pairCount() == 0,
                        "%s has a pair that seat %d owed to an earlier trick", what, seat);
            }
        }
    }

    private Sight takeSeat() {
        int seat = view.seat;
        int turn = view.ask == View.Ask.BURY ? table.burier() : table.seatToPlay();
        if (view.ask == View.Ask.BID) {
            turn = seat;
        }
        Require.that(seat == turn, "seat %d is asked out of turn: it is the turn of seat %d", seat, turn);
        Cards hand = table.order.pack(Require.given(view.hand, "the hand"), "the hand");
        Cards buried = table.order.pack(view.buried, "the kitty");
        Sight sight = new Sight(table, table.memory, seat, hand, buried);
        int size = sight.cardsHeld(seat);
        int seen = !isDrawing && view.ask != View.Ask.BURY && table.lastBurial(seat) >= 0 ? Table.KITTY : 0;
        Require.that(size > 0 || view.ask == View.Ask.BID, "seat %d has played all its cards: the deal is over", seat);
        Require.that(hand.size() == size,
                "the hand has %d cards, but seat %d must hold %d here", hand.size(), seat, size);
        Require.that(buried.size() == seen,
                "%d cards are given as buried, but seat %d must see %d here", buried.size(), seat, seen);
        checkEarlierFollows(seat, hand, "the hand");
        return sight;
    }

    /** Checks that no card has three copies, and that the seat still has the cards that it showed. */
    private void checkCopies(Sight sight) {
        Memory memory = table.memory;
        for (int slot = 0; slot < Order.SLOTS; slot++) {
            int own = sight.hand.copies(slot) + sight.buried.copies(slot);
            int all = own;
            for (int seat = 0; seat < 4; seat++) {
                all += memory.played[seat].copies(slot) + (seat == sight.seat ? 0 : memory.known[seat].copies(slot));
            }
            Card card = table.order.cardAt(slot);
            int kept = sight.hand.copies(slot) + sight.handedOn.copies(slot) + memory.played[sight.seat].copies(slot);
            Require.that(all <= 2 && kept <= 2, "the view has three copies of %s, and the game has two", card);
            Require.that(memory.known[sight.seat].copies(slot) <= own,
                    "seat %d showed %s, but neither holds nor played it", sight.seat, card);
        }
    }
}
