package shuangsheng;

/** Something that a good player would say of a move. It is true of the view, unless it is an estimate. */
public final class Reason {
    private final String code;
    private final String[] sentences;
    private final double chance;

    /** {@code values} fills the sentence's placeholders: a placeholder's name, then its value, and so on. */
    Reason(String code, double chance, Object... values) {
        this.code = code;
        this.chance = chance;
        sentences = new String[] {Words.of(code, 0), Words.of(code, 1)};
        for (int language = 0; language < sentences.length; language++) {
            for (int index = 0; index < values.length; index += 2) {
                String name = "{" + values[index] + "}";
                sentences[language] = sentences[language].replace(name, inWords(values[index + 1], language));
            }
        }
    }

    private static String inWords(Object value, int language) {
        String name = value.toString();
        if (value instanceof Card && ((Card) value).rank() != null) {
            return Words.of("sign_" + name.charAt(0), language) + name.substring(1);
        }
        return value instanceof String || value instanceof Card ? Words.of(name, language) : name;
    }

    /** A value such as "3 cards". It is no String, since a String value is looked up as a code in {@link Words}. */
    static StringBuilder counted(int number, String noun) {
        return new StringBuilder().append(number).append(' ').append(noun).append(number == 1 ? "" : "s");
    }

    /** @return a name such as "feeds_partner", which stays the same in later releases */
    public String code() {
        return code;
    }

    /** @return the reason as a sentence in English */
    public String english() {
        return sentences[0];
    }

    /** @return the reason as a sentence in Chinese */
    public String chinese() {
        return sentences[1];
    }

    /** @return whether the reason rests on guesses at the hidden hands, and so may be wrong */
    public boolean isEstimate() {
        return Words.ESTIMATES.contains(code);
    }

    /** @return for "throw_may_fail", the estimated chance that the throw fails; else NaN */
    public double chance() {
        return chance;
    }

    @Override
    public String toString() {
        return english();
    }
}
