package shuangsheng;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes a view as a line of the bot protocol. All its text is plain names, so nothing needs escaping. */
final class ViewWriter {
    private ViewWriter() {}

    static String json(View.Builder view, Table table) {
        List<String> bids = new ArrayList<>();
        for (View.Event bid : view.bids) {
            bids.add(object("seat", bid.seat, "cards", names(bid.cards), "dealt", bid.dealt,
                    "rebury", bid.takesKitty ? "true" : null));
        }
        List<String> plays = new ArrayList<>();
        for (View.Event play : view.plays) {
            plays.add(play(play.seat, play.cards, play.shown));
        }
        List<String> legal = view.legal == null ? null : new ArrayList<String>();
        for (int index = 0; legal != null && index < view.legal.size(); index++) {
            legal.add(names(view.legal.get(index)));
        }
        Trump trump = view.trump == null ? table.trump() : view.trump;
        return object(
                "version", 1, "ask", word(view.ask), "seat", view.seat, "rules", rules(view.rules),
                "level", text(view.level.symbol()),
                "attackers_level", view.attackersLevel == null ? null : text(view.attackersLevel.symbol()),
                "first", table.first, "dealer", String.valueOf(view.dealer),
                "trump", trump == null ? "null" : text(trump.symbol()), "dealt", table.dealt,
                "hand", names(view.hand), "bids", bids,
                "flipped", view.flipped == null ? "null" : text(view.flipped.name()),
                "buried", names(view.buried), "plays", plays,
                "burier", view.rules.rebury || table.isBuried ? String.valueOf(table.lastBurier()) : null,
                "lenient", view.lenient ? "true" : null, "points", view.points,
                "legal", legal, "more_legal", view.moreLegal ? "true" : null);
    }

    static String play(int seat, List<Card> cards, List<Card> shown) {
        return object("seat", seat, "cards", names(cards), "shown", shown.equals(cards) ? null : names(shown));
    }

    static String rules(Rules rules) {
        List<Object> fields = new ArrayList<>();
        for (Map.Entry<String, Object> option : rules.options().entrySet()) {
            Object value = option.getValue();
            fields.add(option.getKey());
            fields.add(value instanceof List ? names((List<?>) value) : value instanceof String ? text(value) : value);
        }
        return object(fields.toArray());
    }

    static String names(List<?> cards) {
        List<String> names = new ArrayList<>();
        for (Object card : cards) {
            names.add(text(card));
        }
        return String.valueOf(names);
    }

    /** Names and values in turn. A null value is left out. */
    static String object(Object... fields) {
        StringBuilder written = new StringBuilder();
        for (int index = 0; index < fields.length; index += 2) {
            if (fields[index + 1] != null) {
                written.append(written.length() > 0 ? ", " : "").append(text(fields[index]) + ": " + fields[index + 1]);
            }
        }
        return "{" + written + "}";
    }

    private static String word(Enum<?> value) {
        return text(value.name().toLowerCase(Locale.US));
    }

    static String text(Object value) {
        return "\"" + value + "\"";
    }
}
