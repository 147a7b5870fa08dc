package shuangsheng;

/** The table and one seat's own cards. Seats counted from this one are <i>turns</i>: 1 is next, 2 the partner. */
final class Sight {
    final Table table;
    final Order order;
    final Memory memory;
    final int seat;
    /** The seat's cards, including those picked for a half-built move. */
    final Cards hand;
    /** The buried cards, if this seat buried last; else none. */
    final Cards buried;
    /** What the seat buried last, if another has taken it since. */
    final Cards handedOn;

    /** {@code burial} is what the seat buried last. */
    Sight(Table table, Memory memory, int seat, Cards hand, Cards burial) {
        this.table = table;
        this.order = table.order;
        this.memory = memory;
        this.seat = seat;
        this.hand = hand;
        buried = seat == table.burier() ? burial : Cards.NONE;
        handedOn = seat == table.burier() ? Cards.NONE : burial;
    }

    /** This sight without any memory of earlier tricks, for the weaker difficulties. */
    Sight forgetting() {
        Memory left = new Memory();
        left.played = table.trick;
        return new Sight(table, left, seat, hand, buried.or(handedOn));
    }

    /** The cards that the seat does not hold, has not buried, and has not seen played. */
    Cards unseen() {
        Cards unseen = Cards.ALL.minus(hand).minus(buried);
        for (Cards played : memory.played) {
            unseen = unseen.minus(played);
        }
        return unseen;
    }

    int seatAt(int turn) {
        return (seat + turn) % 4;
    }

    int turnOf(int other) {
        return (other - seat + 4) % 4;
    }

    int cardsHeld(int holder) {
        if (table.phase == View.Ask.BID) {
            return Table.drawn(holder, table.first, table.dealt);
        }
        if (table.phase == View.Ask.BURY && holder == table.burier()) {
            return Table.HAND + Table.KITTY;
        }
        return Table.HAND - memory.played[holder].size();
    }
}
