package shuangsheng;

/** A deal with all its cards: the real ones in a {@link Match}, and guessed ones in a {@link Search}. */
final class Deal {
    final Table table;
    final Cards[] hands;
    /** In drawing order, the kitty last. A guessed deck has only the cards that are not yet drawn. */
    final Card[] deck;
    Cards buried = Cards.NONE;
    /** By seat, the cards that it buried last. */
    final Cards[] burials = Table.noCards();
    /** The seat to act. */
    int seat;
    boolean isOver;
    /** The kitty's share of the attackers' points, after multiplying. */
    int kittyPoints;

    /** Whether a live deal's bidding is open: the app draws each card, and any seat may bid. */
    boolean isOpen;

    /**
     * Whether a seat with no bid is asked too, after a burial. In a live deal, skipping it would show who holds a pair.
     */
    private boolean asksEverySeat;

    private final boolean bidsChooseDealer;
    /** How many more seats get a turn to bid, once all cards are drawn. */
    private int bidTurnsLeft = 4;

    /** A new deal. Unless it is open, it is drawn up to its first decision. */
    Deal(Table table, Card[] deck, boolean isOpen) {
        this.isOpen = asksEverySeat = isOpen;
        this.table = table;
        this.deck = deck;
        hands = Table.noCards();
        bidsChooseDealer = table.bidsChooseDealer();
        seat = (table.first + 3) % 4;
        drawUntilAsked();
    }

    /** A deal that goes on from a sight, with guessed hands. {@code rest} is the kitty, with any undrawn cards. */
    Deal(Sight sight, Cards[] hands, Cards rest, Card[] deck) {
        table = sight.table.copy();
        this.hands = hands.clone();
        this.deck = deck;
        seat = sight.seat;
        buried = table.isDrawing() ? Cards.NONE : rest;
        bidsChooseDealer = table.bidsChooseDealer();
        table.dealer = table.dealer == Table.NOBODY ? table.bidder : table.dealer; // a lenient view may name none
        bidTurnsLeft = bidTurnsLeftAfter(sight);
        Cards[] passed = table.reburials > 0 ? Burials.trace(sight, hands, rest) : null;
        for (int burial = 0; passed != null && burial < table.reburials; burial++) {
            burials[table.burialSeat(burial)] = passed[burial];
        }
        burials[seat] = sight.handedOn;
        burials[table.burier()] = buried;
    }

    /**
     * The turns to bid that follow this one. The seat that drew the last card has two turns, and a sight cannot tell
     * them apart, so it is taken to be at its first.
     */
    private static int bidTurnsLeftAfter(Sight sight) {
        Table table = sight.table;
        if (table.isBuried) {
            return (table.burier() - sight.seat - 1) & 3;
        }
        if (table.bids > 0 && table.madeBids[table.bids - 1].dealt == Table.DRAWN) {
            return (table.bidder - sight.seat) & 3;
        }
        return table.dealt == Table.DRAWN ? 4 - ((sight.seat - table.first + 1) & 3) : 4;
    }

    /** What the seat to act knows. It shares the table, so it is valid only until the next move. */
    Sight sight() {
        return new Sight(table, table.memory, seat, hands[seat], burials[seat]);
    }

    /** Makes a legal whole move for the seat to act, and turns to the next seat. */
    void move(Cards move) {
        if (table.phase == View.Ask.BID) {
            if (!move.isEmpty()) {
                bid(move);
            }
        } else if (table.phase == View.Ask.BURY) {
            hands[seat] = hands[seat].minus(move);
            buried = burials[seat] = move;
            table.leader = table.dealer;
            table.isBuried = table.rules.rebury;
            table.phase = table.isBuried ? View.Ask.BID : View.Ask.PLAY;
            bidTurnsLeft = 3;
        } else {
            play(move);
        }
        if (table.phase == View.Ask.BID) {
            drawUntilAsked();
        }
    }

    void drawNext() {
        seat = (table.first + table.dealt) % 4;
        draw(seat, table.dealt++);
    }

    void close() {
        isOpen = false;
        bidTurnsLeft = 0;
        drawUntilAsked();
    }

    /** A seat's hand as it will be once the cards are drawn; with the kitty, if it is the dealer. */
    Cards handAfterDrawing(int holder) {
        Cards hand = hands[holder];
        for (int index = table.dealt; table.isDrawing() && index < deck.length; index++) {
            if (holder == (index < Table.DRAWN ? (table.first + index) % 4 : table.dealer)) {
                hand = hand.plus(table.order.slotOf(deck[index]));
            }
        }
        return hand;
    }

    private void bid(Cards move) {
        if (table.isBuried) {
            hands[seat] = hands[seat].plus(buried);
            buried = burials[seat] = Cards.NONE;
            table.phase = View.Ask.BURY;
        } else if (bidsChooseDealer && (table.bids == 0 || table.rules.firstDealer == Rules.FirstDealer.LAST)) {
            table.dealer = seat;
        }
        Order before = table.order;
        table.noteBid(seat, before.cardAt(Bits.lowest(move.one)), move.size());
        sortHands(before);
        bidTurnsLeft = 4;
    }

    /** Draws and goes round until a seat can bid. If none can, the dealer is next, to bury or to lead. */
    private void drawUntilAsked() {
        if (isOpen) {
            return;
        }
        while (table.dealt < Table.DRAWN || bidTurnsLeft > 0) {
            if (table.dealt < Table.DRAWN) {
                drawNext();
            } else {
                seat = (seat + 1) % 4;
                bidTurnsLeft--;
            }
            if (asksEverySeat || Legal.actions(sight(), Cards.NONE) != Legal.MAY_END) {
                return;
            }
        }
        if (table.isBuried) {
            table.phase = View.Ask.PLAY;
            seat = table.dealer;
            return;
        }
        table.dealer = table.bids == 0 ? table.first : table.dealer;
        if (table.bids == 0 && table.rules.noBid == Rules.NoBid.FLIP) {
            Order before = table.order;
            table.noteFlip(deck[Table.DRAWN]);
            sortHands(before);
        }
        seat = table.dealer;
        for (int index = Table.DRAWN; index < deck.length; index++) {
            draw(seat, index);
        }
        table.phase = View.Ask.BURY;
    }

    private void draw(int drawer, int index) {
        hands[drawer] = hands[drawer].plus(table.order.slotOf(deck[index]));
    }

    private void sortHands(Order before) {
        for (int each = 0; each < 4; each++) {
            hands[each] = table.order.from(before, hands[each]);
            burials[each] = table.order.from(before, burials[each]);
        }
    }

    private void play(Cards tried) {
        Cards cards = table.isFollowing() ? tried : table.shapes.led(hands, seat, tried);
        hands[seat] = hands[seat].minus(cards);
        table.notePlay(cards, tried);
        isOver = !table.isFollowing() && hands[seat].isEmpty();
        if (isOver && table.attacks(table.winner)) {
            kittyPoints = table.order.points(buried) * table.kittyMultiplier();
            table.points += kittyPoints;
        }
        seat = table.seatToPlay();
    }
}
