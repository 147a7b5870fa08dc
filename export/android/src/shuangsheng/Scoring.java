package shuangsheng;

/**
 * The scoring rules: from the attackers' points to the score and the levels. A <i>band</i> is a range of points that
 * gets one score under every option: band 0 is no points, and each further band spans 20.
 */
final class Scoring {
    /** The attackers win with this many points. */
    static final int TARGET = 80;
    static final int USUAL_STEP = 40;
    static final int BAND = 20;
    /** The number of bands. The last includes everything from 240 points up. */
    static final int BANDS = 14;
    /** The number of levels. A team that reaches this index has won the match. */
    static final int LEVELS = 13;

    private Scoring() {}

    static int defendersScore(int points, int step) {
        if (points >= TARGET) {
            return -1 - (points - TARGET) / step;
        }
        return points <= 0 ? 1 + TARGET / step : 1 + (TARGET - 1 - points) / step;
    }

    static int bandOf(int points) {
        return points <= 0 ? 0 : Math.min(BANDS - 1, points / BAND + 1);
    }

    /** Where a band starts. */
    static int pointsOf(int band) {
        return band == 1 ? 5 : Math.max(0, band - 1) * BAND;
    }

    /** A team's level after a deal, as an index from 0, given its level before and the attackers' points. */
    static int levelAfter(Rules rules, int level, boolean defends, int points, boolean hooked) {
        int score = defendersScore(points, rules.scoreStep);
        int gain = defends ? score : -score - (rules.takeoverGain ? 0 : 1);
        if (!defends && rules.mustPlay.contains(Rank.values()[level])) {
            return level;
        }
        for (level = defends && hooked ? 0 : level; gain > 0; gain--) {
            if (level >= rules.lastLevel.ordinal()) {
                return LEVELS;
            }
            gain = rules.mustPlay.contains(Rank.values()[++level]) ? 0 : gain;
        }
        return level;
    }
}
