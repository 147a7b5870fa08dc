package shuangsheng;

import static shuangsheng.Network.PLACES;

/** Turns the network's guess at each card into its <i>belief</i>: the chance of each place for each unseen card. */
final class Belief {
    /** The chance that a seat still holds a card that it showed. It is under 1, since a dealer may have buried it. */
    static final double SHOWN_TRUST = 0.99;
    private static final int KITTY = PLACES - 1;
    private static final int ROUNDS = 4;
    /** The fewest cards that a place is taken to hold, so that a history that does not add up rules nothing out. */
    private static final double MIN_ROOM = 0.02;

    private Belief() {}

    /**
     * By slot, the chance of each place for one unseen copy of the card. {@code guesses} has those chances for a copy
     * that nobody has shown, and is overwritten.
     */
    static double[][] from(double[][] guesses, Observation observation) {
        double[][] beliefs = new double[Order.SLOTS][PLACES];
        double[] unshown = new double[Order.SLOTS];
        double[] room = {Table.HAND, Table.HAND, Table.HAND, -3 * Table.HAND};
        for (int slot = 0; slot < Order.SLOTS; slot++) {
            unshown[slot] = observation.get(Part.UNSEEN, slot);
            for (int place = 0; place < KITTY; place++) {
                beliefs[slot][place] = SHOWN_TRUST * observation.get(Part.KNOWN, place + 1, slot);
                unshown[slot] -= beliefs[slot][place];
                double taken = beliefs[slot][place] + observation.get(Part.PLAYED, place + 1, slot);
                room[place] -= taken;
                room[KITTY] += taken;
            }
            room[KITTY] += unshown[slot];
        }
        for (int round = 0; round < ROUNDS && observation.get(Part.PHASE, View.Ask.PLAY.ordinal(), 0) > 0; round++) {
            balance(guesses, unshown, room);
        }
        for (int slot = 0; slot < Order.SLOTS; slot++) {
            int copies = Math.max(1, observation.get(Part.UNSEEN, slot));
            for (int place = 0; place < PLACES; place++) {
                beliefs[slot][place] = (beliefs[slot][place] + unshown[slot] * guesses[slot][place]) / copies;
            }
        }
        return beliefs;
    }

    /** One Sinkhorn step: scales the cards' chances so that each place's total comes nearer to its number of cards. */
    private static void balance(double[][] guesses, double[] unshown, double[] room) {
        double[] held = new double[PLACES];
        for (int slot = 0; slot < Order.SLOTS; slot++) {
            for (int place = 0; place < PLACES; place++) {
                held[place] += unshown[slot] * guesses[slot][place];
            }
        }
        for (double[] guess : guesses) {
            double total = 0;
            for (int place = 0; place < PLACES; place++) {
                guess[place] *= Math.max(MIN_ROOM, room[place]) / Math.max(MIN_ROOM, held[place]);
                total += guess[place];
            }
            for (int place = 0; place < PLACES; place++) {
                guess[place] /= total;
            }
        }
    }
}
