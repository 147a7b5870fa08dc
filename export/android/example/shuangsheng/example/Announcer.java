package shuangsheng.example;

import java.util.List;
import shuangsheng.*;

/** Prints what a screen would show to one seat. */
final class Announcer {
    private final Match match;
    private final int seat;
    // What has been told already.
    private int bids;
    private int plays;
    private List<List<Card>> openBids;

    Announcer(Match match, int seat) {
        this.match = match;
        this.seat = seat;
    }

    void prompt() {
        System.out.println(situation());
        System.out.print(match.phase() + "> ");
    }

    private String situation() {
        String trump = match.trump() == null ? "none yet" : match.trump().symbol();
        return "Level " + match.level().symbol() + ", trump " + trump + ". Your hand: " + match.hand(seat);
    }

    void tell(List<Hint> hints) {
        for (Hint hint : hints) {
            String wins = Double.isNaN(hint.winChance()) ? " " : " wins " + Math.round(100 * hint.winChance()) + "% ";
            System.out.println("  " + (hint.cards().isEmpty() ? "pass" : hint.cards()) + wins + hint.reasons());
        }
    }

    /** Prints what has happened since the last call. */
    void tellNews() {
        for (bids = Math.min(bids, match.bids().size()); bids < match.bids().size(); bids++) {
            System.out.println("Bid by " + match.bids().get(bids) + ", after " + match.dealt() + " cards");
        }
        List<List<Card>> open = match.isOpen() ? match.view(seat).openBids() : null;
        if (open != null && !open.isEmpty() && !open.equals(openBids)) {
            System.out.println(situation() + ". Be quick, and you may bid one of " + open);
        }
        openBids = open;
        List<Play> all = match.plays();
        if (all.size() > plays) {
            System.out.println("  " + all.get(plays));
            if (all.size() % 4 == 0) {
                System.out.println("Seat " + match.trickWinner() + " takes it. Attackers: " + match.points());
            }
        }
        plays = all.size();
        if (match.score(seat) != 0) {
            System.out.println("Deal " + match.dealNumber() + " is " + (match.score(seat) > 0 ? "won" : "lost")
                    + ". Seat " + match.dealer() + " had buried " + match.buried() + ". Your team is at "
                    + match.levelOf(seat).symbol() + ", and the other at " + match.levelOf(seat + 1).symbol() + ".");
        }
        if (match.winner() >= 0) {
            System.out.println((match.winner() == seat % 2 ? "Your" : "The other") + " team wins the match.");
        }
    }
}
