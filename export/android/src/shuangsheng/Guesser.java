package shuangsheng;

import static shuangsheng.Network.PLACES;
import static shuangsheng.Network.add;
import static shuangsheng.Network.concat;
import static shuangsheng.Network.relu;

import java.io.IOException;

/** A small network that corrects the belief's logits, card by card. */
final class Guesser {
    private final Layer fromSuit;
    private final Layer fromTable;
    private final Layer mixed;
    private final Layer context;
    private final Layer slotEmbedding;
    private final Layer fromCard;
    private final Layer hiddenLayer;
    private final Layer output;

    Guesser(WeightsReader weights, int tableInputs, int suitInputs, int cardInputs) throws IOException {
        fromSuit = weights.scaledLayer(suitInputs);
        fromTable = weights.scaledLayer(tableInputs);
        WeightsReader.checkSizes(fromTable.outputs() == fromSuit.outputs());
        mixed = weights.layer(fromSuit.outputs());
        context = weights.layer(mixed.outputs());
        slotEmbedding = weights.layer(Order.SLOTS, context.outputs());
        fromCard = weights.layer(cardInputs + PLACES + 1, context.outputs());
        hiddenLayer = weights.layer(context.outputs());
        output = weights.layer(hiddenLayer.outputs(), PLACES);
    }

    /** For each suit, a vector that all its cards share. Each input is the raw features followed by their encoding. */
    float[][] contexts(float[] tableFeatures, float[][] suits) {
        float[] shared = fromTable.apply(tableFeatures);
        float[][] contexts = new float[suits.length][];
        for (int index = 0; index < suits.length; index++) {
            contexts[index] = context.apply(relu(mixed.apply(add(relu(fromSuit.apply(suits[index])), shared))));
        }
        return contexts;
    }

    /** Room for the inputs of any layer in {@link #correction}. */
    Sparse newInputs() {
        return new Sparse(Math.max(fromCard.inputs(), Math.max(hiddenLayer.inputs(), output.inputs())));
    }

    /** What to add to the logits of one card's four places. {@code inputs} is overwritten. */
    float[] correction(Sparse inputs, float[] suitContext, int slot, float[] bytes, float[] firstLogits, float points) {
        double[] chances = Network.softmax(firstLogits);
        float[] more = {(float) chances[0], (float) chances[1], (float) chances[2], (float) chances[3], points};
        float[] ofCard = add(fromCard.apply(inputs.set(concat(bytes, more))), suitContext);
        float[] ofSlot = slotEmbedding.apply(inputs.setOneHot(slot, Order.SLOTS));
        float[] hidden = hiddenLayer.apply(inputs.setPositiveSum(ofCard, ofSlot));
        return output.apply(inputs.clear().appendPositive(hidden));
    }
}
