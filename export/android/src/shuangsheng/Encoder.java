package shuangsheng;

import static shuangsheng.Network.add;
import static shuangsheng.Network.relu;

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
        entry = weights.scaledLayer(tableInputs + Network.POOLS * suitWidth);
        width = entry.outputs();
        layers = weights.residualLayers(depth, width);
    }

    float[] suit(float[] features) {
        return applyResiduals(relu(suit.apply(features)), suitLayers);
    }

    float[] trunk(float[] tableFeatures, float[][] features, float[][] encoded) {
        return applyResiduals(relu(entry.apply(Network.pooled(tableFeatures, features, encoded))), layers);
    }

    private static float[] applyResiduals(float[] values, Layer[] residuals) {
        for (Layer residual : residuals) {
            values = add(relu(residual.apply(values)), values);
        }
        return values;
    }
}
