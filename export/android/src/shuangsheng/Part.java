package shuangsheng;

/**
 * The named parts of the observation, in order, each with its number of rows. The export's manifest.json says what
 * they mean. Seats are counted from the observer, a chance runs from 0 to 255, and points are counted in fives.
 */
enum Part {
    // A column for each slot.
    HAND(Group.CARDS, 1),
    PICKED(Group.CARDS, 1),
    BURIED(Group.CARDS, 1),
    UNSEEN(Group.CARDS, 1),
    PLAYED(Group.CARDS, 4),
    TRICK(Group.CARDS, 4),
    KNOWN(Group.CARDS, 4),

    // Single values.
    PHASE(Group.TABLE, 4),
    DEALER(Group.TABLE, 4),
    ATTACKING(Group.TABLE, 1),
    NO_TRUMP(Group.TABLE, 1),
    LEVEL_POINTS(Group.TABLE, 1),
    FIRST_LEVEL(Group.TABLE, 1),
    TO_DRAW(Group.TABLE, 1),
    BIDDER(Group.TABLE, 4),
    BID_STRENGTH(Group.TABLE, 1),
    HAND_SIZE(Group.TABLE, 1),
    POINTS(Group.TABLE, 1),
    POINTS_SHORT(Group.TABLE, 1),
    POINTS_TO_STEP(Group.TABLE, 1),
    POINTS_UNSEEN(Group.TABLE, 1),
    POINTS_BURIED(Group.TABLE, 1),
    POSITION(Group.TABLE, 4),
    LEAD_SIZE(Group.TABLE, 1),
    LEAD_PAIRS(Group.TABLE, 1),
    LEAD_LONGEST(Group.TABLE, 1),
    WINNER(Group.TABLE, 4),
    RUFFED(Group.TABLE, 1),
    TRICK_POINTS(Group.TABLE, 1),
    WINNER_THREATS(Group.TABLE, 3),
    PICKED_SIZE(Group.TABLE, 1),
    PICKED_PAIRS(Group.TABLE, 1),
    PICKED_POINTS(Group.TABLE, 1),
    THROWS(Group.TABLE, 1),
    OPEN_BIDDING(Group.TABLE, 1),
    LAST_BIDDER_DEALS(Group.TABLE, 1),

    // Single values that the network does not read.
    LEVEL(Group.SETTINGS, 1),
    ATTACKERS_LEVEL(Group.SETTINGS, 1),
    LEVEL_TRACTORS(Group.SETTINGS, 1),
    FORCE_SHORT_TRACTOR(Group.SETTINGS, 1),
    KITTY_MULTIPLIER(Group.SETTINGS, 4),
    MUST_PLAY(Group.SETTINGS, 13),

    // A column for each suit.
    SUIT_IS_SIDE(Group.SUITS, 1),
    SUIT_IS_TRUMPS(Group.SUITS, 1),
    SUIT_IS_LED(Group.SUITS, 1),
    SUIT_LENGTH(Group.SUITS, 1),
    SUIT_IS_EMPTY(Group.SUITS, 1),
    SUIT_PAIRS(Group.SUITS, 1),
    SUIT_POINTS(Group.SUITS, 1),
    SUIT_MASTERS(Group.SUITS, 1),
    SUIT_UNSEEN(Group.SUITS, 1),
    SUIT_UNSEEN_PAIRS(Group.SUITS, 1),
    SUIT_UNSEEN_POINTS(Group.SUITS, 1),
    SUIT_VOID(Group.SUITS, 4),
    SUIT_NO_PAIRS(Group.SUITS, 4),
    SUIT_LEADS(Group.SUITS, 4),
    SUIT_DISCARDS(Group.SUITS, 4),
    SUIT_VOID_CHANCE(Group.SUITS, 3),
    SUIT_EXPECTED(Group.SUITS, 3),
    SUIT_TOP_OWN(Group.SUITS, 8),
    SUIT_TOP_UNSEEN(Group.SUITS, 8),

    // A column for each action; all 0 unless it is allowed.
    ACTION_SUIT(Group.ACTIONS, 1),
    ACTION_IS_DONE(Group.ACTIONS, 1),
    ACTION_IS_TRUMP(Group.ACTIONS, 1),
    ACTION_STEP(Group.ACTIONS, 1),
    ACTION_POINTS(Group.ACTIONS, 1),
    ACTION_PAIRED(Group.ACTIONS, 1),
    ACTION_ENDS_PAIR(Group.ACTIONS, 1),
    ACTION_TWIN_UNSEEN(Group.ACTIONS, 1),
    ACTION_TRACTOR(Group.ACTIONS, 1),
    ACTION_IS_MASTER(Group.ACTIONS, 1),
    ACTION_UNSEEN_ABOVE(Group.ACTIONS, 1),
    ACTION_UNSEEN_PAIRS_ABOVE(Group.ACTIONS, 1),
    ACTION_OWN_ABOVE(Group.ACTIONS, 1),
    ACTION_OWN_BELOW(Group.ACTIONS, 1),
    ACTION_TAKES_LEAD(Group.ACTIONS, 1),
    ACTION_CHEAPER_WINNERS(Group.ACTIONS, 1),
    ACTION_THREATS(Group.ACTIONS, 3),
    ACTION_WIN_CHANCE(Group.ACTIONS, 1),
    ACTION_WIN_GAIN(Group.ACTIONS, 1),
    ACTION_STAKE(Group.ACTIONS, 1),
    ACTION_FAIL_CHANCE(Group.ACTIONS, 1),
    ACTION_LONG_WIN_CHANCE(Group.ACTIONS, 1),
    ACTION_LONG_FAIL_CHANCE(Group.ACTIONS, 1),
    ACTION_BID_TRUMPS(Group.ACTIONS, 1),
    ACTION_BID_PAIRS(Group.ACTIONS, 1),
    ACTION_BID_SURPLUS(Group.ACTIONS, 1);

    static final int VERSION = 0;
    /** The bytes in an observation. */
    static final int SIZE;

    private static final int[] OFFSETS = new int[values().length];

    static {
        int size = 0;
        for (Part part : values()) {
            OFFSETS[part.ordinal()] = size;
            size += part.rows * part.group.columns;
        }
        SIZE = size;
    }

    /** A block of rows of one width. */
    enum Group {
        CARDS(Order.SLOTS), TABLE(1), SETTINGS(1), SUITS(Order.SUITS), ACTIONS(Legal.ACTIONS);

        final int columns;

        Group(int columns) {
            this.columns = columns;
        }
    }

    final Group group;
    final int rows;

    Part(Group group, int rows) {
        this.group = group;
        this.rows = rows;
    }

    /** Where one of this part's values lies in the observation. */
    int index(int row, int column) {
        return OFFSETS[ordinal()] + row * group.columns + column;
    }
}
