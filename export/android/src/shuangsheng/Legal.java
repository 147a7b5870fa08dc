package shuangsheng;

/**
 * Which actions a seat may take, as a bit for each. A move is built one card at a time: actions 0 to 53 add the card
 * in that slot, and {@link #DONE} ends the move. An action is allowed if it leads to some legal move.
 */
final class Legal {
    static final int DONE = 54;
    static final int ACTIONS = 55;
    /** The set of actions that holds only {@link #DONE}. */
    static final long MAY_END = 1L << DONE;

    /** The slots whose pair beats a standing bid, indexed by that bid's strength minus 1. */
    private static final long[] STRONGER = {Order.LEVEL_CARDS | Order.JOKERS, Order.JOKERS, 1L << Order.BIG_JOKER, 0};

    private Legal() {}

    static long actions(Sight sight, Cards picked) {
        Table table = sight.table;
        if (table.phase == View.Ask.BID) {
            return bidding(table, sight.seat, sight.hand, picked);
        }
        if (table.phase == View.Ask.BURY) {
            return picked.size() == Table.KITTY ? MAY_END : sight.hand.slotsBeyond(picked);
        }
        return table.isFollowing() ? following(table, sight.hand, picked) : leading(table, sight.hand, picked);
    }

    /** The slots whose cards a follower must all play, if those make the whole play; else 0. */
    static long forcedSlots(Sight sight) {
        Table table = sight.table;
        if (!table.isFollowing()) {
            return 0;
        }
        long led = sight.order.slots(table.leadSuit);
        return sight.hand.sizeWithin(led) == table.leadSize ? led : sight.hand.size() == table.leadSize ? -1 : 0;
    }

    /** Whether the seat may make this whole move. */
    static boolean isMove(Sight sight, Cards move) {
        return isBegun(sight, move) && Bits.has(actions(sight, move), DONE);
    }

    /** Whether the cards are part of some legal move. */
    static boolean isBegun(Sight sight, Cards cards) {
        for (Cards picked = Cards.NONE; !picked.equals(cards); ) {
            int next = Bits.lowest(cards.slotsBeyond(picked));
            if (!Bits.has(actions(sight, picked), next)) {
                return false;
            }
            picked = picked.plus(next);
        }
        return true;
    }

    private static long bidding(Table table, int seat, Cards hand, Cards picked) {
        boolean open = table.rules.openBidding;
        long singles = 0;
        long pairs = hand.two & (Order.LEVEL_CARDS | Order.JOKERS);
        if (table.bids == 0 && !table.isBuried) {
            singles = hand.one & Order.LEVEL_CARDS;
            pairs = open ? pairs : 0;
        } else if (table.bidder == seat && !table.rules.selfCounter && !table.isBuried) {
            pairs &= open && table.bidStrength == 1 ? Bits.of(table.order.slotOf(table.bidCard)) : 0;
        } else {
            pairs &= strongerPairs(table);
        }
        if (picked.isEmpty()) {
            return singles | pairs | MAY_END;
        }
        return picked.two != 0 ? MAY_END : (picked.one & pairs) | ((picked.one & singles) != 0 ? MAY_END : 0);
    }

    /** The cards whose pair outbids the standing bid. */
    static long strongerPairs(Table table) {
        // The side suits' level cards lie in the order S, H, C, D, so those of suits before the trump come first.
        long earlierSuits = ((1L << (table.order.trump.ordinal() & 3)) - 1) << Order.FIRST_LEVEL_SLOT;
        boolean bySuit = table.rules.rankedSuits && table.bidStrength == 2;
        return STRONGER[Math.max(0, table.bidStrength - 1)] | (bySuit ? earlierSuits : 0);
    }

    private static long leading(Table table, Cards hand, Cards picked) {
        if (picked.isEmpty()) {
            return hand.one;
        }
        Order order = table.order;
        int slot = Bits.lowest(picked.one);
        int suit = order.suitOf(slot);
        long left = hand.slotsBeyond(picked) & order.slots(suit);
        if (table.rules.throwsAllowed) {
            return left | MAY_END;
        }
        if (!Bits.has(hand.two, slot)) {
            return MAY_END;
        }
        long run = table.shapes.runAround(hand.two & order.slots(suit), slot);
        // A tractor has one pair a step, so a picked level card shuts out its equals.
        if ((picked.one & Order.LEVEL_CARDS) != 0) {
            int shared = order.bottomStep(picked.one & Order.LEVEL_CARDS);
            run &= picked.one | ~order.onSteps(suit, shared, shared);
        }
        int steps = order.topStep(picked.one) - order.stepOf(slot) + 1;
        return (left & run) | (picked.size() == 1 || picked.pairCount() == steps ? MAY_END : 0);
    }

    private static long following(Table table, Cards hand, Cards picked) {
        int wanting = table.leadSize - picked.size();
        if (wanting == 0) {
            return MAY_END;
        }
        long led = table.order.slots(table.leadSuit);
        long left = hand.slotsBeyond(picked);
        int held = hand.sizeWithin(led);
        if (held <= table.leadSize) {
            return held - picked.sizeWithin(led) < wanting ? left : left & led;
        }
        long pairs = hand.two & led;
        if (table.leadPairs == 0 || pairs == 0) {
            return left & led;
        }
        int pairsOwed = Math.min(table.leadPairs, Bits.count(pairs));
        if (table.leadTractors.length == 0 || table.shapes.tractorTops(pairs, 2) == 0) {
            return completions(left & led, pairs, picked, wanting, 0, pairsOwed);
        }
        long allowed = 0;
        TractorFit fit = new TractorFit(table.shapes, pairs, table.leadTractors, table.rules.forceShortTractor);
        for (long tractors : fit.layouts) {
            allowed |= completions(left & led, pairs, picked, wanting, tractors, pairsOwed);
        }
        return allowed;
    }

    /**
     * The slots among {@code left} that can be picked next, if the play needs {@code wanting} more cards, must hold
     * these tractors, and must have {@code pairsOwed} of the held {@code pairs} in all.
     */
    private static long completions(long left, long pairs, Cards picked, int wanting, long tractors, int pairsOwed) {
        long otherPairs = pairs & ~tractors;
        long begun = otherPairs & picked.one & ~picked.two;
        int wanted = Math.max(0, pairsOwed - Bits.count(tractors) - Bits.count(otherPairs & picked.two));
        int notBegun = Math.max(0, wanted - Bits.count(begun));
        int spare = wanting - (2 * Bits.count(tractors) - picked.sizeWithin(tractors)) - wanted - notBegun;
        if (spare != 0) {
            return spare > 0 ? left : 0;
        }
        return (tractors & ~picked.two) | (wanted > 0 ? begun : 0) | (notBegun > 0 ? otherPairs & ~picked.one : 0);
    }
}
