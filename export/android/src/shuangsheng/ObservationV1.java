package shuangsheng;

import static shuangsheng.Part.*;

import java.util.List;

/** Observation 1: all of version 0, and then the history of the deal and what it suggests. */
class ObservationV1 extends Observation {
    /** How many tricks back a lead or a discard still counts as recent. */
    private static final int RECENT = 8;
    private static final int SHOWN_BIDS = 4;
    /** A throw that fails with this chance, out of 255, is rash. It is under a half, since {@link Odds} is rough. */
    private static final int RASH_CHANCE = 102;
    /** The bytes that hold the slots of a failed throw's cards. Its pairs take as many again. */
    private static final int THROW_BYTES = 7;
    private static final Part[] PASSED = {PASSED_CHEAPER, PASSED_POINTS, PASSED_WINNERS};
    private static final Part[] SUIT_PASSED = {SUIT_PASSED_CHEAPER, SUIT_PASSED_POINTS, SUIT_PASSED_WINNERS};

    ObservationV1(List<Group> groups) {
        super(groups);
    }

    @Override
    void writeGroups() {
        super.writeGroups();
        writeTable();
        writeBids();
        if (wants(Group.PLAYS) || wants(Group.THROWS)) {
            writePlays();
        }
        for (int suit = 0; suit < Order.SUITS && wants(Group.MORE_SUITS); suit++) {
            if (order.slots(suit) != 0) {
                writeTells(suit);
            }
        }
        for (int turn = 1; turn < 4 && wants(Group.MORE_CARDS); turn++) {
            for (int kind = 0; kind < PASSED.length; kind++) {
                markAll(PASSED[kind], turn - 1, memory.tells.passedOver[sight.seatAt(turn)][kind]);
            }
        }
        boolean isLeading = table.phase == View.Ask.PLAY && !table.isFollowing();
        if (table.rules.throwsAllowed && isLeading && !picked.isEmpty() && wants(Group.MORE_ACTIONS)) {
            writeRashThrows();
        }
    }

    private static int scoreStep(int points) {
        return points > 0 ? points / Scoring.USUAL_STEP + 1 : 0;
    }

    private void writeTable() {
        int step = scoreStep(table.points);
        mark(THROW_PENALTY, table.rules.throwPenalty.ordinal());
        put(SELF_COUNTER, flag(table.rules.selfCounter));
        put(POINTS_BELOW_ZERO, Math.max(0, -table.points) / 5);
        put(TRICK_REACHES, scoreStep(table.points + table.trickPoints) - step);
        for (int reached = 0; reached < Math.min(step, POINTS_STEP.rows); reached++) {
            mark(POINTS_STEP, reached);
        }
        put(ENDING, table.phase == View.Ask.PLAY ? Math.max(0, 8 - sight.hand.size()) : 0);
        mark(FIRST, sight.turnOf(table.first));
        if (table.flipped != null) {
            put(KITTY_FLIPPED, 1);
            put(FLIPPED, order.slotOf(table.flipped) + 1);
        }
    }

    private void writeBids() {
        put(BID_COUNT, table.bids);
        for (int index = 0; index < table.bids; index++) {
            Table.Bid bid = table.madeBids[index];
            int turn = sight.turnOf(bid.seat);
            int slot = order.slotOf(bid.card);
            // Only the last bids are shown. Earlier ones are written to column 0, and then overwritten.
            int column = Math.max(0, index - Math.max(0, table.bids - SHOWN_BIDS));
            put(BID_SEAT, column, turn + 1);
            put(BID_CARD, column, slot + 1);
            put(BID_SIZE, column, bid.copies);
            put(BID_AFTER, column, bid.dealt);
            put(BID_DEALT, bid.dealt);
            // Slot 48 + n holds the level card of the suit that starts at slot 12 n.
            int run = slot % Order.SUIT_LENGTH * Order.SUIT_LENGTH;
            put(SUIT_BID, turn, slot >= Order.LITTLE_JOKER ? Order.TRUMPS : order.suitOf(run), bid.copies);
        }
    }

    private void writePlays() {
        int index = 0;
        for (int number = 0; number < memory.playCount; number++) {
            Memory.Play play = memory.plays[number];
            for (long left = play.cards.one; left != 0; left &= left - 1) {
                for (int copy = play.cards.copies(Bits.lowest(left)); copy > 0; copy--, index++) {
                    put(PLAY_CARD, index, Bits.lowest(left) + 1);
                    put(PLAY_SEAT, index, sight.turnOf(play.seat) + 1);
                    put(PLAY_TRICK, index, number / 4 + 1);
                }
            }
            boolean failed = table.rules.throwsAllowed && !play.tried.equals(play.cards);
            for (int octet = 0; octet < THROW_BYTES && failed; octet++) {
                put(FAILED_THROWS, number / 4, octet, (int) (play.tried.one >> 8 * octet) & 0xFF);
                put(FAILED_THROWS, number / 4, THROW_BYTES + octet, (int) (play.tried.two >> 8 * octet) & 0xFF);
            }
        }
    }

    private void writeTells(int suit) {
        Tells tells = memory.tells;
        long slots = order.slots(suit);
        put(SUIT_BURIED, suit, sight.buried.sizeWithin(slots));
        for (int turn = 0; turn < 4; turn++) {
            int seat = (sight.seat + turn) & 3;
            put(SUIT_SHARE, turn == Odds.KITTY_AND_DECK ? 3 : turn - 1, suit, chance(odds.share[suit][turn]));
            if ((memory.played[seat].one & slots) != 0) {
                put(SUIT_PLAYED, turn, suit, memory.played[seat].sizeWithin(slots));
                put(SUIT_LAST_LED, turn, suit, recent(tells.lastLed[seat][suit]));
                put(SUIT_LAST_DISCARDED, turn, suit, recent(tells.lastDiscarded[seat][suit]));
                put(SUIT_LAST_STEP, turn, suit, tells.lastStep[seat][suit]);
            }
            long[] passedOver = tells.passedOver[seat];
            for (int kind = 0; kind < Tells.KINDS && turn > 0; kind++) {
                if ((passedOver[kind] & slots) != 0) {
                    put(SUIT_PASSED[kind], turn - 1, suit, odds.unseen.sizeWithin(passedOver[kind] & slots));
                }
            }
        }
    }

    private int recent(int trick) {
        return trick > 0 ? Math.max(1, RECENT - (table.plays / 4 + 1) + trick) : 0;
    }

    /**
     * Marks the actions that lead to a throw that is likely to fail. A card is marked only if the throw is also rash
     * with that card's whole pair or tractor. If every action is rash, none is marked.
     */
    private void writeRashThrows() {
        int suit = order.suitOf(picked);
        int limit = RASH_CHANCE;
        // A failed throw proves that a higher card or pair is out, which Odds ignores. In its suit, allow no risk.
        for (int lead = 0; lead < memory.playCount; lead += 4) {
            Memory.Play play = memory.plays[lead];
            if ((play.tried.one & order.slots(suit)) != 0 && !play.tried.equals(play.cards)) {
                limit = 1;
            }
        }
        // Odds also misses a pair of which one card was shown and the other is hidden.
        long halfShown = 0;
        for (int turn = 1; turn < 4; turn++) {
            if (chance(odds.share[suit][turn]) >= limit) {
                halfShown |= memory.known[sight.seatAt(turn)].one & odds.hidden.one;
            }
        }
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            Pile lead = chosen.set(picked);
            if (action != Legal.DONE) {
                lead.add(action).includePairs(table.shapes.tractorThrough(sight.hand, action));
            }
            boolean outranked = lead.two != 0 && (halfShown & order.above(suit, order.bottomStep(lead.two))) != 0;
            boolean risky = Math.min(get(ACTION_FAIL_CHANCE, action), get(ACTION_LONG_FAIL_CHANCE, action)) >= limit;
            if (risky || (outranked && table.shapes.firstPairs(lead.two) != lead.one)) {
                rash |= Bits.of(action);
            }
        }
        rash = rash == allowed ? 0 : rash;
        markAll(ACTION_IS_RASH, 0, rash);
    }
}
