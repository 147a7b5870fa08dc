package shuangsheng;

/** How much work a search does at each stage of a deal, as in Python's budgets.py. */
enum Budget {
    /** Searching bids gains nothing. The critic sees the hands as they will be, so a hint needs no playing on. */
    BIDDING(1, 1, 0),
    /** There are so many burials that each one's chance is small. */
    BURYING(4, 0, 2),
    // Most of the gain lies in the endgame, often in a move that the policy all but rules out.
    /** The policy itself plays on, in half of the worlds. The playout policy would find two thirds of the gain. */
    LAST_TRICKS(6, 0, Table.HAND),
    ENDGAME(9, 0, 2),
    EARLY(6, 1e-6, 2),
    THOROUGH_ENDGAME(12, 0, 2, 4, 6),
    THOROUGH_EARLY(6, 1e-6, 2, 4);

    private static final int LAST_TRICKS_CARDS = 8;
    private static final int ENDGAME_CARDS = 14;
    /** From here on, looking further ahead gains more than worlds do. */
    private static final int THOROUGH_WORLDS = 256;

    final int maxCandidates;
    /** A move is tried only if the policy gives it at least this chance. */
    final double minChance;
    /** A playout is valued after each of these numbers of tricks, this one included. The values are averaged. */
    final int[] horizons;

    Budget(int maxCandidates, double minChance, int... horizons) {
        this.maxCandidates = maxCandidates;
        this.minChance = minChance;
        this.horizons = horizons;
    }

    static Budget of(Sight sight, int worlds) {
        if (sight.table.phase != View.Ask.PLAY) {
            return sight.table.phase == View.Ask.BID ? BIDDING : BURYING;
        }
        if (sight.hand.size() <= LAST_TRICKS_CARDS) {
            return LAST_TRICKS;
        }
        if (sight.hand.size() <= ENDGAME_CARDS) {
            return worlds >= THOROUGH_WORLDS ? THOROUGH_ENDGAME : ENDGAME;
        }
        return worlds >= THOROUGH_WORLDS ? THOROUGH_EARLY : EARLY;
    }

    /** How many of a search's worlds this stage takes. */
    int shareOf(int worlds) {
        return this == LAST_TRICKS ? (worlds + 1) / 2 : worlds;
    }

    boolean isEndgame() {
        return this == LAST_TRICKS || this == ENDGAME || this == THOROUGH_ENDGAME;
    }
}
