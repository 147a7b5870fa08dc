package shuangsheng;

/** A rank, and so also a team's level. */
public enum Rank {
    TWO("2"), THREE("3"), FOUR("4"), FIVE("5"), SIX("6"), SEVEN("7"), EIGHT("8"), NINE("9"), TEN("10"),
    JACK("J"), QUEEN("Q"), KING("K"), ACE("A");

    private final String symbol;

    Rank(String symbol) {
        this.symbol = symbol;
    }

    /** @return "2" to "10", "J", "Q", "K" or "A" */
    public String symbol() {
        return symbol;
    }

    /**
     * Reads a rank.
     *
     * @param symbol "2" to "10", "J", "Q", "K" or "A", in any letter case
     * @return the rank
     * @throws IllegalArgumentException if there is no such rank
     */
    public static Rank of(String symbol) {
        for (Rank rank : values()) {
            if (rank.symbol.equalsIgnoreCase(String.valueOf(symbol).trim())) {
                return rank;
            }
        }
        throw new IllegalArgumentException("unknown rank \"" + symbol + "\"; write 2 to 10, J, Q, K or A");
    }
}
