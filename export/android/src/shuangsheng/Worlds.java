package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Guesses where the unseen cards lie, within what each seat has shown and lacked. It counts the weighted ways to deal
 * out the rest from every card and every amount of room, and then draws card by card. A <i>place</i> is 0 to 2 for the
 * next seat, the partner and the seat before, or 3 for the kitty with the cards not yet drawn.
 */
final class Worlds {
    private static final int NOWHERE = 4;
    /** The places of a card's two copies. */
    private static final int[] FIRST = {0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 0, 1, 2, 3};
    private static final int[] SECOND = {0, 1, 2, 3, 1, 2, 3, 2, 3, 3, NOWHERE, NOWHERE, NOWHERE, NOWHERE};
    /** Rows of zeros, which stand for less than no room. */
    private static final int MARGIN = 2;
    private static final double LEAST_BELIEF = 1e-3;
    private static final int PATIENCE = 50;

    private final Sight sight;
    private final Cards unseen;
    private final int[] slots;
    private final int[] sizes = new int[4];
    /** By place. The largest has none: it takes what the others leave. */
    private final int[] strides = new int[5];
    private final int[] lengths = new int[3];
    private final float[][] weights;
    private final float[][] ways;

    /** Without a belief, every possible world is as likely as a shuffle makes it. */
    Worlds(Sight sight, Network network) {
        this.sight = sight;
        unseen = sight.unseen();
        slots = new int[Bits.count(unseen.one)];
        for (int slot = 0, card = 0; slot < Order.SLOTS; slot++) {
            if (Bits.has(unseen.one, slot)) {
                slots[card++] = slot;
            }
        }
        sizes[3] = unseen.size();
        int largest = 3;
        for (int place = 0; place < 3; place++) {
            sizes[place] = sight.cardsHeld(sight.seatAt(place + 1));
            sizes[3] -= sizes[place];
        }
        for (int place = 0; place < 3; place++) {
            largest = sizes[place] > sizes[largest] ? place : largest;
        }
        int cells = 1;
        for (int place = 0, axis = 0; place < 4; place++) {
            if (place != largest) {
                strides[place] = cells;
                lengths[axis] = sizes[place] + 1 + MARGIN;
                cells *= lengths[axis++];
            }
        }
        weights = new float[slots.length][FIRST.length];
        ways = new float[slots.length + 1][];
        double[][] beliefs = network.hasBelief ? network.beliefs(network.observe(sight)) : null;
        weigh(beliefs, network.hasBelief && network.groups.contains(Part.Group.CARDS), least(), most());
        for (int seat = 0; seat < 4; seat++) {
            keepWithin(Burials.reach(sight, seat), Burials.wandering(sight, seat));
        }
        if (!count(cells)) { // as when a host's rules are not ours
            weigh(null, false, Table.noCards(), new Cards[] {Cards.ALL, Cards.ALL, Cards.ALL, Cards.ALL});
            count(cells);
        }
    }

    /** So many, or fewer if the deadline passes. */
    List<World> draw(int count, Random random, Deadline deadline) {
        List<World> worlds = new ArrayList<>();
        while (worlds.size() < count && !deadline.hasPassed()) {
            worlds.add(draw(random));
        }
        return worlds;
    }

    World draw(Random random) {
        World world = drawOnce(random);
        for (int tries = 0; tries < PATIENCE && !world.fitsBurials(); tries++) {
            world = drawOnce(random);
        }
        return world;
    }

    private World drawOnce(Random random) {
        Cards[] places = {Cards.NONE, Cards.NONE, Cards.NONE, sight.buried, Cards.NONE};
        int room = ways[0].length - 1;
        for (int card = 0; card < slots.length; card++) {
            double total = 0;
            int chosen = 0;
            for (int placing = 0; placing < FIRST.length; placing++) {
                double weight = weights[card][placing] * (double) ways[card + 1][room - shift(placing)];
                total += weight;
                chosen = weight > 0 && random.nextDouble() * total < weight ? placing : chosen;
            }
            room -= shift(chosen);
            places[FIRST[chosen]] = places[FIRST[chosen]].plus(slots[card]);
            places[SECOND[chosen]] = places[SECOND[chosen]].plus(slots[card]);
        }
        Cards[] hands = new Cards[4];
        for (int turn = 0; turn < 4; turn++) {
            hands[sight.seatAt(turn)] = turn == 0 ? sight.hand : places[turn - 1];
        }
        List<Card> undrawn = sight.table.isDrawing() ? sight.order.list(places[3]) : new ArrayList<Card>();
        // Not by Collections.shuffle, whose order differs between platforms.
        for (int left = undrawn.size(); left > 1; left--) {
            Collections.swap(undrawn, left - 1, random.nextInt(left));
        }
        Card[] deck = new Card[Table.DRAWN + Table.KITTY];
        for (int index = 0; index < undrawn.size(); index++) {
            deck[sight.table.dealt + index] = undrawn.get(index);
        }
        return new World(sight, hands, places[3], deck);
    }

    private int shift(int placing) {
        return strides[FIRST[placing]] + strides[SECOND[placing]];
    }

    private Cards[] least() {
        Cards[] least = Table.noCards();
        for (int place = 0; place < 3; place++) {
            int seat = sight.seatAt(place + 1);
            least[place] = sight.memory.known[seat];
            if (Burials.reach(sight, seat) != 0) { // it may have buried what it showed before
                least[place] = least[place].minus(sight.table.shown(seat).minus(sight.table.memory.played[seat]));
            }
        }
        return least;
    }

    private Cards[] most() {
        Cards[] most = {Cards.ALL, Cards.ALL, Cards.ALL, Cards.ALL};
        for (int place = 0; place < 3; place++) {
            int seat = sight.seatAt(place + 1);
            long cards = Order.ALL_SLOTS;
            long pairs = Order.ALL_SLOTS;
            for (int suit = 0; suit < Order.SUITS; suit++) {
                cards &= sight.memory.isVoid[seat][suit] ? ~sight.order.slots(suit) : -1;
                pairs &= sight.memory.hasNoPairs[seat][suit] ? ~sight.order.slots(suit) : -1;
            }
            // Nobody could beat a throw's parts that are smaller than what was led.
            for (int index = 0; index < sight.memory.plays.size(); index += 4) {
                Memory.Play lead = sight.memory.plays.get(index);
                int suit = sight.order.suitOf(lead.cards);
                for (Cards left = lead.tried.within(sight.order.slots(suit)); !left.isEmpty() && lead.seat != seat; ) {
                    Cards part = sight.table.shapes.firstPart(left);
                    left = left.minus(part);
                    long higher = sight.order.above(suit, sight.order.topStep(part.one));
                    higher = part.size() < lead.cards.size() ? higher : 0;
                    cards &= part.size() == 1 ? ~higher : -1;
                    pairs &= part.size() == 2 ? ~higher : -1;
                }
            }
            most[place] = new Cards(cards, cards & pairs);
        }
        return most;
    }

    private void weigh(double[][] beliefs, boolean countsShown, Cards[] least, Cards[] most) {
        for (int card = 0; card < slots.length; card++) {
            int slot = slots[card];
            for (int placing = 0; placing < FIRST.length; placing++) {
                boolean twins = SECOND[placing] != NOWHERE;
                int orders = twins && FIRST[placing] != SECOND[placing] ? 2 : 1;
                double weight = unseen.copies(slot) == (twins ? 2 : 1) ? orders : 0;
                for (int place = 0; place < 4; place++) {
                    int held = Observation.flag(FIRST[placing] == place) + Observation.flag(SECOND[placing] == place);
                    double belief = beliefs == null ? 1 : beliefs[slot][place];
                    // A belief is the mean of two copies. Where one was shown, the draw needs the other's chance.
                    boolean shown = place < 3 && sight.memory.known[sight.seatAt(place + 1)].copies(slot) == 1;
                    belief = twins && shown && countsShown ? 2 * belief - Belief.SHOWN_TRUST : belief;
                    belief = belief > LEAST_BELIEF ? belief : LEAST_BELIEF;
                    weight *= held == 0 ? 1 : held == 1 ? belief : belief * belief;
                    if (held < least[place].copies(slot) || held > Math.min(sizes[place], most[place].copies(slot))) {
                        weight = 0;
                    }
                }
                weights[card][placing] = (float) weight;
            }
        }
    }

    /** Rules out the placings that leave some of the cards outside these seats and the kitty. */
    private void keepWithin(int reach, Cards cards) {
        for (int card = 0; card < slots.length; card++) {
            for (int placing = 0; placing < FIRST.length && Bits.has(cards.one, slots[card]); placing++) {
                if (within(reach, FIRST[placing]) + within(reach, SECOND[placing]) < cards.copies(slots[card])) {
                    weights[card][placing] = 0;
                }
            }
        }
    }

    private int within(int reach, int place) {
        return place == NOWHERE ? 0 : reach >> (place == 3 ? Burials.KITTY : sight.seatAt(place + 1)) & 1;
    }

    /** Fills {@link #ways}, each row scaled to sum to 1, and says whether there is any. */
    private boolean count(int cells) {
        int start = MARGIN * (1 + lengths[0] + lengths[0] * lengths[1]);
        ways[slots.length] = new float[cells];
        ways[slots.length][start] = 1;
        for (int card = slots.length - 1; card >= 0; card--) {
            float[] here = ways[card] = new float[cells];
            for (int placing = 0; placing < FIRST.length; placing++) {
                add(here, weights[card][placing], ways[card + 1], shift(placing), start);
            }
            float total = 0;
            for (int line = start / lengths[0]; line < cells / lengths[0]; line++) {
                int margin = line % lengths[1] < MARGIN ? lengths[0] : MARGIN;
                for (int index = 0, cell = line * lengths[0]; index < lengths[0]; index++, cell++) {
                    total += here[cell] = index < margin ? 0 : here[cell];
                }
            }
            for (int cell = start; cell < cells && total > 0; cell++) {
                here[cell] /= total;
            }
        }
        return ways[0][cells - 1] > 0;
    }

    private static void add(float[] sums, float weight, float[] ahead, int shift, int start) {
        for (int cell = weight > 0 ? start : sums.length; cell < sums.length; cell++) {
            sums[cell] += weight * ahead[cell - shift];
        }
    }
}
