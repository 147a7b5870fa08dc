"""`shuangsheng compare`: names, differences, figures and CSV. `test_train_function.py` checks how runs are grouped."""

import csv
import json
import shutil

import numpy as np
import pytest
from scipy import stats
from training_support import UPDATE

from shuangsheng.training import train
from shuangsheng.training.runs.curves import _figure

MANY = {"clip": 0.3, "entropy": 0.5, "learning_rate": 0.125, "minibatch": 4096, "rollout": 99, "tables": 77}
RATES = [[0.50, 0.52, 0.57], [0.61, 0.60], [0.4, 0.4], [0.45]]


@pytest.fixture
def runs(tiny, monkeypatch):
    """Writes four groups, which differ in many settings, into folders that a function names."""
    run = train(tiny, tiny.parent / "model", steps=UPDATE)
    monkeypatch.chdir(tiny.parent)

    def written(folder_of):
        for group, rates in enumerate(RATES):
            for seed, rate in enumerate(rates):
                summary, folder = json.loads((run.folder / "summary.json").read_text()), folder_of(group, seed)
                summary["method"]["settings"] |= {name: each * group for name, each in MANY.items()} | {"seed": seed}
                summary["results"]["random"]["win_rate"] = rate
                (folder := tiny.parent / folder).mkdir(parents=True)
                shutil.copy(run.folder / "config.toml", folder)
                (folder / "summary.json").write_text(json.dumps(summary))
                yield folder

    return lambda folder_of=lambda group, seed: f"runs/{'abcd'[group]}-{seed}": list(written(folder_of))


def groups(shuangsheng, *words):
    return json.loads(shuangsheng("compare", "--json", *words)[1])["groups"]


def test_groups_are_named_by_their_folders_by_a_few_settings_or_by_the_user(shuangsheng, runs):
    def names(*words):
        return [group["name"] for group in groups(shuangsheng, *words)]

    assert names(*(flat := runs())) == ["a", "b", "c", "d-0"]
    assert names(*runs(lambda group, seed: f"lr3e-{group}/seed{seed}"))[:3] == ["lr3e-0", "lr3e-1", "lr3e-2"]
    numbered = names(*runs(lambda group, seed: f"jobs/{group + 4 * seed}"))
    assert len(set(numbered)) == 4 and all(name.count("=") == 1 for name in numbered)
    assert names(*flat, "--names", "PPO", "x", "y", "z") == ["PPO", "x", "y", "z"]
    for wrong in (["PPO"], ["x"] * 4):
        status, _, err = shuangsheng("compare", *flat, "--names", *wrong)
        assert status and "each of these 4 groups: a; b; c; d-0" in err


def test_each_group_has_its_difference_from_the_first_with_welchs_interval(shuangsheng, runs):
    folders = runs()
    first, second, tied, alone = (group["results"]["random"] for group in groups(shuangsheng, *folders))
    ends = stats.ttest_ind(RATES[1], RATES[0], equal_var=False).confidence_interval()
    assert second["win_rate_difference"] + np.array([-1, 1]) * second["win_rate_difference_ci"] == pytest.approx(ends)
    assert tied["win_rate_difference_ci"] == pytest.approx(first["win_rate_ci"]) and "win_rate_difference" not in first
    assert (alone["win_rate_difference"], alone["win_rate_difference_ci"]) == (pytest.approx(-0.08), None)
    assert "+7.5% ± 8.4%" in shuangsheng("compare", *folders)[1].partition("Differences from a")[2]


def test_the_plot_has_the_format_of_its_suffix_and_only_our_own_files_are_replaced(shuangsheng, runs, tmp_path):
    folders = runs()[:4]
    for name, start in {"f.pdf": b"%PDF", "f.SVG": b"<?xml", "f.jpg": b"\xff\xd8"}.items():
        for _ in range(2):
            assert shuangsheng("compare", *folders, "--plot", tmp_path / name, "--csv", "c.csv")[0] == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    assert b"/Type3" not in (tmp_path / "f.pdf").read_bytes()
    assert "end it in .png" in shuangsheng("compare", *folders, "--plot", "f.docx")[2]
    (paper := tmp_path / "paper.pdf").write_text("mine")
    assert "stays" in shuangsheng("compare", *folders, "--plot", paper)[2] and paper.read_text() == "mine"
    assert shuangsheng("compare", *folders, "--plot", paper, "--overwrite")[0] == 0


def test_the_csv_has_the_curves_and_the_results_and_no_formula(shuangsheng, runs, tmp_path):
    first, *_ = groups(shuangsheng, *runs(), "--csv", tmp_path / "c.csv", "--names", "=1+1", "乙", "c", "d")
    rows = list(csv.DictReader((tmp_path / "c.csv").read_text("utf-8-sig").splitlines()))
    own = [row for row in rows if row["group"] == "'=1+1"]
    for kind in ("curve", "curve_by_time"):
        assert [float(row["win_rate"]) for row in own if row["kind"] == kind] == [p["win_rate"] for p in first[kind]]
    (second,) = (row for row in rows if (row["group"], row["kind"], row["opponent"]) == ("乙", "result", "random"))
    assert (float(second["win_rate"]), float(second["win_rate_difference"])) == pytest.approx((0.605, 0.075))


@pytest.mark.parametrize(("count", "letters"), [(4, 48), (25, 12)])
def test_the_legend_lies_within_the_figure(count, letters):
    curve = [{"steps": at, "seconds": at, "win_rate": 0.5, "win_rate_ci": None} for at in (0, 1)]
    figure = _figure([{"name": "n" * letters, "curve": curve, "curve_against": "best"}] * count, "seeds")
    figure.draw_without_rendering()
    box = figure.legends[0].get_window_extent()
    assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) and box.y1 < figure.axes[0].bbox.y0
