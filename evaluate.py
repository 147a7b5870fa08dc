"""`python evaluate.py ...` is `shuangsheng evaluate ...`."""

import sys

from shuangsheng.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["evaluate", *sys.argv[1:]]))
