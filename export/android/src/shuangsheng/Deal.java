package shuangsheng;

/** A deal with all its cards: the real ones in a {@link Match}, and guessed ones in a {@link Search}. */
final class Deal {
    final Table table;
    final Pile[] hands = Pile.four();
    /** In drawing order, the kitty last. A guessed deck has only the cards that are not yet drawn. */
    Card[] deck;
    final Pile buried = new Pile();
    /** By seat, the cards that it buried last. */
    final Pile[] burials = Pile.four();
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
    private final Sight sight;
    /** The cards of a move that reach the table. */
    private final Pile played = new Pile();

    /** A new deal. Unless it is open, it is drawn up to its first decision. */
    Deal(Table table, Card[] deck, boolean isOpen) {
        this.isOpen = asksEverySeat = isOpen;
        this.table = table;
        this.deck = deck;
        sight = new Sight(table, table.memory, 0, Cards.NONE, Cards.NONE);
        bidsChooseDealer = table.bidsChooseDealer();
        seat = (table.first + 3) % 4;
        drawUntilAsked();
    }

    /** A deal for playouts from a sight. Before each playout, {@link #restart} gives it its cards. */
    Deal(Sight from) {
        table = from.table.copy();
        sight = new Sight(table, table.memory, 0, Cards.NONE, Cards.NONE);
        bidsChooseDealer = table.bidsChooseDealer();
    }

    /** Goes back to the sight that this deal was made for, with the cards of one of that sight's worlds. */
    Deal restart(World world) {
        Sight from = world.sight;
        table.setTo(from.table);
        table.dealer = table.dealer == Table.NOBODY ? table.bidder : table.dealer; // a lenient view may name none
        Pile.setAll(hands, world.hands);
        deck = world.deck;
        seat = from.seat;
        isOver = false;
        kittyPoints = 0;
        bidTurnsLeft = bidTurnsLeftAfter(from);
        buried.set(table.isDrawing() ? Cards.NONE : world.rest);
        for (Pile burial : burials) {
            burial.set(Cards.NONE);
        }
        for (int burial = 0; world.passed != null && burial < table.reburials; burial++) {
            burials[table.burialSeat(burial)].set(world.passed[burial]);
        }
        burials[seat].set(from.handedOn);
        burials[table.burier()].set(buried);
        return this;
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

    /** What the seat to act knows. It shares the table and the hand, so it is valid only until the next move. */
    Sight sight() {
        return sight.turnTo(seat, hands[seat], burials[seat]);
    }

    /** Makes a legal whole move for the seat to act, and turns to the next seat. */
    void move(Cards move) {
        if (table.phase == View.Ask.BID) {
            if (!move.isEmpty()) {
                bid(move);
            }
        } else if (table.phase == View.Ask.BURY) {
            hands[seat].remove(buried.set(move));
            burials[seat].set(buried);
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

    /** Sets a pile to a seat's hand as it will be once the cards are drawn; with the kitty, if it is the dealer. */
    void findHandAfterDrawing(int holder, Pile hand) {
        hand.set(hands[holder]);
        for (int index = table.dealt; table.isDrawing() && index < deck.length; index++) {
            if (holder == (index < Table.DRAWN ? (table.first + index) % 4 : table.dealer)) {
                hand.add(table.order.slotOf(deck[index]));
            }
        }
    }

    private void bid(Cards move) {
        if (table.isBuried) {
            hands[seat].add(buried);
            burials[seat].set(buried.set(Cards.NONE));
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
        hands[drawer].add(table.order.slotOf(deck[index]));
    }

    private void sortHands(Order before) {
        for (int each = 0; each < 4; each++) {
            table.order.sort(hands[each], before);
            table.order.sort(burials[each], before);
        }
    }

    private void play(Cards tried) {
        played.set(tried);
        if (!table.isFollowing()) {
            table.shapes.cutIfBeatable(played, hands, seat);
        }
        table.notePlay(played, tried);
        hands[seat].remove(played);
        isOver = !table.isFollowing() && hands[seat].isEmpty();
        if (isOver && table.attacks(table.winner)) {
            kittyPoints = table.order.points(buried) * table.kittyMultiplier();
            table.points += kittyPoints;
        }
        seat = table.seatToPlay();
    }
}
