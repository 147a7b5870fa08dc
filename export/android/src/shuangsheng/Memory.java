package shuangsheng;

/** What a careful player remembers of each seat. The second index is a suit of {@link Order}. */
final class Memory {
    /** By seat, the cards that it has played, in the present trick too. */
    final Pile[] played = Pile.four();
    /** By seat, the cards that it showed in a bid, a flip or a failed throw, and has not played since. */
    final Pile[] known = Pile.four();
    final boolean[][] isVoid = new boolean[4][Order.SUITS];
    final boolean[][] hasNoPairs = new boolean[4][Order.SUITS];
    /** How often the seat has led the suit. */
    final int[][] leads = new int[4][Order.SUITS];
    /** How many cards of the suit the seat has played to tricks of other suits. */
    final int[][] discards = new int[4][Order.SUITS];
    final Tells tells = new Tells();
    /** Oldest first. The first {@link #playCount} are in use. */
    final Play[] plays = new Play[Table.DRAWN];
    int playCount;
    /** The objects for the plays that this memory notes. It shares earlier ones with the memory that it copied. */
    private final Play[] ownPlays = new Play[Table.DRAWN];

    static final class Play {
        int seat;
        final Pile cards = new Pile();
        /** All that the seat showed: after a failed throw, more than {@link #cards}. */
        final Pile tried = new Pile();
    }

    void addPlay(int seat, Cards cards, Cards tried) {
        Play play = ownPlays[playCount] == null ? ownPlays[playCount] = new Play() : ownPlays[playCount];
        play.seat = seat;
        play.cards.set(cards);
        play.tried.set(tried);
        plays[playCount++] = play;
    }

    /** Becomes a copy of another memory. The other may note further plays, but must not itself be set back. */
    void setTo(Memory other) {
        Pile.setAll(played, other.played);
        Pile.setAll(known, other.known);
        playCount = other.playCount;
        System.arraycopy(other.plays, 0, plays, 0, playCount);
        copyRows(other.isVoid, isVoid, Order.SUITS);
        copyRows(other.hasNoPairs, hasNoPairs, Order.SUITS);
        copyRows(other.leads, leads, Order.SUITS);
        copyRows(other.discards, discards, Order.SUITS);
        copyRows(other.tells.lastLed, tells.lastLed, Order.SUITS);
        copyRows(other.tells.lastDiscarded, tells.lastDiscarded, Order.SUITS);
        copyRows(other.tells.lastStep, tells.lastStep, Order.SUITS);
        copyRows(other.tells.passedOver, tells.passedOver, Tells.KINDS);
    }

    private static void copyRows(Object[] from, Object[] to, int length) {
        for (int seat = 0; seat < 4; seat++) {
            System.arraycopy(from[seat], 0, to[seat], 0, length);
        }
    }
}
