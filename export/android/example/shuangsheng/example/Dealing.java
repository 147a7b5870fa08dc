package shuangsheng.example;

import java.util.Random;
import shuangsheng.*;

/** One deal's dealing, with a person at seat 0. Like a person, a bot takes a moment to reach for its bid. */
final class Dealing {
    static final int TICK_MILLIS = 150;
    /** After the last card or bid, the bidding stays open for this many ticks. */
    private static final int LAST_CALL = 20;

    private final Random random = new Random();
    /** By seat, the ticks until a bot makes the bid that it has decided on. */
    private final int[] reactions = new int[4];
    private int bids;
    private int quietTicks;

    /** Call this on a timer while the match isOpen(). The person's bid can come between any two calls. */
    void tick(Match match, Bot bot) {
        boolean drew = match.draw();
        for (int seat = 1; seat < 4; seat++) {
            if (reactions[seat] == 0 && !bot.choose(match.view(seat)).isEmpty()) {
                reactions[seat] = 5 + random.nextInt(10);  // from 0.75 to 2.1 seconds
            } else if (reactions[seat] > 0 && --reactions[seat] == 0) {
                match.move(seat, bot.choose(match.view(seat)));  // asked again: somebody may have been quicker
            }
        }
        quietTicks = drew || match.bids().size() != bids ? 0 : quietTicks + 1;
        bids = match.bids().size();
        if (quietTicks >= LAST_CALL) {
            match.closeBidding();
        }
    }
}
