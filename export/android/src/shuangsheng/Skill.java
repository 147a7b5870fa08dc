package shuangsheng;

import java.util.Random;

/** Makes weaker players of the one policy, as Python's difficulty.py does. Only a play's first card is affected. */
final class Skill {
    static final int FULL = 100;
    /** At this skill, every play is begun with no memory. Below it, more and more are begun with any obvious card. */
    private static final double FORGETFUL = 60;

    private Skill() {}

    static Cards move(Inference policy, Sight sight, int skill, Random random) {
        long allowed = Legal.actions(sight, Cards.NONE);
        double roll = random.nextDouble();
        if (sight.table.phase != View.Ask.PLAY || roll >= (FULL - skill) / (FULL - FORGETFUL)) {
            return policy.greedyMove(sight, Cards.NONE);
        }
        Sight forgetful = sight.forgetting();
        int first = roll < 1 - skill / FORGETFUL
                ? anyOf(Manners.obviousCards(forgetful, allowed), random)
                : Network.argmax(policy.logits(forgetful, Cards.NONE, allowed),
                        Manners.decentActions(forgetful, Cards.NONE, allowed));
        return policy.greedyMove(sight, Cards.NONE.plus(first));
    }

    private static int anyOf(long actions, Random random) {
        for (int skipped = random.nextInt(Bits.count(actions)); skipped > 0; skipped--) {
            actions &= actions - 1;
        }
        return Bits.lowest(actions);
    }
}
