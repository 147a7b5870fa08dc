package shuangsheng;

/** One guess at the cards that a seat cannot see, from which any number of deals can go on. */
final class World {
    final Sight sight;
    final Cards[] hands;
    /** The kitty, with the cards not yet drawn. */
    final Cards rest;
    /** Null once the cards are drawn. */
    final Card[] deck;
    /** See {@link Burials#trace}. Null unless a bid took the kitty. */
    final Cards[] passed;

    World(Sight sight, Cards[] hands, Cards rest, Card[] deck) {
        this.sight = sight;
        this.hands = hands;
        this.rest = rest;
        this.deck = deck;
        passed = sight.table.reburials > 0 ? Burials.trace(sight, hands, rest) : null;
    }

    /** Whether a throw would fail in this world. */
    boolean stops(Cards thrown) {
        return sight.table.shapes.cutIfBeatable(new Pile().set(thrown), hands, sight.seat);
    }

    /** Whether the burials can have led to this world. The sampler cannot ensure that card by card. */
    boolean fitsBurials() {
        return sight.table.reburials == 0 || passed != null;
    }
}
