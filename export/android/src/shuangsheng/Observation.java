package shuangsheng;

import static shuangsheng.Part.*;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** Encodes a sight and a half-built move as the bytes of observation 0. Later versions add to these bytes. */
strictfp class Observation {
    /** Unsigned values, laid out by {@link Part}. */
    final byte[] bytes;
    final long allowed;

    final Sight sight;
    final Table table;
    final Order order;
    final Memory memory;
    final Odds odds;

    private final Cards picked;
    /** The hand without the picked cards. */
    private final Cards own;
    private final Outlook outlook;

    Observation(Sight sight, Cards picked, long allowed, int version) {
        bytes = new byte[Part.size(version)];
        this.allowed = allowed;
        this.sight = sight;
        this.picked = picked;
        table = sight.table;
        order = sight.order;
        memory = sight.memory;
        own = sight.hand.minus(picked);
        odds = new Odds(sight);
        outlook = new Outlook(sight, odds);
        writeCards();
        writeDeal();
        writeTrick();
        writeSettings();
        for (int suit = 0; suit < Order.SUITS; suit++) {
            if (order.slots(suit) != 0) {
                writeSuit(suit);
                writeSeatsInSuit(suit);
            }
        }
        writeActions(allowed);
    }

    static Observation of(Sight sight, Cards picked, long allowed, int version) {
        if (version == 0) {
            return new Observation(sight, picked, allowed, 0);
        }
        return version == 1 ? new ObservationV1(sight, picked, allowed, 1) : new ObservationV2(sight, picked, allowed);
    }

    /** The bytes of some groups, end to end. */
    final byte[] only(List<Group> groups) {
        ByteArrayOutputStream chosen = new ByteArrayOutputStream(bytes.length);
        for (Group group : groups) {
            chosen.write(bytes, group.end - group.size, group.size);
        }
        return chosen.toByteArray();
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
        put(LEVEL_POINTS, order.cardAt(Order.FIRST_LEVEL_SLOT).points() / 5);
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
            putChances(WINNER_THREATS, 0, outlook.followThreats(table.winningStrength));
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
        for (Rank level : rules.mustPlay) {
            mark(MUST_PLAY, level.ordinal());
        }
    }

    private void writeSuit(int suit) {
        Cards held = own.within(order.slots(suit));
        Cards unseen = odds.unseen.within(order.slots(suit));
        Cards masters = unseen.isEmpty() ? held : held.within(order.above(suit, order.topStep(unseen.one) - 1));
        put(suit == Order.TRUMPS ? SUIT_IS_TRUMPS : SUIT_IS_SIDE, suit, 1);
        put(SUIT_LENGTH, suit, held.size());
        put(SUIT_IS_EMPTY, suit, flag(held.isEmpty()));
        put(SUIT_PAIRS, suit, held.pairCount());
        put(SUIT_POINTS, suit, fives(held));
        put(SUIT_MASTERS, suit, masters.size());
        put(SUIT_UNSEEN, suit, unseen.size());
        put(SUIT_UNSEEN_PAIRS, suit, unseen.pairCount());
        put(SUIT_UNSEEN_POINTS, suit, fives(unseen));
        long inPlay = held.one | unseen.one;
        for (int row = 0; row < SUIT_TOP_OWN.rows && inPlay != 0; row++) {
            int slot = Bits.highest(inPlay);
            inPlay ^= Bits.of(slot);
            put(SUIT_TOP_OWN, row, suit, held.copies(slot));
            put(SUIT_TOP_UNSEEN, row, suit, unseen.copies(slot));
        }
    }

    private void writeSeatsInSuit(int suit) {
        for (int turn = 0; turn < 4; turn++) {
            int seat = sight.seatAt(turn);
            put(SUIT_VOID, turn, suit, flag(memory.isVoid[seat][suit]));
            put(SUIT_NO_PAIRS, turn, suit, flag(memory.hasNoPairs[seat][suit]));
            put(SUIT_LEADS, turn, suit, memory.leads[seat][suit]);
            put(SUIT_DISCARDS, turn, suit, memory.discards[seat][suit]);
        }
        for (int turn = 1; turn < 4; turn++) {
            put(SUIT_VOID_CHANCE, turn - 1, suit, chance(odds.chanceOfVoid(turn, suit)));
            put(SUIT_EXPECTED, turn - 1, suit, (int) (8 * odds.expectedCards(turn, suit) + 0.5));
        }
    }

    private void writeActions(long allowed) {
        int winners = 0;
        int worst = 255;
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            Cards chosen = picked;
            if (action == Legal.DONE) {
                put(ACTION_IS_DONE, action, 1);
                put(ACTION_SUIT, action, picked.isEmpty() ? Order.TRUMPS : order.suitOf(picked));
            } else {
                chosen = picked.plus(action);
                writeCard(action);
            }
            if (table.phase == View.Ask.BID) {
                writeBid(action, chosen);
            } else if (table.isFollowing()) {
                writeFollow(action, chosen, winners);
                winners += get(ACTION_TAKES_LEAD, action);
            } else if (table.phase == View.Ask.PLAY) {
                writeLead(action, outlook.shortestLead(chosen));
            }
            worst = Math.min(worst, get(ACTION_WIN_CHANCE, action));
        }
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            int gain = get(ACTION_WIN_CHANCE, action) - worst;
            int stake = table.trickPoints / 5 + fives(picked) + get(ACTION_POINTS, action) + 1;
            put(ACTION_WIN_GAIN, action, gain);
            put(ACTION_STAKE, action, gain * stake / 16);
        }
    }

    private void writeCard(int slot) {
        int suit = order.suitOf(slot);
        int step = order.stepOf(slot);
        long higher = order.above(suit, step);
        Cards unseenAbove = odds.unseen.within(higher);
        put(ACTION_SUIT, slot, suit);
        put(ACTION_IS_TRUMP, slot, flag(suit == Order.TRUMPS));
        put(ACTION_STEP, slot, step);
        put(ACTION_POINTS, slot, order.cardAt(slot).points() / 5);
        put(ACTION_PAIRED, slot, flag(Bits.has(sight.hand.two, slot)));
        put(ACTION_ENDS_PAIR, slot, flag(Bits.has(picked.one, slot)));
        put(ACTION_TWIN_UNSEEN, slot, flag(Bits.has(odds.unseen.one, slot)));
        put(ACTION_TRACTOR, slot, Bits.count(table.shapes.tractorThrough(sight.hand, slot)));
        put(ACTION_IS_MASTER, slot, flag(unseenAbove.isEmpty()));
        put(ACTION_UNSEEN_ABOVE, slot, unseenAbove.size());
        put(ACTION_UNSEEN_PAIRS_ABOVE, slot, unseenAbove.pairCount());
        put(ACTION_OWN_ABOVE, slot, own.within(higher).size());
        put(ACTION_OWN_BELOW, slot, own.within(order.slots(suit) & ~order.above(suit, step - 1)).size());
    }

    private void writeBid(int action, Cards chosen) {
        long slots = Order.LEVEL_CARDS | Order.JOKERS;
        if (chosen.isEmpty()) {
            slots = order.slots(Order.TRUMPS);
        } else if (Bits.lowest(chosen.one) < Order.LITTLE_JOKER) {
            slots |= Order.ONE_SUIT << Order.SUIT_LENGTH * (Bits.lowest(chosen.one) - Order.FIRST_LEVEL_SLOT);
        }
        Cards trumps = sight.hand.within(slots);
        int averageInQuarters = 4 * sight.hand.size() * Bits.count(slots) / Order.SLOTS;
        put(ACTION_BID_TRUMPS, action, trumps.size());
        put(ACTION_BID_PAIRS, action, trumps.pairCount());
        put(ACTION_BID_SURPLUS, action, Math.max(0, 4 * trumps.size() - averageInQuarters));
    }

    private void writeFollow(int action, Cards chosen, int cheaperWinners) {
        int reach = outlook.reachableStrength(chosen);
        boolean takesLead = reach > table.winningStrength;
        boolean ahead = takesLead || sight.turnOf(table.winner) == 2;
        writeThreats(action, ahead, outlook.followThreats(Math.max(reach, table.winningStrength)));
        if (takesLead) {
            put(ACTION_TAKES_LEAD, action, 1);
            put(ACTION_CHEAPER_WINNERS, action, cheaperWinners);
        }
    }

    private void writeLead(int action, Cards lead) {
        Cards longer = lead.or(Cards.pairs(table.shapes.tractorThrough(sight.hand, action)));
        writeThreats(action, true, outlook.leadThreats(lead));
        put(ACTION_FAIL_CHANCE, action, chance(outlook.chanceToFail(lead)));
        put(ACTION_LONG_WIN_CHANCE, action, chance(Odds.chanceToWin(true, outlook.leadThreats(longer))));
        put(ACTION_LONG_FAIL_CHANCE, action, chance(outlook.chanceToFail(longer)));
    }

    private void writeThreats(int action, boolean ahead, double[] threats) {
        putChances(ACTION_THREATS, action, threats);
        put(ACTION_WIN_CHANCE, action, chance(Odds.chanceToWin(ahead, threats)));
    }

    /** The cards' points, divided by 5. */
    private int fives(Cards cards) {
        return order.points(cards) / 5;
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
        bytes[part.index(row, column)] = (byte) (value > 255 ? 255 : value);
    }

    final void put(Part part, int column, int value) {
        bytes[part.offset + column] = (byte) (value > 255 ? 255 : value);
    }

    final void put(Part part, int value) {
        put(part, 0, value);
    }

    /** Sets one row of a one-hot part. */
    final void mark(Part part, int row) {
        put(part, row, 0, 1);
    }

    private void putChances(Part part, int column, double[] chances) {
        for (int row = 0; row < chances.length; row++) {
            put(part, row, column, chance(chances[row]));
        }
    }

    final void putCards(Part part, int row, Cards cards) {
        for (long left = cards.one; left != 0; left &= left - 1) {
            put(part, row, Bits.lowest(left), cards.copies(Bits.lowest(left)));
        }
    }
}
