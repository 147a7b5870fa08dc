package shuangsheng;

import static shuangsheng.Scoring.BANDS;
import static shuangsheng.Scoring.LEVELS;

import java.util.Arrays;

/**
 * What each result of a deal is worth: by itself, or for the chance of winning a match.
 *
 * <p>A <i>value estimate</i> is three numbers for one seat, indexed by {@link #WIN}, {@link #SCORE} and {@link #WORTH}:
 * its chance of winning the deal, its expected score, and the expected worth of the result.
 */
final strictfp class Worth {
    static final int WIN = 0;
    static final int SCORE = 1;
    static final int WORTH = 2;

    /** How often the attackers end in each band of points, between equal players. */
    private static final double[] BAND_CHANCES =
            {.02, .04, .135, .19, .205, .165, .12, .062, .031, .015, .006, .004, .003, .004};
    /** How often attackers at level J hook when they lose the deal. The next is for when they win it. */
    private static final double HOOKS_LOSING = 0.04;
    private static final double HOOKS_WINNING = 0.13;
    private static final double CONVERGED = 1e-11;
    /** The lowest band in which the attackers win. */
    private static final int FIRST_ATTACKERS_BAND = Scoring.bandOf(Scoring.TARGET);
    /** The defenders' score in each band, in steps of 40 points. */
    private static final int[] USUAL_SCORES = new int[BANDS];

    static {
        for (int band = 0; band < BANDS; band++) {
            USUAL_SCORES[band] = scoreOf(band, Scoring.USUAL_STEP);
        }
    }

    /** The tables for the rules that were last asked about. */
    private static volatile Worth cached;

    private final Rules rules;
    /** The level that a team reaches from its own, by band: as attackers, as defenders, and as hooked defenders. */
    private final int[][][] reached = new int[3][LEVELS][BANDS];
    /** The defenders' chance of the match before a deal, by their level and the attackers'. */
    private final double[][] matchChances = new double[LEVELS + 1][LEVELS];

    /** Finds {@link #matchChances} by value iteration. */
    private Worth(Rules rules) {
        this.rules = rules;
        Arrays.fill(matchChances[LEVELS], 1);
        for (int level = 0; level < LEVELS; level++) {
            for (int each = 0; each < 3 * BANDS; each++) {
                boolean hooked = each >= 2 * BANDS && mayHook(level);
                reached[each / BANDS][level][each % BANDS] =
                        Scoring.levelAfter(rules, level, each >= BANDS, Scoring.pointsOf(each % BANDS), hooked);
            }
        }
        for (double change = 1; change > CONVERGED; ) {
            change = 0;
            for (int both = LEVELS * LEVELS - 1; both >= 0; both--) {
                int defenders = both / LEVELS;
                double[] plain = matchChancesAfter(defenders, both % LEVELS, 0);
                double[] hooked = mayHook(defenders) ? matchChancesAfter(defenders, both % LEVELS, 1) : null;
                for (int band = 0; band < BANDS && hooked != null; band++) {
                    double hookChance = band < FIRST_ATTACKERS_BAND ? HOOKS_LOSING : HOOKS_WINNING;
                    plain[band] += hookChance * (hooked[band] - plain[band]);
                }
                double chance = mean(plain);
                change = Math.max(change, Math.abs(chance - matchChances[defenders][both % LEVELS]));
                matchChances[defenders][both % LEVELS] = chance;
            }
        }
    }

    private boolean mayHook(int level) {
        return rules.jackHook && level == Rank.JACK.ordinal();
    }

    /** By band, the defenders' chance of the match after a deal at these levels. {@code hook} is 0 or 1. */
    private double[] matchChancesAfter(int defenders, int attackers, int hook) {
        double[] after = new double[BANDS];
        int[] defendersLevels = reached[1 + hook][defenders];
        int[] attackersLevels = reached[0][attackers];
        for (int band = 0; band < BANDS; band++) {
            after[band] = band < FIRST_ATTACKERS_BAND
                    ? matchChances[defendersLevels[band]][attackers]
                    : 1 - matchChances[attackersLevels[band]][defendersLevels[band]];
        }
        return after;
    }

    /**
     * Each band's worth to the defenders: one row without a hook, and one with. In a match, it is scaled to the
     * standard deviation of a single deal's worth, so that a search weighs it against the policy's logits in the same
     * way.
     */
    static double[][] ofBands(Rules rules, Rank level, Rank attackersLevel) {
        if (attackersLevel == null) {
            return new double[][] {singleDeal(rules.scoreStep), singleDeal(rules.scoreStep)};
        }
        Worth match = cached;
        if (match == null || !match.rules.equals(rules)) {
            cached = match = new Worth(rules);
        }
        double[][] worth = {
            match.matchChancesAfter(level.ordinal(), attackersLevel.ordinal(), 0),
            match.matchChancesAfter(level.ordinal(), attackersLevel.ordinal(), 1),
        };
        double mean = mean(worth[0]);
        double scale = standardDeviation(singleDeal(Scoring.USUAL_STEP)) / standardDeviation(worth[0]);
        for (int each = 0; each < 2 * BANDS; each++) {
            worth[each / BANDS][each % BANDS] = (float) (scale * (worth[each / BANDS][each % BANDS] - mean));
        }
        return worth;
    }

    /** Each band's worth outside a match. Winning counts most, and the size of the score a little. */
    private static double[] singleDeal(int step) {
        double[] worth = new double[BANDS];
        for (int band = 0; band < BANDS; band++) {
            int score = scoreOf(band, step);
            worth[band] = Integer.signum(score) + 0.3 * score * step / Scoring.USUAL_STEP;
        }
        return worth;
    }

    /**
     * Adds a weight times a seat's value estimate to a sum. {@code outcome} has the chance of each of
     * {@link Network#SCORES}, which count in steps of 40 points, for the seat {@code predictedFor}.
     */
    static void addExpected(Table table, double[] outcome, int predictedFor, int seat, double weight, double[] sum) {
        int side = table.attacks(seat) ? -1 : 1;
        int now = Scoring.bandOf(table.points);
        double[] worth = table.worth()[0];
        for (int index = 0; index < outcome.length; index++) {
            // If the prediction is for an opponent, the scores are mirrored.
            double chance = weight * outcome[(predictedFor + seat) % 2 == 1 ? outcome.length - 1 - index : index];
            int score = Math.min(USUAL_SCORES[0], side * Network.SCORES[index]);
            double total = 0;
            double scores = 0;
            double worths = 0;
            for (int band = USUAL_SCORES[now] == score ? now : 0; band < BANDS; band++) {
                if (USUAL_SCORES[band] == score) {
                    total += BAND_CHANCES[band];
                    scores += BAND_CHANCES[band] * scoreOf(band, table.rules.scoreStep);
                    worths += BAND_CHANCES[band] * worth[band];
                }
            }
            sum[WIN] += Network.SCORES[index] > 0 ? chance : 0;
            sum[SCORE] += side * chance * scores / total;
            sum[WORTH] += side * chance * worths / total;
        }
    }

    /** Whether a jack hook would change what the deal is worth. */
    static boolean hookMatters(Table table) {
        return !Arrays.equals(table.worth()[0], table.worth()[1]);
    }

    /** The standard deviation of a seat's worth, from its own outcome. It is about 1.3 in an even deal. */
    static double stakes(Table table, double[] outcome, int seat) {
        double mean = 0;
        double squares = 0;
        for (int index = 0; index < outcome.length; index++) {
            double[] certain = new double[outcome.length];
            double[] estimate = new double[3];
            certain[index] = 1;
            addExpected(table, certain, seat, seat, 1, estimate);
            mean += outcome[index] * estimate[WORTH];
            squares += outcome[index] * estimate[WORTH] * estimate[WORTH];
        }
        return Math.sqrt(Math.max(0, squares - mean * mean));
    }

    /** As {@link #addExpected}, for a finished deal. A hook is not counted. */
    static void addResult(Table table, int seat, double weight, double[] sum) {
        sum[WIN] += table.score(seat) > 0 ? weight : 0;
        sum[SCORE] += weight * table.score(seat);
        sum[WORTH] += weight * atEnd(table, seat, false);
    }

    /** What a finished deal is worth to a seat. */
    static double atEnd(Table table, int seat, boolean hooked) {
        double worth = table.worth()[hooked ? 1 : 0][Scoring.bandOf(table.points)];
        return table.attacks(seat) ? -worth : worth;
    }

    private static int scoreOf(int band, int step) {
        return Scoring.defendersScore(Scoring.pointsOf(band), step);
    }

    private static double mean(double[] worth) {
        double sum = 0;
        for (int band = 0; band < BANDS; band++) {
            sum += BAND_CHANCES[band] * worth[band];
        }
        return sum;
    }

    private static double standardDeviation(double[] worth) {
        double mean = mean(worth);
        double[] squares = new double[BANDS];
        for (int band = 0; band < BANDS; band++) {
            squares[band] = (worth[band] - mean) * (worth[band] - mean);
        }
        return Math.sqrt(mean(squares));
    }
}
