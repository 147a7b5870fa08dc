package shuangsheng;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** A policy. It rates each allowed action with a <i>logit</i>: higher is better. */
abstract class Network {
    /** A suit's first rows say whether it is a side suit, the trumps, and led. Each pools the suits that are. */
    static final int POOLS = 3;
    /** The seat's own scores that an outcome has chances for. The two ends take in all beyond them. */
    static final int[] SCORES = {-5, -4, -3, -2, -1, 1, 2, 3, 4, 5};
    /** Of an unseen card: with turns 1 to 3, or in the kitty, which takes in the cards not yet drawn. */
    static final int PLACES = 4;

    final int checksum;
    /** What it reads, in order, and the first observation that has all of that. */
    final List<Part.Group> groups;
    final int observationVersion;
    /** Whether these heads were trained. */
    final boolean hasBelief;
    final boolean hasOutcome;
    /** Null unless one was trained. A constructor sets it. */
    Critic critic;

    Network(WeightsReader weights) {
        checksum = weights.checksum;
        groups = weights.groups;
        observationVersion = Part.versionWith(groups);
        hasBelief = weights.hasBelief;
        hasOutcome = weights.hasOutcome;
    }

    /** With an evaluator, only the critic comes from the weights. */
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
    abstract float[] logits(Observation observation, Memo memo);

    /** By slot, the chance of each place for one unseen copy of the card. */
    double[][] beliefs(Observation observation) {
        throw new UnsupportedOperationException("this network has no belief");
    }

    /** The chance of each of {@link #SCORES}. */
    double[] outcome(Observation observation) {
        throw new UnsupportedOperationException("this network has no outcome");
    }

    boolean hasProspects() {
        return critic != null || hasOutcome;
    }

    boolean canSearch() {
        return hasProspects();
    }

    /** The outcome for the seat to act, in a deal whose hands are guessed. With no critic, it judges from its sight. */
    double[] prospects(Deal deal) {
        return critic != null ? critic.prospects(deal) : outcome(observe(deal.sight()));
    }

    Observation observe(Sight sight) {
        return observe(sight, Cards.NONE, Legal.actions(sight, Cards.NONE));
    }

    Observation observe(Sight sight, Cards picked, long allowed) {
        return Observation.of(sight, picked, allowed, observationVersion);
    }

    /** The logits for a half-built move. An action that is the only one allowed needs no thought. */
    float[] logits(Sight sight, Cards picked, long allowed, Memo memo) {
        long open = Manners.mustPass(sight, allowed) ? Legal.MAY_END : allowed;
        if (Bits.count(open) > 1) {
            return logits(observe(sight, picked, open), memo);
        }
        float[] logits = nothingAllowed();
        logits[Bits.lowest(open)] = 0;
        return logits;
    }

    /** Adds the best card to the picked ones, and so on until the move is whole. */
    Cards finish(Sight sight, Cards picked) {
        Memo memo = new Memo();
        for (long allowed = Legal.actions(sight, picked); allowed != Legal.MAY_END; ) {
            int action = best(logits(sight, picked, allowed, memo), allowed);
            if (action == Legal.DONE) {
                break;
            }
            picked = picked.plus(action);
            allowed = Legal.actions(sight, picked);
        }
        return picked;
    }

    /** Among some actions, the first with the highest logit. */
    static int best(float[] logits, long actions) {
        int best = Bits.lowest(actions);
        for (long left = actions; left != 0; left &= left - 1) {
            best = logits[Bits.lowest(left)] > logits[best] ? Bits.lowest(left) : best;
        }
        return best;
    }

    static double[] chances(float[] logits) {
        double top = logits[best(logits, Bits.of(logits.length) - 1)];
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

    /** The table's inputs, and after them each pool's sum of the encoded suits. */
    static float[] pooled(float[] table, float[][] features, float[][] encoded) {
        int width = encoded[0].length;
        float[] inputs = Arrays.copyOf(table, table.length + POOLS * width);
        for (int suit = 0; suit < Order.SUITS; suit++) {
            for (int pool = 0; pool < POOLS; pool++) {
                float[] units = encoded[suit];
                int start = table.length + pool * width;
                for (int unit = features[suit][pool] == 0 ? width : 0; unit < width; unit++) {
                    inputs[start + unit] += units[unit];
                }
            }
        }
        return inputs;
    }

    static float[] nothingAllowed() {
        float[] logits = new float[Legal.ACTIONS];
        Arrays.fill(logits, Float.NEGATIVE_INFINITY);
        return logits;
    }

    static float[] joined(float[] first, float[] second) {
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

    /** So that even absurd weights give a legal move. */
    static float finite(float value) {
        return Float.isNaN(value) ? 0 : Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, value));
    }
}
