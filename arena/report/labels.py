"""Names that are short enough to show, and still tell their owners apart."""

import os
from bisect import bisect_left
from collections.abc import Iterable


def short_labels(names: Iterable[str], longest: int) -> dict[str, str]:
    """A label for each name. A long name keeps its start, and the part where it departs from the most similar one."""
    names = list(dict.fromkeys(names))
    ordered, labels = sorted(names), dict[str, str]()
    for number, name in enumerate(names, 1):
        place = bisect_left(ordered, name)  # the most similar name is next to it
        others = ordered[place - 1 : place] + ordered[place + 1 : place + 2]
        shared = max((len(os.path.commonprefix([name, other])) for other in others), default=0)
        head, room = longest // 3, longest - longest // 3 - 2
        start = len(name) - room - 1 if shared < head else max(head, min(shared - room // 2, len(name) - room - 1))
        label = f"{name[:head]}…{name[start:]}" if len(name) > longest else name
        label = label[: longest - 1] + "…" if len(label) > longest else label
        labels[name] = f"{label[: longest - 4]} #{number}" if label in labels.values() else label
    return labels
