package shuangsheng;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the likeliest whole moves by a beam search, adding up the orders in which their cards can be picked. */
final class Hints {
    /** How many half-built moves are followed at each length. */
    private static final int BEAM = 32;

    private Hints() {}

    static List<Hint> likeliest(Network network, Sight sight, int count) {
        Map<Cards, Double> whole = new LinkedHashMap<>();
        Map<Cards, Double> begun = new LinkedHashMap<>();
        begun.put(Cards.NONE, 1.0);
        while (!begun.isEmpty()) {
            Map<Cards, Double> longer = new LinkedHashMap<>();
            for (Cards picked : top(begun, BEAM)) {
                long allowed = Legal.actions(sight, picked);
                float[] logits = network.logits(sight, picked, allowed);
                double[] chances = Network.chances(logits, 1, Double.MAX_VALUE);
                for (long left = allowed; left != 0; left &= left - 1) {
                    int action = Bits.lowest(left);
                    Cards move = action == Legal.DONE ? picked : picked.plus(action);
                    boolean ends = action == Legal.DONE || Legal.actions(sight, move) == Legal.MAY_END;
                    if (logits[action] > Float.NEGATIVE_INFINITY) {
                        add(ends ? whole : longer, move, begun.get(picked) * chances[action]);
                    }
                }
            }
            begun = longer;
        }
        List<Hint> hints = new ArrayList<>();
        for (Cards move : top(whole, count)) {
            hints.add(new Hint(sight.order.list(move), Math.min(1.0, whole.get(move))));
        }
        return hints;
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
                return byChance != 0
                        ? byChance
                        : Long.signum(first.one != second.one ? first.one - second.one : first.two - second.two);
            }
        });
        return moves.subList(0, Math.min(count, moves.size()));
    }
}
