package shuangsheng;

import static shuangsheng.Network.concat;

import java.io.IOException;

/** The network that predicts a deal's outcome from all four hands. A search gives it guessed hands. */
final class Critic {
    private final int version;
    /** Its table features are these rows of the observation, then {@link CriticInputs}, and then {@link #laterRows}. */
    private final int[] rows = Part.rowsOf(1, Part.PHASE, Part.LAST_BIDDER_DEALS,
            Part.LEVEL_TRACTORS, Part.KITTY_MULTIPLIER, Part.THROW_PENALTY, Part.KITTY_FLIPPED);
    private final int[] laterRows;
    private final Encoder encoder;
    private final Layer outcome;

    Critic(WeightsReader weights, int depth) throws IOException {
        version = weights.observationVersion;
        laterRows = Part.rowsOf(version, Part.WORTH_STEPS, Part.STRONGER_UNSEEN);
        int inputs = rows.length + CriticInputs.DEAL_INPUTS + laterRows.length;
        encoder = new Encoder(weights, depth, inputs, CriticInputs.suitInputs(version));
        outcome = weights.layer(encoder.width, Network.SCORES.length);
    }

    /** The chance of each of {@link Network#SCORES} for the seat to act. */
    double[] predictOutcome(Deal deal) {
        CriticInputs hands = new CriticInputs(deal, version);
        Observation seen = Observation.of(deal.sight(), Cards.NONE, 0, version);
        float[] tableFeatures = concat(concat(seen.column(rows, 0), hands.dealFeatures), seen.column(laterRows, 0));
        float[][] encoded = new float[Order.SUITS][];
        for (int suit = 0; suit < Order.SUITS; suit++) {
            encoded[suit] = encoder.suit(hands.suits[suit]);
        }
        return Network.softmax(outcome.apply(encoder.trunk(tableFeatures, hands.suits, encoded)));
    }
}
