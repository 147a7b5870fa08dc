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

    /** @return the deal's number in the match, from 1 */
    public int dealNumber() {
        return dealNumber;
    }

    /** @return the rank of the deal's level cards */
    public Rank level() {
        return level;
    }

    /** @return the dealer's seat */
    public int dealer() {
        return dealer;
    }

    /** @return the attackers' points, with those from the kitty */
    public int points() {
        return points;
    }

    /**
     * A seat's score in the deal.
     *
     * @param seat 0 to 3
     * @return above 0 if the seat's team won, and below 0 if it lost
     */
    public int score(int seat) {
        return (Require.between(0, 3, seat, "the seat") + dealer) % 2 == 0 ? defendersScore : -defendersScore;
    }
}
