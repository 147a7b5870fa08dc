"""What learns from a rollout."""
