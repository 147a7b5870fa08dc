package shuangsheng;

/** A linear layer of the network. */
final class Layer {
    /** How many inputs one pass of the inner loop adds. Without a JIT compiler, as on old phones, 8 halve the time. */
    private static final int GROUP = 8;

    /** Indexed by input and then output, so that the row of an input that is 0, as most are, can be skipped. */
    private final float[][] weights;
    private final float[] biases;

    Layer(float[][] weights, float[] biases) {
        this.weights = weights;
        this.biases = biases;
    }

    int outputs() {
        return biases.length;
    }

    /** Folds a factor for each input into the weights, and returns this layer. */
    Layer scaledBy(float[] scales) {
        for (int input = 0; input < scales.length; input++) {
            for (int output = 0; output < biases.length; output++) {
                weights[input][output] *= scales[input];
            }
        }
        return this;
    }

    float[] apply(float[] inputs) {
        float[][] all = weights;
        int size = all.length;
        int[] used = new int[size];
        int count = 0;
        for (int input = 0; input < size; input++) {
            // Counts the input if it is not 0. A branch would be slower: the processor cannot predict it.
            used[count] = input;
            count += (Float.floatToRawIntBits(inputs[input]) & Integer.MAX_VALUE) + Integer.MAX_VALUE >>> 31;
        }
        float[] values = new float[count + GROUP];
        float[][] rows = new float[count + GROUP][];
        for (int index = 0; index < count; index++) {
            values[index] = inputs[used[index]];
            rows[index] = all[used[index]];
        }
        // Pad a last group that is over half full. The added values are 0, so any row of the right length will do.
        while (count % GROUP > GROUP / 2) {
            rows[count++] = biases;
        }
        float[] sums = biases.clone();
        int next = 0;
        for (; next + GROUP <= count; next += GROUP) {
            addGroup(sums, values, rows, next);
        }
        for (; next < count; next++) {
            addOne(sums, values[next], rows[next]);
        }
        return sums;
    }

    private static void addOne(float[] sums, float value, float[] row) {
        for (int at = 0, end = sums.length; at < end; at++) {
            sums[at] += value * row[at];
        }
    }

    private static void addGroup(float[] sums, float[] values, float[][] rows, int first) {
        float a = values[first], b = values[first + 1], c = values[first + 2], d = values[first + 3];
        float e = values[first + 4], f = values[first + 5], g = values[first + 6], h = values[first + 7];
        float[] rowA = rows[first], rowB = rows[first + 1], rowC = rows[first + 2], rowD = rows[first + 3];
        float[] rowE = rows[first + 4], rowF = rows[first + 5], rowG = rows[first + 6], rowH = rows[first + 7];
        for (int at = 0, end = sums.length; at < end; at++) {
            sums[at] += a * rowA[at] + b * rowB[at] + c * rowC[at] + d * rowD[at]
                    + e * rowE[at] + f * rowF[at] + g * rowG[at] + h * rowH[at];
        }
    }
}
