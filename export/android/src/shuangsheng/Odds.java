package shuangsheng;

/**
 * Rough chances for where the cards that a seat cannot see may lie. Other seats are the turns of {@link Sight}.
 *
 * <p>Keep the order of the arithmetic. It is part of the observation's definition, since another order can round to
 * another byte.
 */
final strictfp class Odds {
    /** The index for the kitty and the undrawn cards. It is the seat's own turn, which holds no hidden card. */
    static final int KITTY_AND_DECK = 0;
    private static final int BALANCING_ROUNDS = 3;

    /** Neither held, buried nor played, as far as the seat knows. */
    final Cards unseen;

    private final Sight sight;
    /** Unseen, and not shown by anyone. */
    final Cards hidden;
    private final int[] hiddenCount = new int[Order.SUITS];
    /** The chance that a turn holds a given hidden card of a suit. */
    final double[][] share = new double[4][Order.SUITS];

    Odds(Sight sight) {
        this.sight = sight;
        unseen = sight.unseen();
        Cards left = unseen;
        double[] room = new double[4];
        for (int turn = 1; turn < 4; turn++) {
            left = left.minus(known(turn));
            room[turn] = Math.max(0, sight.cardsHeld(sight.seatAt(turn)) - known(turn).size());
        }
        hidden = left;
        room[KITTY_AND_DECK] = Math.max(0, hidden.size() - room[1] - room[2] - room[3]);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            hiddenCount[suit] = hidden.within(sight.order.slots(suit)).size();
        }
        fitShares(room);
    }

    private Cards known(int turn) {
        return sight.memory.known[sight.seatAt(turn)];
    }

    /** Fills {@link #share}, so that each turn's expected number of hidden cards comes near its room for them. */
    private void fitShares(double[] room) {
        double[] weight = room.clone();
        for (int round = 0; round < BALANCING_ROUNDS; round++) {
            for (int suit = 0; suit < Order.SUITS; suit++) {
                double total = 0;
                for (int turn = 0; turn < 4; turn++) {
                    boolean isVoid = turn != KITTY_AND_DECK && sight.memory.isVoid[sight.seatAt(turn)][suit];
                    share[turn][suit] = isVoid ? 0 : weight[turn];
                    total += share[turn][suit];
                }
                double scale = total > 0 ? 1 / total : 0;
                for (int turn = 0; turn < 4; turn++) {
                    share[turn][suit] *= scale;
                }
            }
            for (int turn = 0; turn < 4; turn++) {
                double expected = 0;
                for (int suit = 0; suit < Order.SUITS; suit++) {
                    expected += share[turn][suit] * hiddenCount[suit];
                }
                if (expected > 0) {
                    weight[turn] *= room[turn] / expected;
                }
            }
        }
    }

    double expectedCards(int turn, int suit) {
        return share[turn][suit] * hiddenCount[suit] + known(turn).within(sight.order.slots(suit)).size();
    }

    double chanceOfVoid(int turn, int suit) {
        return (known(turn).one & sight.order.slots(suit)) != 0 ? 0 : power(1 - share[turn][suit], hiddenCount[suit]);
    }

    /** The chance that a turn holds a single card, pair or tractor of a size, in a suit and above a step. */
    double chanceOfPart(int turn, int suit, int size, int step) {
        Shapes shapes = sight.table.shapes;
        if (size > 1 && sight.memory.hasNoPairs[sight.seatAt(turn)][suit]) {
            return 0;
        }
        if (!known(turn).isEmpty() && shapes.partsAbove(known(turn), suit, size, step) > 0) {
            return 1;
        }
        return 1 - power(1 - power(share[turn][suit], size), shapes.partsAbove(hidden, suit, size, step));
    }

    /** For turns 1, 2 and 3, the chance that the seat is still to play and can beat the strength {@code best}. */
    double[] threats(int suit, int longest, boolean isThrow, int best) {
        double[] threats = new double[3];
        for (int turn = 1; turn <= 3 - sight.table.plays % 4; turn++) {
            threats[turn - 1] = chanceToBeat(turn, suit, longest, isThrow, best);
        }
        return threats;
    }

    private double chanceToBeat(int turn, int suit, int longest, boolean isThrow, int best) {
        if (best > Table.RUFF) {
            return chanceOfVoid(turn, suit) * chanceOfPart(turn, Order.TRUMPS, longest, best - Table.RUFF - 1);
        }
        // Nobody can beat a throw in its own suit, or it would have failed.
        double chance = isThrow ? 0 : chanceOfPart(turn, suit, longest, best - 1);
        if (suit != Order.TRUMPS) {
            chance += chanceOfVoid(turn, suit) * chanceOfPart(turn, Order.TRUMPS, longest, -1);
        }
        return Math.min(1, chance);
    }

    /** The chance that the team takes the trick. The factors allow for seats that could win and do not. */
    static double chanceToWin(boolean ahead, double[] threats) {
        double chance = ahead ? 1 - 0.9 * threats[0] : 0;
        chance += (1 - chance) * threats[1] * (ahead ? 0.5 : 0.85);
        return chance * (1 - 0.7 * threats[2]);
    }

    /** A whole power. Math.pow is not used, since its last bit differs between machines. */
    private static double power(double base, int exponent) {
        double result = 1;
        for (; exponent != 0; exponent >>= 1) {
            if ((exponent & 1) != 0) {
                result *= base;
            }
            base *= base;
        }
        return result;
    }
}
