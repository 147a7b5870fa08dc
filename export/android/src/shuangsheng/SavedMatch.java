package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * A match as text: the standing before the present deal, its deck, and the moves so far, which are replayed. Fields are
 * separated by semicolons. The first is a name, the second the version, and the last a CRC-32 of all before it.
 */
final class SavedMatch {
    private static final String NAME = "shuangsheng-match";
    private static final int VERSION = 1;
    private static final int FIRST_MOVE = 18;
    private static final String DAMAGED = "the saved match is damaged; start a new one";

    private SavedMatch() {}

    static String write(Match match) {
        Rules rules = match.rules;
        Object[] fields = {
            NAME, VERSION,
            rules.throwsAllowed, rules.openBidding, rules.firstDealer, rules.levelTractors, rules.forceShortTractor,
            rules.kittyMultiplier, words(rules.mustPlay), rules.throwPenalty, rules.selfCounter,
            match.seed, match.dealNumber, match.levels[0], match.levels[1], match.deal.table.first, match.isFirstDeal,
            words(Arrays.asList(match.deal.deck)),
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
        Require.that(fields[1].equals(String.valueOf(VERSION)),
                "the saved match is from a later release; update the app");
        String body = text.substring(0, text.lastIndexOf(';') + 1);
        Require.that(fields.length > FIRST_MOVE && text.equals(body + checksum(body)), DAMAGED);
        try {
            Rank[] levels = {Rank.valueOf(fields[13]), Rank.valueOf(fields[14])};
            Match match = new Match(rules(fields), Long.parseLong(fields[11]), Integer.parseInt(fields[12]), levels);
            int first = Require.between(0, 3, Integer.parseInt(fields[15]), "the first seat");
            match.begin(Match.checked(Card.list(fields[17])), first, Boolean.parseBoolean(fields[16]));
            for (int index = FIRST_MOVE; index < fields.length - 1; index++) {
                match.move(match.seatToAct(), Card.list(fields[index]));
            }
            return match;
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(DAMAGED, cause);
        }
    }

    private static Rules rules(String[] fields) {
        List<Rank> mustPlay = new ArrayList<>();
        for (String name : fields[8].isEmpty() ? new String[0] : fields[8].split(" ")) {
            mustPlay.add(Rank.valueOf(name));
        }
        return Rules.APP.toBuilder()
                .throwsAllowed(Boolean.parseBoolean(fields[2]))
                .openBidding(Boolean.parseBoolean(fields[3]))
                .firstDealer(Rules.FirstDealer.valueOf(fields[4]))
                .levelTractors(Boolean.parseBoolean(fields[5]))
                .forceShortTractor(Boolean.parseBoolean(fields[6]))
                .kittyMultiplier(Rules.KittyMultiplier.valueOf(fields[7]))
                .mustPlay(mustPlay)
                .throwPenalty(Rules.ThrowPenalty.valueOf(fields[9]))
                .selfCounter(Boolean.parseBoolean(fields[10]))
                .build();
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
