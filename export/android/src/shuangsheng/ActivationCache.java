package shuangsheng;

import java.util.Arrays;

/**
 * Keeps some layers' outputs while a move is built card by card. Most suits and actions have the same inputs from one
 * card to the next, so their layers need not run again.
 */
final class ActivationCache {
    /** Keys: an action is its own key, and a suit's is one of these plus the suit. */
    static final int ENCODED_SUIT = Legal.ACTIONS;
    static final int DECODED_SUIT = ENCODED_SUIT + Order.SUITS;

    private final float[][] inputs = new float[DECODED_SUIT + Order.SUITS][];
    private final float[][] outputs = new float[inputs.length][];

    /** The outputs stored under a key, or null unless their inputs were these. The caller must not change them. */
    float[] get(int key, float[] given) {
        return Arrays.equals(inputs[key], given) ? outputs[key] : null;
    }

    float[] put(int key, float[] given, float[] result) {
        inputs[key] = given;
        outputs[key] = result;
        return result;
    }

    /** A layer's outputs, from the cache if it has them. The caller gets a copy, and may change it. */
    float[] applied(Layer layer, int key, float[] given) {
        float[] known = get(key, given);
        return (known == null ? put(key, given, layer.apply(given)) : known).clone();
    }
}
