package shuangsheng;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

/** A policy. It rates each allowed action with a <i>logit</i>: higher is better. */
abstract class Network {
    /** A suit's first rows say whether it is a side suit, the trumps, and led. Each pools the suits that are. */
    static final int POOLS = 3;

    final int checksum;
    final int observationVersion;

    Network(WeightsReader weights) {
        checksum = weights.checksum;
        observationVersion = weights.observationVersion;
    }

    static Network read(WeightsReader weights) throws IOException {
        return weights.observationVersion == 0 ? new SuitsNetwork(weights) : new RecallNetwork(weights);
    }

    Observation observe(Sight sight, Cards picked, long allowed) {
        return observationVersion == 0
                ? new Observation(sight, picked, allowed, 0)
                : observationVersion == 1
                        ? new ObservationV1(sight, picked, allowed, 1)
                        : new ObservationV2(sight, picked, allowed);
    }

    /** The logits for a half-built move. An action that is the only one allowed needs no thought. */
    float[] logits(Sight sight, Cards picked, long allowed, Memo memo) {
        if (Bits.count(allowed) > 1) {
            return logits(observe(sight, picked, allowed), allowed, memo);
        }
        float[] logits = nothingAllowed();
        logits[Bits.lowest(allowed)] = 0;
        return logits;
    }

    /** This network, if it has a trained belief and critic; else null. */
    RecallNetwork heads() {
        return null;
    }

    /** A logit for each action: minus infinity where it is not allowed, or the network rules it out. */
    abstract float[] logits(Observation observation, long allowed, Memo memo);

    /** Adds one card at a time to the picked ones, until the move is whole. */
    Cards finish(Sight sight, Cards picked, Difficulty difficulty, Random random) {
        Memo memo = new Memo();
        for (long allowed = Legal.actions(sight, picked); allowed != Legal.MAY_END; ) {
            float[] logits = logits(sight, picked, allowed, memo);
            int action = difficulty.temperature == 0 ? best(logits) : draw(logits, difficulty, random);
            if (action == Legal.DONE) {
                break;
            }
            picked = picked.plus(action);
            allowed = Legal.actions(sight, picked);
        }
        return picked;
    }

    /** One of the plausible actions, the better ones more often. */
    private static int draw(float[] logits, Difficulty difficulty, Random random) {
        double spread = spread(logits);
        double unit = spread > 0 ? spread : 1;
        double[] chances = chances(logits, difficulty.temperature * unit, difficulty.plausible * unit);
        double left = random.nextDouble();
        int drawn = -1;
        for (int action = 0; action < chances.length && left >= 0; action++) {
            if (chances[action] > 0) {
                drawn = action;
                left -= chances[action];
            }
        }
        return drawn;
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

    /** The table's inputs, and after them each pool's sum of the encoded suits. */
    static float[] pooled(float[] table, float[][] features, float[][] encoded) {
        int width = encoded[0].length;
        float[] inputs = Arrays.copyOf(table, table.length + POOLS * width);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            for (int pool = 0; pool < POOLS; pool++) {
                float[] units = encoded[suit];
                int start = table.length + pool * width;
                for (int unit = features[suit][pool] == 0 ? width : 0; unit < width; unit++) {
                    inputs[start + unit] += units[unit];
                }
            }
        }
        return inputs;
    }

    static float[] nothingAllowed() {
        float[] logits = new float[Legal.ACTIONS];
        Arrays.fill(logits, Float.NEGATIVE_INFINITY);
        return logits;
    }

    static float[] joined(float[] first, float[] second) {
        float[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Changes and returns {@code values}, as {@link #add} does. */
    static float[] relu(float[] values) {
        for (int index = 0; index < values.length; index++) {
            if (values[index] < 0) {
                values[index] = 0;
            }
        }
        return values;
    }

    static float[] add(float[] values, float[] more) {
        for (int index = 0; index < values.length; index++) {
            values[index] += more[index];
        }
        return values;
    }

    /** Always finite, so that even absurd weights give a legal move. */
    static float dot(float[] first, float[] second) {
        float sum = 0;
        for (int index = 0; index < first.length; index++) {
            sum += first[index] * second[index];
        }
        return Float.isNaN(sum) ? 0 : Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, sum));
    }
}
