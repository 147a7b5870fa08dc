package shuangsheng;

/** A deal with all its cards: the real ones in a {@link Match}, and guessed ones in a {@link Search}. */
final class Deal {
    final Table table;
    final Cards[] hands;
    /** In drawing order, the kitty last. Only those not yet drawn are read. */
    final Card[] deck;
    Cards buried = Cards.NONE;
    /** By seat, what it buried last. */
    final Cards[] burials = Table.noCards();
    /** To act. */
    int seat;
    boolean isOver;
    /** The kitty's share of the attackers' points, after multiplying. */
    int kittyPoints;

    /** Cards are drawn when the app says so, and any seat may bid, until the app closes the bidding. */
    boolean isOpen;

    /** After a burial. A person who had to wait only for seats that can bid would learn who holds a pair. */
    private boolean asksEverySeat;

    private final boolean bidsChooseDealer;
    /** To bid, once all cards are drawn. */
    private int chancesLeft = 4;

    /** A new deal: open, or drawn up to its first decision. The table has no dealer in a match's first deal. */
    Deal(Table table, Card[] deck, boolean isOpen) {
        this.isOpen = asksEverySeat = isOpen;
        this.table = table;
        this.deck = deck;
        hands = Table.noCards();
        bidsChooseDealer = table.bidsChooseDealer();
        seat = (table.first + 3) % 4;
        drawUntilAsked();
    }

    /** Goes on from a sight, with guessed hands. What is in no hand is buried, or lies in the deck. */
    Deal(Sight sight, Cards[] hands, Cards rest, Card[] deck) {
        table = sight.table.copy();
        this.hands = hands.clone();
        this.deck = deck;
        seat = sight.seat;
        buried = table.isDrawing() ? Cards.NONE : rest;
        bidsChooseDealer = table.bidsChooseDealer();
        table.dealer = table.dealer == Table.NOBODY ? table.bidder : table.dealer; // a lenient view may name none
        chancesLeft = chancesLeftAfter(sight);
        Cards[] passed = table.reburials > 0 ? Burials.trace(sight, hands, rest) : null;
        for (int burial = 0; passed != null && burial < table.reburials; burial++) {
            burials[table.burialSeat(burial)] = passed[burial];
        }
        burials[seat] = sight.handedOn;
        burials[table.burier()] = buried;
    }

    /** The seat that drew the last card is taken to be at its first chance to bid, since a sight does not tell. */
    private static int chancesLeftAfter(Sight sight) {
        Table table = sight.table;
        if (table.isBuried) {
            return (table.burier() - sight.seat - 1) & 3;
        }
        if (table.bids > 0 && table.madeBids[table.bids - 1].dealt == Table.DRAWN) {
            return (table.bidder - sight.seat) & 3;
        }
        return table.dealt == Table.DRAWN ? 4 - ((sight.seat - table.first + 1) & 3) : 4;
    }

    /** What the seat to act knows. It holds only until the next move. */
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
            chancesLeft = 3;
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
        chancesLeft = 0;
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
        chancesLeft = 4;
    }

    /** Draws and goes round until a seat can bid. If none can, the dealer is next, to bury or to lead. */
    private void drawUntilAsked() {
        if (isOpen) {
            return;
        }
        while (table.dealt < Table.DRAWN || chancesLeft > 0) {
            if (table.dealt < Table.DRAWN) {
                drawNext();
            } else {
                seat = (seat + 1) % 4;
                chancesLeft--;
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
