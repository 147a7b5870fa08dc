package shuangsheng;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Plays live deals with taps at any moment, checks the referee, and prints records. Arguments: weights, matches. */
public final class LiveDeals {
    private static final Random random = new Random(0);
    private static Bot bot;
    private static int finished;
    private static int neededOrder;

    public static void main(String[] args) throws IOException {
        bot = Bot.load(new FileInputStream(args[0]));
        Rules byLead = Rules.CHAODIPI.toBuilder().kittyMultiplier(Rules.KittyMultiplier.LEAD).build();
        for (int seed = 0; seed < Integer.parseInt(args[1]); seed++) {
            Match match = started(new Rules[] {Rules.APP, Rules.COMMON, byLead}[seed % 3], seed);
            for (int deal = 1; deal <= 3 && match.winner() < 0; deal++) {
                match = played(dealt(match));
                System.out.println(match.record());
                check(match.view(0).whyIllegal(new ArrayList<Card>()) == Refusal.OVER, "a view after the deal");
                DealResult last = match.results().get(deal - 1);
                check(match.results().size() == deal && last.score(1) == match.score(1), "results");
                check(last.points() == match.points() && last.dealNumber() == deal, "the last result");
                if (match.winner() < 0) {
                    match.nextDeal();
                }
            }
        }
        check(finished > 0, "no deal could be finished at once");
        check(neededOrder > 0, "no claim needed the right order");
    }

    /** A live match, started in each of the four ways in turn. */
    private static Match started(Rules rules, int seed) {
        if (seed % 4 < 2) {
            Match match = seed % 4 == 0 ? Match.live(rules, seed) : Match.live(rules, seed, Rank.FIVE);
            Rank level = seed % 4 == 0 ? Rank.TWO : Rank.FIVE;
            check(match.levelOf(0) == level && match.levelOf(1) == level && match.dealer() < 0, "the first level");
            return match;
        }
        List<Card> deck = seed % 4 == 2 ? null : List.of(Decks.shuffled(seed, 7));
        Match match = Match.liveWith(rules, seed, Rank.THREE, Rank.NINE, 1, false, deck);
        check(match.level() == Rank.NINE && match.levelOf(2) == Rank.THREE && match.dealer() == 1, "the standing");
        Match drawn = restored(match);
        check(drawn.draw() && (deck == null || drawn.hand(1).equals(deck.subList(0, 1))), "the chosen deck");
        return match;
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    private static Match restored(Match match) {
        Match copy = Match.restore(match.save());
        for (int seat = 0; seat < 4; seat++) {
            View view = match.view(seat);
            check(copy.view(seat).toJson().equals(view.toJson()) && view.hand().equals(match.hand(seat)), "views");
            check(view.mayMove() == (match.isOpen() || seat == match.seatToAct()), "who may move");
        }
        return copy;
    }

    /** A move that is taken back leaves no trace. */
    private static void move(Match match, int seat, List<Card> cards) {
        String before = match.save();
        match.move(seat, cards);
        check(match.takeBack(seat) && match.save().equals(before), "taking back");
        match.move(seat, cards);
    }

    private static Match dealt(Match match) {
        check(match.dealt() == 0 && !match.takeBack(0) && match.kitty().isEmpty(), "a new deal");
        check(bot.hints(match.view(1), 3).get(0).cards().isEmpty(), "an empty hand passes");
        double eagerness = random.nextDouble() / 8;
        for (int cards = 0; cards <= Table.DRAWN; cards++) {
            for (int tap = 0; tap < 4; tap++) {
                int seat = random.nextInt(4);
                List<List<Card>> open = match.view(seat).openBids();
                if (!open.isEmpty() && random.nextDouble() < eagerness) {
                    check(match.view(seat).isLegal(bot.choose(match.view(seat))), "a bot's bid");
                    move(match, seat, open.get(random.nextInt(open.size())));
                }
            }
            match = restored(match);
            check(match.dealt() == cards && match.draw() == cards < Table.DRAWN, "one card at a time");
        }
        match.closeBidding();
        return match;
    }

    private static Match played(Match match) {
        for (; match.seatToAct() >= 0; match = restored(match)) {
            View view = match.view();
            if (match.phase() == Match.Phase.BURY) {
                check(match.kitty().size() == Table.KITTY && view.hand().containsAll(match.kitty()), "the kitty");
            } else if (match.plays().size() == 5) {
                System.out.println(match.record());
                checkInterrupt(view);
            }
            if (match.canFinish() && view.hand().size() > 1) {
                return finishedAtOnce(match);
            }
            move(match, view.seat(), view.openBids().isEmpty() ? bot.choose(view) : view.openBids().get(0));
            if (match.rules().rebury() && view.ask() == View.Ask.BURY) {
                check(match.phase() == Match.Phase.BID && match.seatToAct() == (view.seat() + 1) % 4, "all are asked");
            }
        }
        return match;
    }

    /** The claim takes every trick whatever the followers play, and no other leads give the attackers more points. */
    private static Match finishedAtOnce(Match match) {
        Match start = restored(match);
        match.finish();
        check(takesAll(match, start), "the tricks of a claim");
        for (int attempt = 0; attempt < 5; attempt++) {
            Match planned = playedAtRandom(restored(start), true);
            check(takesAll(planned, start) && planned.points() == match.points(), "a sure trick");
            Match unplanned = playedAtRandom(restored(start), false);
            neededOrder += takesAll(unplanned, start) ? 0 : 1;
            boolean leaderEnds = unplanned.plays().get(unplanned.plays().size() - 4).seat() == start.seatToAct();
            boolean attacks = (start.seatToAct() + start.dealer()) % 2 == 1;
            check(!attacks || !leaderEnds || match.points() >= unplanned.points(), "the best last lead");
        }
        finished++;
        return match;
    }

    private static Match playedAtRandom(Match match, boolean leadsAsClaimed) {
        while (match.seatToAct() >= 0) {
            List<Card> picked = new ArrayList<>();
            if (leadsAsClaimed && match.plays().size() % 4 == 0) {
                check(match.canFinish(), "a claim that goes on holding");
                picked = match.present.table.order.list(Claim.nextPlay(match.present.deal));
            }
            for (View view = match.view(); !view.isLegal(picked); ) {
                picked.add(view.pickable(picked).get(random.nextInt(view.pickable(picked).size())));
            }
            match.move(match.seatToAct(), picked);
        }
        return match;
    }

    /** Whether the team that was to lead has taken every trick since. */
    private static boolean takesAll(Match over, Match start) {
        int points = 0;
        for (Trick trick : over.tricks()) {
            points += trick.winner() % 2 == over.dealer() % 2 ? 0 : trick.points();
        }
        check(points + over.kittyPoints() == over.points(), "the tricks' points");
        return over.tricks().stream().skip(start.tricks().size())
                .allMatch(trick -> trick.winner() % 2 == start.seatToAct() % 2);
    }

    private static void checkInterrupt(View view) {
        Thread.currentThread().interrupt();
        List<Card> move = bot.search(view, 0, 2000);
        List<Hint> hints = bot.hints(view, 3, Difficulty.EXPERT, 0);
        check(Thread.interrupted() && move.equals(bot.choose(view)), "an interrupted search");
        hints.addAll(bot.hintsFor(view, 3, Difficulty.EXPERT, 0, 0));
        for (Hint hint : hints) {
            check(hints.size() == 2 && hint.cards().equals(move) && Double.isNaN(hint.winChance()), "hints in no time");
            check(!hint.toString().contains("%"), "no percentage for NaN");
        }
    }
}
