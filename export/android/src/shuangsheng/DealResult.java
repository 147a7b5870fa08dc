package shuangsheng;

/** How a deal of a match ended. */
public final class DealResult {
    private final int dealNumber;
    private final Rank level;
    private final int dealer;
    private final int points;
    private final int defendersScore;

    DealResult(Rules rules, int dealNumber, Rank level, int dealer, int points) {
        this.dealNumber = dealNumber;
        this.level = level;
        this.dealer = dealer;
        this.points = points;
        defendersScore = Scoring.defendersScore(points, rules.scoreStep);
    }

    public int dealNumber() {
        return dealNumber;
    }

    public Rank level() {
        return level;
    }

    public int dealer() {
        return dealer;
    }

    /** The attackers', with the kitty's. */
    public int points() {
        return points;
    }

    /** Above 0 if the seat's team won. */
    public int score(int seat) {
        return (Require.between(0, 3, seat, "the seat") + dealer) % 2 == 0 ? defendersScore : -defendersScore;
    }
}
