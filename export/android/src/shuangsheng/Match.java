package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;

/**
 * The referee of a whole match. It deals, takes moves, keeps the score, and moves the levels and the dealer. It holds
 * every hand, so give a bot only a {@link #view}. Use it from one thread at a time.
 *
 * <p>Seats 0, 1, 2 and 3 act in that order, and 0 and 2 are one team. A seat out of that range, or a call at the wrong
 * moment, gives an {@link IllegalArgumentException}.
 */
public final class Match {
    /** What the match waits for. */
    public enum Phase {
        /** A bid or a pass. */
        BID,
        /** Eight cards to bury. */
        BURY,
        /** A lead or a follow. */
        PLAY,
        /** A call of {@link Match#nextDeal()}. */
        DEAL_OVER,
        /** Nothing: there is a {@link Match#winner}. */
        MATCH_OVER
    }

    /** Decides every shuffle; see {@link Seeds}. */
    final long key;
    /** As it was before the present deal. */
    Standing standing;
    RefereedDeal present;

    Match(long key, Standing standing, int first, boolean isFirstDeal, Card[] deck, boolean isLive) {
        this.key = key;
        this.standing = standing;
        present = new RefereedDeal(standing.newTable(first, isFirstDeal), deck, isLive);
    }

    /**
     * Starts a match with both teams at level 2. It draws its own cards, and stops whenever a seat can bid.
     *
     * @param rules the table's options, such as {@link Rules#APP}
     * @param seed decides every shuffle, and who draws first
     * @return the match, drawn up to its first decision
     */
    public static Match start(Rules rules, long seed) {
        return atLevel(rules, seed, Rank.TWO, false);
    }

    /**
     * Starts a match whose cards arrive in real time. In each deal, call {@link #draw} for each card, and then
     * {@link #closeBidding}. Until then, any seat may bid at any moment.
     *
     * @param rules the table's options, such as {@link Rules#APP}
     * @param seed decides every shuffle, and who draws first
     * @return the match, with both teams at level 2 and no card drawn
     */
    public static Match live(Rules rules, long seed) {
        return live(rules, seed, Rank.TWO);
    }

    /**
     * Starts a {@link #live(Rules, long) live} match at a chosen level.
     *
     * @param rules the table's options
     * @param seed decides every shuffle, and who draws first
     * @param level where both teams start
     * @return the match, with no card drawn
     */
    public static Match live(Rules rules, long seed, Rank level) {
        return atLevel(rules, seed, Require.given(level, "the level"), true);
    }

    private static Match atLevel(Rules rules, long seed, Rank level, boolean isLive) {
        int first = new Random(Seeds.derive(Seeds.keyOf(seed), 0)).nextInt(4);
        return from(new Standing(rules, level, level), seed, first, true, null, isLive);
    }

    /**
     * Starts a match from a chosen standing, and perhaps a chosen deck. It draws its own cards.
     *
     * @param rules the table's options
     * @param seed decides every shuffle
     * @param team0 the level of seats 0 and 2
     * @param team1 the level of seats 1 and 3
     * @param first the seat that draws first, which is the dealer unless {@code firstDeal} is true
     * @param firstDeal whether the bids choose the dealer; both teams must then have the same level
     * @param deck 108 cards in drawing order, the kitty last; null for a shuffled deck
     * @return the match, drawn up to its first decision
     */
    public static Match startWith(
            Rules rules, long seed, Rank team0, Rank team1, int first, boolean firstDeal, List<Card> deck) {
        return from(new Standing(rules, team0, team1), seed, first, firstDeal, deck, false);
    }

    /**
     * Starts a {@link #live(Rules, long) live} match from a chosen standing, and perhaps a chosen deck.
     *
     * @param rules the table's options
     * @param seed decides every shuffle
     * @param team0 the level of seats 0 and 2
     * @param team1 the level of seats 1 and 3
     * @param first the seat that draws first, which is the dealer unless {@code firstDeal} is true
     * @param firstDeal whether the bids choose the dealer; both teams must then have the same level
     * @param deck 108 cards in drawing order, the kitty last; null for a shuffled deck
     * @return the match, with no card drawn
     */
    public static Match liveWith(
            Rules rules, long seed, Rank team0, Rank team1, int first, boolean firstDeal, List<Card> deck) {
        return from(new Standing(rules, team0, team1), seed, first, firstDeal, deck, true);
    }

    private static Match from(Standing start, long seed, int first, boolean isFirst, List<Card> deck, boolean isLive) {
        Require.that(!isFirst || start.levels[0] == start.levels[1], "a first deal has both teams at one level");
        long key = Seeds.keyOf(seed);
        return new Match(key, start, Require.between(0, 3, first, "the first seat"), isFirst,
                deck == null ? Decks.shuffled(key, 1) : Decks.checked(deck), isLive);
    }

    /**
     * Opens a saved match.
     *
     * @param saved what {@link #save} gave, in this release or an earlier one
     * @return the match as it was saved
     * @throws IllegalArgumentException if the text is damaged, or from a later release
     */
    public static Match restore(String saved) {
        return SavedMatch.read(Require.given(saved, "the saved match"));
    }

    /**
     * Saves the match. This can be done at any moment.
     *
     * @return one line of plain text for {@link #restore}, which holds the hidden cards too
     */
    public String save() {
        return SavedMatch.write(this);
    }

    // Playing.

    /** @return what the match waits for */
    public Phase phase() {
        if (present.deal.isOver) {
            return winner() < 0 ? Phase.DEAL_OVER : Phase.MATCH_OVER;
        }
        return Phase.values()[present.table.phase.ordinal()];
    }

    /**
     * Whose turn it is. Unless the match is live, only a seat that can bid is asked to, so do not show a turn to bid.
     *
     * @return the seat; -1 once the deal is over, and while the bidding {@link #isOpen}
     */
    public int seatToAct() {
        return present.seatToAct();
    }

    /** @return whether any seat may bid now, as it may in a live deal until {@link #closeBidding} */
    public boolean isOpen() {
        return present.deal.isOpen;
    }

    /**
     * Deals one card of a live deal.
     *
     * @return false if all 100 were out already, and then nothing has changed
     */
    public boolean draw() {
        Require.that(present.isLive, "this match draws its own cards; start it with Match.live");
        int before = dealt();
        present.drawTo(before + 1);
        return dealt() > before;
    }

    /** Ends a live deal's bidding, once all cards are out. The dealer takes the kitty. */
    public void closeBidding() {
        present.closeBidding();
    }

    /** @return all that the seat to act knows, to give to a {@link Bot} */
    public View view() {
        Require.that(!present.deal.isOver, "the deal is over, so nobody is to act; look at phase() first");
        Require.that(!isOpen(), "any seat may bid now; call view(seat)");
        return present.view(seatToAct());
    }

    /**
     * The view of any seat, at any moment.
     *
     * @param seat 0 to 3
     * @return all that the seat knows; {@link View#mayMove} says whether it can act
     */
    public View view(int seat) {
        return present.view(Require.between(0, 3, seat, "the seat"));
    }

    /**
     * Makes a whole move.
     *
     * @param seat the seat that moves
     * @param cards a bid, no cards for a pass, the eight cards to bury, or a play
     * @throws IllegalMoveException with the reason, and then nothing has changed
     */
    public void move(int seat, Collection<Card> cards) {
        present.move(seat, cards);
    }

    /**
     * Goes back to before a seat's last move in this deal. The later moves of other seats are undone too.
     *
     * @param seat 0 to 3
     * @return false if the seat has made no move, and then nothing has changed
     */
    public boolean takeBack(int seat) {
        RefereedDeal earlier = present.beforeLastMove(Require.between(0, 3, seat, "the seat"), standing);
        present = earlier == null ? present : earlier;
        return earlier != null;
    }

    /**
     * Whether the rest of the deal can be claimed. The leader may need the right order, such as the trumps first.
     *
     * @return true only if the team that is to lead can take every trick that is left, however the other seats play
     */
    public boolean canFinish() {
        return Claim.holds(present.deal);
    }

    /** Plays the rest of a deal that {@link #canFinish}. The last lead is the one that multiplies the kitty most. */
    public void finish() {
        Require.that(canFinish(), "no team is sure of the tricks that are left; ask canFinish() first");
        while (!present.deal.isOver) {
            move(seatToAct(), present.table.order.list(Claim.nextPlay(present.deal)));
        }
    }

    /** Starts the next deal. Call it in {@link Phase#DEAL_OVER}. */
    public void nextDeal() {
        startNextDeal(Decks.shuffled(key, dealNumber() + 1));
    }

    /**
     * Starts the next deal with a chosen deck. Call it in {@link Phase#DEAL_OVER}.
     *
     * @param deck 108 cards in drawing order, the kitty last
     */
    public void nextDeal(List<Card> deck) {
        startNextDeal(Decks.checked(deck));
    }

    private void startNextDeal(Card[] deck) {
        Require.that(phase() == Phase.DEAL_OVER, "there is no next deal in the phase %s", phase());
        standing = standing.after(present.table);
        present = new RefereedDeal(standing.newTable(nextDealer(), false), deck, present.isLive);
    }

    // The present deal.

    /** @return the rank of this deal's level cards */
    public Rank level() {
        return present.table.level;
    }

    /** @return the dealer's seat; -1 while a first deal has no bid */
    public int dealer() {
        return present.table.dealer;
    }

    /** @return the seat that took the kitty last: the dealer, unless a bid took it from there; -1 before any has */
    public int burier() {
        return present.table.isDrawing() ? Table.NOBODY : present.table.burier();
    }

    /** @return the trump; null before the first bid */
    public Trump trump() {
        return present.table.trump();
    }

    /** @return how many cards all seats have drawn so far, up to 100 */
    public int dealt() {
        return present.table.dealt;
    }

    /**
     * The cards that a seat holds now.
     *
     * @param seat 0 to 3
     * @return the cards, sorted for the present trump
     */
    public List<Card> hand(int seat) {
        return sorted(present.table.order.list(present.deal.hands[Require.between(0, 3, seat, "the seat")]));
    }

    /**
     * The buried cards. Show them to the {@link #burier}, and to all once the deal is over.
     *
     * @return eight cards; none while the kitty is not buried
     */
    public List<Card> buried() {
        return sorted(present.table.order.list(present.deal.buried));
    }

    /**
     * The kitty as the {@link #burier} took it. Show it to that seat alone.
     *
     * @return eight cards; none before the kitty is taken
     */
    public List<Card> kitty() {
        List<List<Card>> kitties = present.burials();
        kitties.add(0, Arrays.asList(present.deal.deck).subList(Table.DRAWN, Table.DRAWN + Table.KITTY));
        return sorted(burier() < 0 ? new ArrayList<Card>() : kitties.get(present.table.reburials));
    }

    private List<Card> sorted(List<Card> cards) {
        return Card.sorted(cards, level(), trump());
    }

    /** @return the kitty card that was shown because nobody bid, or null */
    public Card flipped() {
        return present.table.flipped;
    }

    /** @return this deal's bids, oldest first, without the passes */
    public List<Play> bids() {
        return present.bids();
    }

    /** @return this deal's plays, oldest first, four to a trick */
    public List<Play> plays() {
        return present.plays();
    }

    /** @return this deal's finished tricks, oldest first */
    public List<Trick> tricks() {
        List<Play> plays = plays();
        List<Trick> tricks = new ArrayList<>();
        for (int end = 4; end <= plays.size(); end += 4) {
            int winner = end < plays.size() ? plays.get(end).seat() : trickWinner();
            tricks.add(new Trick(plays.subList(end - 4, end), winner));
        }
        return tricks;
    }

    /** @return the seat that holds the present trick; between tricks, the last one's winner; -1 before any lead */
    public int trickWinner() {
        return present.table.plays == 0 ? Table.NOBODY : present.table.winner;
    }

    /** @return the attackers' points; once the deal is over, with the kitty's */
    public int points() {
        return present.table.points;
    }

    /** @return the points that the attackers took from the kitty, after multiplying */
    public int kittyPoints() {
        return present.deal.kittyPoints;
    }

    /**
     * A seat's score in this deal.
     *
     * @param seat 0 to 3
     * @return above 0 if the seat's team won, and below 0 if it lost; 0 until the deal is over
     */
    public int score(int seat) {
        Require.between(0, 3, seat, "the seat");
        return present.deal.isOver ? present.table.score(seat) : 0;
    }

    /** @return whether the deal is over, and a jack in its last trick has sent the defenders back to 2 */
    public boolean isHooked() {
        return present.deal.isOver && present.table.isHooked();
    }

    /**
     * Writes this deal as a record. Its play must have begun, and need not be finished.
     *
     * @return one line of JSON, for {@code shuangsheng replay} and {@code shuangsheng review}
     */
    public String record() {
        Require.that(present.table.phase == View.Ask.PLAY, "a deal has a record once its play begins");
        return RecordWriter.line(present);
    }

    // The whole match.

    /** @return the rules that the match was started with */
    public Rules rules() {
        return standing.rules;
    }

    /** @return the number of the present deal, from 1 */
    public int dealNumber() {
        return standing.dealNumber;
    }

    /**
     * The level of a seat's team. The winners of the match stay at the last level that they played.
     *
     * @param seat 0 to 3
     * @return the level; once the deal is over, with what the team gained in it
     */
    public Rank levelOf(int seat) {
        return latestStanding().levels[Require.between(0, 3, seat, "the seat") % 2];
    }

    /**
     * How each deal ended. A match that was saved in version 1 or 2 lacks the deals from before it was saved.
     *
     * @return the result of each finished deal, oldest first
     */
    public List<DealResult> results() {
        return new ArrayList<>(latestStanding().results);
    }

    private Standing latestStanding() {
        return present.deal.isOver ? standing.after(present.table) : standing;
    }

    /** @return the seat that deals next; -1 until this deal is over */
    public int nextDealer() {
        return present.deal.isOver ? Standing.nextDealer(present.table) : Table.NOBODY;
    }

    /** @return the team that went past the last level: 0 for seats 0 and 2, 1 for seats 1 and 3; -1 until one has */
    public int winner() {
        return present.deal.isOver ? standing.winnerAfter(present.table) : Table.NOBODY;
    }
}
