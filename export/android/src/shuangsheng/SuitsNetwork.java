package shuangsheng;

import java.io.IOException;

/**
 * The model of observation 0. One encoder reads each suit, a trunk reads the table and the pooled suits, and one scorer
 * rates each allowed action.
 */
final class SuitsNetwork extends Network {
    private final float[] tableScales;
    private final float[] suitScales;
    private final float[] actionScales;
    private final Layer suitEncoder;
    private final Layer entry;
    private final Layer[] residuals;
    private final Layer fromTrunk;
    private final Layer fromSuit;
    private final Layer fromAction;
    private final Layer scorer;
    private final Layer query;

    SuitsNetwork(WeightsReader weights) throws IOException {
        super(weights, weights.groups);
        tableScales = weights.scales(Part.Group.TABLE);
        suitScales = weights.scales(Part.Group.SUITS);
        actionScales = weights.scales(Part.Group.ACTIONS);
        residuals = new Layer[weights.count()];
        suitEncoder = weights.layer(suitScales.length);
        entry = weights.layer(tableScales.length + POOLS * suitEncoder.outputs());
        for (int depth = 0; depth < residuals.length; depth++) {
            residuals[depth] = weights.layer(entry.outputs(), entry.outputs());
        }
        fromTrunk = weights.layer(entry.outputs());
        fromSuit = weights.layer(suitEncoder.outputs(), fromTrunk.outputs());
        fromAction = weights.layer(actionScales.length, fromTrunk.outputs());
        scorer = weights.layer(fromTrunk.outputs());
        query = weights.layer(entry.outputs(), scorer.outputs());
    }

    @Override
    Inference inference() {
        return new Inference(this) {
            @Override
            void score(Observation observation, float[] logits) {
                scoreActions(observation, logits);
            }
        };
    }

    /** This network cannot search, so it is run once for each card, and need not keep buffers. */
    private void scoreActions(Observation observation, float[] logits) {
        float[][] suits = new float[Order.SUITS][];
        float[] trunk = trunk(observation, suits);
        float[] shared = fromTrunk.apply(trunk);
        float[] queryVector = query.apply(trunk);
        float[][] contexts = new float[Order.SUITS][];
        for (long left = observation.allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            int suit = observation.get(Part.ACTION_SUIT, action);
            if (contexts[suit] == null) {
                contexts[suit] = add(fromSuit.apply(suits[suit]), shared);
            }
            float[] features = column(observation, Part.ACTION_SUIT, action, actionScales);
            float[] hidden = relu(add(fromAction.apply(features), contexts[suit]));
            logits[action] = dotAfterRelu(scorer.apply(hidden), queryVector);
        }
    }

    /** The trunk's output. It also fills {@code suits} with each suit's encoding. */
    private float[] trunk(Observation observation, float[][] suits) {
        float[][] pools = new float[POOLS][suitEncoder.outputs()];
        for (int suit = 0; suit < Order.SUITS; suit++) {
            float[] features = column(observation, Part.SUIT_IS_SIDE, suit, suitScales);
            suits[suit] = relu(suitEncoder.apply(features));
            for (int pool = 0; pool < POOLS; pool++) {
                pools[pool] = features[pool] == 0 ? pools[pool] : add(pools[pool], suits[suit]);
            }
        }
        float[] inputs = column(observation, Part.PHASE, 0, tableScales);
        for (float[] pool : pools) {
            inputs = concat(inputs, pool);
        }
        float[] trunk = relu(entry.apply(inputs));
        for (Layer residual : residuals) {
            trunk = add(relu(residual.apply(trunk)), trunk);
        }
        return trunk;
    }

    /** One scaled column of the group of parts that starts with {@code first}. */
    private static float[] column(Observation observation, Part first, int column, float[] scales) {
        float[] values = new float[scales.length];
        int index = first.index(0, column);
        for (int row = 0; row < values.length; row++, index += first.group.columns) {
            values[row] = (observation.bytes[index] & 0xFF) * scales[row];
        }
        return values;
    }
}
