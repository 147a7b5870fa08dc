"""TOML as people type it: on a Chinese keyboard, with Windows paths, or with Python's `True`."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import decoded

__all__: list[str] = []

MAX_BYTES = 1 << 20
# A word of over 200 characters, or a line with over 100 dots, outside quotes. tomllib is slow on those, or fails.
_TOO_LONG = re.compile(r"\b\w{201}|^([^.\n]*\.){101}", re.MULTILINE)
_PIECE = re.compile(
    r"""(?P<comment>[#＃].*)
    | (?P<kept>\"\"\"(?s:\\.|[^\\])*?\"\"\" | '''(?s:.*?)''' | '[^'\n]*')
    | "(?P<escaped>(?:\\.|[^"\\\n])*+)"(?=[^\S\n]*(?:[=＝.,，、\]］】}｝#＃]|$))
    | (?P<quoted>["“”＂][^"“”＂\n]*["“”＂] | [‘’＇'][^‘’＇'\n]*[‘’＇'])
    | (?P<bare>[^#＃"“”＂‘’＇']+ | .)""",
    re.VERBOSE | re.MULTILINE,
)
# What a Chinese keyboard types for ASCII, and spaces that cannot be seen. Not NFKC, which would read 10⁶ as 106.
_SIGNS = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)} | str.maketrans(
    "、【】。—−\u3000\xa0\u202f", ",[].--   ", "\u200b\u200c\u200d\u2060\ufeff"
)


def plain_word(word: str) -> str:
    """The word in lower case, and in ASCII where a Chinese keyboard typed something else for it."""
    return word.translate(_SIGNS).strip().lower()


def read_toml(path: Path) -> dict[str, Any]:
    """The top-level fields of a TOML file, with names in lower case and `-` read as `_`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of a TOML file") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of 1 MB; give the path of a TOML file")
    try:
        document = tomllib.loads(_as_toml(re.sub("\r\n?", "\n", decoded(raw))))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        cure = 'write lines like name = "text", name = 3 or name = true'
        raise InputError(f"{path}: not valid TOML: {error}; {cure}") from None
    fields: dict[str, Any] = {}
    for key, value in document.items():
        name = key.strip().lower().replace("-", "_")
        if name in fields:
            raise InputError(f"{path}: {name!r} is set twice; keep one")
        fields[name] = value
    if isinstance(fields.get("version"), str):
        with suppress(ValueError):
            fields["version"] = int(fields["version"].strip().removesuffix(".0"))
    return fields


def _as_toml(text: str) -> str:
    """Mend the signs outside quotes. What stands in quotes stays as it is, and so does each line's number."""
    unquoted = _PIECE.sub(lambda piece: piece["bare"] or "\n" * piece[0].count("\n"), text).translate(_SIGNS)
    if too_long := _TOO_LONG.search(unquoted):
        line = unquoted.count("\n", 0, too_long.start()) + 1
        raise ValueError(f"a name or a number is too long (at line {line})")
    return _PIECE.sub(_mended, text)


def _mended(match: re.Match[str]) -> str:
    if match["bare"]:
        return re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), match[0].translate(_SIGNS))
    if match["comment"] or match["kept"]:
        return match["kept"] or ""
    if match["quoted"]:
        return json.dumps(match["quoted"][1:-1], ensure_ascii=False)
    # No setting holds a control character, so an escape that gives one, or none at all, is a path's backslash.
    with suppress(ValueError):
        if min(tomllib.loads(f"text = {match[0]}")["text"], default=" ") >= " ":
            return match[0]
    return json.dumps(match["escaped"].replace('\\"', '"'), ensure_ascii=False)
