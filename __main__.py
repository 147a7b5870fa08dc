"""`python -m shuangsheng` is the `shuangsheng` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
