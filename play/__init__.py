"""The browser table behind `shuangsheng play`. Its modules and its HTTP routes are not public."""

__all__: list[str] = []
