package shuangsheng;

import java.util.Arrays;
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
    /** By placing and place, how many copies go there. */
    private static final int[][] COPIES = new int[FIRST.length][NOWHERE + 1];
    private static final double MIN_BELIEF = 1e-3;
    private static final int MAX_REDRAWS = 50;

    static {
        for (int placing = 0; placing < FIRST.length; placing++) {
            COPIES[placing][FIRST[placing]]++;
            COPIES[placing][SECOND[placing]]++;
        }
    }

    private final Sight sight;
    private final Cards unseen;
    private final int[] slots;
    private final int[] sizes = new int[4];
    /** By place, its stride in {@link #ways}. */
    private final int[] strides = new int[4];
    /** By placing, how far back in {@link #ways} it leads. */
    private final int[] shifts = new int[FIRST.length];
    /** By card and placing: how likely that placing is, before the room is counted. */
    private final float[][] weights;
    /**
     * By the room left in each place: the weight of all ways to fill it. One table serves all cards, since the total
     * room tells which cards are still to be placed. The cells of one total share a factor that keeps them in range.
     */
    private final float[] ways;
    /** The running totals of {@link #drawPlacing}. */
    private final double[] totals = new double[FIRST.length];

    /** If the network has no belief, each possible world is as likely as a shuffle makes it. */
    WorldSampler(Sight sight, Inference policy) {
        this.sight = sight;
        unseen = sight.unseen();
        slots = new int[Bits.count(unseen.one)];
        for (int slot = 0, card = 0; slot < Order.SLOTS; slot++) {
            if (Bits.has(unseen.one, slot)) {
                slots[card++] = slot;
            }
        }
        sizes[3] = unseen.size();
        for (int place = 0; place < 3; place++) {
            sizes[place] = sight.cardsHeld(sight.seatAt(place + 1));
            sizes[3] -= sizes[place];
        }
        int cells = 1;
        for (int place = 0; place < 4; place++) {
            strides[place] = cells;
            cells *= sizes[place] + 1;
            for (int placing = 0; placing < FIRST.length; placing++) {
                shifts[placing] += COPIES[placing][place] * strides[place];
            }
        }
        weights = new float[slots.length][FIRST.length];
        ways = new float[cells];
        Network network = policy.network;
        long allowed = Legal.actions(sight, Cards.NONE);
        double[][] beliefs = network.hasBelief ? policy.beliefs(network.observe(sight, Cards.NONE, allowed)) : null;
        boolean countsShown = network.hasBelief && network.groups.contains(Part.Group.CARDS);
        weighPlacings(beliefs, countsShown, cardsThatMustBeHeld(), cardsThatMayBeHeld());
        for (int seat = 0; seat < 4; seat++) {
            keepWithin(Burials.reach(sight, seat), Burials.wandering(sight, seat));
        }
        if (!countWays()) { // no world fits the history, as can happen under an app's own rules
            weighPlacings(null, false, Table.noCards(), new Cards[] {Cards.ALL, Cards.ALL, Cards.ALL, Cards.ALL});
            Arrays.fill(ways, 0);
            countWays();
        }
    }

    World draw(Random random) {
        World world = drawOnce(random);
        for (int tries = 0; tries < MAX_REDRAWS && !world.fitsBurials(); tries++) {
            world = drawOnce(random);
        }
        return world;
    }

    private World drawOnce(Random random) {
        Pile[] hands = Pile.four();
        Pile rest = new Pile().set(sight.buried);
        Pile[] places = {hands[sight.seatAt(1)], hands[sight.seatAt(2)], hands[sight.seatAt(3)], rest};
        hands[sight.seat].set(sight.hand);
        int[] room = {sizes[0], sizes[1], sizes[2], sizes[3], 1};
        int cell = ways.length - 1;
        for (int card = 0; card < slots.length; card++) {
            int placing = drawPlacing(weights[card], room, cell, random);
            cell -= shifts[placing];
            places[FIRST[placing]].add(slots[card]);
            room[FIRST[placing]]--;
            if (SECOND[placing] != NOWHERE) {
                places[SECOND[placing]].add(slots[card]);
                room[SECOND[placing]]--;
            }
        }
        return new World(sight, hands, rest, sight.table.isDrawing() ? deckWith(rest, random) : null);
    }

    /** Draws a card's placing, by its weight times that of the ways to fill the room that it leaves. */
    private int drawPlacing(float[] ofCard, int[] room, int cell, Random random) {
        double total = 0;
        for (int placing = 0; placing < FIRST.length; placing++) {
            if (ofCard[placing] > 0 && room[FIRST[placing]] > 0
                    && room[SECOND[placing]] >= COPIES[placing][SECOND[placing]]) {
                total += ofCard[placing] * (double) ways[cell - shifts[placing]];
            }
            totals[placing] = total;
        }
        double drawn = total * random.nextDouble();
        int placing = 0;
        while (totals[placing] <= drawn && totals[placing] < total) {
            placing++;
        }
        return placing;
    }

    /** A deck whose undrawn part is these cards, shuffled. */
    private Card[] deckWith(Cards rest, Random random) {
        List<Card> undrawn = sight.order.list(rest);
        // Collections.shuffle is not used, since its order differs between platforms.
        for (int left = undrawn.size(); left > 1; left--) {
            Collections.swap(undrawn, left - 1, random.nextInt(left));
        }
        Card[] deck = new Card[Table.DRAWN + Table.KITTY];
        for (int index = 0; index < undrawn.size(); index++) {
            deck[sight.table.dealt + index] = undrawn.get(index);
        }
        return deck;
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
            maximum[place] = cardsThatMayBeHeld(sight.seatAt(place + 1));
        }
        return maximum;
    }

    /** Goes back through the tricks. A seat that once lacked a pair holds no twin of a card that it played since. */
    private Cards cardsThatMayBeHeld(int seat) {
        Memory memory = sight.memory;
        long lacked = 0;
        long unpaired = 0;
        for (int suit = 0; suit < Order.SUITS; suit++) {
            lacked |= memory.isVoid[seat][suit] ? sight.order.slots(suit) : 0;
            unpaired |= memory.hasNoPairs[seat][suit] ? sight.order.slots(suit) : 0;
        }
        long playedSince = 0;
        for (int index = memory.playCount - 1; index >= 0; index--) {
            Memory.Play play = memory.plays[index];
            Memory.Play lead = memory.plays[index & ~3];
            int suit = sight.order.suitOf(lead.cards);
            if (play.seat == seat) {
                playedSince |= play.cards.one;
                boolean lackedPair = memory.hasNoPairs[seat][suit] && play.cards.pairCount() < lead.cards.pairCount();
                lacked |= lackedPair ? playedSince & sight.order.slots(suit) : 0;
            } else if (play == lead && Bits.hasSeveral(lead.tried.one)) {
                // A throw fails at its smallest beatable part, so nobody could beat a part smaller than what was led.
                for (Cards left = lead.tried.within(sight.order.slots(suit)); !left.isEmpty(); ) {
                    Cards part = sight.table.shapes.firstPart(left);
                    left = left.minus(part);
                    long higher = sight.order.above(suit, sight.order.topStep(part.one));
                    higher = part.size() < lead.cards.size() ? higher : 0;
                    lacked |= part.size() == 1 ? higher : part.size() == 2 ? higher & playedSince : 0;
                    unpaired |= part.size() == 2 ? higher : 0;
                }
            }
        }
        return new Cards(Order.ALL_SLOTS & ~lacked, Order.ALL_SLOTS & ~lacked & ~unpaired);
    }

    private void weighPlacings(double[][] beliefs, boolean countsShown, Cards[] minimum, Cards[] maximum) {
        for (int card = 0; card < slots.length; card++) {
            int slot = slots[card];
            for (int placing = 0; placing < FIRST.length; placing++) {
                boolean twins = SECOND[placing] != NOWHERE;
                int orders = twins && FIRST[placing] != SECOND[placing] ? 2 : 1;
                double weight = unseen.copies(slot) == (twins ? 2 : 1) ? orders : 0;
                for (int place = 0; place < 4 && weight > 0; place++) {
                    int held = COPIES[placing][place];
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

    /** Fills {@link #ways}, from the last card back. False if no world is possible. */
    private boolean countWays() {
        ways[0] = 1;
        double total = 1;
        for (int card = slots.length - 1, room = 0; card >= 0 && total > 0; card--) {
            room += unseen.copies(slots[card]);
            double scale = 1 / total;
            total = 0;
            for (int placing = 0; placing < FIRST.length; placing++) {
                total += weights[card][placing] > 0 ? addWays(placing, weights[card][placing] * scale, room) : 0;
            }
        }
        return ways[ways.length - 1] > 0;
    }

    /** Adds the ways that start with a placing to every cell with so much room in all. Returns their sum. */
    private double addWays(int placing, double scaledWeight, int room) {
        float[] cells = ways;
        int[] needs = COPIES[placing];
        int shift = shifts[placing];
        int step = strides[1] - strides[0];
        float weight = (float) scaledWeight;
        float sum = 0;
        for (int fourth = needs[3]; fourth <= sizes[3]; fourth++) {
            int leastThird = Math.max(needs[2], room - fourth - sizes[0] - sizes[1]);
            for (int third = leastThird, end = Math.min(sizes[2], room - fourth); third <= end; third++) {
                // The first two places share the rest. Along this line, the second gains what the first loses.
                int rest = room - fourth - third;
                int least = rest - sizes[0] > needs[1] ? rest - sizes[0] : needs[1];
                int most = rest - needs[0] < sizes[1] ? rest - needs[0] : sizes[1];
                int cell = fourth * strides[3] + third * strides[2] + rest + least * step;
                for (int left = most - least; left >= 0; left--, cell += step) {
                    float more = weight * cells[cell - shift];
                    cells[cell] += more;
                    sum += more;
                }
            }
        }
        return sum;
    }
}
