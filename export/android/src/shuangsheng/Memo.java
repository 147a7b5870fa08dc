package shuangsheng;

import java.util.Arrays;

/** What some layers gave for a move's last card. Most suits and actions look the same for the next one. */
final class Memo {
    /** The first keys for the suits' two readings. An action is its own key. */
    static final int ENCODED = Legal.ACTIONS;
    static final int READ = ENCODED + Order.SUITS;

    private final float[][] inputs = new float[READ + Order.SUITS][];
    private final float[][] outputs = new float[inputs.length][];

    /** Null unless the key was last put with the same inputs. The caller must not change the result. */
    float[] get(int key, float[] given) {
        return Arrays.equals(inputs[key], given) ? outputs[key] : null;
    }

    float[] put(int key, float[] given, float[] result) {
        inputs[key] = given;
        outputs[key] = result;
        return result;
    }

    /** The layer's outputs, which the caller may change. */
    float[] applied(Layer layer, int key, float[] given) {
        float[] known = get(key, given);
        return (known == null ? put(key, given, layer.apply(given)) : known).clone();
    }
}
