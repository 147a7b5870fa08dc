"""Between the engine's sights and the views of docs/reference/protocol.md."""
