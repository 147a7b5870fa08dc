package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/** Where a match stands before a deal, and what that deal's result makes of it. Immutable. */
final class Standing {
    final Rules rules;
    /** The number of the deal to be played, from 1. */
    final int dealNumber;
    /** Each team's level. Team 0 is seats 0 and 2. */
    final Rank[] levels;
    /** The results of the earlier deals, oldest first. */
    final List<DealResult> results;

    Standing(Rules rules, int dealNumber, Rank[] levels, List<DealResult> results) {
        this.rules = Require.given(rules, "the rules");
        this.dealNumber = dealNumber;
        this.levels = levels;
        this.results = results;
    }

    /** The standing before a match's first deal. */
    Standing(Rules rules, Rank team0, Rank team1) {
        this(rules, 1, new Rank[] {Require.given(team0, "team 0's level"), Require.given(team1, "team 1's level")},
                new ArrayList<DealResult>());
    }

    /** The table for the deal, before any card is drawn. Seat {@code first} deals, unless it is a first deal. */
    Table newTable(int first, boolean isFirstDeal) {
        Table table = new Table(rules, levels[first % 2], levels[1 - first % 2], first);
        table.dealer = isFirstDeal ? Table.NOBODY : first;
        table.isFirstDeal = isFirstDeal;
        return table;
    }

    /** The standing after a finished deal. A team that has won the match stays at its last level. */
    Standing after(Table finished) {
        Rank[] reached = levels.clone();
        for (int team = 0; team < 2; team++) {
            int level = levelReached(team, finished);
            reached[team] = level == Scoring.LEVELS ? levels[team] : Rank.values()[level];
        }
        List<DealResult> all = new ArrayList<>(results);
        all.add(new DealResult(rules, dealNumber, finished.level, finished.dealer, finished.points));
        return new Standing(rules, dealNumber + 1, reached, all);
    }

    /** The team that the deal takes past the last level, or {@link Table#NOBODY}. */
    int winnerAfter(Table finished) {
        int team = nextDealer(finished) % 2;
        return levelReached(team, finished) == Scoring.LEVELS ? team : Table.NOBODY;
    }

    /** The dealer's partner if the defenders won, and else the seat after the dealer. */
    static int nextDealer(Table finished) {
        return (finished.dealer + (finished.score(finished.dealer) > 0 ? 2 : 1)) % 4;
    }

    private int levelReached(int team, Table finished) {
        boolean defends = !finished.attacks(team);
        return Scoring.levelAfter(rules, levels[team].ordinal(), defends, finished.points, finished.isHooked());
    }
}
