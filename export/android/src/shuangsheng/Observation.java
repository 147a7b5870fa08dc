package shuangsheng;

import static shuangsheng.Part.*;

import java.io.ByteArrayOutputStream;
import java.util.List;

/**
 * Encodes a sight and a half-built move as the bytes of observation 0. Later versions add to these bytes. One object
 * serves any number of positions, on one thread, and writes only the groups that it was made for.
 */
strictfp class Observation {
    private static final byte[] ZEROS = new byte[Part.size(Part.VERSION)];

    /** Unsigned values, laid out by {@link Part}. Those of other groups mean nothing. */
    final byte[] bytes = new byte[ZEROS.length];
    long allowed;
    /** The allowed actions that a policy must not take; see {@link Part#ACTION_IS_RASH}. */
    long rash;

    Sight sight;
    Table table;
    Order order;
    Memory memory;
    final Odds odds = new Odds();
    final Pile picked = new Pile();
    /** The hand without the picked cards. */
    final Pile own = new Pile();
    /** The picked cards, with those of the action that is being written. */
    final Pile chosen = new Pile();

    private final Outlook outlook = new Outlook(odds);
    private final boolean[] isWanted = new boolean[Group.values().length];

    Observation(List<Group> groups) {
        for (Group group : groups) {
            isWanted[group.ordinal()] = true;
        }
    }

    static Observation of(List<Group> groups) {
        int version = Part.versionWith(groups);
        if (version == 0) {
            return new Observation(groups);
        }
        return version == 1 ? new ObservationV1(groups) : new ObservationV2(groups);
    }

    /** Turns to a sight, and does the work that is the same for every card of its move. */
    final Observation lookAt(Sight next) {
        sight = next;
        table = sight.table;
        order = sight.order;
        memory = sight.memory;
        odds.lookAt(sight);
        return this;
    }

    /** Writes the bytes for the sight that was last looked at. */
    final Observation write(Cards pickedCards, long allowedActions) {
        System.arraycopy(ZEROS, 0, bytes, 0, bytes.length);
        allowed = allowedActions;
        rash = 0;
        own.set(sight.hand).remove(picked.set(pickedCards));
        writeGroups();
        return this;
    }

    final boolean wants(Group group) {
        return isWanted[group.ordinal()];
    }

    void writeGroups() {
        if (wants(Group.CARDS)) {
            writeCards();
        }
        writeDeal();
        writeTrick();
        writeSettings();
        for (int suit = 0; suit < Order.SUITS && wants(Group.SUITS); suit++) {
            if (order.slots(suit) != 0) {
                writeSuit(suit);
                writeSeatsInSuit(suit);
            }
        }
        // Which actions are rash follows from their chances to fail.
        if (wants(Group.ACTIONS) || wants(Group.MORE_ACTIONS)) {
            writeActions();
        }
    }

    /** The bytes of some groups, end to end. */
    final byte[] only(List<Group> groups) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream(bytes.length);
        for (Group group : groups) {
            kept.write(bytes, group.end - group.size, group.size);
        }
        return kept.toByteArray();
    }

    /** One column of some rows, as a network's input. {@code rows} comes from {@link Part#rowsOf}. */
    final float[] column(int[] rows, int column) {
        float[] values = new float[rows.length];
        for (int row = 0; row < rows.length; row++) {
            values[row] = bytes[rows[row] + column] & 0xFF;
        }
        return values;
    }

    private void writeCards() {
        putCards(HAND, 0, sight.hand);
        putCards(PICKED, 0, picked);
        putCards(BURIED, 0, sight.buried);
        putCards(UNSEEN, 0, odds.unseen);
        for (int turn = 0; turn < 4; turn++) {
            putCards(PLAYED, turn, memory.played[sight.seatAt(turn)]);
            putCards(TRICK, turn, table.trick[sight.seatAt(turn)]);
            putCards(KNOWN, turn, memory.known[sight.seatAt(turn)]);
        }
    }

    private void writeDeal() {
        mark(PHASE, table.phase.ordinal());
        if (table.dealer != Table.NOBODY) {
            mark(DEALER, sight.turnOf(table.dealer));
        }
        put(ATTACKING, flag(table.attacks(sight.seat)));
        put(NO_TRUMP, flag(order.noTrump && table.trump() != null));
        put(LEVEL_POINTS, order.fivesAt(Order.FIRST_LEVEL_SLOT));
        put(FIRST_LEVEL, flag(table.level == Rank.TWO));
        put(TO_DRAW, Table.DRAWN - table.dealt);
        if (table.bids > 0) {
            mark(BIDDER, sight.turnOf(table.bidder));
            put(BID_STRENGTH, table.bidStrength);
        }
        put(HAND_SIZE, own.size());
        int points = Math.max(0, table.points);
        put(POINTS, Math.min(255, points / 5));
        put(POINTS_SHORT, Math.max(0, Scoring.TARGET - points) / 5);
        put(POINTS_TO_STEP, points > 0 ? (Scoring.USUAL_STEP - points % Scoring.USUAL_STEP) / 5 : 1);
        put(POINTS_UNSEEN, fives(odds.unseen));
        put(POINTS_BURIED, fives(sight.buried));
        put(PICKED_SIZE, picked.size());
        put(PICKED_PAIRS, picked.pairCount());
        put(PICKED_POINTS, fives(picked));
    }

    private void writeTrick() {
        if (table.phase != View.Ask.PLAY) {
            return;
        }
        mark(POSITION, table.plays % 4);
        if (table.isFollowing()) {
            put(SUIT_IS_LED, table.leadSuit, 1);
            put(LEAD_SIZE, table.leadSize);
            put(LEAD_PAIRS, table.leadPairs);
            put(LEAD_LONGEST, table.leadLongest);
            mark(WINNER, sight.turnOf(table.winner));
            put(RUFFED, flag(table.winningStrength > Table.RUFF));
            put(TRICK_POINTS, table.trickPoints / 5);
            putChances(WINNER_THREATS, 0, outlook.followThreats(table, table.winningStrength));
        } else if (!picked.isEmpty()) {
            put(SUIT_IS_LED, order.suitOf(picked), 1);
        }
    }

    private void writeSettings() {
        Rules rules = table.rules;
        put(THROWS, flag(rules.throwsAllowed));
        put(OPEN_BIDDING, flag(rules.openBidding));
        put(LAST_BIDDER_DEALS, flag(rules.firstDealer == Rules.FirstDealer.LAST));
        put(LEVEL, table.level.ordinal());
        put(ATTACKERS_LEVEL, table.attackersLevel == null ? 0 : table.attackersLevel.ordinal() + 1);
        put(LEVEL_TRACTORS, flag(rules.levelTractors));
        put(FORCE_SHORT_TRACTOR, flag(rules.forceShortTractor));
        boolean byLead = rules.kittyMultiplier == Rules.KittyMultiplier.LEAD;
        mark(KITTY_MULTIPLIER, (byLead ? Rules.KittyMultiplier.CARDS : rules.kittyMultiplier).ordinal());
        for (Rank level : rules.mustPlayLevels) {
            mark(MUST_PLAY, level.ordinal());
        }
    }

    private void writeSuit(int suit) {
        long slots = order.slots(suit);
        Cards unseen = odds.unseen;
        int length = own.sizeWithin(slots);
        put(suit == Order.TRUMPS ? SUIT_IS_TRUMPS : SUIT_IS_SIDE, suit, 1);
        put(SUIT_LENGTH, suit, length);
        put(SUIT_IS_EMPTY, suit, flag(length == 0));
        put(SUIT_PAIRS, suit, Long.bitCount(own.two & slots));
        put(SUIT_POINTS, suit, order.fivesWithin(own, slots));
        put(SUIT_MASTERS, suit, own.sizeWithin(order.notBelow(suit, unseen.one & slots)));
        put(SUIT_UNSEEN, suit, unseen.sizeWithin(slots));
        put(SUIT_UNSEEN_PAIRS, suit, Long.bitCount(unseen.two & slots));
        put(SUIT_UNSEEN_POINTS, suit, order.fivesWithin(unseen, slots));
        long inPlay = (own.one | unseen.one) & slots;
        for (int row = 0, slot = order.topSlot(suit); row < SUIT_TOP_OWN.rows && inPlay != 0; slot--) {
            if ((inPlay & 1L << slot) != 0) {
                inPlay ^= 1L << slot;
                put(SUIT_TOP_OWN, row, suit, own.copies(slot));
                put(SUIT_TOP_UNSEEN, row++, suit, unseen.copies(slot));
            }
        }
    }

    private void writeSeatsInSuit(int suit) {
        for (int turn = 0; turn < 4; turn++) {
            int seat = (sight.seat + turn) & 3;
            if (memory.isVoid[seat][suit]) {
                put(SUIT_VOID, turn, suit, 1);
            }
            if (memory.hasNoPairs[seat][suit]) {
                put(SUIT_NO_PAIRS, turn, suit, 1);
            }
            put(SUIT_LEADS, turn, suit, memory.leads[seat][suit]);
            put(SUIT_DISCARDS, turn, suit, memory.discards[seat][suit]);
        }
        for (int turn = 1; turn < 4; turn++) {
            put(SUIT_VOID_CHANCE, turn - 1, suit, chance(odds.chanceOfVoid[suit][turn]));
            put(SUIT_EXPECTED, turn - 1, suit, (int) (8 * odds.expectedCards(turn, suit) + 0.5));
        }
    }

    private void writeActions() {
        int winners = 0;
        int worst = 255;
        // Most follows leave the best play as it is, so they share their threats.
        int threatenedStrength = -1;
        double[] threats = null;
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            long tractor = table.shapes.tractorThrough(sight.hand, action);
            chosen.set(picked);
            if (action == Legal.DONE) {
                put(ACTION_IS_DONE, action, 1);
                put(ACTION_SUIT, action, picked.isEmpty() ? Order.TRUMPS : order.suitOf(picked));
            } else {
                chosen.add(action);
                writeCard(action, tractor);
            }
            if (table.phase == View.Ask.BID) {
                writeBid(action);
            } else if (table.isFollowing()) {
                int reach = Outlook.reachableStrength(sight, chosen);
                boolean takesLead = reach > table.winningStrength;
                int best = takesLead ? reach : table.winningStrength;
                threats = best == threatenedStrength ? threats : outlook.followThreats(table, best);
                threatenedStrength = best;
                writeThreats(action, takesLead || sight.turnOf(table.winner) == 2, threats);
                if (takesLead) {
                    put(ACTION_TAKES_LEAD, action, 1);
                    put(ACTION_CHEAPER_WINNERS, action, winners++);
                }
            } else if (table.phase == View.Ask.PLAY) {
                writeLead(action, tractor);
            }
            worst = Math.min(worst, get(ACTION_WIN_CHANCE, action));
        }
        int atStake = table.trickPoints / 5 + fives(picked) + 1;
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            int gain = get(ACTION_WIN_CHANCE, action) - worst;
            put(ACTION_WIN_GAIN, action, gain);
            put(ACTION_STAKE, action, gain * (atStake + get(ACTION_POINTS, action)) / 16);
        }
    }

    private void writeCard(int slot, long tractor) {
        int suit = order.suitOf(slot);
        int step = order.stepOf(slot);
        long higher = order.above(suit, step);
        int unseenAbove = odds.unseen.sizeWithin(higher);
        put(ACTION_SUIT, slot, suit);
        put(ACTION_IS_TRUMP, slot, suit == Order.TRUMPS ? 1 : 0);
        put(ACTION_STEP, slot, step);
        put(ACTION_POINTS, slot, order.fivesAt(slot));
        put(ACTION_TWIN_UNSEEN, slot, (int) (odds.unseen.one >>> slot) & 1);
        if (tractor != 0) {
            put(ACTION_PAIRED, slot, 1);
            put(ACTION_ENDS_PAIR, slot, flag(Bits.has(picked.one, slot)));
            put(ACTION_TRACTOR, slot, Bits.count(tractor));
        }
        if (unseenAbove == 0) {
            put(ACTION_IS_MASTER, slot, 1);
        } else {
            put(ACTION_UNSEEN_ABOVE, slot, unseenAbove);
            put(ACTION_UNSEEN_PAIRS_ABOVE, slot, Long.bitCount(odds.unseen.two & higher));
        }
        put(ACTION_OWN_ABOVE, slot, own.sizeWithin(higher));
        put(ACTION_OWN_BELOW, slot, own.sizeWithin(order.slots(suit) & ~order.above(suit, step - 1)));
    }

    private void writeBid(int action) {
        long slots = Order.LEVEL_CARDS | Order.JOKERS;
        if (chosen.isEmpty()) {
            slots = order.slots(Order.TRUMPS);
        } else if (Bits.lowest(chosen.one) < Order.LITTLE_JOKER) {
            slots |= Order.ONE_SUIT << Order.SUIT_LENGTH * (Bits.lowest(chosen.one) - Order.FIRST_LEVEL_SLOT);
        }
        int trumps = sight.hand.sizeWithin(slots);
        int averageInQuarters = 4 * sight.hand.size() * Bits.count(slots) / Order.SLOTS;
        put(ACTION_BID_TRUMPS, action, trumps);
        put(ACTION_BID_PAIRS, action, Bits.count(sight.hand.two & slots));
        put(ACTION_BID_SURPLUS, action, Math.max(0, 4 * trumps - averageInQuarters));
    }

    /** Writes the chances of the shortest lead with the chosen cards, and of that with the card's whole tractor. */
    private void writeLead(int action, long tractor) {
        Outlook.extendToLead(sight, chosen);
        writeThreats(action, true, outlook.leadThreats(table, chosen));
        int wins = get(ACTION_WIN_CHANCE, action);
        int fails = chance(outlook.chanceToFail(table, chosen));
        put(ACTION_FAIL_CHANCE, action, fails);
        if ((tractor & ~chosen.two) != 0) {
            chosen.includePairs(tractor);
            wins = chance(Odds.chanceToWin(true, outlook.leadThreats(table, chosen)));
            fails = chance(outlook.chanceToFail(table, chosen));
        }
        put(ACTION_LONG_WIN_CHANCE, action, wins);
        put(ACTION_LONG_FAIL_CHANCE, action, fails);
    }

    private void writeThreats(int action, boolean ahead, double[] threats) {
        putChances(ACTION_THREATS, action, threats);
        put(ACTION_WIN_CHANCE, action, chance(Odds.chanceToWin(ahead, threats)));
    }

    /** The cards' points, divided by 5. */
    private int fives(Cards cards) {
        return order.fivesWithin(cards, Order.ALL_SLOTS);
    }

    static int flag(boolean value) {
        return value ? 1 : 0;
    }

    /** A chance as a byte, from 0 to 255. */
    static int chance(double value) {
        return (int) (value * 255 + 0.5);
    }

    final int get(Part part, int column) {
        return bytes[part.offset + column] & 0xFF;
    }

    final int get(Part part, int row, int column) {
        return bytes[part.index(row, column)] & 0xFF;
    }

    final void put(Part part, int row, int column, int value) {
        bytes[part.offset + row * part.columns + column] = (byte) (value > 255 ? 255 : value);
    }

    final void put(Part part, int column, int value) {
        bytes[part.offset + column] = (byte) (value > 255 ? 255 : value);
    }

    final void put(Part part, int value) {
        bytes[part.offset] = (byte) (value > 255 ? 255 : value);
    }

    /** Sets one row of a one-hot part. */
    final void mark(Part part, int row) {
        put(part, row, 0, 1);
    }

    private void putChances(Part part, int column, double[] chances) {
        for (int row = 0; row < chances.length; row++) {
            if (chances[row] != 0) {
                put(part, row, column, chance(chances[row]));
            }
        }
    }

    final void putCards(Part part, int row, Cards cards) {
        for (long left = cards.one; left != 0; left &= left - 1) {
            put(part, row, Bits.lowest(left), cards.copies(Bits.lowest(left)));
        }
    }

    /** Sets some columns of a row to 1. */
    final void markAll(Part part, int row, long columns) {
        for (; columns != 0; columns &= columns - 1) {
            put(part, row, Bits.lowest(columns), 1);
        }
    }
}
