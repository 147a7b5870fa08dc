package shuangsheng;

/** The app's {@link MoveCheck} refused every move that the bot could find. */
public final class NoMoveException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    NoMoveException(String message) {
        super(message);
    }
}
