package shuangsheng;

/** Estimates how a half-built move can fare in the trick, for the observation. */
final strictfp class Outlook {
    private final Table table;
    private final Order order;
    private final Shapes shapes;
    private final Cards hand;
    private final Odds odds;

    Outlook(Sight sight, Odds odds) {
        table = sight.table;
        order = sight.order;
        shapes = table.shapes;
        hand = sight.hand;
        this.odds = odds;
    }

    /**
     * The strength that a follow can have once it is completed from these cards. For a throw with pairs, an estimate.
     */
    int reachableStrength(Cards chosen) {
        int suit = order.suitOf(chosen);
        Cards held = hand.within(order.slots(suit));
        boolean mustFollow = suit != table.leadSuit && (hand.one & order.slots(table.leadSuit)) != 0;
        if (mustFollow || (chosen.one & ~held.one) != 0 || held.size() < table.leadSize) {
            return 0;
        }
        if (chosen.size() == table.leadSize || table.leadPairs == 0) {
            return table.strengthAt(suit, table.matchingTop(chosen));
        }
        long paired = chosen.one & held.two;
        int singles = table.leadSize - 2 * table.leadPairs;
        if (Bits.count(chosen.one) > table.leadPairs + singles || Bits.count(chosen.one & ~paired) > singles) {
            return 0;
        }
        if (table.leadSize > table.leadLongest) {
            int top = table.matchingTop(held);
            return table.strengthAt(suit, paired != 0 ? Math.min(top, order.topStep(paired)) : top);
        }
        return table.strengthAt(suit, table.leadPairs > 1 ? lowestTractorOver(paired, held) : order.topStep(paired));
    }

    /** The top step of the lowest held tractor of the led length that covers some pairs; else -1. */
    private int lowestTractorOver(long paired, Cards held) {
        long tops = shapes.tractorTops(held.two, table.leadPairs)
                & Bits.from(order.topStep(paired))
                & ~Bits.from(order.bottomStep(paired) + table.leadPairs);
        return tops != 0 && Bits.count(shapes.pairSteps(paired)) == Bits.count(paired) ? Bits.lowest(tops) : -1;
    }

    double[] followThreats(int best) {
        return odds.threats(table.leadSuit, table.leadLongest, table.leadSize > table.leadLongest, best);
    }

    double[] leadThreats(Cards lead) {
        Cards part = shapes.firstPart(lead);
        return odds.threats(order.suitOf(lead), part.size(), lead.size() > part.size(), order.topStep(part.one) + 1);
    }

    /** The lead that chosen cards stand for. Without throws, two different cards can only become a tractor. */
    Cards shortestLead(Cards chosen) {
        if (table.rules.throwsAllowed || Bits.count(chosen.one) == 1) {
            return chosen;
        }
        int top = order.topStep(chosen.one);
        long pairs = hand.two & order.slots(order.suitOf(chosen));
        return Cards.pairs(shapes.tractorAt(pairs, top, top - order.bottomStep(chosen.one) + 1));
    }

    /** The chance that a lead is a throw that some seat can stop. */
    double chanceToFail(Cards lead) {
        if (!table.rules.throwsAllowed) {
            return 0;
        }
        double stands = 1;
        int longer = lead.size();
        for (Cards left = lead; !left.isEmpty(); ) {
            Cards part = shapes.firstPart(left);
            left = left.minus(part);
            // Of parts of one size, the lowest comes first and is the one at risk.
            if (part.size() < longer) {
                longer = part.size();
                for (int turn = 1; turn < 4; turn++) {
                    stands *= 1 - odds.chanceOfPart(turn, order.suitOf(lead), longer, order.topStep(part.one));
                }
            }
        }
        return 1 - stands;
    }
}
