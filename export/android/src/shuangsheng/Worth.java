package shuangsheng;

import static shuangsheng.Scoring.BANDS;
import static shuangsheng.Scoring.LEVELS;

import java.util.Arrays;

/**
 * What each result of a deal is worth: by itself, or for the chance of winning a match. A <i>prospect</i> is a seat's
 * chance of winning the deal, its score, and the worth to it.
 */
final strictfp class Worth {
    static final int WIN = 0;
    static final int SCORE = 1;
    static final int WORTH = 2;

    /** Between equal players: how often the attackers end in each band, and how often they then hook at J. */
    private static final double[] TYPICAL =
            {.02, .04, .135, .19, .205, .165, .12, .062, .031, .015, .006, .004, .003, .004};
    private static final double HOOKS_LOSING = 0.04;
    private static final double HOOKS_WINNING = 0.13;
    private static final double SETTLED = 1e-11;
    private static final int HELD = Scoring.bandOf(Scoring.TARGET);

    /** For the rules last asked about. */
    private static volatile Worth latest;

    private final Rules rules;
    /** The level that a team reaches from its own, by band: as attackers, as defenders, and as hooked defenders. */
    private final int[][][] reached = new int[3][LEVELS][BANDS];
    /** The defenders' chance of the match before a deal, by their level and the attackers'. */
    private final double[][] chances = new double[LEVELS + 1][LEVELS];

    private Worth(Rules rules) {
        this.rules = rules;
        Arrays.fill(chances[LEVELS], 1);
        for (int level = 0; level < LEVELS; level++) {
            for (int each = 0; each < 3 * BANDS; each++) {
                boolean hooked = each >= 2 * BANDS && mayHook(level);
                reached[each / BANDS][level][each % BANDS] =
                        Scoring.levelAfter(rules, level, each >= BANDS, Scoring.pointsOf(each % BANDS), hooked);
            }
        }
        for (double change = 1; change > SETTLED; ) {
            change = 0;
            for (int both = LEVELS * LEVELS - 1; both >= 0; both--) {
                int defenders = both / LEVELS;
                double[] plain = after(defenders, both % LEVELS, 0);
                double[] hooked = mayHook(defenders) ? after(defenders, both % LEVELS, 1) : null;
                for (int band = 0; band < BANDS && hooked != null; band++) {
                    plain[band] += (band < HELD ? HOOKS_LOSING : HOOKS_WINNING) * (hooked[band] - plain[band]);
                }
                double chance = mean(plain);
                change = Math.max(change, Math.abs(chance - chances[defenders][both % LEVELS]));
                chances[defenders][both % LEVELS] = chance;
            }
        }
    }

    private boolean mayHook(int level) {
        return rules.jackHook && level == Rank.JACK.ordinal();
    }

    private double[] after(int defenders, int attackers, int hook) {
        double[] after = new double[BANDS];
        int[] theirs = reached[1 + hook][defenders];
        int[] others = reached[0][attackers];
        for (int band = 0; band < BANDS; band++) {
            after[band] = band < HELD ? chances[theirs[band]][attackers] : 1 - chances[others[band]][theirs[band]];
        }
        return after;
    }

    /**
     * To the defenders, of each band: without a hook, and with one. In a match it is scaled to a single deal's spread,
     * which the policy's logits are used to.
     */
    static double[][] ofBands(Rules rules, Rank level, Rank attackersLevel) {
        if (attackersLevel == null) {
            return new double[][] {singleDeal(rules.scoreStep), singleDeal(rules.scoreStep)};
        }
        Worth match = latest;
        if (match == null || !match.rules.equals(rules)) {
            latest = match = new Worth(rules);
        }
        double[][] worth = {
            match.after(level.ordinal(), attackersLevel.ordinal(), 0),
            match.after(level.ordinal(), attackersLevel.ordinal(), 1),
        };
        double mean = mean(worth[0]);
        double scale = spread(singleDeal(Scoring.USUAL_STEP)) / spread(worth[0]);
        for (int each = 0; each < 2 * BANDS; each++) {
            worth[each / BANDS][each % BANDS] = (float) (scale * (worth[each / BANDS][each % BANDS] - mean));
        }
        return worth;
    }

    /** Winning comes first. */
    private static double[] singleDeal(int step) {
        double[] worth = new double[BANDS];
        for (int band = 0; band < BANDS; band++) {
            int score = scoreOf(band, step);
            worth[band] = Integer.signum(score) + 0.3 * score * step / Scoring.USUAL_STEP;
        }
        return worth;
    }

    /** A seat's prospect from its chance of each of the network's scores, which count in steps of 40. */
    static double[] expected(Table table, double[] outcome, int seat) {
        double[] prospect = new double[3];
        int side = table.attacks(seat) ? -1 : 1;
        int now = Scoring.bandOf(table.points);
        for (int index = 0; index < outcome.length; index++) {
            int score = Math.min(usualScore(0), side * Network.SCORES[index]);
            double[] sums = new double[3];
            for (int band = usualScore(now) == score ? now : 0; band < BANDS; band++) {
                if (usualScore(band) == score) {
                    sums[0] += TYPICAL[band];
                    sums[SCORE] += TYPICAL[band] * scoreOf(band, table.rules.scoreStep);
                    sums[WORTH] += TYPICAL[band] * table.worth()[0][band];
                }
            }
            prospect[WIN] += Network.SCORES[index] > 0 ? outcome[index] : 0;
            prospect[SCORE] += side * outcome[index] * sums[SCORE] / sums[0];
            prospect[WORTH] += side * outcome[index] * sums[WORTH] / sums[0];
        }
        return prospect;
    }

    /** A seat's prospect in a finished deal. */
    static double[] atEnd(Table table, int seat, boolean hooked) {
        double worth = table.worth()[hooked ? 1 : 0][Scoring.bandOf(table.points)];
        return new double[] {table.score(seat) > 0 ? 1 : 0, table.score(seat), table.attacks(seat) ? -worth : worth};
    }

    private static int usualScore(int band) {
        return scoreOf(band, Scoring.USUAL_STEP);
    }

    private static int scoreOf(int band, int step) {
        return Scoring.defendersScore(Scoring.pointsOf(band), step);
    }

    private static double mean(double[] worth) {
        double sum = 0;
        for (int band = 0; band < BANDS; band++) {
            sum += TYPICAL[band] * worth[band];
        }
        return sum;
    }

    private static double spread(double[] worth) {
        double mean = mean(worth);
        double[] squares = new double[BANDS];
        for (int band = 0; band < BANDS; band++) {
            squares[band] = (worth[band] - mean) * (worth[band] - mean);
        }
        return Math.sqrt(mean(squares));
    }
}
