"""Self-play training. Its public face is the `shuangsheng train` command."""

__all__: list[str] = []
