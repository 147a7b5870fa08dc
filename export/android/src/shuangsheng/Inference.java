package shuangsheng;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * One thread's use of a {@link Network}. It owns the observation and every buffer, so a position allocates nothing. An
 * array that a method returns is one of those buffers, and is good until the next call.
 */
abstract class Inference {
    private static final float[] MASKED = new float[Legal.ACTIONS];

    static {
        Arrays.fill(MASKED, Float.NEGATIVE_INFINITY);
    }

    final Network network;
    /** It has only the groups that the logits and the outcome need. */
    private final Observation observation;
    private final float[] logits = new float[Legal.ACTIONS];
    // Made when they are first needed, since most calls have no use for them.
    private Critic.Pass critic;
    private Inference playout;
    /** The sight that was last looked at, unless it may have changed since. */
    private Sight lookedAt;
    /** The sight whose logits are {@link #remembered}, by the picked cards. */
    private Sight asked;
    private final Map<Cards, float[]> remembered = new HashMap<>();

    Inference(Network network) {
        this.network = network;
        observation = Observation.of(network.policyGroups());
    }

    /** Keeps the logits for a sight that never changes, since the greedy move and the beam search need the same. */
    final void remember(Sight sight) {
        asked = sight;
        remembered.clear();
    }

    /** Writes the logit of each allowed action that the network does not rule out. */
    abstract void score(Observation observation, float[] logits);

    /** By slot, the chance of each place for one unseen copy of the card. It needs {@link Network#observe}. */
    double[][] beliefs(Observation whole) {
        throw new UnsupportedOperationException("this network has no belief");
    }

    /** The chance of each of {@link Network#SCORES}. */
    double[] outcome(Observation observation) {
        throw new UnsupportedOperationException("this network has no outcome");
    }

    final double[] outcome(Sight sight) {
        return outcome(observation.lookAt(lookedAt = sight).write(Cards.NONE, Legal.actions(sight, Cards.NONE)));
    }

    /** The outcome for the seat to act in a guessed deal: by the critic, or else by the outcome head. */
    final double[] predictOutcome(Deal deal) {
        if (network.critic == null) {
            return outcome(deal.sight());
        }
        critic = critic == null ? network.critic.newPass() : critic;
        return critic.predictOutcome(deal);
    }

    /** The policy with which a search plays on. */
    final Inference playout() {
        if (playout == null) {
            playout = network.playout == null ? this : network.playout.inference();
        }
        return playout;
    }

    /** A logit for each action: minus infinity where it is not allowed, or the network rules it out. */
    final float[] logits(Observation seen) {
        System.arraycopy(MASKED, 0, logits, 0, logits.length);
        score(seen, logits);
        return logits;
    }

    /** The logits for a half-built move. If only one action is open, the network is not run. */
    final float[] logits(Sight sight, Cards picked, long allowed) {
        long open = Manners.mustPass(sight, allowed) ? Legal.MAY_END : allowed;
        if (Bits.hasSeveral(open)) {
            return scored(sight, picked, open);
        }
        System.arraycopy(MASKED, 0, logits, 0, logits.length);
        logits[Bits.lowest(open)] = 0;
        return logits;
    }

    /** Completes a move from the picked cards, always by the action with the highest logit. */
    final Cards greedyMove(Sight sight, Cards picked) {
        return completeGreedily(sight, new Pile().set(picked)).copy();
    }

    /** As {@link #greedyMove}, but it adds the cards to {@code move} and returns that. */
    final Pile completeGreedily(Sight sight, Pile move) {
        long forced = Legal.forcedSlots(sight);
        if (forced != 0) {
            return move.set(sight.hand).keepOnly(forced);
        }
        lookedAt = null; // a deal has one sight, which it turns from seat to seat
        for (long allowed = Legal.actions(sight, move); !Manners.mustPass(sight, allowed); ) {
            boolean hasChoice = Bits.hasSeveral(allowed);
            int action = hasChoice ? Network.argmax(scored(sight, move, allowed), allowed) : Bits.lowest(allowed);
            if (action == Legal.DONE) {
                break;
            }
            allowed = Legal.actions(sight, move.add(action));
        }
        return move;
    }

    private float[] scored(Sight sight, Cards picked, long open) {
        if (sight == asked && remembered.containsKey(picked)) {
            return remembered.get(picked);
        }
        if (sight != lookedAt) {
            observation.lookAt(lookedAt = sight);
        }
        logits(observation.write(picked, open));
        if (sight == asked) {
            remembered.put(picked.copy(), logits.clone());
        }
        return logits;
    }
}
