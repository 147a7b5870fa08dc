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
    final Pile unseen = new Pile();
    /** Unseen, and not shown by anyone. */
    final Pile hidden = new Pile();
    /** By suit and turn, the chance that the turn holds a given hidden card. */
    final double[][] share = new double[Order.SUITS][4];
    /** By suit and turn, the chance that the turn has no card of the suit. */
    final double[][] chanceOfVoid = new double[Order.SUITS][4];

    private Sight sight;
    // By turn, what the sight's memory has by seat.
    private final Cards[] known = new Cards[4];
    private final boolean[][] isVoid = new boolean[4][];
    private final boolean[][] hasNoPairs = new boolean[4][];
    private final int[] hiddenCount = new int[Order.SUITS];
    private final double[] room = new double[4];
    private final double[] weights = new double[4];
    private final double[] expected = new double[4];
    private final double[] chances = new double[4];
    /** By the size of a part, the chances that a turn has one in trumps. {@link #sizesOfRuffs} says which are set. */
    private final double[][] ruffs = new double[Table.HAND + 1][];
    private int sizesOfRuffs;

    Odds() {
        isVoid[KITTY_AND_DECK] = new boolean[Order.SUITS];
    }

    /** Works out the chances for a sight. They replace those of the sight before. */
    void lookAt(Sight next) {
        sight = next;
        sizesOfRuffs = 0;
        hidden.set(sight.findUnseen(unseen));
        for (int turn = 1; turn < 4; turn++) {
            int seat = sight.seatAt(turn);
            known[turn] = sight.memory.known[seat];
            isVoid[turn] = sight.memory.isVoid[seat];
            hasNoPairs[turn] = sight.memory.hasNoPairs[seat];
            hidden.remove(known[turn]);
            room[turn] = Math.max(0, sight.cardsHeld(seat) - known[turn].size());
        }
        room[KITTY_AND_DECK] = Math.max(0, hidden.size() - room[1] - room[2] - room[3]);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            hiddenCount[suit] = hidden.sizeWithin(sight.order.slots(suit));
        }
        fitShares();
        for (int suit = 0; suit < Order.SUITS; suit++) {
            long slots = sight.order.slots(suit);
            for (int turn = 1; turn < 4; turn++) {
                boolean holdsOne = (known[turn].one & slots) != 0;
                chanceOfVoid[suit][turn] = holdsOne ? 0 : power(1 - share[suit][turn], hiddenCount[suit]);
            }
        }
    }

    /** Fills {@link #share}, so that each turn's expected number of hidden cards comes near its room for them. */
    private void fitShares() {
        System.arraycopy(room, 0, weights, 0, 4);
        for (int round = 0; round < BALANCING_ROUNDS; round++) {
            double[] sums = expected;
            sums[0] = sums[1] = sums[2] = sums[3] = 0;
            for (int suit = 0; suit < Order.SUITS; suit++) {
                double[] shares = share[suit];
                double total = 0;
                for (int turn = 0; turn < 4; turn++) {
                    total += shares[turn] = isVoid[turn][suit] ? 0 : weights[turn];
                }
                double scale = total > 0 ? 1 / total : 0;
                double count = hiddenCount[suit];
                for (int turn = 0; turn < 4; turn++) {
                    sums[turn] += (shares[turn] *= scale) * count;
                }
            }
            for (int turn = 0; turn < 4; turn++) {
                if (sums[turn] > 0) {
                    weights[turn] *= room[turn] / sums[turn];
                }
            }
        }
    }

    double expectedCards(int turn, int suit) {
        return share[suit][turn] * hiddenCount[suit] + known[turn].sizeWithin(sight.order.slots(suit));
    }

    /**
     * For turns 1 to {@code last}, the chance that the seat holds a single card, pair or tractor of a size, in a suit
     * and above a step. The next call reuses the array.
     */
    double[] chancesOfPart(int suit, int size, int step, int last) {
        Shapes shapes = sight.table.shapes;
        int parts = shapes.partsAbove(hidden, suit, size, step);
        for (int turn = 1; turn <= last; turn++) {
            if (size > 1 && hasNoPairs[turn][suit]) {
                chances[turn] = 0;
            } else if (known[turn].one != 0 && shapes.partsAbove(known[turn], suit, size, step) > 0) {
                chances[turn] = 1;
            } else {
                chances[turn] = 1 - power(1 - (size == 1 ? share[suit][turn] : power(share[suit][turn], size)), parts);
            }
        }
        return chances;
    }

    private double[] chancesOfRuff(int size) {
        if ((sizesOfRuffs & 1 << size) == 0) {
            sizesOfRuffs |= 1 << size;
            ruffs[size] = ruffs[size] == null ? new double[4] : ruffs[size];
            System.arraycopy(chancesOfPart(Order.TRUMPS, size, -1, 3), 0, ruffs[size], 0, 4);
        }
        return ruffs[size];
    }

    /**
     * For turns 1, 2 and 3, the chance that the seat is still to play and can beat the strength {@code best}. It writes
     * them to {@code threats}, and returns that.
     */
    double[] threats(int suit, int longest, boolean isThrow, int best, double[] threats) {
        int last = 3 - (sight.table.plays & 3);
        threats[0] = threats[1] = threats[2] = 0;
        double[] voids = chanceOfVoid[suit];
        if (last > 0 && best > Table.RUFF) {
            double[] higher = chancesOfPart(Order.TRUMPS, longest, best - Table.RUFF - 1, last);
            for (int turn = 1; turn <= last; turn++) {
                threats[turn - 1] = voids[turn] * higher[turn];
            }
        } else if (last > 0) {
            double[] ruff = suit == Order.TRUMPS ? null : chancesOfRuff(longest);
            // Nobody can beat a throw in its own suit, or it would have failed.
            double[] higher = isThrow ? null : chancesOfPart(suit, longest, best - 1, last);
            for (int turn = 1; turn <= last; turn++) {
                double chance = (higher == null ? 0 : higher[turn]) + (ruff == null ? 0 : voids[turn] * ruff[turn]);
                threats[turn - 1] = chance < 1 ? chance : 1;
            }
        }
        return threats;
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
