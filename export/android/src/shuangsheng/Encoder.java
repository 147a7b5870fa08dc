package shuangsheng;

import static shuangsheng.Network.POOLS;

import java.io.IOException;

/** The body of a network. It encodes each suit, and then the table and the pooled suits into one vector, the trunk. */
final class Encoder {
    final int suitWidth;
    final int width;

    private final Layer suit;
    private final Layer[] suitLayers;
    private final Layer entry;
    private final Layer[] layers;

    Encoder(WeightsReader weights, int depth, int tableInputs, int suitInputs) throws IOException {
        suit = weights.scaledLayer(suitInputs);
        suitWidth = suit.outputs();
        suitLayers = weights.residualLayers(depth / 2, suitWidth);
        entry = weights.scaledLayer(tableInputs + POOLS * suitWidth);
        width = entry.outputs();
        layers = weights.residualLayers(depth, width);
    }

    Pass newPass() {
        return new Pass();
    }

    /** One thread's buffers. For each position, encode every suit and then the trunk. */
    final class Pass {
        /** Where the caller puts the features for the next step. */
        final Sparse inputs = new Sparse(Math.max(suit.inputs(), entry.inputs()));
        final Sparse[] suits = new Sparse[Order.SUITS];
        final Sparse trunk = new Sparse(width);

        private final Sparse[] features = new Sparse[Order.SUITS];
        private final float[] suitSums = new float[suitWidth];
        private final float[] sums = new float[width];
        private final float[] pools = new float[POOLS * suitWidth];
        private final float[] emptyPools = new float[pools.length];

        Pass() {
            for (int index = 0; index < Order.SUITS; index++) {
                features[index] = new Sparse(suit.inputs());
                suits[index] = new Sparse(suitWidth);
            }
        }

        /**
         * Encodes a suit from {@link #inputs}. False if they are the same as the last time, as most suits' are from one
         * card of a move to the next, and then no layer is run.
         */
        boolean encodeSuit(int index) {
            boolean isNew = features[index].changeTo(inputs);
            if (isNew) {
                run(suit, suitLayers, suitSums, suits[index]);
            }
            return isNew;
        }

        /** Encodes the trunk from the table's features in {@link #inputs}, and each pool's sum of the encoded suits. */
        Sparse encodeTrunk() {
            System.arraycopy(emptyPools, 0, pools, 0, pools.length);
            for (int index = 0; index < Order.SUITS; index++) {
                Sparse own = features[index];
                for (int at = 0; at < own.count && own.indexes[at] < POOLS; at++) {
                    suits[index].addTo(pools, own.indexes[at] * suitWidth);
                }
            }
            inputs.appendPositive(pools);
            run(entry, layers, sums, trunk);
            return trunk;
        }

        private void run(Layer first, Layer[] residuals, float[] buffer, Sparse result) {
            result.clear().appendPositive(first.apply(inputs, buffer));
            for (Layer residual : residuals) {
                result.addTo(Network.relu(residual.apply(result, buffer)), 0);
                result.clear().appendPositive(buffer);
            }
        }
    }
}
