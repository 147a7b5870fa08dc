package shuangsheng;

import java.util.List;

/** An app's own test of a whole move. It is called on the thread that asks the bot, and must change nothing. */
public interface MoveCheck {
    /**
     * Judges one move that the bot offers.
     *
     * @param move cards that are all in the hand; none for a pass
     * @return whether the app allows the move
     */
    boolean accepts(List<Card> move);
}
