"""`shuangsheng.jar`: the compiled library, its console game and its weights, in the one file that an app needs."""

import io
import tempfile
import warnings
import zipfile
from functools import cache
from pathlib import Path

from ..agents.outside.android import compile_java, jdk_tool
from ..errors import InputError

JAVA = Path(__file__).parent / "android"
MANIFEST = b"Manifest-Version: 1.0\nMain-Class: shuangsheng.example.ConsoleGame\n"


def jar_bytes(weights: bytes, licence: bytes) -> bytes | None:
    """None if there is no JDK. With one that cannot compile the library, it also warns."""
    try:
        jdk_tool("javac")
    except InputError:
        return None
    try:
        files = {"META-INF/MANIFEST.MF": MANIFEST, "shuangsheng/LICENSE": licence, "shuangsheng.weights": weights}
        files |= _classes()
    except InputError as error:
        warnings.warn(f"there is no shuangsheng.jar, since {error}", stacklevel=1)
        return None
    with zipfile.ZipFile(jar := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so that exports repeat
    return jar.getvalue()


@cache
def _classes() -> dict[str, bytes]:
    sources = [*JAVA.glob("src/**/*.java"), *JAVA.glob("example/**/*.java")]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        try:
            compile_java(sources, folder, ["--release", "7"])  # which the oldest Android tools can read
        except InputError:  # JDK 8 has no --release, and JDK 20 dropped Java 7
            compile_java(sources, folder, ["-source", "8", "-target", "8"])
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*.class"))}
