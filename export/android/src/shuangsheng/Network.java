package shuangsheng;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** A policy. It rates each allowed action with a <i>logit</i>: higher is better. */
abstract class Network {
    /**
     * Suits are summed in three pools: side suits, trumps, and the led suit. A suit's first three features say which.
     */
    static final int POOLS = 3;
    /** The seat's scores, one for each chance in an <i>outcome</i>. The first and last include all beyond them. */
    static final int[] SCORES = {-5, -4, -3, -2, -1, 1, 2, 3, 4, 5};
    /** Where an unseen card can be: with turn 1, 2 or 3, or in the kitty, which includes the undrawn cards. */
    static final int PLACES = 4;

    /** The CRC-32 of the weights, which ties them to their golden vectors. */
    final int checksum;
    /** The groups of the observation that the network reads, in order. */
    final List<Part.Group> groups;
    /** The first version of the observation that has all those groups. */
    final int observationVersion;
    /** Whether the belief head was trained; {@link #hasOutcome} says the same of the outcome head. */
    final boolean hasBelief;
    final boolean hasOutcome;
    /** Null unless a critic was trained. A subclass's constructor sets it. */
    Critic critic;

    Network(WeightsReader weights) {
        checksum = weights.checksum;
        groups = weights.groups;
        observationVersion = Part.versionWith(groups);
        hasBelief = weights.hasBelief;
        hasOutcome = weights.hasOutcome;
    }

    /** Reads the network. If the app gives an evaluator, that runs the policy, and only the critic is kept. */
    static Network read(WeightsReader weights, Evaluator evaluator) throws IOException {
        if (weights.format != WeightsReader.NO_NETWORK) {
            Network own = weights.format == 1 ? new SuitsNetwork(weights) : new RecallNetwork(weights);
            return evaluator == null ? own : new AppNetwork(weights, own.critic, evaluator);
        }
        if (evaluator == null) {
            throw new IOException("the app must run this policy's network; call Bot.load(weights, evaluator)");
        }
        Critic critic = weights.hasCritic ? new Critic(weights, weights.count()) : null;
        weights.end();
        return new AppNetwork(weights, critic, evaluator);
    }

    /** A logit for each action: minus infinity where it is not allowed, or the network rules it out. */
    abstract float[] logits(Observation observation, ActivationCache cache);

    /** By slot, the chance of each place for one unseen copy of the card. */
    double[][] beliefs(Observation observation) {
        throw new UnsupportedOperationException("this network has no belief");
    }

    /** The chance of each of {@link #SCORES}. */
    double[] outcome(Observation observation) {
        throw new UnsupportedOperationException("this network has no outcome");
    }

    boolean predictsOutcome() {
        return critic != null || hasOutcome;
    }

    boolean canSearch() {
        return predictsOutcome();
    }

    /** The outcome for the seat to act in a guessed deal: by the critic, or else by the outcome head. */
    double[] predictOutcome(Deal deal) {
        return critic != null ? critic.predictOutcome(deal) : outcome(observe(deal.sight()));
    }

    Observation observe(Sight sight) {
        return observe(sight, Cards.NONE, Legal.actions(sight, Cards.NONE));
    }

    Observation observe(Sight sight, Cards picked, long allowed) {
        return Observation.of(sight, picked, allowed, observationVersion);
    }

    /** The logits for a half-built move. If only one action is open, the network is not run. */
    float[] logits(Sight sight, Cards picked, long allowed, ActivationCache cache) {
        long open = Manners.mustPass(sight, allowed) ? Legal.MAY_END : allowed;
        if (Bits.count(open) > 1) {
            return logits(observe(sight, picked, open), cache);
        }
        float[] logits = maskedLogits();
        logits[Bits.lowest(open)] = 0;
        return logits;
    }

    /** Completes a move from the picked cards, always by the action with the highest logit. */
    Cards greedyMove(Sight sight, Cards picked) {
        ActivationCache cache = new ActivationCache();
        for (long allowed = Legal.actions(sight, picked); allowed != Legal.MAY_END; ) {
            int action = argmax(logits(sight, picked, allowed, cache), allowed);
            if (action == Legal.DONE) {
                break;
            }
            picked = picked.plus(action);
            allowed = Legal.actions(sight, picked);
        }
        return picked;
    }

    /** Among some actions, the first with the highest logit. */
    static int argmax(float[] logits, long actions) {
        int best = Bits.lowest(actions);
        for (long left = actions; left != 0; left &= left - 1) {
            best = logits[Bits.lowest(left)] > logits[best] ? Bits.lowest(left) : best;
        }
        return best;
    }

    static double[] softmax(float[] logits) {
        double top = logits[argmax(logits, Bits.of(logits.length) - 1)];
        double[] chances = new double[logits.length];
        double total = 0;
        for (int index = 0; index < logits.length; index++) {
            total += chances[index] = logits[index] > Float.NEGATIVE_INFINITY ? StrictMath.exp(logits[index] - top) : 0;
        }
        for (int index = 0; index < logits.length; index++) {
            chances[index] /= total;
        }
        return chances;
    }

    /** The trunk's input: the table's features, and then each pool's sum of the encoded suits. */
    static float[] pooled(float[] tableFeatures, float[][] features, float[][] encoded) {
        int width = encoded[0].length;
        float[] inputs = Arrays.copyOf(tableFeatures, tableFeatures.length + POOLS * width);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            for (int pool = 0; pool < POOLS; pool++) {
                float[] units = encoded[suit];
                int start = tableFeatures.length + pool * width;
                for (int unit = features[suit][pool] == 0 ? width : 0; unit < width; unit++) {
                    inputs[start + unit] += units[unit];
                }
            }
        }
        return inputs;
    }

    static float[] maskedLogits() {
        float[] logits = new float[Legal.ACTIONS];
        Arrays.fill(logits, Float.NEGATIVE_INFINITY);
        return logits;
    }

    static float[] concat(float[] first, float[] second) {
        float[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Changes and returns {@code values}, as {@link #add} does. */
    static float[] relu(float[] values) {
        for (int index = 0; index < values.length; index++) {
            values[index] = Math.max(values[index], 0f);
        }
        return values;
    }

    static float[] add(float[] values, float[] more) {
        for (int index = 0; index < values.length; index++) {
            values[index] += more[index];
        }
        return values;
    }

    static float dot(float[] first, float[] second) {
        float sum = 0;
        for (int index = 0; index < first.length; index++) {
            sum += first[index] * second[index];
        }
        return finite(sum);
    }

    /** Replaces NaN and infinities, so that even absurd weights give a legal move. */
    static float finite(float value) {
        return Float.isNaN(value) ? 0 : Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, value));
    }
}
