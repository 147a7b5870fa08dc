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
    private static final int VERSION = 2;
    private static final int FIRST_MOVE = 10;
    /** Version 1 has a field for each of these, in place of the one that names the options. */
    private static final String[] FIRST_OPTIONS = {
        "throws", "open_bidding", "first_dealer", "level_tractors", "force_short_tractor", "kitty_multiplier",
        "must_play", "throw_penalty", "self_counter",
    };
    private static final String DAMAGED = "the saved match is damaged; start a new one";
    private static final String LATER = "the saved match is from a later release; update the app";

    private SavedMatch() {}

    static String write(Match match) {
        List<String> options = new ArrayList<>();
        Map<String, Object> usual = Rules.APP.options();
        for (Map.Entry<String, Object> option : match.rules.options().entrySet()) {
            if (!option.getValue().equals(usual.get(option.getKey()))) {
                options.add(option.getKey() + "=" + option.getValue().toString().replace(" ", ""));
            }
        }
        Object[] fields = {
            NAME, VERSION, words(options), match.seed, match.dealNumber, match.levels[0], match.levels[1],
            match.deal.table.first, match.isFirstDeal, words(Arrays.asList(match.deal.deck)),
        };
        StringBuilder text = new StringBuilder();
        for (Object field : fields) {
            text.append(field).append(';');
        }
        for (List<Card> move : match.moves) {
            text.append(words(move)).append(';');
        }
        return text + checksum(text.toString());
    }

    static Match read(String saved) {
        String text = saved.trim();
        String[] fields = text.split(";", -1);
        Require.that(fields.length > 1 && fields[0].equals(NAME), "this is not a saved match");
        Require.that(fields[1].equals("1") || fields[1].equals(String.valueOf(VERSION)), LATER);
        String body = text.substring(0, text.lastIndexOf(';') + 1);
        Require.that(fields.length > FIRST_MOVE && text.equals(body + checksum(body)), DAMAGED);
        fields = fields[1].equals("1") ? withNamedOptions(fields) : fields;
        Rules rules = rules(fields[2]);
        try {
            Rank[] levels = {Rank.valueOf(fields[5]), Rank.valueOf(fields[6])};
            Match match = new Match(rules, Long.parseLong(fields[3]), Integer.parseInt(fields[4]), levels);
            int first = Require.between(0, 3, Integer.parseInt(fields[7]), "the first seat");
            match.begin(Match.checked(Card.list(fields[9])), first, Boolean.parseBoolean(fields[8]));
            for (int index = FIRST_MOVE; index < fields.length - 1; index++) {
                match.move(match.seatToAct(), Card.list(fields[index]));
            }
            return match;
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(DAMAGED, cause);
        }
    }

    private static String[] withNamedOptions(String[] fields) {
        Require.that(fields.length >= FIRST_MOVE + FIRST_OPTIONS.length, DAMAGED);
        List<String> options = new ArrayList<>();
        for (String name : FIRST_OPTIONS) {
            String value = fields[2 + options.size()];
            for (Rank rank : Rank.values()) {
                value = name.equals("must_play") ? value.replace(rank.name(), rank.symbol()) : value;
            }
            options.add(name + "=" + value.replace(' ', ','));
        }
        fields = Arrays.copyOfRange(fields, FIRST_OPTIONS.length - 1, fields.length);
        fields[2] = words(options);
        return fields;
    }

    /** The checksum has held, so what is not understood here was written by a release that understood it. */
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

    private static String words(Iterable<?> values) {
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
