package shuangsheng;

/** A linear layer of the network. Immutable once it is read. */
final class Layer {
    /**
     * One pass over the outputs adds four inputs, so the inputs are padded with zeros. Fewer are much slower without a
     * JIT compiler, and with eight the compiler no longer uses vector instructions.
     */
    static final int PADDING = 4;

    /** Indexed by input and then output, so that the row of an input that is 0 can be skipped. */
    private final float[][] weights;
    private final float[] biases;

    Layer(float[][] weights, float[] biases) {
        this.weights = weights;
        this.biases = biases;
    }

    int inputs() {
        return weights.length;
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

    /** The outputs in a new array, for code that runs once for a move and not for each position of a search. */
    float[] apply(float[] inputs) {
        return apply(new Sparse(inputs.length).set(inputs));
    }

    float[] apply(Sparse inputs) {
        return apply(inputs, new float[biases.length]);
    }

    /** Writes the outputs to {@code sums}, and returns that. */
    float[] apply(Sparse inputs, float[] sums) {
        System.arraycopy(biases, 0, sums, 0, sums.length);
        float[][] rows = weights;
        int[] indexes = inputs.indexes;
        float[] values = inputs.values;
        int count = inputs.count;
        for (; count % PADDING != 0; count++) {
            indexes[count] = 0;
            values[count] = 0;
        }
        for (int next = 0; next < count; next += PADDING) {
            float a = values[next], b = values[next + 1], c = values[next + 2], d = values[next + 3];
            float[] rowA = rows[indexes[next]], rowB = rows[indexes[next + 1]];
            float[] rowC = rows[indexes[next + 2]], rowD = rows[indexes[next + 3]];
            for (int at = 0, end = sums.length; at < end; at++) {
                sums[at] += a * rowA[at] + b * rowB[at] + c * rowC[at] + d * rowD[at];
            }
        }
        return sums;
    }
}
