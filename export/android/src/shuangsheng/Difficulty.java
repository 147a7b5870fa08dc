package shuangsheng;

/** How well a {@link Bot} plays. The weaker levels forget and do not plan, but bid and bury as HARD does. */
public enum Difficulty {
    /** A beginner: remembers nothing of earlier tricks, and mostly plays any card that comes to mind. */
    EASY(12),
    /** Chooses with care, but seldom recalls earlier tricks. */
    NORMAL(62),
    /** Remembers everything, and always picks the card that it thinks best. */
    HARD(Skill.FULL),
    /** Guesses the hidden hands, and tries its best moves in them. It takes some hundred times as long as HARD. */
    EXPERT(Skill.FULL);

    private final int skill;

    Difficulty(int skill) {
        this.skill = skill;
    }

    /** @return the skill at which {@link Bot#chooseAt} plays so. The dial ends at HARD, so EXPERT has 100 too */
    public int skill() {
        return skill;
    }
}
