package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * A match as text: the rules, the standing before the present deal, its deck, and the moves so far, which are replayed.
 * Fields are separated by semicolons. The first is a name, the second the version, and the last a CRC-32 of the rest.
 */
final class SavedMatch {
    private static final String NAME = "shuangsheng-match";
    private static final int VERSION = 3;
    private static final int FIRST_MOVE = 12;
    /** The index of the earlier results. Versions 1 and 2 lack this field and the next, a live deal's cards drawn. */
    private static final int RESULTS = 10;
    /** Version 1 has a field for each of these options. Later versions have one field that names those that differ. */
    private static final String[] VERSION_1_OPTIONS = {
        "throws", "open_bidding", "first_dealer", "level_tractors", "force_short_tractor", "kitty_multiplier",
        "must_play", "throw_penalty", "self_counter",
    };
    private static final String DAMAGED = "the saved match is damaged; start a new one";
    private static final String LATER = "the saved match is from a later release; update the app";

    private SavedMatch() {}

    static String write(Match match) {
        List<String> options = new ArrayList<>();
        Map<String, Object> defaults = Rules.APP.options();
        for (Map.Entry<String, Object> option : match.rules().options().entrySet()) {
            if (!option.getValue().equals(defaults.get(option.getKey()))) {
                options.add(option.getKey() + "=" + option.getValue().toString().replace(" ", ""));
            }
        }
        List<String> results = new ArrayList<>();
        for (DealResult each : match.standing.results) {
            results.add(each.dealNumber() + ":" + each.level() + ":" + each.dealer() + ":" + each.points());
        }
        RefereedDeal present = match.present;
        Rank[] levels = match.standing.levels;
        Object[] fields = {
            NAME, VERSION, spaced(options), match.key, match.dealNumber(), levels[0], levels[1],
            present.table.first, present.table.isFirstDeal, spaced(Arrays.asList(present.deal.deck)),
            spaced(results), present.isLive ? String.valueOf(match.dealt()) : "",
        };
        StringBuilder text = new StringBuilder();
        for (Object field : fields) {
            text.append(field).append(';');
        }
        for (RefereedDeal.Move move : present.moves) {
            text.append(move.ask == null ? move.seat + ":" + move.dealt + ":" : "");
            text.append(spaced(move.cards)).append(';');
        }
        return text + checksum(text.toString());
    }

    static Match read(String saved) {
        String text = saved.trim();
        String[] fields = text.split(";", -1);
        Require.that(fields.length > 1 && fields[0].equals(NAME), "this is not a saved match");
        Require.that(Arrays.asList("1", "2", String.valueOf(VERSION)).contains(fields[1]), LATER);
        String body = text.substring(0, text.lastIndexOf(';') + 1);
        Require.that(fields.length > RESULTS && text.equals(body + checksum(body)), DAMAGED);
        fields = fields[1].equals("1") ? withNamedOptions(fields) : fields;
        if (!fields[1].equals(String.valueOf(VERSION))) {
            List<String> widened = new ArrayList<>(Arrays.asList(fields));
            widened.add(RESULTS, "");
            widened.add(RESULTS, "");
            fields = widened.toArray(fields);
        }
        Require.that(fields.length > FIRST_MOVE, DAMAGED);
        Rules rules = rules(fields[2]);
        try {
            Rank[] levels = {Rank.valueOf(fields[5]), Rank.valueOf(fields[6])};
            boolean isLive = !fields[11].isEmpty();
            List<DealResult> results = new ArrayList<>();
            for (String result : fields[RESULTS].isEmpty() ? new String[0] : fields[RESULTS].split(" ")) {
                String[] parts = result.split(":");
                Require.that(parts.length == 4, DAMAGED);
                results.add(new DealResult(rules, Integer.parseInt(parts[0]), Rank.valueOf(parts[1]),
                        Integer.parseInt(parts[2]), Integer.parseInt(parts[3])));
            }
            int first = Require.between(0, 3, Integer.parseInt(fields[7]), "the first seat");
            Standing standing = new Standing(rules, Integer.parseInt(fields[4]), levels, results);
            Match match = new Match(Long.parseLong(fields[3]), standing, first, Boolean.parseBoolean(fields[8]),
                    Decks.checked(Card.list(fields[9])), isLive);
            for (int index = FIRST_MOVE; index < fields.length - 1; index++) {
                String[] parts = fields[index].split(":", -1);
                if (parts.length == 3) {
                    match.present.replay(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Card.list(parts[2]));
                } else {
                    match.move(match.seatToAct(), Card.list(fields[index]));
                }
            }
            match.present.drawTo(isLive ? Integer.parseInt(fields[11]) : 0);
            return match;
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(DAMAGED, cause);
        }
    }

    private static String[] withNamedOptions(String[] fields) {
        Require.that(fields.length >= RESULTS + VERSION_1_OPTIONS.length, DAMAGED);
        List<String> options = new ArrayList<>();
        for (String name : VERSION_1_OPTIONS) {
            String value = fields[2 + options.size()];
            for (Rank rank : Rank.values()) {
                value = name.equals("must_play") ? value.replace(rank.name(), rank.symbol()) : value;
            }
            options.add(name + "=" + value.replace(' ', ','));
        }
        fields = Arrays.copyOfRange(fields, VERSION_1_OPTIONS.length - 1, fields.length);
        fields[2] = spaced(options);
        return fields;
    }

    /** Reads the options. The checksum was right, so an unknown option or value must come from a later release. */
    private static Rules rules(String options) {
        Rules.Builder rules = Rules.APP.toBuilder();
        try {
            for (String option : options.isEmpty() ? new String[0] : options.split(" ")) {
                String[] parts = option.split("=", 2);
                Require.that(parts.length == 2 && rules.set(parts[0], parts[1]), LATER);
            }
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(LATER, cause);
        }
        return rules.build();
    }

    private static String spaced(Iterable<?> values) {
        StringBuilder text = new StringBuilder();
        for (Object value : values) {
            text.append(' ').append(value);
        }
        return text.toString().trim();
    }

    private static String checksum(String text) {
        CRC32 crc = new CRC32();
        for (char letter : text.toCharArray()) {
            crc.update(letter);
        }
        return String.valueOf(crc.getValue());
    }
}
