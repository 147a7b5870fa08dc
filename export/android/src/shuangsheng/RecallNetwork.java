package shuangsheng;

import java.io.IOException;

/** The network for observations 1 and 2. It adds two heads to the policy: the belief and the outcome. */
final class RecallNetwork extends RecallPolicy {
    private static final int[] CLUE_ROWS = Part.rowsOf(Part.groupsOf(1),
            Part.HAND, Part.HAND, Part.UNSEEN, Part.PLAYED, Part.PASSED_CHEAPER, Part.PASSED_WINNERS);
    private static final int[] KNOWN_ROWS = Part.rowsOf(Part.groupsOf(1), Part.KNOWN, Part.KNOWN);
    /** A belief has a column for each plain card of a suit, and then for the level cards and the jokers. */
    private static final int COLUMNS = Order.SUIT_LENGTH + Order.SLOTS - Order.FIRST_LEVEL_SLOT;
    private static final double MIN_SUIT_SHARE = 0.25;

    private final Layer belief;
    private final Layer clues;
    private final Layer outcome;
    /** Null if the weights have no guesser. */
    private final Guesser guesser;

    RecallNetwork(WeightsReader weights) throws IOException {
        super(weights, weights.groups);
        hasBelief = weights.hasBelief;
        hasOutcome = weights.hasOutcome;
        belief = weights.layer(encoder.suitWidth, PLACES * COLUMNS);
        clues = weights.layer(CLUE_ROWS.length, PLACES);
        outcome = weights.layer(encoder.width, SCORES.length);
        // Formats 2 and 3 hold the critic here. In format 2 there always is one, as deep as the policy.
        if (weights.format == 2 || weights.format == 3 && weights.hasCritic) {
            Critic stored = new Critic(weights, weights.format == 2 ? depth : weights.count());
            critic = weights.hasCritic ? stored : null;
        }
        guesser = !weights.hasGuesser ? null : new Guesser(weights, tableRows.length + encoder.width,
                suitRows.length + encoder.suitWidth, CLUE_ROWS.length + KNOWN_ROWS.length);
    }

    @Override
    Inference inference() {
        return new AllHeads();
    }

    private final class AllHeads extends Pass {
        private final float[] outcomeLogits = new float[SCORES.length];
        private final double[] chances = new double[SCORES.length];

        @Override
        double[] outcome(Observation observation) {
            encode(observation);
            return softmax(outcome.apply(body.trunk, outcomeLogits), chances);
        }

        @Override
        double[][] beliefs(Observation observation) {
            encode(observation);
            float[][] learned = new float[Order.SUITS][];
            float[][] suits = new float[Order.SUITS][];
            for (int suit = 0; suit < Order.SUITS; suit++) {
                float[] decoded = decoded(suit).dense();
                learned[suit] = belief.apply(decoded);
                suits[suit] = concat(observation.column(suitRows, suit), decoded);
            }
            float[] tableFeatures = concat(observation.column(tableRows, 0), body.trunk.dense());
            float[][] contexts = guesser == null ? null : guesser.contexts(tableFeatures, suits);
            Sparse scratch = guesser == null ? null : guesser.newInputs();
            double[][] guesses = new double[Order.SLOTS][];
            for (int slot = 0; slot < Order.SLOTS; slot++) {
                int suit = observation.order.suitOf(slot);
                int column = slot % Order.SUIT_LENGTH + (slot < Order.FIRST_LEVEL_SLOT ? 0 : Order.SUIT_LENGTH);
                float[] seen = observation.column(CLUE_ROWS, slot);
                float[] logits = clues.apply(seen);
                for (int place = 0; place < PLACES; place++) {
                    double share = observation.get(Part.SUIT_SHARE, place, suit) + MIN_SUIT_SHARE;
                    logits[place] += learned[suit][place * COLUMNS + column] + (float) StrictMath.log(share);
                }
                if (guesser != null && observation.get(Part.UNSEEN, slot) > 0) {
                    float[] bytes = concat(seen, observation.column(KNOWN_ROWS, slot));
                    float points = observation.order.cardAt(slot).points() / 10f;
                    logits = add(logits, guesser.correction(scratch, contexts[suit], slot, bytes, logits, points));
                }
                guesses[slot] = softmax(logits);
            }
            return Belief.from(guesses, observation);
        }
    }
}
