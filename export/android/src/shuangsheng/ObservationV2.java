package shuangsheng;

import static shuangsheng.Part.*;

import java.util.List;

/**
 * Observation 2: all of version 1, what each result is worth, the house rules, each card, and the order of play. It
 * also writes the group {@code HOUSE_CARDS}, which only a user's network reads.
 */
final strictfp class ObservationV2 extends ObservationV1 {
    /** The byte that stands for a worth of 1. */
    private static final int WORTH_UNIT = 48;
    private static final int ALL_POINTS = 200;

    /** By suit, how many of its leads {@link #writeOrder} has passed. */
    private final int[] leads = new int[Order.SUITS];

    ObservationV2(List<Group> groups) {
        super(groups);
    }

    @Override
    void writeGroups() {
        super.writeGroups();
        if (wants(Group.WORTH)) {
            writeWorth();
        }
        if (wants(Group.HOUSE)) {
            writeHouse();
        }
        if (wants(Group.HOUSE_CARDS)) {
            putCards(HANDED_ON, 0, sight.handedOn);
            for (int turn = 0; turn < 4; turn++) {
                putCards(SHOWN, turn, table.shown(sight.seatAt(turn)));
            }
        }
        if (wants(Group.TRICKS) || wants(Group.LADDERS)) {
            writeOrder();
        }
        for (int suit = 0; suit < Order.SUITS && wants(Group.LADDERS); suit++) {
            writeLadder(suit);
        }
        for (long left = wants(Group.NEIGHBOURS) ? allowed & Order.ALL_SLOTS : 0; left != 0; left &= left - 1) {
            writeNeighbours(Bits.lowest(left));
        }
    }

    private static int gain(double worth) {
        return worth > 0 ? (int) (worth * WORTH_UNIT + 0.5) : 0;
    }

    /** As a byte, the worth that the attackers would gain from so many more points. */
    private int gainBy(double[] worth, int points) {
        return gain(worth[Scoring.bandOf(table.points)] - worth[Scoring.bandOf(table.points + points)]);
    }

    private void writeWorth() {
        double[][] worth = table.worth();
        for (int band = 0; band < WORTH_STEPS.rows; band++) {
            put(WORTH_STEPS, band, gain(worth[0][band] - worth[0][band + 1]));
        }
        for (int more = 0; more < WORTH_AHEAD.rows; more++) {
            put(WORTH_AHEAD, more, gainBy(worth[0], 5 * more + 5));
        }
        int inPlay = ALL_POINTS + table.trickPoints;
        for (Cards played : memory.played) {
            inPlay -= order.points(played);
        }
        int band = Scoring.bandOf(table.points);
        put(WORTH_OF_TRICK, gainBy(worth[0], table.trickPoints));
        put(WORTH_IN_PLAY, gainBy(worth[0], inPlay));
        put(WORTH_OF_HOOK, gain((worth[0][band] - worth[1][band]) / 4));
        put(IN_MATCH, flag(table.attackersLevel != null));
    }

    private void writeHouse() {
        Rules rules = table.rules;
        put(RANKED_SUITS, flag(rules.rankedSuits));
        put(NO_BID, rules.noBid.ordinal());
        put(REBURY, flag(rules.rebury));
        put(LEAD_MULTIPLIES, flag(rules.kittyMultiplier == Rules.KittyMultiplier.LEAD));
        put(MAY_REBURY, flag(table.phase == View.Ask.BID && table.isBuried));
        for (int burial = 0; burial < table.kittiesTaken(); burial++) {
            int turn = sight.turnOf(table.burialSeat(burial));
            put(TOOK_KITTY, turn, get(TOOK_KITTY, turn) + 1);
            mark(BURIER, sight.turnOf(table.burier()));
            put(BURIER_ATTACKS, flag(table.attacks(table.burier())));
        }
        put(POINTS_HANDED_ON, order.points(sight.handedOn) / 5);
        if (table.phase != View.Ask.PLAY) {
            put(STRONGER_OWN, Bits.count(sight.hand.two & Legal.strongerPairs(table)));
            put(STRONGER_UNSEEN, Bits.count(odds.unseen.two & Legal.strongerPairs(table)));
        }
    }

    /** Writes who led the latest tricks, overall and in each suit, and what each seat played to them. */
    private void writeOrder() {
        for (int suit = 0; suit < Order.SUITS; suit++) {
            leads[suit] = 0;
        }
        for (int trick = (memory.playCount + 3) / 4 - 1; trick >= 0; trick--) {
            Memory.Play lead = memory.plays[4 * trick];
            int suit = order.suitOf(lead.cards);
            int ofSuit = leads[suit]++;
            int back = memory.playCount / 4 - 1 - trick;
            boolean isLatest = 0 <= back && back < TRICK_SIZE.rows;
            boolean isLatestOfSuit = 4 * ofSuit < LED_BY.rows && wants(Group.LADDERS);
            if (isLatest) {
                mark(TRICK_LEADER, 4 * back + sight.turnOf(lead.seat));
                put(TRICK_SIZE, back, lead.cards.size());
                put(TRICK_OF_TRUMPS, back, flag(suit == Order.TRUMPS));
            }
            int end = isLatest || isLatestOfSuit ? Math.min(4 * trick + 4, memory.playCount) : 0;
            for (int index = 4 * trick; index < end; index++) {
                Memory.Play play = memory.plays[index];
                int turn = sight.turnOf(play.seat);
                long followed = play.cards.one & order.slots(suit);
                if (isLatest) {
                    put(TRICK_GIVEN, 4 * back + turn, order.points(play.cards) / 5);
                }
                if (isLatestOfSuit) {
                    put(LED_BY, 4 * ofSuit + turn, suit, flag(play == lead));
                    put(LED_STEPS, 4 * ofSuit + turn, suit, order.topStep(followed) + 1);
                }
            }
        }
    }

    /** A suit's <i>ladder</i> is its cards that are still in play, from the highest down. */
    private void writeLadder(int suit) {
        put(SUIT_HANDED_ON, suit, sight.handedOn.sizeWithin(order.slots(suit)));
        long inPlay = (own.one | odds.unseen.one) & order.slots(suit);
        for (int rank = 0; inPlay != 0; rank++, inPlay ^= Long.highestOneBit(inPlay)) {
            int slot = Bits.highest(inPlay);
            put(LADDER_POINTS, rank, suit, order.fivesAt(slot));
            if (rank >= SUIT_TOP_OWN.rows) {
                put(LADDER_OWN, rank - SUIT_TOP_OWN.rows, suit, own.copies(slot));
                put(LADDER_UNSEEN, rank - SUIT_TOP_OWN.rows, suit, odds.unseen.copies(slot));
            }
            for (int place = 0; place < 3 && 3 * rank < LADDER_KNOWN.rows && Bits.has(odds.unseen.one, slot); place++) {
                int seat = sight.seatAt(place + 1);
                long[] passed = memory.tells.passedOver[seat];
                put(LADDER_KNOWN, 3 * rank + place, suit, memory.known[seat].copies(slot));
                put(LADDER_PASSED, 3 * rank + place, suit, flag(Bits.has(passed[0] | passed[1] | passed[2], slot)));
            }
        }
    }

    /** Writes how many unseen cards lie between this card and the hand's next higher and next lower ones. */
    private void writeNeighbours(int slot) {
        int suit = order.suitOf(slot);
        int step = order.stepOf(slot);
        long higher = order.above(suit, step);
        long lower = order.slots(suit) & ~order.above(suit, step - 1);
        put(ACTION_RANK, slot, Bits.count((own.one | odds.unseen.one) & higher));
        higher &= Long.lowestOneBit(own.one & higher) - 1;
        lower &= (own.one & lower) == 0 ? -1 : -Long.highestOneBit(own.one & lower);
        put(ACTION_GAP_ABOVE, slot, odds.unseen.sizeWithin(higher));
        put(ACTION_GAP_BELOW, slot, odds.unseen.sizeWithin(lower));
        for (int other = Order.FIRST_LEVEL_SLOT; other < Order.SLOTS && table.phase == View.Ask.BID; other++) {
            boolean bySuit = table.rules.rankedSuits && order.cardAt(other).ordinal() < order.cardAt(slot).ordinal();
            boolean stronger = Math.max(slot, other) >= Order.LITTLE_JOKER ? other > slot : bySuit;
            if (stronger && Bits.has(odds.unseen.two, other)) {
                put(ACTION_OUTBID_BY, slot, get(ACTION_OUTBID_BY, slot) + 1);
            }
        }
    }
}
