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

    /** Multiplies each input by a factor from now on, at no cost. */
    Layer scaledBy(float[] scales) {
        for (int input = 0; input < scales.length; input++) {
            for (int output = 0; output < biases.length; output++) {
                weights[input][output] *= scales[input];
            }
        }
        return this;
    }

    float[] apply(float[] inputs) {
        int[] used = new int[weights.length];
        int count = 0;
        for (int input = 0; input < weights.length; input++) {
            if (inputs[input] != 0) {
                used[count++] = input;
            }
        }
        float[] sums = biases.clone();
        int next = 0;
        for (; next + 4 <= count; next += 4) {
            addFour(sums, inputs, used[next], used[next + 1], used[next + 2], used[next + 3]);
        }
        for (; next < count; next++) {
            float value = inputs[used[next]];
            float[] row = weights[used[next]];
            for (int output = 0; output < row.length; output++) {
                sums[output] += value * row[output];
            }
        }
        return sums;
    }

    /** Without a JIT compiler, as on old phones, four inputs at a time halve the work of the loop. */
    private void addFour(float[] sums, float[] inputs, int first, int second, int third, int fourth) {
        float a = inputs[first];
        float b = inputs[second];
        float c = inputs[third];
        float d = inputs[fourth];
        float[] rowA = weights[first];
        float[] rowB = weights[second];
        float[] rowC = weights[third];
        float[] rowD = weights[fourth];
        for (int output = 0; output < sums.length; output++) {
            sums[output] += a * rowA[output] + b * rowB[output] + c * rowC[output] + d * rowD[output];
        }
    }
}
