package shuangsheng;

/** How much work a search does at each stage of a deal, as in Python's budgets.py. */
enum Budget {
    /** Searching bids gains nothing. The critic sees the hands as they will be, so a hint needs no playing on. */
    BIDDING(0, 1, 1, 0),
    /** There are so many burials that each one's chance is small. */
    BURYING(0, 4, 0, 2),
    // Most of the gain lies in the endgame, often in a move that the policy all but rules out, and that pays late.
    LAST_TRICKS(4, 16, 1e-7, Table.HAND),
    LATE_ENDGAME(8, 16, 1e-7, 2, Table.HAND),
    ENDGAME(14, 9, 1e-7, 2, 4),
    EARLY(Table.HAND, 6, 1e-3, 2);

    /** For a play, the most cards in hand. */
    private final int cards;
    final int maxCandidates;
    /** A move is tried only if the policy gives it more than this chance. */
    final double minChance;
    /** A playout is valued after each of these numbers of tricks, this one included. The values are averaged. */
    final int[] horizons;

    Budget(int cards, int maxCandidates, double minChance, int... horizons) {
        this.cards = cards;
        this.maxCandidates = maxCandidates;
        this.minChance = minChance;
        this.horizons = horizons;
    }

    static Budget of(Sight sight) {
        if (sight.table.phase != View.Ask.PLAY) {
            return sight.table.phase == View.Ask.BID ? BIDDING : BURYING;
        }
        for (Budget budget : values()) {
            if (sight.hand.size() <= budget.cards) {
                return budget;
            }
        }
        return EARLY;
    }

    boolean isEndgame() {
        return 0 < cards && cards <= ENDGAME.cards;
    }
}
