package shuangsheng;

import java.util.Random;

/** Weaker players from the one policy, as in Python's difficulty.py. Only the first card of a play is affected. */
final class Skill {
    static final int FULL = 100;
    /** At this skill, a player remembers nothing, but always has a plan. */
    private static final double FORGETFUL = 60;

    private Skill() {}

    static Cards move(Network network, Sight sight, int skill, Random random) {
        long allowed = Legal.actions(sight, Cards.NONE);
        double luck = random.nextDouble();
        if (sight.table.phase != View.Ask.PLAY || luck >= (FULL - skill) / (FULL - FORGETFUL)) {
            return network.finish(sight, Cards.NONE);
        }
        Sight vague = sight.forgetting();
        int first = luck < 1 - skill / FORGETFUL
                ? anyOf(Manners.obviousCards(vague, allowed), random)
                : Network.best(network.logits(vague, Cards.NONE, allowed, new Memo()),
                        Manners.decentActions(vague, Cards.NONE, allowed));
        return network.finish(sight, Cards.NONE.plus(first));
    }

    private static int anyOf(long actions, Random random) {
        for (int skipped = random.nextInt(Bits.count(actions)); skipped > 0; skipped--) {
            actions &= actions - 1;
        }
        return Bits.lowest(actions);
    }
}
