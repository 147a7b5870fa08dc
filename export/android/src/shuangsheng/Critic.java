package shuangsheng;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The network that predicts a deal's outcome from all four hands. A search gives it guessed hands. */
final class Critic {
    private final int version;
    /** The groups that it reads of the observation of the seat to act. */
    private final List<Part.Group> groups = new ArrayList<>(Arrays.asList(
            Part.Group.TABLE, Part.Group.SETTINGS, Part.Group.MORE_TABLE));
    /** Its table features are these rows of the observation, then {@link CriticInputs}, and then {@link #laterRows}. */
    private final int[] rows = Part.rowsOf(groups, Part.PHASE, Part.LAST_BIDDER_DEALS,
            Part.LEVEL_TRACTORS, Part.KITTY_MULTIPLIER, Part.THROW_PENALTY, Part.KITTY_FLIPPED);
    private final int[] laterRows;
    private final Encoder encoder;
    private final Layer outcome;

    Critic(WeightsReader weights, int depth) throws IOException {
        version = weights.observationVersion;
        if (version > 1) {
            groups.addAll(Arrays.asList(Part.Group.WORTH, Part.Group.HOUSE));
        }
        laterRows = Part.rowsOf(groups, Part.WORTH_STEPS, Part.STRONGER_UNSEEN);
        int inputs = rows.length + CriticInputs.DEAL_INPUTS + laterRows.length;
        encoder = new Encoder(weights, depth, inputs, CriticInputs.suitInputs(version));
        outcome = weights.layer(encoder.width, Network.SCORES.length);
    }

    Pass newPass() {
        return new Pass();
    }

    /** One thread's buffers. */
    final class Pass {
        private final Observation seen = Observation.of(groups);
        private final CriticInputs hands = new CriticInputs(version);
        private final Encoder.Pass body = encoder.newPass();
        private final float[] logits = new float[Network.SCORES.length];
        private final double[] chances = new double[logits.length];

        /** The chance of each of {@link Network#SCORES} for the seat to act. The next call reuses the array. */
        double[] predictOutcome(Deal deal) {
            hands.describe(deal);
            for (int suit = 0; suit < Order.SUITS; suit++) {
                body.inputs.clear().appendPositive(hands.suits[suit]);
                body.encodeSuit(suit);
            }
            byte[] bytes = seen.lookAt(deal.sight()).write(Cards.NONE, 0).bytes;
            body.inputs.clear().appendColumn(bytes, rows, 0).appendPositive(hands.dealFeatures);
            body.inputs.appendColumn(bytes, laterRows, 0);
            return Network.softmax(outcome.apply(body.encodeTrunk(), logits), chances);
        }
    }
}
