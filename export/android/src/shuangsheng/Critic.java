package shuangsheng;

import static shuangsheng.Network.joined;

import java.io.IOException;

/** Values a deal whose hands are all guessed. */
final class Critic {
    private final int version;
    /** It reads the first, then what it is told of the hands, and then the second. */
    private final int[] rows = Part.rowsOf(1, Part.PHASE, Part.LAST_BIDDER_DEALS,
            Part.LEVEL_TRACTORS, Part.KITTY_MULTIPLIER, Part.THROW_PENALTY, Part.KITTY_FLIPPED);
    private final int[] laterRows;
    private final Encoder encoder;
    private final Layer outcome;

    Critic(WeightsReader weights, int depth) throws IOException {
        version = weights.observationVersion;
        laterRows = Part.rowsOf(version, Part.WORTH_STEPS, Part.STRONGER_UNSEEN);
        int inputs = rows.length + FaceUp.DEAL_INPUTS + laterRows.length;
        encoder = new Encoder(weights, depth, inputs, FaceUp.suitInputs(version));
        outcome = weights.layer(encoder.width, Network.SCORES.length);
    }

    /** The chance of each of {@link Network#SCORES} for the seat to act. */
    double[] prospects(Deal deal) {
        FaceUp hands = new FaceUp(deal, version);
        Observation seen = Observation.of(deal.sight(), Cards.NONE, 0, version);
        float[] table = joined(joined(seen.column(rows, 0), hands.whole), seen.column(laterRows, 0));
        float[][] encoded = new float[Order.SUITS][];
        for (int suit = 0; suit < Order.SUITS; suit++) {
            encoded[suit] = encoder.suit(hands.suits[suit]);
        }
        return Network.chances(outcome.apply(encoder.trunk(table, hands.suits, encoded)));
    }
}
