package shuangsheng;

/** What the order of play suggests about each seat's hand. None of it is certain, and no rule depends on it. */
final class Tells {
    private static final int CHEAPER = 0;
    private static final int POINTS = 1;
    private static final int WINNERS = 2;
    static final int KINDS = 3;

    /** By seat and suit: the trick, from 1, in which the seat last led the suit. */
    final int[][] lastLed = new int[4][Order.SUITS];
    final int[][] lastDiscarded = new int[4][Order.SUITS];
    /** By seat and suit: 1 + the step of the highest card in the seat's latest play of the suit. */
    final int[][] lastStep = new int[4][Order.SUITS];
    /** Slots that a seat would likely have played had it held them, by seat and by CHEAPER, POINTS or WINNERS. */
    final long[][] passedOver = new long[4][KINDS];

    /** Called once the lead is noted, and before the play can change the trick's winner. */
    void note(Table table, int seat, Cards play, boolean takesLead) {
        Order order = table.order;
        boolean partnerWins = table.winner == (seat + 2) % 4;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            long cards = play.one & order.slots(suit);
            if (cards == 0) {
                continue;
            }
            lastStep[seat][suit] = order.topStep(cards) + 1;
            if (seat == table.leader) {
                lastLed[seat][suit] = table.plays / 4 + 1;
            } else if (suit != table.leadSuit) {
                lastDiscarded[seat][suit] = table.plays / 4 + 1;
            }
            if ((cards & ~play.two) != 0 && !takesLead) {
                noteLoose(order, passedOver[seat], suit, cards & ~play.two, partnerWins);
            }
        }
        if (table.leadSize == 1 && !takesLead && !partnerWins) {
            passedOver[seat][WINNERS] |= winningSlots(table, (play.one & order.slots(table.leadSuit)) != 0);
        }
    }

    /** Notes what a seat passed over, from the unpaired cards with which it did not take the lead. */
    private static void noteLoose(Order order, long[] passed, int suit, long loose, boolean partnerWins) {
        long slots = order.slots(suit);
        long scoring = order.scoringSlots();
        if ((loose & scoring) == 0) {
            passed[CHEAPER] |= slots & ~order.above(suit, order.bottomStep(loose) - 1) & ~scoring;
            passed[POINTS] |= partnerWins ? slots & scoring : 0;
        } else if (!partnerWins) {
            passed[CHEAPER] |= slots & ~scoring;
        }
    }

    /** The single cards that would have taken the trick. */
    private static long winningSlots(Table table, boolean followsSuit) {
        int step = table.winningStrength - 1;
        if (followsSuit) {
            return step < Table.RUFF ? table.order.above(table.leadSuit, step) : 0;
        }
        return table.order.above(Order.TRUMPS, Math.max(-1, step - Table.RUFF));
    }
}
