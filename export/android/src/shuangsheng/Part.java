package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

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

    // Single values that stay the same all through a deal.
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
    ACTION_BID_SURPLUS(Group.ACTIONS, 1),

    // Version 0 ends here.
    PASSED_CHEAPER(Group.MORE_CARDS, 3),
    PASSED_POINTS(Group.MORE_CARDS, 3),
    PASSED_WINNERS(Group.MORE_CARDS, 3),

    THROW_PENALTY(Group.MORE_TABLE, 3),
    SELF_COUNTER(Group.MORE_TABLE, 1),
    POINTS_BELOW_ZERO(Group.MORE_TABLE, 1),
    TRICK_REACHES(Group.MORE_TABLE, 1),
    POINTS_STEP(Group.MORE_TABLE, 4),
    ENDING(Group.MORE_TABLE, 1),
    BID_DEALT(Group.MORE_TABLE, 1),
    BID_COUNT(Group.MORE_TABLE, 1),
    KITTY_FLIPPED(Group.MORE_TABLE, 1),

    SUIT_SHARE(Group.MORE_SUITS, 4),
    SUIT_BURIED(Group.MORE_SUITS, 1),
    SUIT_PLAYED(Group.MORE_SUITS, 4),
    SUIT_BID(Group.MORE_SUITS, 4),
    SUIT_LAST_LED(Group.MORE_SUITS, 4),
    SUIT_LAST_DISCARDED(Group.MORE_SUITS, 4),
    SUIT_LAST_STEP(Group.MORE_SUITS, 4),
    SUIT_PASSED_CHEAPER(Group.MORE_SUITS, 3),
    SUIT_PASSED_POINTS(Group.MORE_SUITS, 3),
    SUIT_PASSED_WINNERS(Group.MORE_SUITS, 3),

    ACTION_IS_RASH(Group.MORE_ACTIONS, 1),

    FIRST(Group.START, 4),
    FLIPPED(Group.START, 1),

    BID_SEAT(Group.BIDS, 1),
    BID_CARD(Group.BIDS, 1),
    BID_SIZE(Group.BIDS, 1),
    BID_AFTER(Group.BIDS, 1),

    PLAY_CARD(Group.PLAYS, 1),
    PLAY_SEAT(Group.PLAYS, 1),
    PLAY_TRICK(Group.PLAYS, 1),

    FAILED_THROWS(Group.THROWS, 25),

    // Version 1 ends here.
    WORTH_STEPS(Group.WORTH, 13),
    WORTH_AHEAD(Group.WORTH, 12),
    WORTH_OF_TRICK(Group.WORTH, 1),
    WORTH_IN_PLAY(Group.WORTH, 1),
    WORTH_OF_HOOK(Group.WORTH, 1),
    IN_MATCH(Group.WORTH, 1),

    RANKED_SUITS(Group.HOUSE, 1),
    NO_BID(Group.HOUSE, 1),
    REBURY(Group.HOUSE, 1),
    LEAD_MULTIPLIES(Group.HOUSE, 1),
    MAY_REBURY(Group.HOUSE, 1),
    BURIER(Group.HOUSE, 4),
    TOOK_KITTY(Group.HOUSE, 4),
    BURIER_ATTACKS(Group.HOUSE, 1),
    POINTS_HANDED_ON(Group.HOUSE, 1),
    STRONGER_OWN(Group.HOUSE, 1),
    STRONGER_UNSEEN(Group.HOUSE, 1),

    TRICK_LEADER(Group.TRICKS, 12),
    TRICK_SIZE(Group.TRICKS, 3),
    TRICK_OF_TRUMPS(Group.TRICKS, 3),
    TRICK_GIVEN(Group.TRICKS, 12),

    LADDER_OWN(Group.LADDERS, 10),
    LADDER_UNSEEN(Group.LADDERS, 10),
    LADDER_POINTS(Group.LADDERS, 18),
    LADDER_KNOWN(Group.LADDERS, 18),
    LADDER_PASSED(Group.LADDERS, 18),
    LED_BY(Group.LADDERS, 12),
    LED_STEPS(Group.LADDERS, 12),
    SUIT_HANDED_ON(Group.LADDERS, 1),

    ACTION_RANK(Group.NEIGHBOURS, 1),
    ACTION_GAP_ABOVE(Group.NEIGHBOURS, 1),
    ACTION_GAP_BELOW(Group.NEIGHBOURS, 1),
    ACTION_OUTBID_BY(Group.NEIGHBOURS, 1),

    // Version 2 ends here.
    HANDED_ON(Group.HOUSE_CARDS, 1),
    SHOWN(Group.HOUSE_CARDS, 4);

    /** The latest version of the observation. */
    static final int VERSION = 2;

    /** Where the part's first byte lies. The static block below sets it. */
    int offset;

    static {
        int size = 0;
        for (Part part : values()) {
            part.offset = size;
            size += part.rows * part.columns;
            part.group.size += size - part.offset;
            part.group.end = size;
        }
    }

    /** A block of rows of one width. */
    enum Group {
        CARDS(Order.SLOTS), TABLE(1), SETTINGS(1), SUITS(Order.SUITS), ACTIONS(Legal.ACTIONS),
        MORE_CARDS(Order.SLOTS), MORE_TABLE(1), MORE_SUITS(Order.SUITS), MORE_ACTIONS(Legal.ACTIONS),
        START(1), BIDS(4), PLAYS(Table.DRAWN), THROWS(14),
        WORTH(1), HOUSE(1), TRICKS(1), LADDERS(Order.SUITS), NEIGHBOURS(Legal.ACTIONS), HOUSE_CARDS(Order.SLOTS);

        final int columns;
        /** The group's length and end, in bytes. The static block above sets them. */
        int size;
        int end;

        Group(int columns) {
            this.columns = columns;
        }
    }

    final Group group;
    final int rows;
    final int columns;

    Part(Group group, int rows) {
        this.group = group;
        this.rows = rows;
        columns = group.columns;
    }

    /** The bytes that the {@link Observation} of a version writes. */
    static int size(int version) {
        return (version == 0 ? Group.ACTIONS : version == 1 ? Group.THROWS : Group.HOUSE_CARDS).end;
    }

    static List<Group> groupsOf(int version) {
        Group last = version == 0 ? Group.ACTIONS : version == 1 ? Group.THROWS : Group.NEIGHBOURS;
        return Arrays.asList(Group.values()).subList(0, last.ordinal() + 1);
    }

    /** The first version whose {@link Observation} writes all these groups. */
    static int versionWith(List<Group> groups) {
        int end = Collections.max(groups).end;
        return end <= size(0) ? 0 : end <= size(1) ? 1 : VERSION;
    }

    /** The groups without those that list cards, bids and plays one by one, which only a belief reads. */
    static List<Group> withoutHistory(List<Group> groups) {
        List<Group> kept = new ArrayList<>(groups);
        kept.removeAll(Arrays.asList(
                Group.CARDS, Group.MORE_CARDS, Group.START, Group.BIDS, Group.PLAYS, Group.THROWS));
        return kept;
    }

    /**
     * Where each row of some parts starts. {@code ends} names ranges of parts, each by its first and its last. Parts
     * outside the groups are left out.
     */
    static int[] rowsOf(List<Group> groups, Part... ends) {
        int[] starts = new int[size(VERSION)];
        int count = 0;
        for (int stretch = 0; stretch < ends.length; stretch += 2) {
            for (Part part : Arrays.copyOfRange(values(), ends[stretch].ordinal(), ends[stretch + 1].ordinal() + 1)) {
                for (int row = 0; row < part.rows && groups.contains(part.group); row++) {
                    starts[count++] = part.index(row, 0);
                }
            }
        }
        return Arrays.copyOf(starts, count);
    }

    /** Where one of this part's values lies in the observation. */
    int index(int row, int column) {
        return offset + row * columns + column;
    }
}
