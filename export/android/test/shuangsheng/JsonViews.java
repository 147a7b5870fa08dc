package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Turns a view of the bot protocol into a {@link View}, through the same builder that an app uses. */
final class JsonViews {
    private static final List<String> TRUMPS = Arrays.asList("S", "H", "C", "D", "NT");

    private JsonViews() {}

    static View read(Map<?, ?> json) {
        Object version = json.get("version");
        Require.that(version == null || version.equals(1L), "the view has protocol version %s, not 1", version);
        View.Builder view = View.builder(named(View.Ask.values(), json, "ask"), number(json, "seat"))
                .level(rank(json.get("level"), "level"))
                .hand(cards(Require.given(json.get("hand"), "hand"), "hand"))
                .buried(cards(json, "buried"))
                .lenient(flag(json, "lenient", false))
                .moreLegal(flag(json, "more_legal", false));
        if (json.get("first") != null) {
            view.first(number(json, "first"));
        }
        if (json.get("dealt") != null) {
            view.dealt(number(json, "dealt"));
        }
        if (json.get("points") != null) {
            view.points(number(json, "points"));
        }
        if (json.get("legal") != null) {
            List<List<Card>> moves = new ArrayList<>();
            for (Object move : list(json, "legal")) {
                moves.add(cards(move, "a legal move"));
            }
            view.legal(moves);
        }
        if (json.get("rules") != null) {
            view.rules(rules(Json.as(Map.class, json.get("rules"), "rules")));
        }
        if (json.get("attackers_level") != null) {
            view.attackersLevel(rank(json.get("attackers_level"), "attackers_level"));
        }
        if (json.get("dealer") != null) {
            view.dealer(number(json, "dealer"));
        }
        if (json.get("burier") != null) {
            view.burier(number(json, "burier"));
        }
        if (json.get("trump") != null) {
            int trump = TRUMPS.indexOf(json.get("trump"));
            Require.that(trump >= 0, "unknown trump %s; allowed: %s", json.get("trump"), TRUMPS);
            view.trump(Trump.values()[trump]);
        }
        if (json.get("flipped") != null) {
            view.flipped(Card.of(String.valueOf(json.get("flipped"))));
        }
        for (Object entry : list(json, "bids")) {
            Map<?, ?> bid = Json.as(Map.class, entry, "a bid");
            if (bid.get("dealt") == null) {
                view.addBid(number(bid, "seat"), cards(bid, "cards"));
            } else {
                view.addBid(number(bid, "seat"), cards(bid, "cards"), number(bid, "dealt"));
            }
            view.bids.get(view.bids.size() - 1).takesKitty = flag(bid, "rebury", false);
        }
        for (Object entry : list(json, "plays")) {
            Map<?, ?> play = Json.as(Map.class, entry, "a play");
            if (list(play, "shown").isEmpty()) {
                view.addPlay(number(play, "seat"), cards(play, "cards"));
            } else {
                view.addFailedThrow(number(play, "seat"), cards(play, "cards"), cards(play, "shown"));
            }
        }
        return view.build();
    }

    static Rules rules(Map<?, ?> json) {
        Rules.Builder rules = Rules.APP.toBuilder();
        for (Map.Entry<?, ?> option : json.entrySet()) {
            rules.set((String) option.getKey(), option.getValue()); // a view's unknown options are ignored
        }
        return rules.build();
    }

    static List<Card> cards(Map<?, ?> json, String field) {
        return cards(list(json, field), field);
    }

    static List<Card> cards(Object names, String what) {
        List<Card> cards = new ArrayList<>();
        for (Object name : Json.as(List.class, names, what)) {
            cards.add(Card.of(String.valueOf(name)));
        }
        return cards;
    }

    static List<?> list(Map<?, ?> json, String field) {
        return json.get(field) == null ? Collections.emptyList() : Json.as(List.class, json.get(field), field);
    }

    static int number(Map<?, ?> json, String field) {
        long value = Json.as(Long.class, json.get(field), field);
        Require.that(value == (int) value, "%s is out of range: %d", field, value);
        return (int) value;
    }

    static <T extends Enum<T>> T named(T[] allowed, Map<?, ?> json, String field) {
        String name = Json.as(String.class, json.get(field), field);
        for (T value : allowed) {
            if (value.name().equalsIgnoreCase(name)) {
                return value;
            }
        }
        throw new IllegalArgumentException("unknown " + field + " " + name + "; allowed: " + Arrays.asList(allowed));
    }

    private static boolean flag(Map<?, ?> json, String field, boolean otherwise) {
        return json.get(field) != null ? Json.as(Boolean.class, json.get(field), field) : otherwise;
    }

    private static Rank rank(Object value, String what) {
        return Rank.of(String.valueOf(Require.given(value, what)));
    }
}
