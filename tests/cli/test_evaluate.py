"""`shuangsheng evaluate` and `duel`, with the agents of the package."""

import csv
import json
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from shuangsheng.agents.checkpoints.file import Checkpoint
from shuangsheng.agents.checkpoints.saving import save_checkpoint
from shuangsheng.agents.checkpoints.tensors import stored
from shuangsheng.agents.networks.model import Policy
from shuangsheng.agents.networks.suits import SuitsNetwork
from shuangsheng.arena import duel, read_records
from shuangsheng.arena.duplicate import decks
from shuangsheng.arena.tournament.entrants import entrants_named
from shuangsheng.cli import main
from shuangsheng.env import Rules
from shuangsheng.env.match import Match
from shuangsheng.env.setups import shuffled


@pytest.fixture
def evaluate(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(["evaluate", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def save_policy(path, **info):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    save_checkpoint(Checkpoint(stored(Policy(SuitsNetwork(16, 1, 8, 8))), None, [], (Rules(),), info), Path(path))


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.mark.filterwarnings("ignore:.*was trained under")
@pytest.mark.parametrize("name", ["heuristic", "best", "best + heuristic"])
@pytest.mark.parametrize("what", [("--deals", 60, "--rules", "common"), ("--matches", 2, "--max-deals", 3)])
def test_a_deterministic_bot_against_itself_is_exactly_even(evaluate, name, what):
    result = evaluate(name, name, *what)
    assert [result[field] for field in ("win_rate", "win_rate_ci", "score", "score_ci")] == [0.5, 0, 0, 0]
    assert result["verdict"].startswith("no difference")


def test_duel_and_the_command_agree_and_the_seed_chooses_the_decks(evaluate):
    result, same = (
        evaluate("heuristic", "random", "--deals", 599, "--seed", 7),
        duel("heuristic", "random", "app", 600, 7),
    )
    assert {name: result.get(name, 0) for name in vars(same)} == pytest.approx(vars(same), abs=1e-4)
    assert result["win_rate"] > 0.85 and result["verdict"] == "heuristic is stronger"
    assert duel("heuristic", "random", "app", 600, 8) != same


def test_a_deck_depends_on_its_number_alone_and_is_none_that_a_trainer_draws():
    assert np.array_equal(decks(3, range(1100))[490:1010], decks(3, range(490, 1010)))
    both = np.concatenate([decks(3, range(500)), shuffled(np.random.default_rng(3), 500)])
    assert len(np.unique(both["deck"], axis=0)) == 1000


def test_every_figure_follows_from_the_replayed_record(evaluate):
    result = evaluate("random", "heuristic", "--deals", 120, "--rules", "common", "--record", "r.jsonl")
    counts, scores, setups = {"random": Counter(), "heuristic": Counter()}, [], []
    for record in read_records("r.jsonl"):
        game = record.finished()
        view = game.view()
        scores.append(game.scores[record.players.index("random")])
        setups.append((record.setup, record.players))
        for seat, name in enumerate(record.players[:2]):
            role, count = "defending" if game.dealer % 2 == seat else "attacking", counts[name]
            count.update({role: 1, f"won {role}": int(game.scores[seat] > 0)})
            count["bids"] += sum(bid["seat"] % 2 == seat for bid in view["bids"])
            count["named"] += sum(bid["seat"] % 2 == seat for bid in view["bids"][-1:])
            count["failed"] += sum("shown" in play for play in view["plays"] if play["seat"] % 2 == seat)
            if role == "attacking":
                count.update(points=game.points, kitty=game.kitty_points, last=int(game.winner % 2 == seat))
    assert setups[1::2] == [(setup, players[::-1]) for setup, players in setups[::2]]
    by_deck = np.reshape(scores, (-1, 2)).mean(axis=1)
    assert (result["win_rate"], result["score"]) == pytest.approx(
        (np.mean(np.array(scores) > 0), by_deck.mean()), abs=1e-4
    )
    assert 1 < result["score_ci"] / (1.96 * by_deck.std(ddof=1) / 60**0.5) < 1.15
    for agent in result["agents"]:
        count = counts[agent["name"]]
        expected = {
            "defending_win_rate": count["won defending"] / count["defending"],
            "attacking_win_rate": count["won attacking"] / count["attacking"],
            "points_per_attack": count["points"] / count["attacking"],
            "kitty_capture_rate": count["last"] / count["attacking"],
            "kitty_points_per_attack": count["kitty"] / count["attacking"],
            "bids_per_deal": count["bids"] / 120,
            "trump_named_rate": count["named"] / 120,
            "failed_throws_per_deal": count["failed"] / 120,
        }
        assert {name: agent[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert counts["random"]["failed"] > 0


def test_a_tournament_plays_every_pair_on_the_same_decks_and_ranks_them(evaluate):
    result = evaluate("random", "heuristic", "heuristic + random", "--deals", 200, "--record", "r.jsonl")
    low, high, middle = (agent["rating"] for agent in result["agents"])
    assert low < middle < high and abs(low + middle + high) < 0.2
    assert result["pairs"][0]["score"] == evaluate("random", "heuristic", "--deals", 200)["score"]
    deals = lines_of("r.jsonl")
    assert set(Counter(tuple(deal["deck"]) for deal in deals).values()) == {6}
    assert ["random", "heuristic", "random", "random"] in [deal["players"] for deal in deals]


def test_results_and_records_do_not_depend_on_the_number_of_workers(evaluate):
    results = []
    for workers in (1, 2):
        words = "random", "heuristic", "random + heuristic", "--deals", 1100, "--workers", workers
        results.append(evaluate(*words, "--record", f"{workers}.jsonl"))
        for agent in results[-1]["agents"]:
            assert agent.pop("ms_per_move") > 0
    assert results[0] == results[1]
    assert Path("1.jsonl").read_bytes() == Path("2.jsonl").read_bytes()


def test_until_decided_stops_at_a_winner_at_a_twin_or_at_the_limit(evaluate):
    clear = evaluate("random", "heuristic", "--until-decided")
    assert (clear["deals"], clear["stronger"]) == (1000, "heuristic")
    assert clear["win_rate_ci"] > evaluate("random", "heuristic", "--deals", 1000)["win_rate_ci"]
    assert evaluate("heuristic", "heuristic", "--until-decided")["deals"] == 1000
    even = evaluate("random", "random", "--until-decided", "--deals", 1200)
    assert even["deals"] == 1200 and re.fullmatch(r"too close to call: about [\d,]+ more deals", even["verdict"])


def test_matches_run_from_2_to_past_the_ace_on_the_same_decks(evaluate):
    result = evaluate("heuristic + random", "random", "--matches", 4, "--record", "r.jsonl")
    matches, decks_drawn, wins = {}, {}, 0
    for fields, record in zip(lines_of("r.jsonl"), read_records("r.jsonl"), strict=True):
        match = matches.setdefault(fields["match_number"], Match(Rules()))
        decks_drawn.setdefault(fields["match_number"], []).append(record.setup.deck)
        expected, setup = match.next_setup(np.random.default_rng(0)), record.setup
        assert (setup.level, setup.attackers_level, setup.dealer) == (
            expected.level,
            expected.attackers_level,
            expected.dealer,
        )
        assert match.winner is None
        match.record(fields["dealer"], fields["points"])
        wins += match.winner == record.players.index("heuristic")
    assert all(match.winner is not None for match in matches.values())
    assert decks_drawn[1][:4] == decks_drawn[2][:4] != decks_drawn[3][:4]
    assert (result["matches"], result["win_rate"]) == (4, wins / 4)
    assert result["deals"] == sum(match.deals for match in matches.values())


def test_a_match_that_is_cut_off_is_half_a_win(evaluate):
    result = evaluate("heuristic", "random", "--matches", 4, "--max-deals", 2)
    assert (result["deals"], result["matches_cut_off"], result["win_rate"], result["score"]) == (8, 4, 0.5, 0)


@pytest.mark.filterwarnings("always")
def test_a_rules_file_is_played_with_one_warning_for_a_policy_trained_otherwise(evaluate, capsys):
    save_policy("p.safetensors")
    Path("house.toml").write_bytes('Throws = true\r\nmust_play = [5, "k"]\r\n'.encode("utf-8-sig"))
    words = ["p.safetensors", "random", "p.safetensors + random", "--deals", "2", "--rules", "house.toml"]
    assert main(["evaluate", *words, "--record", "r.jsonl"]) == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "compiling" not in line)
    assert warning.startswith("warning: p.safetensors was trained under app, not app with throws=True")
    assert {record.rules for record in read_records("r.jsonl")} == {Rules(throws=True, must_play=("5", "K"))}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = Counter(), [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text.append(data.strip())


def test_a_folder_of_checkpoints_is_plotted_against_training_time(evaluate):
    for step, seconds in ((900, 60), (1000, 120), (20000, 600)):
        save_policy(f"run/checkpoints/step-{step}.safetensors", seconds=seconds)
    result = evaluate("run/checkpoints", "--deals", 4, "--html", "page.html")
    assert [agent["training_seconds"] for agent in result["agents"]] == [60, 120, 600, None]
    assert [pair["second"] for pair in result["pairs"]] == ["heuristic"] * 3
    page = Page("page.html")
    assert {"minutes of training", "against heuristic"} <= set(page.text)
    assert page.tags["svg"] == 3 and all(link.startswith("#") for link in page.links)


def test_names_stay_text_in_the_page_and_the_csv(evaluate):
    name = "=1&lt;$x^$,双升.safetensors"
    save_policy(name)
    tagged = "py:tagged:<script>"
    Path("tagged.py").write_text(
        "from shuangsheng.agents import legal_moves as m\nvars()['<script>'] = lambda v: next(m(v))"
    )
    result = evaluate(name, tagged, "--deals", 2, "--html", "page.html", "--csv", "table.csv")
    page = Page("page.html")
    assert "script" not in page.tags
    assert page.text.count(name) == page.text.count(tagged) == 4  # two charts and two tables
    with open("table.csv", encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["first"], row["second"], float(row["score"])) == (f"'{name}", tagged, result["score"])


def test_the_table_shows_what_the_json_holds(evaluate, capsys):
    words = ["random", "heuristic", "heuristic + random", "--deals", "100"]
    pair = evaluate(*words)["pairs"][0]
    assert main(["evaluate", *words]) == 0
    shown = capsys.readouterr().out
    assert re.search(rf"3\. random +{pair['win_rate']:.1%} \(0.0% to {pair['win_rate_high']:.1%}\)", shown)
    assert re.search(
        rf"1\. heuristic .* {1 - pair['win_rate']:.1%} \({1 - pair['win_rate_high']:.1%} to 100.0%\)\n", shown
    )
    assert "heuristic against heuristic + random: heuristic is stronger." in shown


def test_a_plus_inside_quotes_is_part_of_a_command():
    command = 'cmd:python -c "1 + 1"'
    assert [each.members for each in entrants_named([command, f"{command} + best"])] == [(command,), (command, "best")]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("random", "needs an opponent"),
        ("random heurstic", "did you mean"),
        ("random + heuristic", "in quotes"),
        ("random+heuristic random", "needs spaces"),
        ("random random --deals 0", "--deals must be"),
        ("random random --deals 99999999999", "--deals must be"),
        ("random random --deals 4 --matches 4", "give one"),
        ("random random --matches -1", "--matches must be"),
        ("random random --max-deals 4", "add --matches"),
        ("random random --seed -1", "--seed must be"),
        ("random random --workers 0", "--workers must be"),
        ("random random --move-timeout nan", "--move-timeout must be"),
        ("random random --rules comon", "did you mean"),
        ("random random --rules kept.txt", "not valid TOML"),
        ("random random --record kept.txt", "--overwrite"),
        ("random random --html . --overwrite", "a folder"),
        ("random random --csv missing/a.csv", "cannot write into missing"),
        ("random random --csv a --html ./a", "the same file"),
        ("random nobody --record kept.txt --overwrite", "unknown agent"),
        ("random " * 70, "limit of 2000 pairings"),
    ],
)
def test_bad_input_gets_one_line_and_touches_no_file(evaluate, capsys, tmp_path, words, reason):
    (kept := tmp_path / "kept.txt").write_text("my work")
    assert main(["evaluate", *words.split()]) == 2
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert reason in line and not printed.out
    assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "my work"
