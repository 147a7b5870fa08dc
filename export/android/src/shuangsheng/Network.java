package shuangsheng;

import java.io.IOException;
import java.util.Arrays;

/**
 * The policy. One encoder reads each suit, a trunk reads the table and the pooled suits, and one scorer rates each
 * allowed action. The rating is a <i>logit</i>: higher is better.
 */
final class Network {
    /** A suit's first rows say whether it is a side suit, the trumps, and led. Each pools the suits that are. */
    private static final int POOLS = 3;

    final int checksum;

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

    Network(WeightsReader weights) throws IOException {
        checksum = weights.checksum;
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
        weights.end();
    }

    /** The logits for a half-built move. An action that is the only one allowed needs no thought. */
    float[] logits(Sight sight, Cards picked, long allowed) {
        if (Bits.count(allowed) > 1) {
            return logits(new Observation(sight, picked, allowed), allowed);
        }
        float[] logits = nothingAllowed();
        logits[Bits.lowest(allowed)] = 0;
        return logits;
    }

    /** A logit for each action: minus infinity where it is not allowed. */
    float[] logits(Observation observation, long allowed) {
        float[][] suits = new float[Order.SUITS][];
        float[] trunk = trunk(observation, suits);
        float[] shared = fromTrunk.apply(trunk);
        float[] wanted = query.apply(trunk);
        float[][] contexts = new float[Order.SUITS][];
        float[] logits = nothingAllowed();
        for (long left = allowed; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            int suit = observation.get(Part.ACTION_SUIT, action);
            if (contexts[suit] == null) {
                contexts[suit] = add(fromSuit.apply(suits[suit]), shared);
            }
            float[] features = column(observation, Part.ACTION_SUIT, action, actionScales);
            logits[action] = dot(relu(scorer.apply(relu(add(fromAction.apply(features), contexts[suit])))), wanted);
        }
        return logits;
    }

    /** The trunk's output. It also fills {@code suits} with each suit's encoding. */
    private float[] trunk(Observation observation, float[][] suits) {
        int width = suitEncoder.outputs();
        float[] table = column(observation, Part.PHASE, 0, tableScales);
        float[] inputs = Arrays.copyOf(table, table.length + POOLS * width);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            float[] features = column(observation, Part.SUIT_IS_SIDE, suit, suitScales);
            suits[suit] = relu(suitEncoder.apply(features));
            for (int pool = 0; pool < POOLS; pool++) {
                for (int unit = 0; unit < width; unit++) {
                    inputs[table.length + pool * width + unit] += features[pool] * suits[suit][unit];
                }
            }
        }
        float[] trunk = relu(entry.apply(inputs));
        for (Layer residual : residuals) {
            trunk = add(relu(residual.apply(trunk)), trunk);
        }
        return trunk;
    }

    /** The first of the actions with the highest logit. */
    static int best(float[] logits) {
        int best = 0;
        for (int action = 1; action < logits.length; action++) {
            if (logits[action] > logits[best]) {
                best = action;
            }
        }
        return best;
    }

    /** How far the worst allowed action's logit is below the best. */
    static double spread(float[] logits) {
        double top = logits[best(logits)];
        double bottom = top;
        for (float logit : logits) {
            if (logit > Float.NEGATIVE_INFINITY) {
                bottom = Math.min(bottom, logit);
            }
        }
        return top - bottom;
    }

    /** Each action's chance at a temperature, among those whose logit is within {@code reach} of the best. */
    static double[] chances(float[] logits, double temperature, double reach) {
        double top = logits[best(logits)];
        double[] chances = new double[logits.length];
        double total = 0;
        for (int action = 0; action < logits.length; action++) {
            if (top - logits[action] <= reach) {
                chances[action] = StrictMath.exp((logits[action] - top) / temperature);
                total += chances[action];
            }
        }
        for (int action = 0; action < logits.length; action++) {
            chances[action] /= total;
        }
        return chances;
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

    private static float[] nothingAllowed() {
        float[] logits = new float[Legal.ACTIONS];
        Arrays.fill(logits, Float.NEGATIVE_INFINITY);
        return logits;
    }

    /** Changes and returns {@code values}, as {@link #add} does. */
    private static float[] relu(float[] values) {
        for (int index = 0; index < values.length; index++) {
            if (values[index] < 0) {
                values[index] = 0;
            }
        }
        return values;
    }

    private static float[] add(float[] values, float[] more) {
        for (int index = 0; index < values.length; index++) {
            values[index] += more[index];
        }
        return values;
    }

    /** Always finite, so that even absurd weights give a legal move. */
    private static float dot(float[] first, float[] second) {
        float sum = 0;
        for (int index = 0; index < first.length; index++) {
            sum += first[index] * second[index];
        }
        return Float.isNaN(sum) ? 0 : Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, sum));
    }
}
