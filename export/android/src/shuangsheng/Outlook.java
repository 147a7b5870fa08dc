package shuangsheng;

/** Estimates how a half-built move can fare in the trick, for the observation. */
final strictfp class Outlook {
    private final Odds odds;
    private final double[] threats = new double[3];

    Outlook(Odds odds) {
        this.odds = odds;
    }

    /** Among the allowed cards, those after which a follow can still take the lead. */
    static long winningActions(Sight sight, Cards picked, long allowed) {
        long winning = 0;
        for (long left = allowed & Order.ALL_SLOTS; left != 0; left &= left - 1) {
            if (reachableStrength(sight, picked.plus(Bits.lowest(left))) > sight.table.winningStrength) {
                winning |= Long.lowestOneBit(left);
            }
        }
        return winning;
    }

    /**
     * The strength that a follow can have once it is completed from these cards. For a throw with pairs, an estimate.
     */
    static int reachableStrength(Sight sight, Cards chosen) {
        Table table = sight.table;
        Order order = sight.order;
        int suit = order.suitOf(chosen);
        long slots = order.slots(suit);
        if (suit != table.leadSuit && (suit != Order.TRUMPS || (sight.hand.one & order.slots(table.leadSuit)) != 0)) {
            return 0;
        }
        if ((chosen.one & ~slots) != 0 || table.leadSize > 1 && sight.hand.sizeWithin(slots) < table.leadSize) {
            return 0;
        }
        if (table.leadPairs == 0 || chosen.size() == table.leadSize) {
            return table.strengthAt(suit, table.matchingTop(chosen.one, chosen.two));
        }
        long pairs = sight.hand.two & slots;
        long paired = chosen.one & pairs;
        int singles = table.leadSize - 2 * table.leadPairs;
        if (Bits.count(chosen.one) > table.leadPairs + singles || Bits.count(chosen.one & ~paired) > singles) {
            return 0;
        }
        if (table.leadSize > table.leadLongest) {
            int top = table.matchingTop(sight.hand.one & slots, pairs);
            return table.strengthAt(suit, paired != 0 ? Math.min(top, order.topStep(paired)) : top);
        }
        int top = table.leadPairs > 1 ? lowestTractorOver(table, paired, pairs) : order.topStep(paired);
        return table.strengthAt(suit, top);
    }

    /** The top step of the lowest held tractor of the led length that covers some pairs; else -1. */
    private static int lowestTractorOver(Table table, long paired, long held) {
        long tops = table.shapes.tractorTops(held, table.leadPairs)
                & Bits.from(table.order.topStep(paired))
                & ~Bits.from(table.order.bottomStep(paired) + table.leadPairs);
        return tops != 0 && Bits.count(table.shapes.pairSteps(paired)) == Bits.count(paired) ? Bits.lowest(tops) : -1;
    }

    /** See {@link Odds#threats}. The next call, of this or of {@link #leadThreats}, reuses the array. */
    double[] followThreats(Table table, int best) {
        return odds.threats(table.leadSuit, table.leadLongest, table.leadSize > table.leadLongest, best, threats);
    }

    double[] leadThreats(Table table, Cards lead) {
        long part = lead.two == 0 ? lead.one & -lead.one : table.shapes.firstPairs(lead.two);
        int size = lead.two == 0 ? 1 : 2 * Bits.count(part);
        return odds.threats(table.order.suitOf(lead), size, lead.one != part, table.order.topStep(part) + 1, threats);
    }

    /** Makes chosen cards the lead that they stand for. Without throws, two different cards begin a tractor. */
    static void extendToLead(Sight sight, Pile chosen) {
        if (!sight.table.rules.throwsAllowed && Bits.hasSeveral(chosen.one)) {
            Order order = sight.order;
            int top = order.topStep(chosen.one);
            long pairs = sight.hand.two & order.slots(order.suitOf(chosen));
            long tractor = sight.table.shapes.tractorAt(pairs, top, top - order.bottomStep(chosen.one) + 1);
            chosen.set(tractor, tractor);
        }
    }

    /** The chance that a lead is a throw that some seat can stop. */
    double chanceToFail(Table table, Cards lead) {
        if (!table.rules.throwsAllowed || !Bits.hasSeveral(lead.one)) {
            return 0;
        }
        double stands = 1;
        int longer = lead.size();
        long singles = lead.one & ~lead.two;
        for (long pairs = lead.two; (pairs | singles) != 0 && longer > 1; ) {
            long part = pairs != 0 ? table.shapes.firstPairs(pairs) : singles & -singles;
            int size = pairs != 0 ? 2 * Bits.count(part) : 1;
            pairs &= ~part;
            singles &= ~part;
            // Of parts of one size, the lowest comes first and is the one at risk.
            if (size < longer) {
                longer = size;
                double[] higher = odds.chancesOfPart(table.order.suitOf(lead), size, table.order.topStep(part), 3);
                for (int turn = 1; turn < 4; turn++) {
                    stands *= 1 - higher[turn];
                }
            }
        }
        return 1 - stands;
    }
}
