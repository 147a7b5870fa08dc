package shuangsheng;

import static shuangsheng.Worth.SCORE;
import static shuangsheng.Worth.WIN;
import static shuangsheng.Worth.WORTH;

/**
 * The figures by which a hint is ranked and shown, as in Python's appraisal.py. They are the means of the move's
 * playouts. One that cannot be told from the first hint's is replaced by that, so that noise ranks no move above it.
 */
final class Appraisal implements Comparable<Appraisal> {
    // Two figures are tied if they are within so many standard errors, or within half a point of the win chance.
    private static final double TIE_ERRORS = 2;
    private static final double TIE_WIN_CHANCE = 0.005;
    private static final double TIE_WORTH = 0.013;

    final Cards move;
    // NaN if the move was tried in no world.
    final double winChance;
    final double score;
    final double worth;

    /** Each figure is the first move's mean in {@code worlds}, plus this move's gap to it in {@code worldsForGaps}. */
    Appraisal(Playouts playouts, Cards move, Cards first, int worlds, int worldsForGaps) {
        this.move = move;
        double[] gaps = new double[3];
        double[] margins = new double[3];
        for (int figure = 0; figure < gaps.length; figure++) {
            gaps[figure] = playouts.mean(move, figure, worldsForGaps) - playouts.mean(first, figure, worldsForGaps);
            double spread = playouts.spread(move, first, figure, worldsForGaps);
            margins[figure] = TIE_ERRORS * spread / Math.sqrt(worldsForGaps);
        }
        boolean isSameWin = Math.abs(gaps[WIN]) <= Math.max(margins[WIN], TIE_WIN_CHANCE);
        boolean isSameWorth = Math.abs(gaps[WORTH]) <= Math.max(margins[WORTH], TIE_WORTH);
        winChance = Math.max(0, Math.min(1, playouts.mean(first, WIN, worlds) + (isSameWin ? 0 : gaps[WIN])));
        score = playouts.mean(first, SCORE, worlds) + (isSameWorth ? 0 : gaps[SCORE]);
        worth = playouts.mean(first, WORTH, worlds) + (isSameWorth ? 0 : gaps[WORTH]);
    }

    boolean ties(Appraisal other) {
        return winChance == other.winChance && worth == other.worth;
    }

    /** Whether one figure is higher, and neither is lower. */
    boolean beats(Appraisal other) {
        return winChance >= other.winChance && worth >= other.worth && !ties(other);
    }

    /** Whether the move is worth more than another that is likelier to win the deal. */
    boolean tradesWith(Appraisal other) {
        return worth > other.worth && winChance < other.winChance;
    }

    /** Sorts the higher chance of winning first, and then the higher worth. */
    @Override
    public int compareTo(Appraisal other) {
        int byChance = Double.compare(other.winChance, winChance);
        return byChance != 0 ? byChance : Double.compare(other.worth, worth);
    }
}
