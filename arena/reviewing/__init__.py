"""Where a player loses: each recorded move against the best that a search finds from the same sight."""
