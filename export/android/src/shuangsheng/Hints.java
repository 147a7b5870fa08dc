package shuangsheng;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Puts the policy's likeliest moves together with what the critic expects of them, and with their reasons. */
final class Hints {
    private static final int WORLDS = 16;

    private Hints() {}

    static List<Hint> startingWith(Cards first, int count, Network network, View view, Random random) {
        Sight sight = view.sight;
        Map<Cards, Double> chances = Candidates.likeliest(network, sight, 0, Deadline.NEVER);
        List<Search.Trial> trials = new ArrayList<>();
        trials.add(new Search.Trial(first, Candidates.chanceOf(network, sight, first, chances)));
        for (Cards move : chances.keySet()) {
            if (trials.size() < count && !move.equals(first) && view.host.accepts(move)) {
                trials.add(new Search.Trial(move, chances.get(move)));
            }
        }
        // Our rules can say nothing of a move that only the host allows.
        List<Search.Trial> ours = trials.subList(Legal.isMove(sight, first) ? 0 : 1, trials.size());
        Worlds worlds = new Worlds(sight, network.heads());
        for (int world = 0; world < WORLDS && network.heads() != null; world++) {
            new Search(network.heads(), sight, Deadline.NEVER).tryAll(ours, worlds.draw(random), Search.AT_ONCE);
        }
        List<Hint> hints = new ArrayList<>();
        for (Search.Trial trial : trials.subList(0, Math.min(count, trials.size()))) {
            List<Reason> reasons = new ArrayList<>();
            if (ours.contains(trial)) {
                reasons = Reasons.of(sight, trial.move, worlds, random);
            }
            double[] outcome = trial.outcomes.isEmpty() ? null : trial.meanOutcome();
            hints.add(new Hint(sight.order.list(trial.move), trial.chance, outcome, reasons));
        }
        return hints;
    }
}
