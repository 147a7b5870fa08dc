package shuangsheng;

import java.io.IOException;

/**
 * The network for observations 1 and 2. Its three heads are the policy, the belief and the outcome. Each suit's
 * encoding is combined with the trunk, and from that come the beliefs for its cards and the logits of its actions.
 */
final class RecallNetwork extends Network {
    private static final int[] CLUE_ROWS =
            Part.rowsOf(1, Part.HAND, Part.HAND, Part.UNSEEN, Part.PLAYED, Part.PASSED_CHEAPER, Part.PASSED_WINNERS);
    private static final int[] KNOWN_ROWS = Part.rowsOf(1, Part.KNOWN, Part.KNOWN);
    /** A belief has a column for each plain card of a suit, and then for the level cards and the jokers. */
    private static final int COLUMNS = Order.SUIT_LENGTH + Order.SLOTS - Order.FIRST_LEVEL_SLOT;
    private static final double MIN_SUIT_SHARE = 0.25;

    private final int[] tableRows = Part.rowsOf(observationVersion,
            Part.PHASE, Part.LAST_BIDDER_DEALS, Part.LEVEL_TRACTORS, Part.KITTY_MULTIPLIER,
            Part.THROW_PENALTY, Part.KITTY_FLIPPED, Part.WORTH_STEPS, Part.TRICK_GIVEN);
    private final int[] suitRows = Part.rowsOf(observationVersion, Part.SUIT_IS_SIDE, Part.SUIT_TOP_UNSEEN,
            Part.SUIT_SHARE, Part.SUIT_PASSED_WINNERS, Part.LADDER_OWN, Part.SUIT_HANDED_ON);
    private final int[] actionRows = Part.rowsOf(observationVersion,
            Part.ACTION_SUIT, Part.ACTION_BID_SURPLUS, Part.ACTION_RANK, Part.ACTION_OUTBID_BY);
    private final Encoder encoder;
    private final Layer fromTrunk;
    private final Layer fromSuit;
    private final Layer context;
    private final Layer fromAction;
    private final Layer scorer;
    private final Layer query;
    private final Layer belief;
    private final Layer clues;
    private final Layer outcome;
    /** Null if the weights have no guesser. */
    private final Guesser guesser;

    RecallNetwork(WeightsReader weights) throws IOException {
        super(weights);
        int depth = weights.count();
        encoder = new Encoder(weights, depth, tableRows.length, suitRows.length);
        fromTrunk = weights.layer(encoder.width, encoder.suitWidth);
        fromSuit = weights.layer(encoder.suitWidth, encoder.suitWidth);
        context = weights.layer(encoder.suitWidth);
        fromAction = weights.scaledLayer(actionRows.length);
        WeightsReader.checkSizes(fromAction.outputs() == context.outputs());
        scorer = weights.layer(context.outputs());
        query = weights.layer(encoder.width, scorer.outputs());
        belief = weights.layer(encoder.suitWidth, PLACES * COLUMNS);
        clues = weights.layer(CLUE_ROWS.length, PLACES);
        outcome = weights.layer(encoder.width, SCORES.length);
        // Format 2 always holds a critic, as deep as the policy.
        Critic stored = weights.format == 2 ? new Critic(weights, depth) : null;
        critic = !weights.hasCritic ? null : stored != null ? stored : new Critic(weights, weights.count());
        guesser = !weights.hasGuesser ? null : new Guesser(weights, tableRows.length + encoder.width,
                suitRows.length + encoder.suitWidth, CLUE_ROWS.length + KNOWN_ROWS.length);
        weights.end();
    }

    /** The trunk and the encoded suits of one observation, which the heads share. */
    private final class Encoding {
        final float[] trunk;
        private final float[][] encoded = new float[Order.SUITS][];
        private final float[] trunkContext;
        private final ActivationCache cache;

        Encoding(Observation observation, ActivationCache cache) {
            this.cache = cache;
            float[][] features = new float[Order.SUITS][];
            for (int suit = 0; suit < Order.SUITS; suit++) {
                features[suit] = observation.column(suitRows, suit);
                int key = ActivationCache.ENCODED_SUIT + suit;
                float[] known = cache.get(key, features[suit]);
                encoded[suit] = known == null ? cache.put(key, features[suit], encoder.suit(features[suit])) : known;
            }
            trunk = encoder.trunk(observation.column(tableRows, 0), features, encoded);
            trunkContext = fromTrunk.apply(trunk);
        }

        float[] suit(int suit) {
            return relu(add(cache.applied(fromSuit, ActivationCache.DECODED_SUIT + suit, encoded[suit]), trunkContext));
        }
    }

    @Override
    float[] logits(Observation observation, ActivationCache cache) {
        Encoding encoding = new Encoding(observation, cache);
        float[] queryVector = query.apply(encoding.trunk);
        float[][] contexts = new float[Order.SUITS][];
        float[] logits = maskedLogits();
        for (long left = observation.allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            int suit = observation.get(Part.ACTION_SUIT, action);
            if (observation.get(Part.ACTION_IS_RASH, action) == 0) {
                if (contexts[suit] == null) {
                    contexts[suit] = context.apply(encoding.suit(suit));
                }
                float[] own = cache.applied(fromAction, action, observation.column(actionRows, action));
                logits[action] = dot(relu(scorer.apply(relu(add(own, contexts[suit])))), queryVector);
            }
        }
        return logits;
    }

    @Override
    double[] outcome(Observation observation) {
        return softmax(outcome.apply(new Encoding(observation, new ActivationCache()).trunk));
    }

    @Override
    double[][] beliefs(Observation observation) {
        Encoding encoding = new Encoding(observation, new ActivationCache());
        float[][] learned = new float[Order.SUITS][];
        float[][] suits = new float[Order.SUITS][];
        for (int suit = 0; suit < Order.SUITS; suit++) {
            float[] decoded = encoding.suit(suit);
            learned[suit] = belief.apply(decoded);
            suits[suit] = concat(observation.column(suitRows, suit), decoded);
        }
        float[] tableFeatures = concat(observation.column(tableRows, 0), encoding.trunk);
        float[][] contexts = guesser == null ? null : guesser.contexts(tableFeatures, suits);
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
                float points = observation.order.points(Cards.NONE.plus(slot)) / 10f;
                logits = add(logits, guesser.correction(contexts[suit], slot, bytes, logits, points));
            }
            guesses[slot] = softmax(logits);
        }
        return Belief.from(guesses, observation);
    }
}
