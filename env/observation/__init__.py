"""What a network is shown of a sight."""
