package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The last resort, when a host refuses all that the policy can think of: it offers sets of cards from the hand. There
 * are millions, so it goes through the hand in several orders, each of which suits some kind of house rule.
 */
final class HandSearch {
    private static final int TRIES_IN_EACH_ORDER = 10000;
    private static final int ORDERS = 9;
    private static final int LONGEST_OPENING = 4;

    private final Sight sight;
    private final Host host;
    private int triesLeft;

    HandSearch(Sight sight, Host host) {
        this.sight = sight;
        this.host = host;
    }

    /** Null if none of at most 200,000 moves is accepted. */
    Cards near(Cards wanted) {
        boolean opens = sight.table.phase != View.Ask.BURY && !sight.table.isFollowing();
        Cards found = opens ? null : swapped(wanted);
        int least = !opens ? wanted.size() : sight.table.phase == View.Ask.BID ? 0 : 1;
        for (int size = least; size <= (opens ? LONGEST_OPENING : least); size++) {
            for (int order = 0; order < (opens ? 2 : ORDERS) && found == null; order++) {
                triesLeft = TRIES_IN_EACH_ORDER;
                found = filled(Cards.NONE, size, slots(sight.hand, order), 0);
            }
        }
        return found;
    }

    /** The wanted move with one card changed, or two. */
    private Cards swapped(Cards wanted) {
        List<Integer> own = slots(wanted, 0);
        List<Integer> others = slots(sight.hand.minus(wanted), 0);
        Cards found = null;
        triesLeft = TRIES_IN_EACH_ORDER;
        for (int gap = 0; gap < own.size(); gap++) {
            for (int first = 0; first + gap < own.size() && found == null; first++) {
                Cards gone = Cards.NONE.plus(own.get(first));
                gone = gap == 0 ? gone : gone.plus(own.get(first + gap));
                found = filled(wanted.minus(gone), wanted.size(), others, 0);
            }
        }
        return found;
    }

    /** The first accepted move that adds cards from {@code start} on. */
    private Cards filled(Cards picked, int size, List<Integer> slots, int start) {
        if (picked.size() == size) {
            return triesLeft-- > 0 && host.accepts(picked) ? picked : null;
        }
        Cards found = null;
        int last = slots.size() - size + picked.size();
        for (int index = start; index <= last && found == null && triesLeft > 0; index++) {
            if (index == start || !slots.get(index).equals(slots.get(index - 1))) {
                found = filled(picked.plus(slots.get(index)), size, slots, index + 1);
            }
        }
        return found;
    }

    private List<Integer> slots(Cards cards, int order) {
        List<Integer> keys = new ArrayList<>();
        for (Card card : sight.order.list(cards)) {
            keys.add(64 * place(card, order) + sight.order.slotOf(card));
        }
        Collections.sort(keys);
        for (int index = 0; index < keys.size(); index++) {
            keys.set(index, keys.get(index) & 63);
        }
        return keys;
    }

    /** Where a card comes in an order: lower is sooner. Side cards come before trumps unless it says otherwise. */
    private int place(Card card, int order) {
        Table table = sight.table;
        int slot = sight.order.slotOf(card);
        int suit = sight.order.suitOf(slot);
        int elsewhere = table.isFollowing() && suit != table.leadSuit ? 1000 : 0;
        int single = Bits.has(sight.hand.two, slot) ? 0 : 100;
        int sideCard = suit == Order.TRUMPS ? 0 : 200;
        int low = sight.order.stepOf(slot) + (200 - sideCard) / 10;
        Card led = sight.order.cardAt(table.isFollowing() ? Bits.lowest(table.trick[table.leader].one) : slot);
        int[] places = {
            elsewhere + low,
            elsewhere + single - low,
            elsewhere + 10 * card.points() + low,
            elsewhere + sideCard + low,
            elsewhere + sideCard + single - low,
            elsewhere - low,
            elsewhere - 10 * card.points() + low,
            (card.suit() == led.suit() ? 0 : 1000) + single + low,
            10 * card.points() + low,
        };
        return places[order];
    }
}
