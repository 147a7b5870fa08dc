package shuangsheng;

import static shuangsheng.Network.PLACES;
import static shuangsheng.Network.add;
import static shuangsheng.Network.joined;
import static shuangsheng.Network.relu;

import java.io.IOException;

/** A second look at the belief, card by card. */
final class Guesser {
    private final Layer suit;
    private final Layer table;
    private final Layer mixed;
    private final Layer context;
    private final Layer slot;
    private final Layer card;
    private final Layer deeper;
    private final Layer places;

    Guesser(WeightsReader weights, int tableInputs, int suitInputs, int cardInputs) throws IOException {
        suit = weights.scaledLayer(suitInputs);
        table = weights.scaledLayer(tableInputs);
        WeightsReader.checkSizes(table.outputs() == suit.outputs());
        mixed = weights.layer(suit.outputs());
        context = weights.layer(mixed.outputs());
        slot = weights.layer(Order.SLOTS, context.outputs());
        card = weights.layer(cardInputs + PLACES + 1, context.outputs());
        deeper = weights.layer(context.outputs());
        places = weights.layer(deeper.outputs(), PLACES);
    }

    /** What the cards of each suit share. The table and the suits are their bytes, and then their reading. */
    float[][] contexts(float[] whole, float[][] suits) {
        float[] shared = table.apply(whole);
        float[][] contexts = new float[suits.length][];
        for (int index = 0; index < suits.length; index++) {
            contexts[index] = context.apply(relu(mixed.apply(add(relu(suit.apply(suits[index])), shared))));
        }
        return contexts;
    }

    /** What to add to a card's first logits. */
    float[] correction(float[] suitContext, int place, float[] bytes, float[] first, float points) {
        double[] chances = Network.chances(first);
        float[] more = {(float) chances[0], (float) chances[1], (float) chances[2], (float) chances[3], points};
        float[] oneHot = new float[Order.SLOTS];
        oneHot[place] = 1;
        float[] hidden = add(add(card.apply(joined(bytes, more)), suitContext), slot.apply(oneHot));
        return places.apply(relu(deeper.apply(relu(hidden))));
    }
}
