package shuangsheng;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * A policy. It rates each allowed action with a <i>logit</i>: higher is better. A network holds only weights, so all
 * threads share it, and each runs it through an {@link Inference} of its own.
 */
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

    // These are set while the weights are read.
    /** Whether there is a trained belief head; {@link #hasOutcome} says the same of the outcome head. */
    boolean hasBelief;
    boolean hasOutcome;
    /** Null unless a critic was trained. */
    Critic critic;
    /** A small copy of the policy, with which a search plays on. Null if it plays on with the policy itself. */
    Network playout;

    Network(WeightsReader weights, List<Part.Group> groups) {
        checksum = weights.checksum;
        this.groups = groups;
    }

    /** If the app gives an evaluator, that runs the policy, and only the critic and the playout policy are kept. */
    static Network read(WeightsReader weights, Evaluator evaluator) throws IOException {
        Network own = builtIn(weights);
        if (own == null && evaluator == null) {
            throw new IOException("the app must run this policy's network; call Bot.load(weights, evaluator)");
        }
        Network network = evaluator == null ? own : new AppNetwork(weights, evaluator);
        if (weights.hasCritic) {
            network.critic = weights.format < 4 ? own.critic : new Critic(weights, weights.count());
        }
        if (weights.hasPlayout) {
            network.playout = new RecallPolicy(weights, weights.listedGroups());
        }
        weights.end();
        return network;
    }

    /** Null if the weights hold no policy. */
    private static Network builtIn(WeightsReader weights) throws IOException {
        if (weights.model == WeightsReader.Model.SUITS) {
            return new SuitsNetwork(weights);
        }
        if (weights.model == WeightsReader.Model.RECALL) {
            return new RecallNetwork(weights);
        }
        return weights.model == WeightsReader.Model.PLAYOUT ? new RecallPolicy(weights, weights.groups) : null;
    }

    abstract Inference inference();

    /** The groups that the logits and the outcome need. */
    List<Part.Group> policyGroups() {
        return groups;
    }

    boolean predictsOutcome() {
        return critic != null || hasOutcome;
    }

    boolean canSearch() {
        return predictsOutcome();
    }

    /** A new observation with all the groups. */
    Observation observe(Sight sight, Cards picked, long allowed) {
        return Observation.of(groups).lookAt(sight).write(picked, allowed);
    }

    /** Among some actions, the first with the highest logit. */
    static int argmax(float[] logits, long actions) {
        int best = Bits.lowest(actions);
        for (long left = actions; left != 0; left &= left - 1) {
            int action = Bits.lowest(left);
            best = logits[action] > logits[best] ? action : best;
        }
        return best;
    }

    static double[] softmax(float[] logits) {
        return softmax(logits, new double[logits.length]);
    }

    /** Writes to {@code chances}, and returns that. */
    static double[] softmax(float[] logits, double[] chances) {
        double top = logits[0];
        for (float logit : logits) {
            top = logit > top ? logit : top;
        }
        double total = 0;
        for (int index = 0; index < logits.length; index++) {
            total += chances[index] = logits[index] > Float.NEGATIVE_INFINITY ? StrictMath.exp(logits[index] - top) : 0;
        }
        for (int index = 0; index < logits.length; index++) {
            chances[index] /= total;
        }
        return chances;
    }

    static float[] concat(float[] first, float[] second) {
        float[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Changes and returns {@code values}, as {@link #add} does. */
    static float[] relu(float[] values) {
        for (int index = 0; index < values.length; index++) {
            values[index] = values[index] > 0 ? values[index] : 0;
        }
        return values;
    }

    static float[] add(float[] values, float[] more) {
        for (int index = 0; index < values.length; index++) {
            values[index] += more[index];
        }
        return values;
    }

    static float dotAfterRelu(float[] units, float[] weights) {
        float sum = 0;
        for (int index = 0; index < units.length; index++) {
            sum += units[index] > 0 ? units[index] * weights[index] : 0;
        }
        return finite(sum);
    }

    /** Replaces NaN and infinities, so that even absurd weights give a legal move. */
    static float finite(float value) {
        if (value - value == 0) {
            return value;
        }
        return Float.isNaN(value) ? 0 : Math.max(-Float.MAX_VALUE, Math.min(Float.MAX_VALUE, value));
    }
}
