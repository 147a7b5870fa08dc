package shuangsheng;

import static shuangsheng.Worth.SCORE;
import static shuangsheng.Worth.WIN;
import static shuangsheng.Worth.WORTH;

/**
 * The one estimate by which hints are ranked and shown, as in Python's appraisal.py: a move's mean prospect, moved by
 * what the policy thinks of the move.
 */
final class Appraisal implements Comparable<Appraisal> {
    private static final double LEAST_CHANCE = 1e-7;
    /** How a prospect moves when a narrow loss becomes a narrow win. */
    private static final double[] PER_WORTH = {1 / 2.6, 2 / 2.6, 1};
    /** Moves differ if by so many standard errors, and by this much worth. */
    private static final double SURE = 2;
    private static final double SLIGHT = 0.013;

    final Search.Trial trial;
    /** Null if the move was not tried. */
    final double[] prospect;
    /** It cannot be told from the first, and has the first's prospect. */
    final boolean isLevel;

    Appraisal(Search.Trial trial, Search.Trial first) {
        this.trial = trial;
        int worlds = trial.outcomes.size();
        if (worlds == 0 || first.outcomes.isEmpty()) {
            prospect = null;
            isLevel = false;
            return;
        }
        double[] own = trial.meanOutcome();
        double[] firsts = first.meanOutcome();
        double squares = 0;
        for (int world = 0; world < worlds; world++) {
            double gap = trial.outcomes.get(world)[WORTH] - first.outcomes.get(world)[WORTH];
            squares += StrictMath.pow(gap - own[WORTH] + firsts[WORTH], 2);
        }
        double logits = StrictMath.log(Math.max(trial.chance, LEAST_CHANCE) / Math.max(first.chance, LEAST_CHANCE));
        for (int index = 0; index < own.length; index++) {
            own[index] += logits / (Search.TRUST * worlds) * PER_WORTH[index];
        }
        double doubt = Math.max(SURE * Math.sqrt(squares) / worlds, SLIGHT);
        isLevel = trial != first && Math.abs(own[WORTH] - firsts[WORTH]) <= doubt;
        prospect = isLevel ? firsts : own;
        prospect[WIN] = Math.max(0, Math.min(1, prospect[WIN]));
    }

    /** Such a move is left out: a policy with no search has missed it, or it does worse only for the match. */
    boolean seemsBetterThan(Appraisal first) {
        return prospect != null && (prospect[WORTH] > first.prospect[WORTH]
                || prospect[WIN] > first.prospect[WIN] && prospect[SCORE] > first.prospect[SCORE]);
    }

    /** The better comes first. */
    @Override
    public int compareTo(Appraisal other) {
        return prospect == null ? 0 : Double.compare(other.prospect[WORTH], prospect[WORTH]);
    }
}
