package shuangsheng;

import java.util.ArrayList;
import java.util.List;

/** What a careful player remembers of each seat. The second index is a suit of {@link Order}. */
final class Memory {
    /** By seat, the cards that it has played, in the present trick too. */
    Cards[] played = Table.noCards();
    /** By seat, the cards that it showed in a bid, a flip or a failed throw, and has not played since. */
    Cards[] known = Table.noCards();
    boolean[][] isVoid = new boolean[4][Order.SUITS];
    boolean[][] hasNoPairs = new boolean[4][Order.SUITS];
    /** How often the seat has led the suit. */
    int[][] leads = new int[4][Order.SUITS];
    /** How many cards of the suit the seat has played to tricks of other suits. */
    int[][] discards = new int[4][Order.SUITS];
    Tells tells = new Tells();
    List<Play> plays = new ArrayList<>();

    static final class Play {
        final int seat;
        final Cards cards;
        /** All that the seat showed: after a failed throw, more than {@link #cards}. */
        final Cards tried;

        Play(int seat, Cards cards, Cards tried) {
            this.seat = seat;
            this.cards = cards;
            this.tried = tried;
        }
    }

    Memory copy() {
        Memory copy = new Memory();
        copy.played = played.clone();
        copy.known = known.clone();
        copy.plays.addAll(plays);
        for (int seat = 0; seat < 4; seat++) {
            copy.isVoid[seat] = isVoid[seat].clone();
            copy.hasNoPairs[seat] = hasNoPairs[seat].clone();
            copy.leads[seat] = leads[seat].clone();
            copy.discards[seat] = discards[seat].clone();
            copy.tells.lastLed[seat] = tells.lastLed[seat].clone();
            copy.tells.lastDiscarded[seat] = tells.lastDiscarded[seat].clone();
            copy.tells.lastStep[seat] = tells.lastStep[seat].clone();
            copy.tells.passedOver[seat] = tells.passedOver[seat].clone();
        }
        return copy;
    }
}
