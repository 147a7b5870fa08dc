package shuangsheng;

import static shuangsheng.ViewWriter.names;
import static shuangsheng.ViewWriter.object;
import static shuangsheng.ViewWriter.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes a match's present deal as a line of a record. */
final class RecordWriter {
    private RecordWriter() {}

    static String line(RefereedDeal present) {
        Table table = present.table;
        List<String> bids = new ArrayList<>();
        int dealt = 0;
        for (Play bid : present.bids()) {
            dealt = dealtAtOwnCard(table, table.madeBids[bids.size()], dealt);
            Object takesKitty = bids.size() >= table.bids - table.reburials ? "true" : null;
            bids.add(object("seat", bid.seat(), "cards", names(bid.cards()), "dealt", dealt, "rebury", takesKitty));
        }
        List<String> plays = new ArrayList<>();
        for (Play play : present.plays()) {
            plays.add(ViewWriter.play(play.seat(), play.cards(), play.shown()));
        }
        List<String> burials = new ArrayList<>();
        for (List<Card> burial : present.burials()) {
            burials.add(names(burial));
        }
        String buried = burials.remove(burials.size() - 1);
        return object(
                "format", text("shuangsheng-deal"), "version", 1,
                "players", names(Arrays.asList("seat 0", "seat 1", "seat 2", "seat 3")),
                "rules", ViewWriter.rules(table.rules), "level", text(table.level.symbol()),
                "attackers_level", text(table.attackersLevel.symbol()), "first", table.first,
                "first_deal", table.isFirstDeal, "deck", names(Arrays.asList(present.deal.deck)), "bids", bids,
                "buried", buried, "earlier_burials", burials.isEmpty() ? null : burials, "plays", plays,
                "points", table.points, "dealer", table.dealer, "trump", text(table.trump().symbol()));
    }

    /**
     * When a record says that a bid was made. A live bid can come at any moment, but in a record a seat bids right
     * after its own card. This is the seat's latest card, or its next one that keeps the bids in order.
     */
    private static int dealtAtOwnCard(Table table, Table.Bid bid, int after) {
        int dealt = bid.dealt == Table.DRAWN ? bid.dealt : bid.dealt - ((table.first + bid.dealt - 1 - bid.seat) & 3);
        while (dealt <= after) {
            dealt += 4;
        }
        return Math.min(dealt, Table.DRAWN);
    }
}
