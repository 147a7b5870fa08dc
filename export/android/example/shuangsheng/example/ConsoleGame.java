package shuangsheng.example;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import shuangsheng.Bot;
import shuangsheng.Card;
import shuangsheng.Difficulty;
import shuangsheng.Hint;
import shuangsheng.IllegalMoveException;
import shuangsheng.Match;
import shuangsheng.Play;
import shuangsheng.Rules;
import shuangsheng.View;

/** A whole match in the console: you are seat 0, and your partner is seat 2. */
public final class ConsoleGame {
    private static final int YOU = 0;

    private final BufferedReader keyboard;
    private final Bot bot;
    private final Match match;
    private final long seed;

    private ConsoleGame(Bot bot, long seed) throws IOException {
        this.bot = bot;
        this.seed = seed;
        keyboard = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        match = Match.live(Rules.APP, seed);
    }

    /** @param args the weights' file, by default assets/shuangsheng.weights, and a seed, by default the time */
    public static void main(String[] args) {
        try {
            Bot bot = Bot.load(new FileInputStream(args.length > 0 ? args[0] : "assets/shuangsheng.weights"));
            new ConsoleGame(bot, args.length > 1 ? Long.parseLong(args[1]) : System.nanoTime()).play();
        } catch (IOException | NumberFormatException failure) {
            System.err.println("error: " + failure.getMessage() + "; give the weights' file, and a number as the seed");
            System.exit(1);
        }
    }

    private void play() throws IOException {
        System.out.println("Type cards such as S3 S3, or: pass, hint, quit. Enter alone takes the first hint.");
        while (match.phase() != Match.Phase.MATCH_OVER) {
            if (match.phase() == Match.Phase.DEAL_OVER) {
                match.nextDeal();
            }
            if (!(match.isOpen() ? deal() : turn(match.seatToAct()))) {
                return;
            }
        }
        System.out.println(match.winner() == YOU ? "Your team wins the match." : "The other team wins the match.");
    }

    /** An app would draw on a timer, and take a tap at any moment. Here, a seat is asked when it has a new bid. */
    private boolean deal() throws IOException {
        Object[] offered = new Object[4];
        for (int bids = -1; match.draw() || bids < match.bids().size(); ) {
            bids = match.bids().size();
            for (int seat = 0; seat < 4; seat++) {
                List<List<Card>> open = match.view(seat).openBids();
                // A bot thinks again as its hand grows, and so does the person once it is whole.
                boolean isNew = seat != YOU || match.dealt() == 100 || !open.equals(offered[seat]);
                offered[seat] = open;
                if (!open.isEmpty() && isNew && !turn(seat)) {
                    return false;
                }
            }
        }
        match.closeBidding();
        return true;
    }

    /** Says whether the person plays on. */
    private boolean turn(int seat) throws IOException {
        int bids = match.bids().size();
        int plays = match.plays().size();
        if (seat != YOU) {
            match.move(seat, bot.choose(match.view(seat), Difficulty.HARD, seed));
        } else if (!ask(match.view(seat))) {
            return false;
        }
        report(bids, plays);
        return true;
    }

    /** Asks until the person has moved, and says whether they play on. */
    private boolean ask(View view) throws IOException {
        String trump = match.trump() == null ? "none yet" : match.trump().symbol();
        System.out.println("Level " + match.level().symbol() + ", trump " + trump + ". Your hand: " + view.hand());
        if (view.ask() == View.Ask.BID) {
            System.out.println("You may bid one of " + view.openBids());
        }
        while (true) {
            System.out.print(view.ask() + "> ");
            String line = keyboard.readLine();
            String word = line == null ? "quit" : line.trim();
            if (word.equalsIgnoreCase("quit")) {
                return false;
            }
            if (word.equalsIgnoreCase("hint")) {
                for (Hint hint : bot.hints(view, 3)) {
                    String wins = bot.canSearch() ? " wins " + Math.round(100 * hint.winChance()) + "% " : " ";
                    System.out.println("  " + (hint.cards().isEmpty() ? "pass" : hint.cards()) + wins + hint.reasons());
                }
                continue;
            }
            try {
                List<Card> typed = Card.list(word.equalsIgnoreCase("pass") ? "" : word);
                match.move(YOU, word.isEmpty() ? bot.choose(view) : typed);
                return true;
            } catch (IllegalMoveException refused) {
                System.out.println(refused.reason().english() + " You may pick " + view.pickable(Card.list("")));
            } catch (IllegalArgumentException unknownCard) {
                System.out.println(unknownCard.getMessage());
            }
        }
    }

    /** Says what the last move showed, given the numbers of bids and plays before it. */
    private void report(int bids, int plays) {
        if (match.bids().size() > bids) {
            System.out.println("Bid by " + match.bids().get(bids));
        }
        List<Play> all = match.plays();
        if (all.size() > plays) {
            System.out.println("  " + all.get(plays));
            if (all.size() % 4 == 0) {
                System.out.println("Seat " + match.trickWinner() + " takes it. Attackers: " + match.points());
            }
        }
        if (match.score(YOU) != 0) {
            System.out.println("Deal " + match.dealNumber() + " is " + (match.score(YOU) > 0 ? "won" : "lost")
                    + ". Seat " + match.dealer() + " had buried " + match.buried() + ". Your team is at "
                    + match.levelOf(YOU).symbol() + ", and the other at " + match.levelOf(YOU + 1).symbol() + ".");
        }
    }
}
