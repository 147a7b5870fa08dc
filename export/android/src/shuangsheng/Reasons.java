package shuangsheng;

import static shuangsheng.Scoring.TARGET;

import java.util.ArrayList;
import java.util.List;

/** Finds what can be said about one legal move. Python's reasons.py gives the same reasons, in the same order. */
final class Reasons {
    private static final int THROW_WORLDS = 256;
    private static final String[] VOID_CODES = {"", "next_seat_void", "partner_void", "last_seat_void"};

    private final Sight sight;
    private final Table table;
    private final Order order;
    private final Cards move;
    private final int points;
    private final List<Reason> found = new ArrayList<>();

    private Reasons(Sight sight, Cards move) {
        this.sight = sight;
        this.move = move;
        table = sight.table;
        order = sight.order;
        points = order.points(move);
    }

    static List<Reason> of(Playouts playouts, Cards move) {
        Sight sight = playouts.sight;
        Reasons reasons = new Reasons(sight, move);
        if (sight.table.phase == View.Ask.BID) {
            reasons.bidding();
        } else if (sight.table.phase == View.Ask.BURY) {
            reasons.emptied();
            reasons.burying();
        } else {
            if (sight.table.isFollowing()) {
                reasons.following();
            } else {
                reasons.leading(playouts);
            }
            reasons.emptied();
        }
        return reasons.found;
    }

    private void addIf(boolean isTrue, String code, Object... values) {
        if (isTrue) {
            found.add(new Reason(code, Double.NaN, values));
        }
    }

    private void addPoints(String some, String none) {
        addIf(true, points > 0 ? some : none, "points", points);
    }

    private void addTrumps(boolean isTrue, String code, int count) {
        int total = sight.hand.size();
        addIf(isTrue, code, "count", count, "total", total,
                "trumps", Reason.counted(count, "trump"), "cards", Reason.counted(total, "card"));
    }

    private String name(int suit) {
        return suitName(order, suit);
    }

    static String suitName(Order order, int suit) {
        return suit == Order.TRUMPS ? "T" : order.cardAt(suit * Order.SUIT_LENGTH).trumpNamed().symbol();
    }

    private int trumps(Cards cards) {
        return cards.within(order.slots(Order.TRUMPS)).size();
    }

    private void emptied() {
        Cards left = sight.hand.minus(move);
        for (int suit = 0; suit < Order.SUITS && !left.isEmpty(); suit++) {
            long slots = order.slots(suit);
            addIf((move.one & slots) != 0 && (left.one & slots) == 0, "empties_suit", "suit", name(suit));
        }
    }

    /** Adds a reason for each of the next seats that has none of a suit, and returns how many there are. */
    private int voids(int suit, int turns) {
        int before = found.size();
        for (int turn = 1; turn <= turns; turn++) {
            addIf(sight.memory.isVoid[sight.seatAt(turn)][suit], VOID_CODES[turn], "suit", name(suit));
        }
        return found.size() - before;
    }

    private void bidding() {
        int total = sight.hand.size();
        if (move.isEmpty()) {
            addTrumps(table.bids > 0 || table.isBuried, "pass_trumps", trumps(sight.hand));
            addIf(total < Table.HAND, "pass_waits", "count", Table.HAND - total);
            addIf(total == Table.HAND && table.bids == 0 && !table.isBuried,
                    table.rules.noBid == Rules.NoBid.FLIP ? "pass_flips" : "pass_no_trump");
        } else {
            Order under = Order.of(table.level, order.cardAt(Bits.lowest(move.one)).trumpNamed());
            Pile hand = new Pile().set(sight.hand);
            under.sort(hand, order);
            addTrumps(true, "bid_trumps", hand.sizeWithin(under.slots(Order.TRUMPS)));
            addIf(table.isBuried, "bid_takes_kitty");
            addIf(table.dealer == Table.NOBODY,
                    table.rules.firstDealer == Rules.FirstDealer.LAST ? "bid_deals_so_far" : "bid_deals");
        }
    }

    private void burying() {
        addPoints(table.attacks(sight.seat) ? "buries_to_win" : "buries_points", "buries_no_points");
        addIf(trumps(move) == 0 && trumps(sight.hand) > 0, "keeps_trumps");
    }

    private void leading(Playouts playouts) {
        int suit = order.suitOf(move);
        boolean isThrow = !table.shapes.firstPart(move).equals(move);
        String shape = isThrow ? "throw" : move.size() == 1 ? "card" : move.size() == 2 ? "pair" : "tractor";
        Cards trumps = sight.unseen().within(order.slots(Order.TRUMPS));
        boolean trumped =
                suit != Order.TRUMPS && trumps.size() >= move.size() && trumps.pairCount() >= move.pairCount();
        boolean topped = false;
        for (Cards left = move; !left.isEmpty(); left = left.minus(table.shapes.firstPart(left))) {
            topped |= table.shapes.canTop(sight.unseen(), table.shapes.firstPart(left));
        }
        addIf(sight.hand.size() == 1, "only_move");
        addIf(!topped, !trumped ? "unbeatable" : isThrow ? "throw_stands" : "top_of_suit", "shape", shape);
        if (topped && isThrow) {
            double chance = 0;
            for (int world = 0; world < THROW_WORLDS; world++) {
                chance += playouts.guess().stops(move) ? 1.0 / THROW_WORLDS : 0;
            }
            int percent = Math.min(99, Math.max(1, (int) Math.round(100 * chance)));
            found.add(new Reason("throw_may_fail", chance, "percent", percent));
        }
        int voids = voids(suit, 3);
        addIf(suit == Order.TRUMPS && voids < 3, "draws_trumps");
        addIf(!isThrow && move.size() > 1, "draws_pairs", "suit", name(suit));
        if (topped) {
            addPoints("risks_points", "risks_no_points");
        }
        addIf(!topped && points > 0, "cashes_points", "points", points);
    }

    private void following() {
        int behind = 3 - table.plays % 4;
        int won = table.trickPoints + points;
        long allowed = Legal.actions(sight, Cards.NONE);
        addIf(allowed == move.one && (move.size() == 1 || move.two == (move.one & sight.hand.two)), "only_move");
        if (table.strength(move) > table.winningStrength) {
            boolean reaches = table.attacks(sight.seat) && table.points < TARGET && table.points + won >= TARGET;
            addIf(behind == 0 && reaches, "reaches_80", "points", TARGET);
            addIf(true, behind > 0 ? "takes_lead" : "takes_trick", "points", won);
            addIf(order.suitOf(move) != table.leadSuit, "ruffs", "suit", name(table.leadSuit));
        } else if (sight.turnOf(table.winner) == 2) {
            addPoints("feeds_partner", "partner_holds");
        } else {
            addIf(cannotWin(allowed), "cannot_win");
            addPoints(behind == 2 ? "gives_points" : "loses_points", "gives_no_points");
        }
        voids(table.leadSuit, behind);
    }

    /** Whether no follow beats the best play so far. Against a throw with pairs it cannot be sure, and gives false. */
    private boolean cannotWin(long allowed) {
        return Outlook.winningActions(sight, Cards.NONE, allowed) == 0
                && (table.leadPairs == 0 || table.leadSize == table.leadLongest);
    }
}
