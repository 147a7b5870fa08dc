"""A round robin of duels, on several cores."""
