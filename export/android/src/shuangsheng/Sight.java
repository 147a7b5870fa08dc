package shuangsheng;

/** The table and one seat's own cards. Seats counted from this one are <i>turns</i>: 1 is next, 2 the partner. */
final class Sight {
    final Table table;
    final Memory memory;
    // These change only in the sight that a Deal keeps for its seat to act.
    Order order;
    int seat;
    /** The seat's cards, including those picked for a half-built move. */
    Cards hand;
    /** The buried cards, if this seat buried last; else none. */
    Cards buried;
    /** What the seat buried last, if another has taken it since. */
    Cards handedOn;

    /** {@code burial} is what the seat buried last. */
    Sight(Table table, Memory memory, int seat, Cards hand, Cards burial) {
        this.table = table;
        this.memory = memory;
        turnTo(seat, hand, burial);
    }

    /** Becomes another seat's sight of the same table. */
    Sight turnTo(int seat, Cards hand, Cards burial) {
        order = table.order;
        this.seat = seat;
        this.hand = hand;
        boolean buriedLast = seat == table.burier();
        buried = buriedLast ? burial : Cards.NONE;
        handedOn = buriedLast ? Cards.NONE : burial;
        return this;
    }

    /** This sight without any memory of earlier tricks, for the weaker difficulties. */
    Sight forgetting() {
        Memory left = new Memory();
        Pile.setAll(left.played, table.trick);
        return new Sight(table, left, seat, hand, buried.or(handedOn));
    }

    /** The cards that the seat does not hold, has not buried, and has not seen played. */
    Cards unseen() {
        return findUnseen(new Pile());
    }

    /** As {@link #unseen}, in a given pile. */
    Pile findUnseen(Pile unseen) {
        unseen.set(Cards.ALL).remove(hand).remove(buried);
        for (Cards played : memory.played) {
            unseen.remove(played);
        }
        return unseen;
    }

    int seatAt(int turn) {
        return (seat + turn) & 3;
    }

    int turnOf(int other) {
        return (other - seat) & 3;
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
