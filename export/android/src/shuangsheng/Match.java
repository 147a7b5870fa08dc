package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The referee of a whole match. It deals, takes moves, keeps the score, and moves the levels and the dealer. It holds
 * every hand, so give a bot only {@link #view}. Use it from one thread at a time.
 */
public final class Match {
    /** What the match waits for. */
    public enum Phase { BID, BURY, PLAY, DEAL_OVER, MATCH_OVER }

    final Rules rules;
    /** Decides every shuffle; see {@link Seeds}. */
    final long key;
    int dealNumber;
    /** By team, before the present deal. */
    Rank[] levels;
    final boolean isLive;
    /** The present deal's. */
    final List<Move> moves = new ArrayList<>();
    /** Of the deals before it. */
    final List<DealResult> results = new ArrayList<>();
    Deal deal;

    /** With {@link Table#NOBODY} as its seat, it closes the bidding. */
    static final class Move {
        final int seat;
        final int dealt;
        /** Null while a live deal's bidding is open. */
        final View.Ask ask;
        final List<Card> cards;

        Move(int seat, Deal before, Cards cards) {
            this.seat = seat;
            this.cards = before.table.order.list(cards);
            dealt = before.table.dealt;
            ask = before.isOpen ? null : before.table.phase;
        }
    }

    Match(Rules rules, long key, int dealNumber, Rank[] levels, boolean isLive) {
        this.rules = Require.given(rules, "the rules");
        this.key = key;
        this.dealNumber = dealNumber;
        this.levels = levels;
        this.isLive = isLive;
    }

    /** A new match at level 2, drawn up to its first decision. The seed decides every shuffle. */
    public static Match start(Rules rules, long seed) {
        return atTwo(rules, seed, false);
    }

    /** The same with no card drawn. In each deal, call {@link #draw} for each card, and then {@link #closeBidding}. */
    public static Match live(Rules rules, long seed) {
        return atTwo(rules, seed, true);
    }

    private static Match atTwo(Rules rules, long seed, boolean isLive) {
        Match match = new Match(rules, Seeds.keyOf(seed), 1, new Rank[] {Rank.TWO, Rank.TWO}, isLive);
        match.begin(match.shuffled(), new Random(Seeds.derive(match.key, 0)).nextInt(4), true);
        return match;
    }

    /**
     * A match from a chosen standing and deck: 108 cards in drawing order, the kitty last. Seat {@code first} draws
     * first. It is the dealer, unless this is a first deal, in which both teams have one level and the bids decide.
     */
    public static Match startWith(
            Rules rules, long seed, Rank team0, Rank team1, int first, boolean firstDeal, List<Card> deck) {
        Rank[] levels = {Require.given(team0, "team 0's level"), Require.given(team1, "team 1's level")};
        Require.that(!firstDeal || team0 == team1, "a first deal has both teams at one level");
        Match match = new Match(rules, Seeds.keyOf(seed), 1, levels, false);
        match.begin(checked(deck), Require.between(0, 3, first, "the first seat"), firstDeal);
        return match;
    }

    /**
     * The match that {@link #save} wrote, in this release or an earlier one.
     *
     * @throws IllegalArgumentException if the text is damaged, or from a later release
     */
    public static Match restore(String saved) {
        return SavedMatch.read(Require.given(saved, "the saved match"));
    }

    /** One line of plain text that holds everything, the hidden cards too. It can be taken at any moment. */
    public String save() {
        return SavedMatch.write(this);
    }

    public Phase phase() {
        if (deal.isOver) {
            return winner() < 0 ? Phase.DEAL_OVER : Phase.MATCH_OVER;
        }
        return Phase.values()[deal.table.phase.ordinal()];
    }

    /**
     * -1 once the deal is over, and while the bidding {@link #isOpen}. Unless the match is live, a seat is asked to bid
     * only when it can, so do not show whose turn that is.
     */
    public int seatToAct() {
        return deal.isOver || deal.isOpen ? Table.NOBODY : deal.seat;
    }

    /** Whether any seat may bid now: in a live deal, until {@link #closeBidding}. */
    public boolean isOpen() {
        return deal.isOpen;
    }

    /** Deals one card of a live deal. False, and nothing changes, once all 100 are out. */
    public boolean draw() {
        Require.that(isLive, "this match draws its own cards; start it with Match.live");
        if (dealt() == Table.DRAWN) {
            return false;
        }
        deal.drawNext();
        return true;
    }

    /** Ends a live deal's bidding, once all cards are out. The dealer takes the kitty. */
    public void closeBidding() {
        Require.that(deal.isOpen, "no bidding is open; it is in a match from Match.live, until it is closed");
        Require.that(dealt() == Table.DRAWN, "only %d cards are out; call draw() until it gives false", dealt());
        moves.add(new Move(Table.NOBODY, deal, Cards.NONE));
        deal.close();
    }

    /** All that the seat to act knows. */
    public View view() {
        Require.that(!deal.isOver, "the deal is over, so nobody is to act; look at phase() first");
        Require.that(!deal.isOpen, "any seat may bid now; call view(seat)");
        return known(deal.seat).build();
    }

    /** All that any seat knows, at any moment. {@link View#mayMove} says whether it can act. */
    public View view(int seat) {
        if (Require.between(0, 3, seat, "the seat") == seatToAct()) {
            return view();
        }
        Table table = deal.table.copy();
        Sight sight = new Sight(table, table.memory, seat, deal.hands[seat], deal.burials[seat]);
        return new View(known(seat), sight, whyNoMove(seat));
    }

    /** Null if the seat may move now. */
    private Refusal whyNoMove(int seat) {
        if (deal.isOver) {
            return Refusal.OVER;
        }
        return deal.isOpen || seat == deal.seat ? null : Refusal.OUT_OF_TURN;
    }

    private View.Builder known(int seat) {
        Table table = deal.table;
        View.Builder view = View.builder(table.phase, seat)
                .rules(rules).level(table.level).attackersLevel(table.attackersLevel).first(table.first)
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

    /**
     * Makes a whole move: a bid, no cards for a pass, the eight cards to bury, or a play.
     *
     * @throws IllegalMoveException with the reason, and then nothing has changed
     */
    public void move(int seat, Collection<Card> cards) {
        Cards move = deal.table.order.packOrNull(cards);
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

    /** Goes back to before a seat's last move in this deal. False, and nothing changes, if it has made none. */
    public boolean takeBack(int seat) {
        Require.between(0, 3, seat, "the seat");
        int last = moves.size() - 1;
        while (last >= 0 && moves.get(last).seat != seat) {
            last--;
        }
        if (last < 0) {
            return false;
        }
        List<Move> made = new ArrayList<>(moves);
        begin(deal.deck, deal.table.first, deal.table.isFirstDeal);
        for (Move move : made.subList(0, last)) {
            redo(move.seat, move.dealt, move.cards);
        }
        drawTo(made.get(last).dealt);
        return true;
    }

    void redo(int seat, int dealt, List<Card> cards) {
        drawTo(dealt);
        if (seat == Table.NOBODY) {
            closeBidding();
        } else {
            move(seat, cards);
        }
    }

    void drawTo(int dealt) {
        while (deal.isOpen && dealt() < Math.min(dealt, Table.DRAWN)) {
            deal.drawNext();
        }
    }

    /** True only if the team that is to lead takes every trick that is left, however anybody plays. */
    public boolean canFinish() {
        return Claim.holds(deal);
    }

    /** Plays the rest of such a deal, with the last lead that multiplies the kitty most. */
    public void finish() {
        Require.that(canFinish(), "no team is sure of the tricks that are left; ask canFinish() first");
        while (!deal.isOver) {
            move(deal.seat, deal.table.order.list(Claim.nextPlay(deal)));
        }
    }

    /** The present deal as a line of a record, which Python replays and reviews. It need not be finished. */
    public String record() {
        Require.that(deal.table.phase == View.Ask.PLAY, "a deal has a record once its play begins");
        return RecordWriter.line(this);
    }

    /** Starts the next deal, in {@link Phase#DEAL_OVER}. */
    public void nextDeal() {
        next(null);
    }

    /** The same with a chosen deck. */
    public void nextDeal(List<Card> deck) {
        next(checked(deck));
    }

    public Rules rules() {
        return rules;
    }

    /** From 1. */
    public int dealNumber() {
        return dealNumber;
    }

    /** The rank of this deal's level cards. */
    public Rank level() {
        return deal.table.level;
    }

    /** The level of a seat's team; once the deal is over, with its gain. The match's winners stay at their last. */
    public Rank levelOf(int seat) {
        int team = Require.between(0, 3, seat, "the seat") % 2;
        return reached(team) == Scoring.LEVELS ? levels[team] : Rank.values()[reached(team)];
    }

    private int reached(int team) {
        int level = levels[team].ordinal();
        return deal.isOver ? Scoring.levelAfter(rules, level, dealer() % 2 == team, points(), isHooked()) : level;
    }

    /** Whether the deal is over, and a jack in its last trick has sent the defenders back to 2. */
    public boolean isHooked() {
        return deal.isOver && deal.table.isHooked();
    }

    /** The seat that took the kitty last, which is the dealer unless a bid took it from there; -1 before that. */
    public int burier() {
        return deal.table.isDrawing() ? Table.NOBODY : deal.table.burier();
    }

    /** -1 while a first deal has no bid. */
    public int dealer() {
        return deal.table.dealer;
    }

    /** The dealer of the next deal; -1 until this one is over. */
    public int nextDealer() {
        return deal.isOver ? (dealer() + (score(dealer()) > 0 ? 2 : 1)) % 4 : Table.NOBODY;
    }

    /** Null before the first bid. */
    public Trump trump() {
        return deal.table.trump();
    }

    /** The cards drawn so far by all seats, up to 100. */
    public int dealt() {
        return deal.table.dealt;
    }

    /** Sorted for the present trump. */
    public List<Card> hand(int seat) {
        Cards hand = deal.hands[Require.between(0, 3, seat, "the seat")];
        return Card.sorted(deal.table.order.list(hand), level(), trump());
    }

    /** None while the kitty is not buried. Show them to the {@link #burier}, and to all once the deal is over. */
    public List<Card> buried() {
        return Card.sorted(deal.table.order.list(deal.buried), level(), trump());
    }

    /** The eight cards as the {@link #burier} took them; none before that. Show them to that seat alone. */
    public List<Card> kitty() {
        List<List<Card>> kitties = burials();
        kitties.add(0, Arrays.asList(deal.deck).subList(Table.DRAWN, deal.deck.length));
        return Card.sorted(burier() < 0 ? new ArrayList<Card>() : kitties.get(deal.table.reburials), level(), trump());
    }

    List<List<Card>> burials() {
        List<List<Card>> burials = new ArrayList<>();
        for (Move move : moves) {
            if (move.ask == View.Ask.BURY) {
                burials.add(move.cards);
            }
        }
        return burials;
    }

    /** The kitty card that was shown because nobody bid, or null. */
    public Card flipped() {
        return deal.table.flipped;
    }

    /** Oldest first. */
    public List<Play> bids() {
        List<Play> bids = new ArrayList<>();
        for (int index = 0; index < deal.table.bids; index++) {
            Table.Bid bid = deal.table.madeBids[index];
            List<Card> cards = Collections.nCopies(bid.copies, bid.card);
            bids.add(new Play(bid.seat, cards, cards));
        }
        return bids;
    }

    /** Oldest first, four to a trick. */
    public List<Play> plays() {
        List<Play> plays = new ArrayList<>();
        for (Memory.Play play : deal.table.memory.plays) {
            plays.add(new Play(play.seat, deal.table.order.list(play.cards), deal.table.order.list(play.tried)));
        }
        return plays;
    }

    /** The finished ones, oldest first. */
    public List<Trick> tricks() {
        List<Play> plays = plays();
        List<Trick> tricks = new ArrayList<>();
        for (int end = 4; end <= plays.size(); end += 4) {
            int winner = end < plays.size() ? plays.get(end).seat() : trickWinner();
            tricks.add(new Trick(plays.subList(end - 4, end), winner));
        }
        return tricks;
    }

    /** Of each finished deal, oldest first. A match saved in version 1 or 2 lacks those from before it was saved. */
    public List<DealResult> results() {
        List<DealResult> all = new ArrayList<>(results);
        if (deal.isOver) {
            all.add(new DealResult(rules, dealNumber, level(), dealer(), points()));
        }
        return all;
    }

    /** The seat that holds the present trick; between tricks, the one that won the last; -1 before the first lead. */
    public int trickWinner() {
        return deal.table.plays == 0 ? Table.NOBODY : deal.table.winner;
    }

    /** The attackers' points; once the deal is over, with the kitty's. */
    public int points() {
        return deal.table.points;
    }

    /** What the attackers scored from the kitty, after multiplying. */
    public int kittyPoints() {
        return deal.kittyPoints;
    }

    /** A seat's score, which is above 0 if its team won the deal; 0 until the deal is over. */
    public int score(int seat) {
        Require.between(0, 3, seat, "the seat");
        return deal.isOver ? deal.table.score(seat) : 0;
    }

    /** The team that went past the last level: 0 for seats 0 and 2, 1 for seats 1 and 3, and -1 until one has. */
    public int winner() {
        boolean passed = deal.isOver && reached(nextDealer() % 2) == Scoring.LEVELS;
        return passed ? nextDealer() % 2 : Table.NOBODY;
    }

    private void next(Card[] deck) {
        Require.that(phase() == Phase.DEAL_OVER, "there is no next deal in the phase %s", phase());
        results.add(results().get(results.size()));
        levels = new Rank[] {levelOf(0), levelOf(1)};
        dealNumber++;
        begin(deck == null ? shuffled() : deck, nextDealer(), false);
    }

    void begin(Card[] deck, int first, boolean firstDeal) {
        Table table = new Table(rules, levels[first % 2], levels[1 - first % 2], first);
        table.dealer = firstDeal ? Table.NOBODY : first;
        table.isFirstDeal = firstDeal;
        moves.clear();
        deal = new Deal(table, deck, isLive);
    }

    /** Not by Collections.shuffle, whose order differs between platforms. */
    private Card[] shuffled() {
        Random random = new Random(Seeds.derive(key, dealNumber, 0));
        Card[] deck = new Card[Table.DRAWN + Table.KITTY];
        for (int index = 0; index < deck.length; index++) {
            int other = random.nextInt(index + 1);
            deck[index] = deck[other];
            deck[other] = Card.values()[index / 2];
        }
        return deck;
    }

    static Card[] checked(List<Card> deck) {
        Cards cards = new Order(Rank.TWO, Trump.NO_TRUMP).pack(Require.copyOf(deck, "the deck"), "the deck");
        Require.that(cards.equals(Cards.ALL), "the deck has %d cards; give 108, two of each", cards.size());
        return deck.toArray(new Card[0]);
    }
}
