package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the likeliest whole moves by a beam search, adding up the orders in which their cards can be picked. */
final class Candidates {
    /** The most half-built moves that are followed at each length. */
    static final int BEAM = 32;

    private Candidates() {}

    /** Moves and their chances, the likeliest first. There are none if the deadline passes. */
    static Map<Cards, Double> likeliest(Inference policy, Sight sight, int beam, Deadline deadline) {
        return within(sight.hand, false, policy, sight, 0, beam, deadline);
    }

    /**
     * Like {@link #likeliest}, but only by picks that {@link Manners} allows, and with a chance of {@code least} or
     * more.
     */
    static Map<Cards, Double> decent(Inference policy, Sight sight, double least, Deadline deadline) {
        return within(sight.hand, true, policy, sight, least, BEAM, deadline);
    }

    /** The chance of one move. If the beam dropped it from {@code found}, its own cards are searched again. */
    static double chanceOf(Inference policy, Sight sight, Cards move, Map<Cards, Double> found) {
        Double chance = found.get(move);
        if (chance == null && !found.isEmpty()) {
            chance = within(move, false, policy, sight, 0, BEAM, Deadline.NEVER).get(move);
        }
        return chance == null ? 0 : chance;
    }

    /** The beam search, over the moves that can be made of the {@code usable} cards. */
    private static Map<Cards, Double> within(
            Cards usable, boolean isDecent, Inference policy, Sight sight, double least, int beam, Deadline deadline) {
        Map<Cards, Double> whole = new LinkedHashMap<>();
        Map<Cards, Double> begun = new LinkedHashMap<>();
        begun.put(Cards.NONE, 1.0);
        double[] chances = new double[Legal.ACTIONS];
        while (!begun.isEmpty()) {
            Map<Cards, Double> longer = new LinkedHashMap<>();
            for (Cards picked : top(begun, beam)) {
                if (deadline.hasPassed()) {
                    return new LinkedHashMap<>();
                }
                long allowed = Legal.actions(sight, picked);
                float[] logits = policy.logits(sight, picked, allowed);
                Network.softmax(logits, chances);
                double soFar = begun.get(picked);
                long open = isDecent ? Manners.decentActions(sight, picked, allowed) : allowed;
                for (long left = open & (usable.slotsBeyond(picked) | Legal.MAY_END); left != 0; left &= left - 1) {
                    int action = Bits.lowest(left);
                    double chance = soFar * chances[action];
                    if (logits[action] > Float.NEGATIVE_INFINITY && chance >= least) {
                        Cards move = action == Legal.DONE ? picked : picked.plus(action);
                        boolean ends = action == Legal.DONE || Legal.actions(sight, move) == Legal.MAY_END;
                        add(ends ? whole : longer, move, chance);
                    }
                }
            }
            begun = longer;
        }
        Map<Cards, Double> sorted = new LinkedHashMap<>();
        for (Cards move : top(whole, whole.size())) {
            sorted.put(move, Math.min(1.0, whole.get(move)));
        }
        return sorted;
    }

    private static void add(Map<Cards, Double> chances, Cards move, double chance) {
        Double before = chances.get(move);
        chances.put(move, before == null ? chance : before + chance);
    }

    private static List<Cards> top(final Map<Cards, Double> chances, int count) {
        List<Cards> moves = new ArrayList<>(chances.keySet());
        Collections.sort(moves, new Comparator<Cards>() {
            @Override
            public int compare(Cards first, Cards second) {
                int byChance = Double.compare(chances.get(second), chances.get(first));
                return byChance != 0 ? byChance : first.compare(second);
            }
        });
        return moves.subList(0, Math.min(count, moves.size()));
    }
}
