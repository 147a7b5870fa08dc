"""The figure of learning curves, for one run or for groups of them."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")
FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS")
LEGEND_LETTERS = 120  # that fit across the figure
LEGEND_ROW_INCHES = 0.22


def curves_picture(groups: Sequence[dict[str, Any]], over: str, suffix: str = "png", maker: str = "") -> bytes:
    """Draw the curves by time and by decisions.

    Args:
        groups: Each has a `name`, a `curve` and its `curve_against`, and perhaps a `curve_by_time`.
        over: What the intervals are taken over, for the axis's label.
        suffix: One of `FORMATS`.
        maker: A name for the file's metadata.
    """
    from matplotlib import font_manager, rc_context

    fonts = [name for name in FONTS if name in font_manager.get_font_names()]
    if suffix.startswith("jp"):
        mark: dict[str, Any] = {"pil_kwargs": {"comment": maker}}
    else:
        mark = {"metadata": {"Software" if suffix == "png" else "Creator": maker}}
    picture = io.BytesIO()
    # Names are plain text, and publishers refuse the Type 3 fonts that a PDF would get by default.
    with rc_context({"font.family": fonts, "text.parse_math": False, "pdf.fonttype": 42}):
        _figure(groups, over).savefig(picture, format=suffix, dpi=150, **mark)
    return picture.getvalue()


def _figure(groups: Sequence[dict[str, Any]], over: str) -> Any:
    from matplotlib.figure import Figure

    opponent, *others = dict.fromkeys(group["curve_against"] for group in groups)
    names = [group["name"] + f", against {group['curve_against']}" * bool(others) for group in groups]
    columns = max(1, min(len(names), LEGEND_LETTERS // (8 + max(map(len, names)))))
    figure = Figure(figsize=(11, 4.2 + LEGEND_ROW_INCHES * -(-len(names) // columns)), layout="constrained")
    by_time, by_steps = figure.subplots(1, 2, sharey=True)
    for axes, name, unit, label in ((by_time, "seconds", 60, "minutes"), (by_steps, "steps", 1e6, "million decisions")):
        lines = []
        for number, group in enumerate(groups):
            curve = group.get("curve_by_time", group["curve"]) if axes is by_time else group["curve"]
            x, rates, margins = (
                np.array([point[key] or 0 for point in curve]) for key in (name, "win_rate", "win_rate_ci")
            )
            lines += axes.plot(x / unit, 100 * rates, linestyle=("-", "--", ":")[number // 10 % 3])  # ten colours
            low, high = (100 * np.clip(rates + side * margins, 0, 1) for side in (-1, 1))
            axes.fill_between(x / unit, low, high, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
        axes.axhline(50, color="grey", linewidth=0.8, linestyle="--")
        axes.set(xlabel=label)
        axes.grid(alpha=0.3)
    by_time.set(ylabel="deals won (%)")
    against = "" if others else f" against {opponent}"
    figure.suptitle(f"Deals won{against}, with 95% intervals over {over}", fontsize="medium")
    figure.legend(lines, names, loc="outside lower center", ncols=columns)
    return figure
