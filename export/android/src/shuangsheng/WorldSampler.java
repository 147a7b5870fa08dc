package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Draws worlds: guesses at where the unseen cards lie, which agree with what each seat has shown and lacked, and are
 * weighted by the network's belief.
 *
 * <p>A <i>place</i> is 0 to 2 for the next seat, the partner and the seat before, or 3 for the kitty with the undrawn
 * cards. A <i>placing</i> gives a place to each unseen copy of one card. Dynamic programming counts the weighted ways
 * to place the remaining cards, for every amount of room left in the places. A world is then drawn card by card.
 */
final class WorldSampler {
    /** The place of a second copy that is not unseen. */
    private static final int NOWHERE = 4;
    /** By placing, the place of a card's first copy. {@link #SECOND} has that of its second. */
    private static final int[] FIRST = {0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 0, 1, 2, 3};
    private static final int[] SECOND = {0, 1, 2, 3, 1, 2, 3, 2, 3, 3, NOWHERE, NOWHERE, NOWHERE, NOWHERE};
    /** Cells of 0 at the start of each axis of {@link #ways}, so that overfilling a place needs no bounds check. */
    private static final int MARGIN = 2;
    private static final double MIN_BELIEF = 1e-3;
    private static final int MAX_REDRAWS = 50;

    private final Sight sight;
    private final Cards unseen;
    private final int[] slots;
    private final int[] sizes = new int[4];
    /**
     * By place, its stride in a row of {@link #ways}. The largest place has no axis: it takes what the others leave.
     */
    private final int[] strides = new int[5];
    private final int[] lengths = new int[3];
    /** By card and placing: how likely that placing is, before the room is counted. */
    private final float[][] weights;
    /** By card, and by the room left in three places: the weight of all ways to place that card and the later ones. */
    private final float[][] ways;

    /** If the network has no belief, each possible world is as likely as a shuffle makes it. */
    WorldSampler(Sight sight, Network network) {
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
        boolean countsShown = network.hasBelief && network.groups.contains(Part.Group.CARDS);
        weighPlacings(beliefs, countsShown, cardsThatMustBeHeld(), cardsThatMayBeHeld());
        for (int seat = 0; seat < 4; seat++) {
            keepWithin(Burials.reach(sight, seat), Burials.wandering(sight, seat));
        }
        if (!countWays(cells)) { // no world fits the history, as can happen under an app's own rules
            weighPlacings(null, false, Table.noCards(), new Cards[] {Cards.ALL, Cards.ALL, Cards.ALL, Cards.ALL});
            countWays(cells);
        }
    }

    /** Draws {@code count} worlds, or fewer if the deadline passes. */
    List<World> draw(int count, Random random, Deadline deadline) {
        List<World> worlds = new ArrayList<>();
        while (worlds.size() < count && !deadline.hasPassed()) {
            worlds.add(draw(random));
        }
        return worlds;
    }

    World draw(Random random) {
        World world = drawOnce(random);
        for (int tries = 0; tries < MAX_REDRAWS && !world.fitsBurials(); tries++) {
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
        // Collections.shuffle is not used, since its order differs between platforms.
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

    private Cards[] cardsThatMustBeHeld() {
        Cards[] minimum = Table.noCards();
        for (int place = 0; place < 3; place++) {
            int seat = sight.seatAt(place + 1);
            minimum[place] = sight.memory.known[seat];
            if (Burials.reach(sight, seat) != 0) { // the seat may have buried the cards that it showed
                minimum[place] = minimum[place].minus(sight.table.shown(seat).minus(sight.table.memory.played[seat]));
            }
        }
        return minimum;
    }

    private Cards[] cardsThatMayBeHeld() {
        Cards[] maximum = {Cards.ALL, Cards.ALL, Cards.ALL, Cards.ALL};
        for (int place = 0; place < 3; place++) {
            int seat = sight.seatAt(place + 1);
            long cards = Order.ALL_SLOTS;
            long pairs = Order.ALL_SLOTS;
            for (int suit = 0; suit < Order.SUITS; suit++) {
                cards &= sight.memory.isVoid[seat][suit] ? ~sight.order.slots(suit) : -1;
                pairs &= sight.memory.hasNoPairs[seat][suit] ? ~sight.order.slots(suit) : -1;
            }
            // A throw fails at its smallest beatable part, so nobody could beat a part smaller than what was led.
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
            maximum[place] = new Cards(cards, cards & pairs);
        }
        return maximum;
    }

    private void weighPlacings(double[][] beliefs, boolean countsShown, Cards[] minimum, Cards[] maximum) {
        for (int card = 0; card < slots.length; card++) {
            int slot = slots[card];
            for (int placing = 0; placing < FIRST.length; placing++) {
                boolean twins = SECOND[placing] != NOWHERE;
                int orders = twins && FIRST[placing] != SECOND[placing] ? 2 : 1;
                double weight = unseen.copies(slot) == (twins ? 2 : 1) ? orders : 0;
                for (int place = 0; place < 4; place++) {
                    int held = Observation.flag(FIRST[placing] == place) + Observation.flag(SECOND[placing] == place);
                    double belief = beliefs == null ? 1 : beliefs[slot][place];
                    // A belief averages a card's two copies. If one was shown, recover the other's chance.
                    boolean shown = place < 3 && sight.memory.known[sight.seatAt(place + 1)].copies(slot) == 1;
                    belief = twins && shown && countsShown ? 2 * belief - Belief.SHOWN_TRUST : belief;
                    belief = belief > MIN_BELIEF ? belief : MIN_BELIEF;
                    weight *= held == 0 ? 1 : held == 1 ? belief : belief * belief;
                    int most = Math.min(sizes[place], maximum[place].copies(slot));
                    if (held < minimum[place].copies(slot) || held > most) {
                        weight = 0;
                    }
                }
                weights[card][placing] = (float) weight;
            }
        }
    }

    /** Rules out the placings that put any of these cards outside the places in {@code reach}. */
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

    /** Fills {@link #ways}, with each row scaled to sum to 1. False if no world is possible. */
    private boolean countWays(int cells) {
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
