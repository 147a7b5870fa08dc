package shuangsheng;

/** Any network, run by the app's {@link Evaluator}. */
final class AppNetwork extends Network {
    private static final float RULED_OUT = -1e9f;

    private final Evaluator evaluator;

    AppNetwork(WeightsReader weights, Evaluator evaluator) {
        super(weights, weights.groups);
        hasBelief = weights.hasBelief;
        hasOutcome = weights.hasOutcome;
        this.evaluator = evaluator;
    }

    @Override
    boolean canSearch() {
        return true;
    }

    @Override
    Inference inference() {
        return new Pass();
    }

    private final class Pass extends Inference {
        Pass() {
            super(AppNetwork.this);
        }

        @Override
        void score(Observation observation, float[] logits) {
            float[] given = output(observation, Legal.ACTIONS, "logits");
            long kept = 0;
            for (int action = 0; action < Legal.ACTIONS; action++) {
                kept |= given[action] == RULED_OUT ? 0 : Bits.of(action) & observation.allowed;
            }
            for (long left = kept == 0 ? observation.allowed : kept; left != 0; left &= left - 1) {
                logits[Bits.lowest(left)] = finite(given[Bits.lowest(left)]);
            }
        }

        @Override
        double[][] beliefs(Observation observation) {
            float[] given = output(observation, PLACES * Order.SLOTS, "belief");
            double[][] beliefs = new double[Order.SLOTS][PLACES];
            for (int index = 0; index < given.length; index++) {
                beliefs[index % Order.SLOTS][index / Order.SLOTS] = finite(given[index]);
            }
            return beliefs;
        }

        @Override
        double[] outcome(Observation observation) {
            float[] given = output(observation, SCORES.length, "outcome");
            double[] chances = new double[given.length];
            for (int index = 0; index < given.length; index++) {
                chances[index] = finite(given[index]);
            }
            return chances;
        }
    }

    /** Runs the evaluator, and picks one head from its outputs by size. No two heads have the same size. */
    private float[] output(Observation observation, int size, String head) {
        byte[] mask = new byte[Legal.ACTIONS];
        for (long left = observation.allowed; left != 0; left &= left - 1) {
            mask[Bits.lowest(left)] = 1;
        }
        float[][] outputs = evaluated(observation.only(groups), mask);
        for (int index = 0; outputs != null && index < outputs.length; index++) {
            if (outputs[index] != null && outputs[index].length == size) {
                return outputs[index];
            }
        }
        throw new IllegalStateException("the evaluator gave no " + head + " of " + size
                + " floats; return every output of the graph that was exported with these weights");
    }

    /**
     * Calls the evaluator. One that waits, as for a lock, throws when the thread is interrupted. It is then called once
     * more, so that the bot can still end with a move.
     */
    private float[][] evaluated(byte[] observation, byte[] mask) {
        boolean wasInterrupted = false;
        try {
            try {
                return evaluator.evaluate(observation, mask);
            } catch (InterruptedException interrupt) {
                wasInterrupted = true;
                Thread.interrupted();
                return evaluator.evaluate(observation, mask);
            }
        } catch (Exception failure) {
            throw new IllegalStateException("the evaluator failed: " + failure, failure);
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
