package shuangsheng;

/** A linear layer of the network. */
final class Layer {
    /** By input and then output, so that an input of 0, as most are, costs nothing. */
    private final float[][] weights;
    private final float[] biases;

    Layer(float[][] weights, float[] biases) {
        this.weights = weights;
        this.biases = biases;
    }

    int outputs() {
        return biases.length;
    }

    float[] apply(float[] inputs) {
        float[] sums = biases.clone();
        for (int input = 0; input < weights.length; input++) {
            float value = inputs[input];
            if (value != 0) {
                float[] row = weights[input];
                for (int output = 0; output < row.length; output++) {
                    sums[output] += value * row[output];
                }
            }
        }
        return sums;
    }
}
