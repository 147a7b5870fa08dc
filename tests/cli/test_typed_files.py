"""Files as people type and save them read like clean ones."""

import codecs
import json

import pytest
from paths import SAMPLES

from shuangsheng.arena import read_records
from shuangsheng.env import Rules
from shuangsheng.errors import InputError
from shuangsheng.toml_file import read_toml

RECORD = SAMPLES / "record-v1.jsonl"


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content):
        (path := tmp_path / "file.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_toml(path)

    return saved_and_read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (r'a = "D:\Users\li\runs\one"', r"D:\Users\li\runs\one"),
        (r'a = "old\best\new.safetensors"', r"old\best\new.safetensors"),
        ('a = "old\\runs\\"', "old\\runs\\"),
        (r'a = "D:\\runs"', r"D:\runs"),
        (r'a = "say \"hi\""', 'say "hi"'),
        ("a＝［５，10、“K”］　＃ 必打", [5, 10, "K"]),
        ("a = 【2，3】", [2, 3]),
        ("a = 0。5", 0.5),
        ("A = FALSE", False),
        ("a = ‘common’", "common"),
        ('a = "张三，True＝【１】＃"', "张三，True＝【１】＃"),
    ],
)
def test_a_line_reads_as_it_was_meant(read, line, value):
    assert read(line) == {"a": value}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_every_editors_encoding_gives_the_same_text(read, encoding):
    text = '# 我们的玩法\r\nversion = "1"\r\nname = "老王"\r\n'
    assert read(text.encode(encoding)) == {"version": 1, "name": "老王"}


@pytest.mark.parametrize("line", ["a." * 20_000 + "a = 1", "a = 0x" + "f" * 20_000, "a = maybe"], ids=len)
def test_a_refusal_names_its_line(read, line):
    with pytest.raises(InputError, match="line 2"):
        read(f"b = 1\n{line}\n")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_a_records_names_keep_their_characters(tmp_path, encoding):
    deal = json.loads(RECORD.read_text().splitlines()[0]) | {"players": ["老王", "小李", "阿珍", "电脑"]}
    (path := tmp_path / "deals.jsonl").write_bytes(codecs.encode(json.dumps(deal, ensure_ascii=False), encoding))
    assert list(next(read_records(path)).players) == deal["players"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("小强", "gbk"),
        ("陳大文", "big5"),
        ("José", "cp1252"),
        *((name, "utf-8") for name in ("José", "Иван", "★小强★")),
    ],
)
def test_a_name_is_read_in_the_encoding_that_it_was_saved_in(read, name, encoding):
    assert read(f'imitate_player = "{name}"'.encode(encoding)) == {"imitate_player": name}
    clean = RECORD.read_text().splitlines()[0]
    named = json.dumps(json.loads(clean) | {"players": [name, "b", "b", "b"]}, ensure_ascii=False)
    *_, last = read_records((f"{clean}\n" * 30 + named).encode(encoding))
    assert last.players[0] == name


def test_a_comment_in_windows_1252_does_no_harm(read):
    assert read("# Müller’s café – “our” rules\nthrows = true".encode("cp1252")) == {"throws": True}


@pytest.mark.parametrize("number", ["10⁶", "2₁", "①", "1⒈5"])
def test_a_digit_never_changes_its_meaning(read, number):
    with pytest.raises(InputError, match="line 1"):
        read(f"steps = {number}")
    with pytest.raises(InputError, match="must_play"):
        Rules(must_play=["¹⁰"])
