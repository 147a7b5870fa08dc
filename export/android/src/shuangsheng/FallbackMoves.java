package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds a move when an app's {@link MoveCheck} refuses all of the policy's. The policy and the search propose only
 * moves that are legal in the library, and the app may want others, so this offers plain sets of cards from the hand.
 *
 * <p>A hand has millions of such sets. It tries the first ones in several orderings of the hand, each of which suits
 * some kind of house rule.
 */
final class FallbackMoves {
    private static final int TRIES_PER_ORDERING = 10000;
    private static final int ORDERINGS = 9;
    private static final int MAX_BID_OR_LEAD = 4;

    private final Sight sight;
    private final Host host;
    private int triesLeft;

    FallbackMoves(Sight sight, Host host) {
        this.sight = sight;
        this.host = host;
    }

    /** An accepted move, close to the wanted one if possible. Null if none of at most 200,000 is accepted. */
    Cards near(Cards wanted) {
        boolean isBidOrLead = sight.table.phase != View.Ask.BURY && !sight.table.isFollowing();
        Cards found = isBidOrLead ? null : swapped(wanted);
        int minSize = !isBidOrLead ? wanted.size() : sight.table.phase == View.Ask.BID ? 0 : 1;
        for (int size = minSize; size <= (isBidOrLead ? MAX_BID_OR_LEAD : minSize); size++) {
            for (int ordering = 0; ordering < (isBidOrLead ? 2 : ORDERINGS) && found == null; ordering++) {
                triesLeft = TRIES_PER_ORDERING;
                found = firstAccepted(Cards.NONE, size, slots(sight.hand, ordering), 0);
            }
        }
        return found;
    }

    /** An accepted move that differs from the wanted one in one card, or in two. Null if there is none. */
    private Cards swapped(Cards wanted) {
        List<Integer> own = slots(wanted, 0);
        List<Integer> others = slots(sight.hand.minus(wanted), 0);
        Cards found = null;
        triesLeft = TRIES_PER_ORDERING;
        for (int gap = 0; gap < own.size(); gap++) {
            for (int first = 0; first + gap < own.size() && found == null; first++) {
                Cards gone = Cards.NONE.plus(own.get(first));
                gone = gap == 0 ? gone : gone.plus(own.get(first + gap));
                found = firstAccepted(wanted.minus(gone), wanted.size(), others, 0);
            }
        }
        return found;
    }

    /** The first accepted move of this size that adds cards from {@code slots[start]} on to the picked ones. */
    private Cards firstAccepted(Cards picked, int size, List<Integer> slots, int start) {
        if (picked.size() == size) {
            return triesLeft-- > 0 && host.accepts(picked) ? picked : null;
        }
        Cards found = null;
        int last = slots.size() - size + picked.size();
        for (int index = start; index <= last && found == null && triesLeft > 0; index++) {
            if (index == start || !slots.get(index).equals(slots.get(index - 1))) {
                found = firstAccepted(picked.plus(slots.get(index)), size, slots, index + 1);
            }
        }
        return found;
    }

    /** The cards' slots, one for each copy, sorted by an ordering. */
    private List<Integer> slots(Cards cards, int ordering) {
        List<Integer> keys = new ArrayList<>();
        for (Card card : sight.order.list(cards)) {
            keys.add(64 * sortKey(card, ordering) + sight.order.slotOf(card));
        }
        Collections.sort(keys);
        for (int index = 0; index < keys.size(); index++) {
            keys.set(index, keys.get(index) & 63);
        }
        return keys;
    }

    /** Lower keys come first. Each comment names what an ordering prefers. Most put the led suit before all else. */
    private int sortKey(Card card, int ordering) {
        Table table = sight.table;
        int slot = sight.order.slotOf(card);
        int suit = sight.order.suitOf(slot);
        int offSuit = table.isFollowing() && suit != table.leadSuit ? 1000 : 0;
        int single = Bits.has(sight.hand.two, slot) ? 0 : 100;
        int sideCard = suit == Order.TRUMPS ? 0 : 200;
        int height = sight.order.stepOf(slot) + (200 - sideCard) / 10;
        Card led = sight.order.cardAt(table.isFollowing() ? Bits.lowest(table.trick[table.leader].one) : slot);
        int[] keys = {
            offSuit + height, // the lowest cards
            offSuit + single - height, // pairs, the highest first
            offSuit + 10 * card.points() + height, // no points
            offSuit + sideCard + height, // low trumps
            offSuit + sideCard + single - height, // high pairs of trumps
            offSuit - height, // the highest cards
            offSuit - 10 * card.points() + height, // the most points
            (card.suit() == led.suit() ? 0 : 1000) + single + height, // the printed suit of the lead
            10 * card.points() + height, // no points, in any suit
        };
        return keys[ordering];
    }
}
