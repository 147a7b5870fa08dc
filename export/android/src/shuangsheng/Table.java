package shuangsheng;

import java.util.Arrays;

/** The public part of a deal: its rules, bids, plays and tricks. A {@link View}'s table never changes. */
final class Table {
    static final int DRAWN = 100;
    static final int KITTY = 8;
    static final int HAND = 25;
    static final int MAX_BIDS = 7;
    static final int NOBODY = -1;
    /** What trumping a side suit adds to a play's strength. */
    static final int RUFF = 32;

    final Rules rules;
    final Rank level;
    /** The level of the team that does not deal. Null outside a match. */
    final Rank attackersLevel;
    final int first;
    final Memory memory = new Memory();
    /** The order under the present trump. Before any bid, it is that of no-trump. */
    Order order;
    Shapes shapes;
    View.Ask phase = View.Ask.BID;
    int dealer = NOBODY;
    /** Whether this is a match's first deal. Null if the view did not come from a {@link Match}, and so cannot say. */
    Boolean isFirstDeal;
    int dealt;
    int plays;
    /** The attackers' points. Penalties for failed throws may take them below 0. */
    int points;

    final Bid[] madeBids = new Bid[MAX_BIDS];
    /** The kitty card that was shown because nobody bid, or null. */
    Card flipped;

    // The standing bid.
    int bids;
    int bidder = NOBODY;
    Card bidCard;
    /** 1 for a level card, 2 for a pair of them, 3 for LJ LJ and 4 for BJ BJ. */
    int bidStrength;

    /** Under rebury, whether there has been a burial. From then on, a bid takes the kitty. */
    boolean isBuried;
    /** How many bids took the kitty. They are the last of {@link #madeBids}. */
    int reburials;
    /** Who took the kitty last, in seats after the dealer. */
    int burierTurn;
    /** Caches {@link #worth()}. */
    private volatile double[][] worth;

    // The present trick.
    final Pile[] trick = Pile.four();
    int leader;
    int leadSuit;
    int leadSize;
    int leadPairs;
    /** The cards in the lead's longest part. */
    int leadLongest;
    int[] leadTractors;
    int winner;
    int winningStrength;
    int trickPoints;

    static final class Bid {
        final int seat;
        final Card card;
        final int copies;
        final int dealt;

        Bid(int seat, Card card, int copies, int dealt) {
            this.seat = seat;
            this.card = card;
            this.copies = copies;
            this.dealt = dealt;
        }
    }

    Table(Rules rules, Rank level, Rank attackersLevel, int first) {
        this.rules = rules;
        this.level = level;
        this.attackersLevel = attackersLevel;
        this.first = first;
        order = Order.of(level, Trump.NO_TRUMP);
        shapes = new Shapes(order, rules);
    }

    Table copy() {
        Table copy = new Table(rules, level, attackersLevel, first);
        copy.worth = worth;
        copy.setTo(this);
        return copy;
    }

    /** Becomes a copy of another table of the same deal, without allocating. See {@link Memory#setTo}. */
    void setTo(Table other) {
        memory.setTo(other.memory);
        order = other.order;
        shapes = other.shapes;
        phase = other.phase;
        dealer = other.dealer;
        isFirstDeal = other.isFirstDeal;
        dealt = other.dealt;
        plays = other.plays;
        points = other.points;
        System.arraycopy(other.madeBids, 0, madeBids, 0, MAX_BIDS);
        flipped = other.flipped;
        bids = other.bids;
        bidder = other.bidder;
        bidCard = other.bidCard;
        bidStrength = other.bidStrength;
        isBuried = other.isBuried;
        reburials = other.reburials;
        burierTurn = other.burierTurn;
        Pile.setAll(trick, other.trick);
        leader = other.leader;
        leadSuit = other.leadSuit;
        leadSize = other.leadSize;
        leadPairs = other.leadPairs;
        leadLongest = other.leadLongest;
        leadTractors = other.leadTractors;
        winner = other.winner;
        winningStrength = other.winningStrength;
        trickPoints = other.trickPoints;
    }

    static Cards[] noCards() {
        return new Cards[] {Cards.NONE, Cards.NONE, Cards.NONE, Cards.NONE};
    }

    /** How many of the cards dealt so far went to a seat. */
    static int drawn(int seat, int first, int dealt) {
        return (dealt + 3 - (seat - first + 4) % 4) / 4;
    }

    boolean attacks(int seat) {
        return dealer != NOBODY && (seat + dealer) % 2 == 1;
    }

    /**
     * Whether the bids choose the dealer, as they do in a match's first deal. If no referee has said, a dealer who both
     * drew first and bid is taken for a first deal's when both teams are at 2. Python's deals.py assumes the same.
     */
    boolean bidsChooseDealer() {
        if (isFirstDeal != null) {
            return isFirstDeal;
        }
        boolean atStart = level == Rank.TWO && (attackersLevel == null || attackersLevel == Rank.TWO);
        return dealer != first || bids > 0 && atStart
                && dealer == (rules.firstDealer == Rules.FirstDealer.LAST ? bidder : madeBids[0].seat);
    }

    /** Whether the kitty still lies in the deck. */
    boolean isDrawing() {
        return phase == View.Ask.BID && !isBuried;
    }

    /** The seat that took the kitty last. */
    int burier() {
        return (dealer + burierTurn) & 3;
    }

    /** A view's field {@code burier}: the seat that finished burying last. Null unless {@link #isBuried}. */
    Integer lastBurier() {
        if (!isBuried) {
            return null;
        }
        return phase == View.Ask.BURY ? burialSeat(Math.max(0, reburials - 1)) : burier();
    }

    int kittiesTaken() {
        return isDrawing() ? 0 : reburials + 1;
    }

    /** The seat that made a burial. Burial 0 is the dealer's. */
    int burialSeat(int burial) {
        return burial == 0 ? dealer : madeBids[bids - reburials + burial - 1].seat;
    }

    /** The number of a seat's last burial; -1 if it has made none. */
    int lastBurial(int seat) {
        int burial = reburials;
        while (burial >= 0 && burialSeat(burial) != seat) {
            burial--;
        }
        return burial;
    }

    /** What a seat's bids or the flipped card showed, between this burial and the one before. */
    Cards shownBefore(int burial, int seat) {
        Cards shown = Cards.NONE;
        for (int index = burial == 0 ? 0 : bids - reburials + burial - 1; index < bids - reburials + burial; index++) {
            Bid bid = madeBids[index];
            shown = bid.seat == seat ? shown.or(cardsOf(bid.card, bid.copies)) : shown;
        }
        return flipped != null && seat == dealer && burial == 0 ? cardsOf(flipped, 1) : shown;
    }

    Cards shown(int seat) {
        Cards shown = Cards.NONE;
        for (int burial = 0; burial <= reburials; burial++) {
            shown = shown.or(shownBefore(burial, seat));
        }
        return shown;
    }

    private Cards cardsOf(Card card, int copies) {
        long slot = Bits.of(order.slotOf(card));
        return new Cards(slot, copies == 2 ? slot : 0);
    }

    /** See {@link Worth#ofBands}. */
    double[][] worth() {
        return worth == null ? worth = Worth.ofBands(rules, level, attackersLevel) : worth;
    }

    /** Whether the attackers took the last trick with a play that sends the defenders back to 2. */
    boolean isHooked() {
        boolean hooked = false;
        for (int index = plays - 4; index < plays; index++) {
            Memory.Play play = memory.plays[index];
            hooked |= play.seat == winner && (play.cards.one & Order.LEVEL_CARDS) != 0;
        }
        return hooked && rules.jackHook && level == Rank.JACK && attacks(winner);
    }

    boolean isFollowing() {
        return (plays & 3) != 0;
    }

    int seatToPlay() {
        return (leader + plays) & 3;
    }

    /** Null before the first bid. */
    Trump trump() {
        return isDrawing() && bids == 0 ? null : order.trump;
    }

    /** What the buried points are multiplied by, if the present lead is the last. */
    int kittyMultiplier() {
        if (rules.kittyMultiplier == Rules.KittyMultiplier.SHAPE) {
            return Math.min(2 * leadLongest, 8);
        }
        if (rules.kittyMultiplier == Rules.KittyMultiplier.LEAD) {
            return 2 * leadSize;
        }
        if (rules.kittyMultiplier == Rules.KittyMultiplier.CARDS) {
            return 2 * leadLongest;
        }
        return rules.kittyMultiplier == Rules.KittyMultiplier.POWER ? 1 << Math.min(leadLongest, 6) : 2;
    }

    /** What a seat scores if the attackers end with their present points. */
    int score(int seat) {
        int defenders = Scoring.defendersScore(points, rules.scoreStep);
        return attacks(seat) ? -defenders : defenders;
    }

    void noteBid(int seat, Card card, int copies) {
        if (isBuried) {
            passKitty(seat);
        }
        nameTrump(seat, card, copies);
        logBid(new Bid(seat, card, copies, dealt));
    }

    void passKitty(int seat) {
        memory.known[burier()].set(Cards.NONE); // cards that the last burier showed may be in the kitty that moves on
        burierTurn = (seat - dealer) & 3;
        reburials = Math.min(reburials + 1, MAX_BIDS - 1);
    }

    void logBid(Bid bid) {
        if (bids == MAX_BIDS) { // an app's rules may allow more bids; keep the latest
            System.arraycopy(madeBids, 1, madeBids, 0, --bids);
        }
        madeBids[bids++] = bid;
        bidder = bid.seat;
        bidCard = bid.card;
        bidStrength = bid.card == Card.BJ ? 4 : bid.card == Card.LJ ? 3 : bid.copies;
    }

    /** Nobody bid, so the kitty's first card is shown, and goes to the seat that drew first. */
    void noteFlip(Card card) {
        flipped = card;
        nameTrump(first, card, 1);
    }

    void setTrump(Trump trump) {
        Order before = order;
        order = Order.of(level, trump);
        shapes = new Shapes(order, rules);
        for (int each = 0; each < 4; each++) {
            order.sort(memory.known[each], before);
        }
    }

    private void nameTrump(int seat, Card card, int copies) {
        setTrump(card.trumpNamed());
        memory.known[seat].include(cardsOf(card, copies));
    }

    /** The seat in turn plays. {@code tried} is more than {@code play} after a failed throw. */
    void notePlay(Cards play, Cards tried) {
        int seat = seatToPlay();
        if (!play.holds(tried)) {
            points += throwPenalty(tried.size() - play.size()) * (attacks(seat) ? -1 : 1);
        }
        memory.known[seat].include(tried).remove(play);
        memory.played[seat].add(play);
        trick[seat].set(play);
        if (isFollowing()) {
            noteFollow(seat, play);
        } else {
            noteLead(play);
        }
        int strength = Math.max(strength(play), isFollowing() ? 0 : 1);
        memory.tells.note(this, seat, play, strength > winningStrength);
        memory.addPlay(seat, play, tried);
        if (strength > winningStrength) {
            winner = seat;
            winningStrength = strength;
        }
        trickPoints += order.points(play);
        plays++;
        if (!isFollowing()) {
            gatherTrick();
        }
    }

    /** How high a play ranks in the present trick. A play of strength 0 cannot win it. */
    int strength(Cards play) {
        int suit = order.suitOf(play);
        return (play.one & ~order.slots(suit)) != 0 ? 0 : strengthAt(suit, matchingTop(play.one, play.two));
    }

    private int throwPenalty(int takenBack) {
        if (rules.throwPenalty == Rules.ThrowPenalty.CARDS) {
            return 10 * takenBack;
        }
        return rules.throwPenalty == Rules.ThrowPenalty.FLAT ? 10 : 0;
    }

    private void noteLead(Cards lead) {
        leadSuit = order.suitOf(lead);
        leadSize = lead.size();
        long pairs = lead.two & order.slots(leadSuit); // an app's rules may allow a lead of mixed suits
        leadPairs = Bits.count(pairs);
        leadLongest = pairs == 0 ? 1 : 2 * Bits.count(shapes.firstPairs(pairs));
        leadTractors = shapes.tractorLengths(pairs);
        memory.leads[leader][leadSuit]++;
    }

    /** Remembers what a follower's cards give away. */
    private void noteFollow(int seat, Cards play) {
        long led = order.slots(leadSuit);
        memory.hasNoPairs[seat][leadSuit] |= leadPairs > 0 && Bits.count(play.two & led) < leadPairs;
        if ((play.one & ~led) != 0) {
            memory.isVoid[seat][leadSuit] = true;
            // A card of that suit which the seat once showed must have been buried.
            memory.known[seat].keepOnly(~led);
            for (int suit = 0; suit < Order.SUITS; suit++) {
                memory.discards[seat][suit] += play.sizeWithin(order.slots(suit) & ~led);
            }
        }
    }

    private void gatherTrick() {
        points += attacks(winner) ? trickPoints : 0;
        leader = winner;
        trickPoints = 0;
        winningStrength = 0;
        for (Pile play : trick) {
            play.set(Cards.NONE);
        }
    }

    /**
     * Arranges cards of one suit in the lead's shape, and gives the top step of the longest part; -1 if they cannot be.
     */
    int matchingTop(long slots, long pairs) {
        if (leadPairs == 0) {
            return order.topStep(slots);
        }
        if (Bits.count(pairs) < leadPairs) {
            return -1;
        }
        if (leadLongest == 2) {
            return order.topStep(pairs);
        }
        int length = leadTractors[0];
        for (long tops = shapes.tractorTops(pairs, length); tops != 0; tops ^= Long.highestOneBit(tops)) {
            int top = Bits.highest(tops);
            if (leadTractors.length == 1 || holdsShorterTractors(pairs ^ shapes.tractorAt(pairs, top, length))) {
                return top;
            }
        }
        return -1;
    }

    /** Whether some pairs match all the led tractors but the longest. */
    private boolean holdsShorterTractors(long pairs) {
        return new TractorFit(shapes, pairs, Arrays.copyOfRange(leadTractors, 1, leadTractors.length), false).isFull();
    }

    /** The strength of a play in the lead's shape, from its suit and its top step. */
    int strengthAt(int suit, int top) {
        if (top < 0 || suit != leadSuit && suit != Order.TRUMPS) {
            return 0;
        }
        return top + 1 + (suit == leadSuit ? 0 : RUFF);
    }
}
