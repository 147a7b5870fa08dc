package shuangsheng;

import static shuangsheng.Part.*;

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

    ObservationV1(Sight sight, Cards picked, long allowed, int version) {
        super(sight, picked, allowed, version);
        writeTable();
        writeBids();
        writePlays();
        for (int suit = 0; suit < Order.SUITS; suit++) {
            if (order.slots(suit) != 0) {
                writeTells(suit);
            }
        }
        for (int turn = 1; turn < 4; turn++) {
            for (int kind = 0; kind < PASSED.length; kind++) {
                putCards(PASSED[kind], turn - 1, new Cards(memory.tells.passedOver[sight.seatAt(turn)][kind], 0));
            }
        }
        if (table.rules.throwsAllowed && table.phase == View.Ask.PLAY && !table.isFollowing() && !picked.isEmpty()) {
            writeRashThrows(picked, allowed);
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
        for (int number = 0; number < memory.plays.size(); number++) {
            Memory.Play play = memory.plays.get(number);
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
        Cards unseen = odds.unseen.within(order.slots(suit));
        put(SUIT_BURIED, suit, sight.buried.within(order.slots(suit)).size());
        for (int turn = 0; turn < 4; turn++) {
            int seat = sight.seatAt(turn);
            put(SUIT_SHARE, turn == Odds.KITTY_AND_DECK ? 3 : turn - 1, suit, chance(odds.share[turn][suit]));
            put(SUIT_PLAYED, turn, suit, memory.played[seat].within(order.slots(suit)).size());
            put(SUIT_LAST_LED, turn, suit, recent(tells.lastLed[seat][suit]));
            put(SUIT_LAST_DISCARDED, turn, suit, recent(tells.lastDiscarded[seat][suit]));
            put(SUIT_LAST_STEP, turn, suit, tells.lastStep[seat][suit]);
            for (int kind = 0; kind < SUIT_PASSED.length && turn > 0; kind++) {
                put(SUIT_PASSED[kind], turn - 1, suit, unseen.within(tells.passedOver[seat][kind]).size());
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
    private void writeRashThrows(Cards picked, long allowed) {
        int suit = order.suitOf(picked);
        int limit = RASH_CHANCE;
        // A failed throw proves that a higher card or pair is out, which Odds ignores. In its suit, allow no risk.
        for (Memory.Play play : memory.plays) {
            if ((play.tried.one & order.slots(suit)) != 0 && !play.tried.equals(play.cards)) {
                limit = 1;
            }
        }
        // Odds also misses a pair of which one card was shown and the other is hidden.
        long halfShown = 0;
        for (int turn = 1; turn < 4; turn++) {
            if (get(SUIT_SHARE, turn - 1, suit) >= limit) {
                halfShown |= memory.known[sight.seatAt(turn)].one & odds.hidden.one;
            }
        }
        long rash = 0;
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            Cards lead = action == Legal.DONE
                    ? picked
                    : picked.plus(action).or(Cards.pairs(table.shapes.tractorThrough(sight.hand, action)));
            boolean outranked = lead.two != 0 && (halfShown & order.above(suit, order.bottomStep(lead.two))) != 0;
            boolean risky = Math.min(get(ACTION_FAIL_CHANCE, action), get(ACTION_LONG_FAIL_CHANCE, action)) >= limit;
            if (risky || (outranked && table.shapes.firstPart(lead).size() < lead.size())) {
                rash |= Bits.of(action);
            }
        }
        putCards(ACTION_IS_RASH, 0, new Cards(rash == allowed ? 0 : rash, 0));
    }
}
