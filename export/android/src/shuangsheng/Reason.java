package shuangsheng;

/** Something that a good player would say of a move. It is true of the view, unless it is an estimate. */
public final class Reason {
    private final String code;
    private final String[] words;
    private final double chance;

    /** {@code values} holds each name in braces that the words have, and then its value. */
    Reason(String code, double chance, Object... values) {
        this.code = code;
        this.chance = chance;
        words = new String[] {Words.of(code, 0), Words.of(code, 1)};
        for (int language = 0; language < words.length; language++) {
            for (int index = 0; index < values.length; index += 2) {
                Object value = values[index + 1];
                String said = value instanceof String ? Words.of((String) value, language) : String.valueOf(value);
                words[language] = words[language].replace("{" + values[index] + "}", said);
            }
        }
    }

    /** A name such as "feeds_partner", which stays the same in later releases. */
    public String code() {
        return code;
    }

    public String english() {
        return words[0];
    }

    public String chinese() {
        return words[1];
    }

    public boolean isEstimate() {
        return !Double.isNaN(chance);
    }

    /** For "throw_may_fail", the estimated chance that it does; else NaN. */
    public double chance() {
        return chance;
    }

    @Override
    public String toString() {
        return english();
    }
}
