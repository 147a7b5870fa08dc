"""Trying moves in guessed worlds. Nothing here is given more than a sight."""
