"""The game once more, as plain, slow Python that shares no code with the engine.

The tests hold the engine against it, and the yardstick plays by it. Change it only when a rule changes.
"""
