package shuangsheng;

import static shuangsheng.Worth.SCORE;
import static shuangsheng.Worth.WIN;
import static shuangsheng.Worth.WORTH;

/**
 * The figures by which a hint is ranked and shown, as in Python's appraisal.py. They are the move's mean value estimate
 * over the worlds, shifted by how much likelier or less likely the policy finds it than the first hint's move.
 */
final class Appraisal implements Comparable<Appraisal> {
    private static final double MIN_CHANCE = 1e-7;
    /** How the win chance, the score and the worth change per unit of worth, from a narrow loss to a narrow win. */
    private static final double[] PER_WORTH = {1 / 2.6, 2 / 2.6, 1};
    /** Two moves are tied if their worths are within this many standard errors, or within {@link #TIE_WORTH}. */
    private static final double TIE_ERRORS = 2;
    private static final double TIE_WORTH = 0.013;

    final Search.Candidate candidate;
    /** See {@link Worth}. Null if the move was tried in no world. */
    final double[] valueEstimate;
    /** Whether the move cannot be told from the first hint's. It then has the first's value estimate. */
    final boolean isTied;

    Appraisal(Search.Candidate candidate, Search.Candidate first) {
        this.candidate = candidate;
        int worlds = candidate.valueEstimates.size();
        if (worlds == 0 || first.valueEstimates.isEmpty()) {
            valueEstimate = null;
            isTied = false;
            return;
        }
        double[] mean = candidate.meanValueEstimate();
        double[] firstMean = first.meanValueEstimate();
        double squares = 0;
        for (int world = 0; world < worlds; world++) {
            double gap = candidate.valueEstimates.get(world)[WORTH] - first.valueEstimates.get(world)[WORTH];
            squares += StrictMath.pow(gap - mean[WORTH] + firstMean[WORTH], 2);
        }
        double logOdds = StrictMath.log(Math.max(candidate.chance, MIN_CHANCE) / Math.max(first.chance, MIN_CHANCE));
        // The first move needs no shift, and its chance is NaN if there was no time to find it.
        for (int index = 0; index < mean.length && candidate != first; index++) {
            mean[index] += logOdds / (Search.LOGITS_PER_WORTH * worlds) * PER_WORTH[index];
        }
        double margin = Math.max(TIE_ERRORS * Math.sqrt(squares) / worlds, TIE_WORTH);
        isTied = candidate != first && Math.abs(mean[WORTH] - firstMean[WORTH]) <= margin;
        valueEstimate = isTied ? firstMean : mean;
        valueEstimate[WIN] = Math.max(0, Math.min(1, valueEstimate[WIN]));
    }

    /**
     * Whether the move's figures beat the first hint's, so that showing it second would confuse. That happens when a
     * policy with no search misses a move, or when a move is better for this deal but worse for the match.
     */
    boolean seemsBetterThan(Appraisal first) {
        return valueEstimate != null && (valueEstimate[WORTH] > first.valueEstimate[WORTH]
                || valueEstimate[WIN] > first.valueEstimate[WIN] && valueEstimate[SCORE] > first.valueEstimate[SCORE]);
    }

    /** Sorts the higher worth first. */
    @Override
    public int compareTo(Appraisal other) {
        return valueEstimate == null ? 0 : Double.compare(other.valueEstimate[WORTH], valueEstimate[WORTH]);
    }
}
