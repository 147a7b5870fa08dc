package shuangsheng;

/** A {@link Match} refused a move, and has not changed. */
public final class IllegalMoveException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final Refusal reason;

    IllegalMoveException(Refusal reason) {
        super(reason.english());
        this.reason = reason;
    }

    /** @return why the move was refused */
    public Refusal reason() {
        return reason;
    }
}
