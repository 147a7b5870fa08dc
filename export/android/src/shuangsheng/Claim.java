package shuangsheng;

/**
 * Finds out whether the leader's team can take every trick that is left, and plays them, for {@link Match#finish}.
 *
 * <p>It looks for an order of leads that nobody can beat, such as the top trumps first and then the side suits. The
 * other seats are taken to keep their best cards for as long as the rules allow, so a claim that holds is sure. It
 * misses those that need the lead to pass between the partners in a certain way.
 */
final class Claim {
    private Claim() {}

    /** Whether the leader's team can take every trick that is left, however the other three seats play. */
    static boolean holds(Deal deal) {
        Table table = deal.table;
        if (deal.isOver || table.phase != View.Ask.PLAY || table.isFollowing()) {
            return false;
        }
        boolean attacks = table.attacks(deal.seat);
        if (attacks && table.rules.jackHook && table.level == Rank.JACK) {
            return false; // which cards take the last trick still decides the hook
        }
        Cards team = deal.hands[deal.seat].plus(deal.hands[(deal.seat + 2) % 4]);
        Cards rivals = deal.hands[(deal.seat + 1) % 4].plus(deal.hands[(deal.seat + 3) % 4]);
        // The attackers' last lead sets the kitty's multiplier, and can be planned only if one seat keeps the lead.
        return plannedLead(deal) != null || !attacks && isAbove(table.order, team, rivals);
    }

    /** Whether none of the {@code others} can beat or trump any of the {@code cards}. */
    private static boolean isAbove(Order order, Cards cards, Cards others) {
        for (long left = cards.one; left != 0; left &= left - 1) {
            int suit = order.suitOf(Bits.lowest(left));
            long trumps = suit == Order.TRUMPS ? 0 : order.slots(Order.TRUMPS);
            if ((others.one & (order.above(suit, order.stepOf(Bits.lowest(left))) | trumps)) != 0) {
                return false;
            }
        }
        return true;
    }

    /** A legal play for the seat to act, in a deal whose claim holds. */
    static Cards nextPlay(Deal deal) {
        Sight sight = deal.sight();
        if (!deal.table.isFollowing()) {
            Cards planned = plannedLead(deal);
            return planned == null ? Cards.NONE.plus(Bits.lowest(sight.hand.one)) : planned;
        }
        Cards picked = Cards.NONE;
        while (picked.size() < deal.table.leadSize) {
            picked = picked.plus(Bits.lowest(Legal.actions(sight, picked)));
        }
        return picked;
    }

    /**
     * The first lead of an order in which the leader takes every trick; null if none is found. Where the kitty's points
     * are at stake, the order must end with a lead that multiplies them most.
     */
    private static Cards plannedLead(Deal deal) {
        Table table = deal.table;
        if (!table.attacks(deal.seat) || table.order.points(deal.buried) == 0) {
            return firstLead(deal, Cards.NONE);
        }
        boolean throwsAll = table.rules.throwsAllowed && table.rules.kittyMultiplier == Rules.KittyMultiplier.LEAD;
        Cards first = null;
        int longest = 1;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            Cards held = deal.hands[deal.seat].within(table.order.slots(suit));
            Cards last = throwsAll ? held : table.shapes.firstPart(held);
            if (last.size() > longest || last.size() == longest && first == null) {
                longest = last.size();
                first = firstLead(deal, longest == 1 ? Cards.NONE : last);
            }
        }
        return first;
    }

    /** As {@link #plannedLead}, for an order that ends with some cards. A lead never makes a later one less safe. */
    private static Cards firstLead(Deal deal, Cards last) {
        Cards early = deal.hands[deal.seat].minus(last);
        Cards first = null;
        for (Cards led = Cards.NONE; !led.equals(early); ) {
            Cards next = safePart(deal, early.minus(led), led);
            if (next == null) {
                return null;
            }
            first = first == null ? next : first;
            led = led.plus(next);
        }
        for (Cards left = last; !left.isEmpty(); left = left.minus(deal.table.shapes.firstPart(left))) {
            if (!isSafe(deal, deal.table.shapes.firstPart(left), early)) {
                return null;
            }
        }
        return first == null ? last : first;
    }

    /** A single card, pair or tractor of some cards that is sure to win after the cards {@code led}; else null. */
    private static Cards safePart(Deal deal, Cards cards, Cards led) {
        for (int suit = Order.TRUMPS; suit >= 0; suit--) {
            for (Cards left = cards.within(deal.table.order.slots(suit)); !left.isEmpty(); ) {
                Cards part = deal.table.shapes.firstPart(left);
                if (isSafe(deal, part, led)) {
                    return part;
                }
                left = left.minus(part);
            }
        }
        return null;
    }

    private static boolean isSafe(Deal deal, Cards part, Cards led) {
        int suit = deal.table.order.suitOf(part);
        for (int turn = 1; turn < 4; turn++) {
            Cards hand = deal.hands[(deal.seat + turn) % 4];
            if (mayStillHold(deal.table, hand, led, suit, part, deal.table.order.topStep(part.one))
                    || suit != Order.TRUMPS && mayStillHold(deal.table, hand, led, Order.TRUMPS, part, -1)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a hand that has followed the cards {@code led} may still have a part's shape, in a suit above a step. */
    private static boolean mayStillHold(Table table, Cards hand, Cards led, int suit, Cards part, int step) {
        Cards held = hand.within(table.order.slots(suit));
        Cards drawn = led.within(table.order.slots(suit));
        return held.size() - drawn.size() >= part.size()
                && Math.max(0, held.pairCount() - drawn.pairCount()) >= part.pairCount()
                && table.shapes.partsAbove(held, suit, part.size(), step) > 0;
    }
}
