package shuangsheng;

/** Finds out whether the rest of a deal is a foregone conclusion, and plays it, for {@link Match#finish}. */
final class Claim {
    private Claim() {}

    /** Whether the leader's team takes every trick that is left, in whatever order the cards are played. */
    static boolean holds(Deal deal) {
        Table table = deal.table;
        if (deal.isOver || table.phase != View.Ask.PLAY || table.isFollowing()) {
            return false;
        }
        boolean attacks = table.attacks(deal.seat);
        if (attacks && table.rules.jackHook && table.level == Rank.JACK) {
            return false; // which cards take the last trick still decides the hook
        }
        Cards own = deal.hands[deal.seat];
        Cards partners = deal.hands[(deal.seat + 2) % 4];
        Cards rivals = deal.hands[(deal.seat + 1) % 4].plus(deal.hands[(deal.seat + 3) % 4]);
        // The attackers' last lead sets the kitty's multiplier, and can be planned only if one seat keeps the lead.
        return isAbove(table.order, own, rivals)
                && (isAbove(table.order, own, partners) || !attacks && isAbove(table.order, partners, rivals));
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

    /** A legal play for the seat to act. A leader keeps for the last trick what multiplies the kitty most. */
    static Cards nextPlay(Deal deal) {
        Sight sight = deal.sight();
        if (!deal.table.isFollowing()) {
            Cards others = sight.hand.minus(lastLead(sight));
            return others.isEmpty() ? sight.hand : Cards.NONE.plus(Bits.lowest(others.one));
        }
        Cards picked = Cards.NONE;
        while (picked.size() < deal.table.leadSize) {
            picked = picked.plus(Bits.lowest(Legal.actions(sight, picked)));
        }
        return picked;
    }

    private static Cards lastLead(Sight sight) {
        Rules rules = sight.table.rules;
        boolean throwsAll = rules.throwsAllowed && rules.kittyMultiplier == Rules.KittyMultiplier.LEAD
                && sight.table.attacks(sight.seat);
        Cards longest = Cards.NONE;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            Cards held = sight.hand.within(sight.order.slots(suit));
            Cards lead = throwsAll || held.isEmpty() ? held : sight.table.shapes.firstPart(held);
            longest = lead.size() > longest.size() ? lead : longest;
        }
        return longest;
    }
}
