package shuangsheng;

/** One guess at the cards that a seat cannot see, from which any number of deals can go on. */
final class World {
    private final Sight sight;
    private final Cards[] hands;
    /** The kitty, with the cards not yet drawn. */
    private final Cards rest;
    private final Card[] deck;

    World(Sight sight, Cards[] hands, Cards rest, Card[] deck) {
        this.sight = sight;
        this.hands = hands;
        this.rest = rest;
        this.deck = deck;
    }

    Deal deal() {
        return new Deal(sight, hands, rest, deck);
    }

    /** Whether a throw would fail in this world. */
    boolean stops(Cards thrown) {
        return !sight.table.shapes.led(hands, sight.seat, thrown).equals(thrown);
    }

    /** Whether the burials can have led to this world. The sampler cannot ensure that card by card. */
    boolean fitsBurials() {
        return sight.table.reburials == 0 || Burials.trace(sight, hands, rest) != null;
    }
}
