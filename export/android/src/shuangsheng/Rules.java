package shuangsheng;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/** The options that tables differ on. Immutable: start from {@link #APP} or {@link #COMMON}. */
public final class Rules {
    /** Which bidder deals a match's first deal. */
    public enum FirstDealer { FIRST, LAST }

    /** What the buried points are multiplied by, from the longest part of the last lead. */
    public enum KittyMultiplier {
        /** 2 for a single card, 4 for a pair, 8 for any tractor. */
        SHAPE,
        /** Twice the number of cards. */
        CARDS,
        /** 2 to the power of the number of cards, and at most 64. */
        POWER,
        /** Always 2. */
        FLAT
    }

    /** What a failed throw costs the thrower's team. */
    public enum ThrowPenalty {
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

    final boolean throwsAllowed;
    final boolean openBidding;
    final FirstDealer firstDealer;
    final boolean levelTractors;
    final boolean forceShortTractor;
    final KittyMultiplier kittyMultiplier;
    final Set<Rank> mustPlay;
    final ThrowPenalty throwPenalty;
    final boolean selfCounter;

    private Rules(Builder builder) {
        throwsAllowed = builder.throwsAllowed;
        openBidding = builder.openBidding;
        firstDealer = builder.firstDealer;
        levelTractors = builder.levelTractors;
        forceShortTractor = builder.forceShortTractor;
        kittyMultiplier = builder.kittyMultiplier;
        mustPlay = builder.mustPlay;
        throwPenalty = builder.throwPenalty;
        selfCounter = builder.selfCounter;
    }

    /** A builder that starts from these rules. */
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
                .selfCounter(selfCounter);
    }

    /** The level that a deal's winners reach, for the defenders' score in it; null once they are past A. */
    Rank levelAfter(Rank level, int score) {
        if (score < 0 && mustPlay.contains(level)) {
            return level;
        }
        for (int gain = score > 0 ? score : -score - 1; gain > 0 && level != null; gain--) {
            level = level == Rank.ACE ? null : Rank.values()[level.ordinal() + 1];
            gain = mustPlay.contains(level) ? 0 : gain;
        }
        return level;
    }

    /** Changes some options. */
    public static final class Builder {
        private boolean throwsAllowed = false;
        private boolean openBidding = false;
        private FirstDealer firstDealer = FirstDealer.FIRST;
        private boolean levelTractors = true;
        private boolean forceShortTractor = true;
        private KittyMultiplier kittyMultiplier = KittyMultiplier.SHAPE;
        private Set<Rank> mustPlay;
        private ThrowPenalty throwPenalty = ThrowPenalty.NONE;
        private boolean selfCounter = false;

        private Builder() {
            mustPlay(Arrays.asList(Rank.FIVE, Rank.TEN, Rank.KING, Rank.ACE));
        }

        /** May a lead hold several parts? */
        public Builder throwsAllowed(boolean value) {
            throwsAllowed = value;
            return this;
        }

        /** May any bid open, and a bidder reinforce its single card to a pair? */
        public Builder openBidding(boolean value) {
            openBidding = value;
            return this;
        }

        public Builder firstDealer(FirstDealer value) {
            firstDealer = Require.given(value, "firstDealer");
            return this;
        }

        /** May pairs of level cards be part of a trump tractor? */
        public Builder levelTractors(boolean value) {
            levelTractors = value;
            return this;
        }

        /** Must a tractor that is shorter than the led one be played? */
        public Builder forceShortTractor(boolean value) {
            forceShortTractor = value;
            return this;
        }

        public Builder kittyMultiplier(KittyMultiplier value) {
            kittyMultiplier = Require.given(value, "kittyMultiplier");
            return this;
        }

        /** The levels that a team cannot skip. */
        public Builder mustPlay(Collection<Rank> levels) {
            Set<Rank> copy = EnumSet.noneOf(Rank.class);
            copy.addAll(Require.copyOf(levels, "mustPlay"));
            mustPlay = copy;
            return this;
        }

        public Builder throwPenalty(ThrowPenalty value) {
            throwPenalty = Require.given(value, "throwPenalty");
            return this;
        }

        /** May the seat whose bid stands make any stronger bid? */
        public Builder selfCounter(boolean value) {
            selfCounter = value;
            return this;
        }

        public Rules build() {
            return new Rules(this);
        }
    }
}
