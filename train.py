"""`python train.py ...` is `shuangsheng train ...`."""

import sys

from shuangsheng.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["train", *sys.argv[1:]]))
