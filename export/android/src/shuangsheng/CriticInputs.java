package shuangsheng;

/**
 * The critic's features of four guessed hands, with seats counted from the one to act. Python's hidden.py has the same.
 */
final class CriticInputs {
    static final int DEAL_INPUTS = 17;
    private static final int TOP_CARDS = 6;
    private static final int LADDER = 14;

    // Where each feature starts: the first line in dealFeatures, and the others in a suit's. Most have a value a turn.
    private static final int CAN_BEAT = 1, MUST_RUFF = 5, PAIRS_HELD = 9, POINTS_HELD = 13;
    private static final int IS_LED = 2, LENGTH = 3, EMPTY = 7, PAIRS = 11, TRACTORS = 15, POINTS = 19, HEIGHT = 23;
    private static final int MASTERS = 27, MASTER_PAIRS = 31, TOP = 35, ATTACKING = 59, TRUMPS = 60, CASHABLE = 64;
    private static final int RUFFS = 68, LOW_CARDS = 72, LOWER = 76, LADDER_POINTS = LOWER + 4 * (LADDER - TOP_CARDS);

    final float[] dealFeatures = new float[DEAL_INPUTS];
    final float[][] suits;

    private final float[] zeros = new float[LADDER_POINTS + LADDER];
    private final Pile[] hands = Pile.four();
    private Table table;
    private Order order;

    static int suitInputs(int version) {
        return version == 1 ? LOWER : LADDER_POINTS + LADDER;
    }

    CriticInputs(int version) {
        suits = new float[Order.SUITS][suitInputs(version)];
    }

    /** Replaces the features with those of a deal. */
    void describe(Deal deal) {
        System.arraycopy(zeros, 0, dealFeatures, 0, DEAL_INPUTS);
        table = deal.table;
        order = table.order;
        dealFeatures[0] = order.points(deal.buried) / 5;
        for (int turn = 0; turn < 4; turn++) {
            deal.findHandAfterDrawing((deal.seat + turn) % 4, hands[turn]);
            dealFeatures[PAIRS_HELD + turn] = hands[turn].pairCount();
            dealFeatures[POINTS_HELD + turn] = order.points(hands[turn]) / 5;
            if (table.isFollowing() && table.plays % 4 + turn < 4) {
                describeThreat(turn);
            }
        }
        for (int suit = 0; suit < Order.SUITS; suit++) {
            System.arraycopy(zeros, 0, suits[suit], 0, suits[suit].length);
            if (order.slots(suit) != 0) {
                suits[suit][suit == Order.TRUMPS ? 1 : 0] = 1;
                suits[suit][IS_LED] = Observation.flag(table.isFollowing() && suit == table.leadSuit);
                suits[suit][ATTACKING] = Observation.flag(table.attacks(deal.seat));
                describeSuit(suit, suits[suit]);
                describeTrickPotential(suit, suits[suit]);
            }
        }
    }

    /** Notes whether a seat that is still to play must ruff, and whether it can beat the best play so far. */
    private void describeThreat(int turn) {
        boolean ruffs = (hands[turn].one & order.slots(table.leadSuit)) == 0;
        int step = ruffs ? Math.max(-1, table.winningStrength - 1 - Table.RUFF) : table.winningStrength - 1;
        int suit = ruffs ? Order.TRUMPS : table.leadSuit;
        dealFeatures[MUST_RUFF + turn] = Observation.flag(ruffs);
        dealFeatures[CAN_BEAT + turn] = Observation.flag(
                step < Table.RUFF && table.shapes.partsAbove(hands[turn], suit, table.leadLongest, step) > 0);
    }

    private void describeSuit(int suit, float[] out) {
        long slots = order.slots(suit);
        long inPlay = 0;
        for (int turn = 0; turn < 4; turn++) {
            Cards hand = hands[turn];
            Cards next = hands[(turn + 1) & 3];
            Cards before = hands[(turn + 3) & 3];
            long pairs = hand.two & slots;
            inPlay |= hand.one & slots;
            out[LENGTH + turn] = hand.sizeWithin(slots);
            out[EMPTY + turn] = Observation.flag((hand.one & slots) == 0);
            out[POINTS + turn] = order.fivesWithin(hand, slots);
            out[MASTERS + turn] = hand.sizeWithin(order.notBelow(suit, (next.one | before.one) & slots));
            if (pairs != 0) {
                out[PAIRS + turn] = Bits.count(pairs);
                out[TRACTORS + turn] = Bits.count(table.shapes.tractorTops(pairs, 2));
                out[MASTER_PAIRS + turn] = Bits.count(pairs & order.notBelow(suit, (next.two | before.two) & slots));
            }
            int height = 0;
            for (long left = hand.one & slots; left != 0; left &= left - 1) {
                height += order.bottomStep(left) * ((left & -left & pairs) == 0 ? 1 : 2);
            }
            out[HEIGHT + turn] = Math.min(255, height);
        }
        int ranks = out.length > LOWER ? LADDER : TOP_CARDS;
        for (int rank = 0; rank < ranks && inPlay != 0; rank++) {
            int slot = Bits.highest(inPlay);
            inPlay ^= Bits.of(slot);
            int start = rank < TOP_CARDS ? TOP + 4 * rank : LOWER + 4 * (rank - TOP_CARDS);
            for (int turn = 0; turn < 4; turn++) {
                out[start + turn] = hands[turn].copies(slot);
            }
            if (ranks == LADDER) {
                out[LADDER_POINTS + rank] = order.fivesAt(slot);
            }
        }
    }

    /** For each seat, counts the masters that it can cash before a rival ruffs, and the ruffs that it can make. */
    private void describeTrickPotential(int suit, float[] out) {
        for (int turn = 0; turn < 4; turn++) {
            Cards hand = hands[turn];
            out[TRUMPS + turn] = hand.sizeWithin(order.slots(Order.TRUMPS));
            out[LOW_CARDS + turn] = Bits.count(hand.one & ~hand.two & order.slots(suit) & ~order.scoringSlots());
        }
        for (int turn = 0; turn < 4; turn++) {
            int cashable = (int) out[MASTERS + turn];
            int shortest = Table.HAND;
            for (int rival = (turn + 1) % 2; rival < 4; rival += 2) {
                shortest = Math.min(shortest, (int) out[LENGTH + rival]);
                if (suit != Order.TRUMPS && out[TRUMPS + rival] > 0) {
                    cashable = Math.min(cashable, (int) out[LENGTH + rival]);
                }
            }
            int ruffs = Math.min((int) out[TRUMPS + turn], Math.max(0, shortest - (int) out[LENGTH + turn]));
            out[CASHABLE + turn] = cashable;
            out[RUFFS + turn] = suit == Order.TRUMPS ? 0 : ruffs;
        }
    }
}
