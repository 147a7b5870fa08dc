package shuangsheng;

import java.util.List;

/** An app's own test of a whole move. It is called on the thread that asks the bot, and must change nothing. */
public interface MoveCheck {
    /** The cards are all in the hand. None are a pass. */
    boolean accepts(List<Card> move);
}
