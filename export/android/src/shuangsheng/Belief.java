package shuangsheng;

import static shuangsheng.Network.PLACES;

/** From the network's guess at each card to its belief. */
final class Belief {
    /** A dealer may have buried a card that it showed. */
    static final double SHOWN_TRUST = 0.99;
    private static final int KITTY = PLACES - 1;
    private static final int ROUNDS = 4;
    /** In a place, so that a history that does not add up rules nothing out. */
    private static final double LEAST_CARDS = 0.02;

    private Belief() {}

    /** By slot, the chance of each place for one unseen copy, from the guesses for one not shown, which it changes. */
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

    /** Cards are guessed one by one, so scale their chances towards what each place really holds (Sinkhorn). */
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
                guess[place] *= Math.max(LEAST_CARDS, room[place]) / Math.max(LEAST_CARDS, held[place]);
                total += guess[place];
            }
            for (int place = 0; place < PLACES; place++) {
                guess[place] /= total;
            }
        }
    }
}
