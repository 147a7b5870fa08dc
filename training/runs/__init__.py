"""A run as it lies on disk: its folder, its saved state, resuming, measuring and comparing."""
