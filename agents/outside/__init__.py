"""Bots that run in a process of their own: `cmd:`, `py:` and `android:`."""
