package shuangsheng;

import static shuangsheng.RecallNetwork.SCORES;

import java.util.Arrays;
import java.util.Set;

/** What each of a deal's scores is worth to a seat: by itself, or for the chance of winning a match. */
final class Worth {
    /** How often the defenders get each score between equal players. */
    private static final double[] TYPICAL = {0.005, 0.015, 0.05, 0.15, 0.29, 0.33, 0.145, 0.015, 0, 0};
    private static final int LEVELS = 13;
    private static final int ROUNDS = 100;

    /** For the rules last asked about. */
    private static volatile Worth latest;

    private final Set<Rank> mustPlay;
    /** The level that the winners reach, by their level and the defenders' score; LEVELS is past A. */
    private final int[][] reached = new int[LEVELS][SCORES.length];
    /** The defenders' chance of the match before a deal, by their level and the attackers'. */
    private final double[][] chances = new double[LEVELS + 1][LEVELS];

    private Worth(Rules rules) {
        mustPlay = rules.mustPlay;
        Arrays.fill(chances[LEVELS], 1);
        for (Rank level : Rank.values()) {
            Arrays.fill(chances[level.ordinal()], 0.5);
            for (int index = 0; index < SCORES.length; index++) {
                Rank next = rules.levelAfter(level, SCORES[index]);
                reached[level.ordinal()][index] = next == null ? LEVELS : next.ordinal();
            }
        }
        for (int round = 0; round < ROUNDS; round++) {
            for (int both = LEVELS * LEVELS - 1; both >= 0; both--) {
                chances[both / LEVELS][both % LEVELS] = mean(after(both / LEVELS, both % LEVELS));
            }
        }
    }

    /** In a match it is scaled to a single deal's spread, which the policy's logits are used to. */
    static double[] ofScores(Sight sight) {
        Table table = sight.table;
        double[] worth = new double[SCORES.length];
        for (int index = 0; index < worth.length; index++) {
            worth[index] = (SCORES[index] > 0 ? 1 : -1) + 0.3 * SCORES[index];
        }
        if (table.attackersLevel == null || table.dealer == Table.NOBODY) {
            return worth;
        }
        Worth match = latest;
        if (match == null || !match.mustPlay.equals(table.rules.mustPlay)) {
            latest = match = new Worth(table.rules);
        }
        double[] after = match.after(table.level.ordinal(), table.attackersLevel.ordinal());
        double scale = spread(worth) / spread(after);
        for (int index = 0; index < worth.length; index++) {
            worth[index] = scale * (table.attacks(sight.seat) ? -after[worth.length - 1 - index] : after[index]);
        }
        return worth;
    }

    private double[] after(int defenders, int attackers) {
        double[] after = new double[SCORES.length];
        for (int index = 0; index < after.length; index++) {
            after[index] = SCORES[index] > 0
                    ? chances[reached[defenders][index]][attackers]
                    : 1 - chances[reached[attackers][index]][defenders];
        }
        return after;
    }

    static double expected(double[] chances, double[] worth) {
        double sum = 0;
        for (int index = 0; index < worth.length; index++) {
            sum += chances[index] * worth[index];
        }
        return sum;
    }

    private static double mean(double[] worth) {
        return expected(TYPICAL, worth);
    }

    private static double spread(double[] worth) {
        double[] squares = new double[worth.length];
        for (int index = 0; index < worth.length; index++) {
            squares[index] = (worth[index] - mean(worth)) * (worth[index] - mean(worth));
        }
        return Math.sqrt(mean(squares));
    }
}
