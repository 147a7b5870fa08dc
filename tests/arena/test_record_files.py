"""A record is written as the deals finish, so that a full disk or a kill keeps them."""

import gzip
import subprocess
import sys
from contextlib import contextmanager

import pytest

from shuangsheng.arena import duel, read_records

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
NAMES = ["deals.jsonl", "deals.jsonl.gz"]
KILLED_AT_THE_SECOND_BATCH = """
import os, sys
from shuangsheng.arena.tournament.schedule import Players
from shuangsheng.cli import main
play = Players.__call__
Players.__call__ = lambda players, task: os.kill(os.getpid(), 9) if task[1].start else play(players, task)
main(["evaluate", "heuristic", "random", "--workers", "1", "--record", sys.argv[1]])
"""


def text_of(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@contextmanager
def room_for(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    duel("heuristic", "random", deals=200, record=(path := tmp_path_factory.mktemp("whole") / "deals.jsonl"))
    return path.read_bytes()


def test_a_gz_name_gets_the_same_deals_compressed(shuangsheng, tmp_path, whole):
    duel("heuristic", "random", deals=200, record=tmp_path / "a.jsonl.gz")
    assert shuangsheng("evaluate", "heuristic", "random", "--deals", 200, "--record", tmp_path / "b.jsonl.gz")[0] == 0
    assert [text_of(path) for path in tmp_path.iterdir()] == [whole] * 2
    assert (tmp_path / "a.jsonl.gz").stat().st_size < len(whole) / 5
    assert shuangsheng("replay", tmp_path / "b.jsonl.gz", "--check")[1] == "deals that replay exactly: 200\n"


@posix_only
@pytest.mark.parametrize("name", NAMES)
def test_a_full_disk_keeps_the_result_and_the_deals_that_fit(shuangsheng, tmp_path, whole, name):
    with room_for(50_000):
        status, out, err = shuangsheng("evaluate", "heuristic", "random", "--deals", 200, "--record", tmp_path / name)
    kept = len(list(read_records(tmp_path / name)))
    assert status == 1 and out.startswith("200 duplicate deals") and f"only the first {kept} deals" in err
    assert (tmp_path / name).stat().st_size > 35_000 and text_of(tmp_path / name).endswith(b"}\n")
    assert whole.startswith(text_of(tmp_path / name))


@posix_only
def test_a_disk_with_no_room_for_one_deal_keeps_the_earlier_record(shuangsheng, tmp_path, whole):
    (path := tmp_path / "deals.jsonl").write_bytes(whole)
    with room_for(1000):
        status = shuangsheng("evaluate", "random", "random", "--deals", 2, "--record", path, "--overwrite")[0]
    assert status == 1 and list(tmp_path.iterdir()) == [path] and path.read_bytes() == whole


def test_a_kill_keeps_the_finished_deals(tmp_path):
    path = tmp_path / "deals.jsonl.gz"
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_SECOND_BATCH, path], check=False).returncode
    assert list(tmp_path.iterdir()) == [path] and len(list(read_records(path))) == text_of(path).count(b"\n") == 1000
