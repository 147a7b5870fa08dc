package shuangsheng;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The options that tables differ on. Immutable: start from {@link #APP}, {@link #COMMON} or {@link #CHAODIPI}. */
public final class Rules {
    /** Which bidder deals a match's first deal. */
    public enum FirstDealer {
        /** The seat that bid first. */
        FIRST,
        /** The seat whose bid stands at the end. */
        LAST
    }

    /** What the buried points are multiplied by, from the longest part of the last lead. */
    public enum KittyMultiplier {
        /** 2 for a single card, 4 for a pair, 8 for any tractor. */
        SHAPE,
        /** Twice the number of cards. */
        CARDS,
        /** 2 to the power of the number of cards, and at most 64. */
        POWER,
        /** Always 2. */
        FLAT,
        /** Twice the number of cards in the whole lead. */
        LEAD
    }

    /** What decides the trump if nobody bids. */
    public enum NoBid {
        /** The kitty's first card is shown, and names the trump. */
        FLIP,
        /** The deal is played with no trump suit. */
        NO_TRUMP
    }

    /** What a failed throw costs the thrower's team. */
    public enum ThrowPenalty {
        /** Nothing. */
        NONE,
        /** 10 points. */
        FLAT,
        /** 10 points for each card taken back. */
        CARDS
    }

    /** No throws, and only a single level card opens the bidding. */
    public static final Rules APP = new Builder().build();

    /** Throws and open bidding; the last bidder deals first, and the kitty is multiplied by cards. */
    public static final Rules COMMON = APP.toBuilder()
            .throwsAllowed(true)
            .openBidding(true)
            .firstDealer(FirstDealer.LAST)
            .kittyMultiplier(KittyMultiplier.CARDS)
            .build();

    /** As {@link #COMMON}, with ranked suits, and a stronger bid takes the buried kitty. */
    public static final Rules CHAODIPI = COMMON.toBuilder().rankedSuits(true).rebury(true).build();

    final boolean throwsAllowed;
    final boolean openBidding;
    final FirstDealer firstDealer;
    final boolean levelTractors;
    final boolean forceShortTractor;
    final KittyMultiplier kittyMultiplier;
    final Set<Rank> mustPlay;
    /** The same levels, for a loop that must not allocate an iterator. */
    final Rank[] mustPlayLevels;
    final ThrowPenalty throwPenalty;
    final boolean selfCounter;
    final boolean rankedSuits;
    final NoBid noBid;
    final boolean rebury;
    final int scoreStep;
    final boolean takeoverGain;
    final boolean jackHook;
    final Rank lastLevel;

    private Rules(Builder builder) {
        throwsAllowed = builder.throwsAllowed;
        openBidding = builder.openBidding;
        firstDealer = builder.firstDealer;
        levelTractors = builder.levelTractors;
        forceShortTractor = builder.forceShortTractor;
        kittyMultiplier = builder.kittyMultiplier;
        mustPlay = builder.mustPlay;
        mustPlayLevels = new ArrayList<>(mustPlay).toArray(new Rank[0]);
        throwPenalty = builder.throwPenalty;
        selfCounter = builder.selfCounter;
        rankedSuits = builder.rankedSuits;
        noBid = builder.noBid;
        rebury = builder.rebury;
        scoreStep = builder.scoreStep;
        takeoverGain = builder.takeoverGain;
        jackHook = builder.jackHook;
        lastLevel = builder.lastLevel;
    }

    /** @return whether a lead may be a throw: several single cards, pairs or tractors of one suit */
    public boolean throwsAllowed() {
        return throwsAllowed;
    }

    /** @return whether a pair may open the bidding, and a bidder may reinforce its single card to a pair */
    public boolean openBidding() {
        return openBidding;
    }

    /** @return which bidder deals a match's first deal */
    public FirstDealer firstDealer() {
        return firstDealer;
    }

    /** @return whether pairs of level cards may be part of a trump tractor */
    public boolean levelTractors() {
        return levelTractors;
    }

    /** @return whether a follower must play a tractor that is shorter than the led one */
    public boolean forceShortTractor() {
        return forceShortTractor;
    }

    /** @return what the buried points are multiplied by, if the attackers take the last trick */
    public KittyMultiplier kittyMultiplier() {
        return kittyMultiplier;
    }

    /** @return the levels that a team cannot skip */
    public Set<Rank> mustPlay() {
        return Collections.unmodifiableSet(mustPlay);
    }

    /** @return what a failed throw costs the thrower's team */
    public ThrowPenalty throwPenalty() {
        return throwPenalty;
    }

    /** @return whether the seat whose bid stands may make any stronger bid */
    public boolean selfCounter() {
        return selfCounter;
    }

    /** @return whether pairs of level cards outbid each other: spades over hearts over clubs over diamonds */
    public boolean rankedSuits() {
        return rankedSuits;
    }

    /** @return what decides the trump if nobody bids */
    public NoBid noBid() {
        return noBid;
    }

    /** @return whether a stronger bid may take the buried kitty, and bury again */
    public boolean rebury() {
        return rebury;
    }

    /** @return the points between one score and the next: 40 or 20 */
    public int scoreStep() {
        return scoreStep;
    }

    /** @return whether attackers who win gain one level more */
    public boolean takeoverGain() {
        return takeoverGain;
    }

    /** @return whether, at level J, attackers who take the last trick with a jack send the defenders back to 2 */
    public boolean jackHook() {
        return jackHook;
    }

    /** @return the level that a team must go past to win the match */
    public Rank lastLevel() {
        return lastLevel;
    }

    /** @return a builder that starts from these rules */
    public Builder toBuilder() {
        return new Builder()
                .throwsAllowed(throwsAllowed)
                .openBidding(openBidding)
                .firstDealer(firstDealer)
                .levelTractors(levelTractors)
                .forceShortTractor(forceShortTractor)
                .kittyMultiplier(kittyMultiplier)
                .mustPlay(mustPlay)
                .throwPenalty(throwPenalty)
                .selfCounter(selfCounter)
                .rankedSuits(rankedSuits)
                .noBid(noBid)
                .rebury(rebury)
                .scoreStep(scoreStep)
                .takeoverGain(takeoverGain)
                .jackHook(jackHook)
                .lastLevel(lastLevel);
    }

    /** Each option's name and value, as a view has them: a flag, a number, a word, or a list of words. */
    Map<String, Object> options() {
        List<String> levels = new ArrayList<>();
        for (Rank level : mustPlay) {
            levels.add(level.symbol());
        }
        Object[] named = {
            "throws", throwsAllowed, "open_bidding", openBidding, "first_dealer", firstDealer,
            "level_tractors", levelTractors, "force_short_tractor", forceShortTractor,
            "kitty_multiplier", kittyMultiplier, "must_play", levels, "throw_penalty", throwPenalty,
            "self_counter", selfCounter, "ranked_suits", rankedSuits, "no_bid", noBid, "rebury", rebury,
            "score_step", scoreStep, "takeover_gain", takeoverGain, "jack_hook", jackHook,
            "last_level", lastLevel.symbol(),
        };
        Map<String, Object> options = new LinkedHashMap<>();
        for (int index = 0; index < named.length; index += 2) {
            Object value = named[index + 1];
            options.put((String) named[index], value instanceof Enum ? value.toString().toLowerCase(Locale.US) : value);
        }
        return options;
    }

    @Override
    public boolean equals(Object other) {
        return this == other || other instanceof Rules && options().equals(((Rules) other).options());
    }

    @Override
    public int hashCode() {
        return options().hashCode();
    }

    @Override
    public String toString() {
        return options().toString();
    }

    /** Changes some options. It comes from {@link Rules#toBuilder}, and an option that is not set keeps its value. */
    public static final class Builder {
        private static final Integer[] STEPS = {Scoring.USUAL_STEP, Scoring.BAND};

        private boolean throwsAllowed = false;
        private boolean openBidding = false;
        private FirstDealer firstDealer = FirstDealer.FIRST;
        private boolean levelTractors = true;
        private boolean forceShortTractor = true;
        private KittyMultiplier kittyMultiplier = KittyMultiplier.SHAPE;
        private Set<Rank> mustPlay;
        private ThrowPenalty throwPenalty = ThrowPenalty.NONE;
        private boolean selfCounter = false;
        private boolean rankedSuits = false;
        private NoBid noBid = NoBid.FLIP;
        private boolean rebury = false;
        private int scoreStep = Scoring.USUAL_STEP;
        private boolean takeoverGain = false;
        private boolean jackHook = false;
        private Rank lastLevel = Rank.ACE;

        private Builder() {
            mustPlay(Arrays.asList(Rank.FIVE, Rank.TEN, Rank.KING, Rank.ACE));
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether a lead may be a throw: several single cards, pairs or tractors of one suit
         * @return this builder
         */
        public Builder throwsAllowed(boolean value) {
            throwsAllowed = value;
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether a pair may open the bidding, and a bidder may reinforce its single card to a pair
         * @return this builder
         */
        public Builder openBidding(boolean value) {
            openBidding = value;
            return this;
        }

        /**
         * Sets an option that is FIRST in {@link Rules#APP}.
         *
         * @param value which bidder deals a match's first deal
         * @return this builder
         */
        public Builder firstDealer(FirstDealer value) {
            firstDealer = Require.given(value, "firstDealer");
            return this;
        }

        /**
         * Sets an option that is true in {@link Rules#APP}.
         *
         * @param value whether pairs of level cards may be part of a trump tractor
         * @return this builder
         */
        public Builder levelTractors(boolean value) {
            levelTractors = value;
            return this;
        }

        /**
         * Sets an option that is true in {@link Rules#APP}.
         *
         * @param value whether a follower must play a tractor that is shorter than the led one
         * @return this builder
         */
        public Builder forceShortTractor(boolean value) {
            forceShortTractor = value;
            return this;
        }

        /**
         * Sets an option that is SHAPE in {@link Rules#APP}.
         *
         * @param value what the buried points are multiplied by, if the attackers take the last trick
         * @return this builder
         */
        public Builder kittyMultiplier(KittyMultiplier value) {
            kittyMultiplier = Require.given(value, "kittyMultiplier");
            return this;
        }

        /**
         * Sets an option that is 5, 10, K and A in {@link Rules#APP}.
         *
         * @param levels the levels that a team cannot skip
         * @return this builder
         */
        public Builder mustPlay(Collection<Rank> levels) {
            Set<Rank> copy = EnumSet.noneOf(Rank.class);
            copy.addAll(Require.copyOf(levels, "mustPlay"));
            mustPlay = copy;
            return this;
        }

        /**
         * Sets an option that is NONE in {@link Rules#APP}.
         *
         * @param value what a failed throw costs the thrower's team
         * @return this builder
         */
        public Builder throwPenalty(ThrowPenalty value) {
            throwPenalty = Require.given(value, "throwPenalty");
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether the seat whose bid stands may make any stronger bid
         * @return this builder
         */
        public Builder selfCounter(boolean value) {
            selfCounter = value;
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether pairs of level cards outbid each other: spades over hearts over clubs over diamonds
         * @return this builder
         */
        public Builder rankedSuits(boolean value) {
            rankedSuits = value;
            return this;
        }

        /**
         * Sets an option that is FLIP in {@link Rules#APP}.
         *
         * @param value what decides the trump if nobody bids
         * @return this builder
         */
        public Builder noBid(NoBid value) {
            noBid = Require.given(value, "noBid");
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether a stronger bid may take the buried kitty, and bury again
         * @return this builder
         */
        public Builder rebury(boolean value) {
            rebury = value;
            return this;
        }

        /**
         * Sets an option that is 40 in {@link Rules#APP}.
         *
         * @param value the points between one score and the next: 40 or 20
         * @return this builder
         */
        public Builder scoreStep(int value) {
            Require.that(Arrays.asList(STEPS).contains(value), "scoreStep is %d; give 40 or 20", value);
            scoreStep = value;
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether attackers who win gain one level more
         * @return this builder
         */
        public Builder takeoverGain(boolean value) {
            takeoverGain = value;
            return this;
        }

        /**
         * Sets an option that is false in {@link Rules#APP}.
         *
         * @param value whether, at level J, attackers who take the last trick with a jack send the defenders back to 2
         * @return this builder
         */
        public Builder jackHook(boolean value) {
            jackHook = value;
            return this;
        }

        /**
         * Sets an option that is ACE in {@link Rules#APP}.
         *
         * @param value the level that a team must go past to win the match
         * @return this builder
         */
        public Builder lastLevel(Rank value) {
            lastLevel = Require.given(value, "lastLevel");
            return this;
        }

        /** Sets an option from its name and value in a view or a rules file. False if there is no such option. */
        boolean set(String name, Object value) {
            switch (name) {
                case "throws": throwsAllowed(flag(name, value)); break;
                case "open_bidding": openBidding(flag(name, value)); break;
                case "first_dealer": firstDealer(choice(FirstDealer.values(), name, value)); break;
                case "level_tractors": levelTractors(flag(name, value)); break;
                case "force_short_tractor": forceShortTractor(flag(name, value)); break;
                case "kitty_multiplier": kittyMultiplier(choice(KittyMultiplier.values(), name, value)); break;
                case "must_play": mustPlay(ranks(value)); break;
                case "throw_penalty": throwPenalty(choice(ThrowPenalty.values(), name, value)); break;
                case "self_counter": selfCounter(flag(name, value)); break;
                case "ranked_suits": rankedSuits(flag(name, value)); break;
                case "no_bid": noBid(choice(NoBid.values(), name, value)); break;
                case "rebury": rebury(flag(name, value)); break;
                case "score_step": scoreStep(choice(STEPS, name, value)); break;
                case "takeover_gain": takeoverGain(flag(name, value)); break;
                case "jack_hook": jackHook(flag(name, value)); break;
                case "last_level": lastLevel(Rank.of(String.valueOf(value))); break;
                default: return false;
            }
            return true;
        }

        private static boolean flag(String name, Object value) {
            return choice(new Boolean[] {true, false}, name, value);
        }

        private static <T> T choice(T[] allowed, String name, Object value) {
            for (T each : allowed) {
                if (each.toString().equalsIgnoreCase(String.valueOf(value))) {
                    return each;
                }
            }
            throw new IllegalArgumentException(
                    "unknown " + name + " " + value + "; allowed: " + Arrays.asList(allowed));
        }

        /** From a list, or its text. */
        private static List<Rank> ranks(Object value) {
            List<Rank> ranks = new ArrayList<>();
            for (String symbol : (value == null ? "" : value.toString()).split("[\\[\\], ]")) {
                if (!symbol.isEmpty()) {
                    ranks.add(Rank.of(symbol));
                }
            }
            return ranks;
        }

        /** @return the rules, which later changes to this builder leave as they are */
        public Rules build() {
            return new Rules(this);
        }
    }
}
