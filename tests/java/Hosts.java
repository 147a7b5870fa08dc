package shuangsheng;

import java.io.FileInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Apps whose rules differ from ours, each its own referee. A move that one refuses is an error.
 *
 * <p>Arguments: the weights, the number of deals, and how many of them print their views for Python to answer too.
 */
public final class Hosts {
    enum Kind {
        LATE_BIDS, DEALS_FROM_SEAT_0, SUITS_OUTBID, JOKER_AND_LEVEL_CARD, FIXED_TRUMP, NO_POINTS_BURIED, PARTNER_LEADS,
        NO_TRACTORS, MIXED_LEADS, PAIRS_MAY_SPLIT, MUST_TRUMP, HIGHEST_CARDS, FREE_FOLLOWS, LATER_EQUAL_WINS, ACES_COUNT
    }

    private final Bot bot;
    private final Kind kind;
    private final Random random;
    private final boolean prints;
    private final Rules rules;
    private final Rank level;
    private final int dealer;
    private final List<List<Card>> hands = Stream.generate(ArrayList<Card>::new).limit(4).collect(Collectors.toList());
    private final List<Play> bids = new ArrayList<>();
    private final List<Play> plays = new ArrayList<>();
    private List<Card> buried = List.of();
    private Trump trump;
    private int dealt;
    private int points;

    private Hosts(Bot bot, int number, boolean prints) {
        this.bot = bot;
        this.prints = prints;
        kind = Kind.values()[number % Kind.values().length];
        random = new Random(Seeds.keyOf(number));
        rules = random.nextBoolean() ? Rules.APP : Rules.COMMON;
        level = Rank.values()[random.nextInt(13)];
        dealer = random.nextInt(4);
    }

    public static void main(String[] args) throws Exception {
        Bot bot = Bot.load(new FileInputStream(args[0]));
        for (int number = 0; number < Integer.parseInt(args[1]); number++) {
            Hosts host = new Hosts(bot, number, number < Integer.parseInt(args[2]));
            host.bid();
            host.play();
        }
        View.Builder refusing = View.builder(View.Ask.BURY, 0).lenient(true).level(Rank.TWO).dealer(0).trump(Trump.CLUBS);
        try {
            bot.choose(refusing.hand(List.of(Card.values()).subList(0, 33)).moveCheck(move -> false).build());
        } catch (NoMoveException expected) {
            System.err.println(expected.getMessage());
        }
    }

    private void bid() {
        List<Card> deck = new ArrayList<>(List.of(Card.values()));
        deck.addAll(List.of(Card.values()));
        Collections.shuffle(deck, random);
        int first = kind == Kind.DEALS_FROM_SEAT_0 ? 0 : dealer;
        while (dealt < 100) {
            int drawer = (first + dealt) % 4;
            hands.get(drawer).add(deck.get(dealt++));
            int seat = kind == Kind.LATE_BIDS ? random.nextInt(4) : drawer;
            List<Card> bid = kind == Kind.FIXED_TRUMP ? List.of() : ask(View.Ask.BID, seat);
            if (!bid.isEmpty()) {
                bids.add(new Play(seat, bid, bid));
                trump = Collections.min(bid).trumpNamed();
            }
        }
        trump = trump == null ? Trump.values()[random.nextInt(5)] : trump;
        hands.get(dealer).addAll(deck.subList(100, 108));
        buried = ask(View.Ask.BURY, dealer);
        buried.forEach(hands.get(dealer)::remove);
    }

    private void play() {
        for (int leader = kind == Kind.PARTNER_LEADS ? (dealer + 2) % 4 : dealer; !hands.get(leader).isEmpty(); ) {
            int winner = leader;
            int taken = 0;
            for (int turn = 0; turn < 4; turn++) {
                int seat = (leader + turn) % 4;
                Table table = view(View.Ask.PLAY, seat).build().sight.table;
                List<Card> cards = ask(View.Ask.PLAY, seat);
                int margin = turn == 0 ? 1 : table.strength(table.order.pack(cards, "")) - table.winningStrength;
                if (margin > 0 || margin == 0 && kind == Kind.LATER_EQUAL_WINS) {
                    winner = seat;
                }
                cards.forEach(hands.get(seat)::remove);
                plays.add(new Play(seat, cards, cards));
                for (Card card : cards) {
                    taken += card.points() + (kind == Kind.ACES_COUNT && card.rank() == Rank.ACE ? 4 : 0);
                }
            }
            points += (winner + dealer) % 2 * taken;
            leader = winner;
        }
    }

    private View.Builder view(View.Ask ask, int seat) {
        View.Builder view = View.builder(ask, seat).lenient(true).rules(rules).level(level).dealer(dealer).trump(trump);
        view.hand(hands.get(seat)).buried(seat == dealer ? buried : List.of());
        bids.forEach(bid -> view.addBid(bid.seat(), bid.cards()));
        plays.forEach(play -> view.addPlay(play.seat(), play.cards()));
        if (kind == Kind.DEALS_FROM_SEAT_0 || kind == Kind.LATE_BIDS) {
            view.dealt(dealt);
        }
        return kind == Kind.ACES_COUNT ? view.points(points) : view;
    }

    /** Seat 0 is a person, who tries cards at random. The bots get the host's check, or a list that it made. */
    private List<Card> ask(View.Ask ask, int seat) {
        View ours = view(ask, seat).build();
        MoveCheck check = move -> accepts(ours, move);
        List<List<Card>> sample = sample(ours, check);
        boolean listed = !sample.isEmpty() && random.nextInt(3) == 0;
        if (seat == 0 && listed) {
            return sample.get(random.nextInt(sample.size()));
        }
        View view = (listed ? view(ask, seat).legal(sample) : view(ask, seat).moveCheck(check)).build();
        int roll = random.nextInt(400);
        List<Card> move = roll == 0 ? bot.search(view, 0, 2) : roll == 1 ? bot.hints(view, 2).get(0).cards()
                : bot.choose(view, Difficulty.values()[roll % 3], roll);
        if (!check.accepts(move) || listed && !view.isLegal(move)) {
            throw new AssertionError(kind + " refuses " + move + " in " + view.toJson());
        }
        if (prints && (ask != View.Ask.BID || random.nextInt(8) == 0)) {
            System.out.println(view.toJson());
        }
        return move;
    }

    private List<List<Card>> sample(View view, MoveCheck check) {
        Table table = view.sight.table;
        List<List<Card>> moves = new ArrayList<>();
        List<Card> hand = view.hand();
        for (int tries = 0; tries < 12; tries++) {
            int size = view.ask() == View.Ask.BURY ? 8 : table.isFollowing() ? table.leadSize : random.nextInt(4);
            if (size <= hand.size()) {
                int start = random.nextInt(hand.size() - size + 1);
                moves.add(new ArrayList<>(hand.subList(start, start + size)));
            }
            if (tries == 8) {
                Collections.shuffle(hand, random);
            }
        }
        return moves.stream().filter(check::accepts).collect(Collectors.toList());
    }

    private boolean accepts(View ours, List<Card> cards) {
        Table table = ours.sight.table;
        Cards move = table.order.pack(cards, "");
        if (ours.ask() == View.Ask.BID) {
            return cards.isEmpty() || acceptsBid(ours, cards);
        }
        if (ours.ask() == View.Ask.BURY) {
            return ours.isLegal(cards) && (kind != Kind.NO_POINTS_BURIED || table.order.points(move) == 0);
        }
        if (!table.isFollowing()) {
            boolean plain = move.size() == 1 || move.size() == 2 && move.pairCount() == 1;
            return kind == Kind.MIXED_LEADS ? !cards.isEmpty() : kind == Kind.NO_TRACTORS ? plain : ours.isLegal(cards);
        }
        Cards held = ours.sight.hand.within(table.order.slots(table.leadSuit));
        Cards trumps = ours.sight.hand.within(table.order.slots(Order.TRUMPS));
        boolean followsSuit = move.size() == table.leadSize && hasAllItCan(move, held);
        switch (kind) {
            case PAIRS_MAY_SPLIT:
                return followsSuit;
            case MUST_TRUMP:
                return ours.isLegal(cards) && hasAllItCan(move, held.or(trumps));
            case HIGHEST_CARDS:
                return followsSuit && Bits.highest(held.minus(move).one) <= Bits.lowest(move.one);
            case FREE_FOLLOWS:
                return move.size() == table.leadSize;
            default:
                return ours.isLegal(cards);
        }
    }

    private static boolean hasAllItCan(Cards move, Cards owed) {
        return move.and(owed).size() == Math.min(move.size(), owed.size());
    }

    private boolean acceptsBid(View ours, List<Card> cards) {
        Card low = Collections.min(cards);
        if (kind == Kind.SUITS_OUTBID) {
            List<Card> last = bids.isEmpty() ? List.of() : bids.get(bids.size() - 1).cards();
            boolean alike = low == Collections.max(cards) && (low.rank() == level || low.rank() == null);
            return alike && (cards.size() > last.size() || cards.size() == last.size() && low.compareTo(last.get(0)) > 0);
        }
        if (kind == Kind.JOKER_AND_LEVEL_CARD) {
            return bids.isEmpty() && cards.size() == 2 && low.rank() == level && Collections.max(cards).rank() == null;
        }
        return ours.isLegal(cards);
    }
}
