package shuangsheng;

import java.io.IOException;
import java.util.List;

/**
 * The layers of a {@link RecallNetwork} that give the logits. Each suit's encoding is combined with the trunk, and from
 * that come the logits of the suit's actions. By themselves, and small, they are a search's playout policy.
 */
class RecallPolicy extends Network {
    final int[] tableRows = Part.rowsOf(groups,
            Part.PHASE, Part.LAST_BIDDER_DEALS, Part.LEVEL_TRACTORS, Part.KITTY_MULTIPLIER,
            Part.THROW_PENALTY, Part.KITTY_FLIPPED, Part.WORTH_STEPS, Part.TRICK_GIVEN);
    final int[] suitRows = Part.rowsOf(groups, Part.SUIT_IS_SIDE, Part.SUIT_TOP_UNSEEN,
            Part.SUIT_SHARE, Part.SUIT_PASSED_WINNERS, Part.LADDER_OWN, Part.SUIT_HANDED_ON);
    private final int[] actionRows = Part.rowsOf(groups,
            Part.ACTION_SUIT, Part.ACTION_BID_SURPLUS, Part.ACTION_RANK, Part.ACTION_OUTBID_BY);
    final int depth;
    final Encoder encoder;
    private final Layer fromTrunk;
    private final Layer fromSuit;
    private final Layer context;
    private final Layer fromAction;
    private final Layer scorer;
    private final Layer query;

    /** Reads the next layers of the weights. Their inputs are those of the rows above that lie in {@code groups}. */
    RecallPolicy(WeightsReader weights, List<Part.Group> groups) throws IOException {
        super(weights, groups);
        depth = weights.count();
        encoder = new Encoder(weights, depth, tableRows.length, suitRows.length);
        fromTrunk = weights.layer(encoder.width, encoder.suitWidth);
        fromSuit = weights.layer(encoder.suitWidth, encoder.suitWidth);
        context = weights.layer(encoder.suitWidth);
        fromAction = weights.scaledLayer(actionRows.length);
        WeightsReader.checkSizes(fromAction.outputs() == context.outputs());
        scorer = weights.layer(context.outputs());
        query = weights.layer(encoder.width, scorer.outputs());
    }

    @Override
    List<Part.Group> policyGroups() {
        return Part.withoutHistory(groups);
    }

    @Override
    Inference inference() {
        return new Pass();
    }

    class Pass extends Inference {
        final Encoder.Pass body = encoder.newPass();

        private final Sparse inputs =
                new Sparse(Math.max(actionRows.length, Math.max(encoder.suitWidth, context.outputs())));
        private final float[] trunkContext = new float[encoder.suitWidth];
        private final float[] queryVector = new float[scorer.outputs()];
        private final float[] described = new float[scorer.outputs()];
        private final float[][] contexts = new float[Order.SUITS][context.outputs()];

        // Outputs that are kept while their inputs stay the same, as most do from one card of a move to the next.
        private final float[][] ofSuit = new float[Order.SUITS][encoder.suitWidth];
        private final boolean[] isSuitStale = new boolean[Order.SUITS];
        private final float[][] ofAction = new float[Legal.ACTIONS][];
        private final Sparse[] actionFeatures = new Sparse[Legal.ACTIONS];

        Pass() {
            super(RecallPolicy.this);
        }

        /** Encodes the suits and the trunk, which all heads share. */
        final void encode(Observation observation) {
            for (int suit = 0; suit < Order.SUITS; suit++) {
                body.inputs.clear().appendColumn(observation.bytes, suitRows, suit);
                isSuitStale[suit] |= body.encodeSuit(suit);
            }
            body.inputs.clear().appendColumn(observation.bytes, tableRows, 0);
            fromTrunk.apply(body.encodeTrunk(), trunkContext);
        }

        /** A suit's encoding, combined with the trunk. */
        final Sparse decoded(int suit) {
            if (isSuitStale[suit]) {
                fromSuit.apply(body.suits[suit], ofSuit[suit]);
                isSuitStale[suit] = false;
            }
            return inputs.setPositiveSum(ofSuit[suit], trunkContext);
        }

        @Override
        final void score(Observation observation, float[] logits) {
            encode(observation);
            query.apply(body.trunk, queryVector);
            int suitsDone = 0;
            for (long left = observation.allowed & ~observation.rash; left != 0; left &= left - 1) {
                int action = Bits.lowest(left);
                int suit = observation.get(Part.ACTION_SUIT, action);
                if ((suitsDone & 1 << suit) == 0) {
                    suitsDone |= 1 << suit;
                    context.apply(decoded(suit), contexts[suit]);
                }
                scorer.apply(inputs.setPositiveSum(encodedAction(observation, action), contexts[suit]), described);
                logits[action] = dotAfterRelu(described, queryVector);
            }
        }

        private float[] encodedAction(Observation observation, int action) {
            if (ofAction[action] == null) {
                ofAction[action] = new float[fromAction.outputs()];
                actionFeatures[action] = new Sparse(actionRows.length);
            }
            if (actionFeatures[action].changeTo(inputs.clear().appendColumn(observation.bytes, actionRows, action))) {
                fromAction.apply(inputs, ofAction[action]);
            }
            return ofAction[action];
        }
    }
}
