"""What the Java library gives an app beyond a move: a referee, a screen's questions, hints, search and other hosts."""

import base64
import json
import random
import re
import zlib

import java_parity
import java_words
import numpy as np
import pytest
from export_support import classes, exported, fresh_sights, java, need_jdk, policy, probe, run_main, sights
from java_referee import agreeing
from paths import ROOT
from positions import position_in, races_of, walk

from shuangsheng.agents import check_move, legal_moves, load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.comparisons import OPPOSITES
from shuangsheng.agents.hints import hints_of
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.outside.android import compile_java
from shuangsheng.agents.reason_words import ESTIMATES
from shuangsheng.agents.search import candidates
from shuangsheng.agents.search.appraisal import Candidate
from shuangsheng.agents.search.expert import Expert
from shuangsheng.agents.search.playouts import Request, guess_worlds, play_out
from shuangsheng.agents.search.worth import worth_of_bands
from shuangsheng.arena import read_records
from shuangsheng.env import IllegalMove, Rules, encode
from shuangsheng.env.moves import checked_move
from shuangsheng.env.names import Slots
from shuangsheng.env.sights import bit_rows, has_choice
from shuangsheng.env.terms import BID, BURY, CARD_NAMES, PLAY, RANK_NAMES
from shuangsheng.env.views.reader import sight_of
from shuangsheng.env.views.writer import view_of
from shuangsheng.export.bundle import JAVA, WEIGHTS_FILE
from shuangsheng.export.weights import weights_asset

# A match's first deal. Seat 3 drew first and bid at once, and seat 2 can counter with H2 H2.
COUNTER_BID = {
    **{"ask": "bid", "seat": 2, "level": "2", "attackers_level": "2", "first": 3, "dealer": 3, "dealt": 68},
    "trump": "S",
    "rules": Rules(throws=True, open_bidding=True, first_dealer="last", kitty_multiplier="cards").to_dict(),
    "hand": ["H4", "H7", "H10", "C6", "C6", "C10", "CK", "D3", "D10", "DK", "S4", "SK", "SA", "H2", "H2", "S2", "LJ"],
    "bids": [{"seat": 3, "cards": ["S2"], "dealt": 1}],
}


@pytest.fixture(autouse=True)
def jdk():
    need_jdk()


@pytest.mark.parametrize(("count", "whole"), [(300, False), (4, True)])
def test_the_referee_agrees_with_python_under_random_options(count, whole):
    assert agreeing(probe, count, whole) == count


def test_a_stored_match_opens_and_a_damaged_one_is_refused(tmp_path):
    *earlier, saved = ((ROOT / "tests" / "samples" / f"java-match-v{n}.txt").read_text().strip() for n in (1, 2, 3))
    body = saved[: saved.rindex(";") + 1].replace("rebury=", "rebury=true friends=")
    texts = [*earlier, saved + "\r\n", saved[:-30], saved.replace("S3", "S4", 1), saved.replace(";3;", ";4;", 1)]
    texts += [body + str(zlib.crc32(body.encode())), "", ";"]
    assert run_main(
        tmp_path,
        f"""for (String text : new String[] {{{json.dumps(texts)[1:-1]}}}) {{
            try {{
                Match match = Match.restore(text);
                System.out.println(match.phase() + " " + match.dealNumber() + " " + match.save().equals(text.trim()));
            }} catch (IllegalArgumentException refused) {{
                System.out.println(refused.getMessage().split(";")[0]);
            }}
        }}
        for (Card card : Card.list("SK H5 D7 BJ")) {{
            boolean trump = card.isTrump(Rank.SEVEN, Trump.HEARTS);
            System.out.println(card.suit() + " " + card.rank() + " " + card.points() + " " + trump);
        }}""",
    ) == [
        *("PLAY 2 false", "PLAY 2 false", "PLAY 2 true", *["the saved match is damaged"] * 2),
        *["the saved match is from a later release"] * 2,
        *["this is not a saved match"] * 2,
        *("SPADES KING 10 false", "HEARTS FIVE 5 true", "DIAMONDS SEVEN 0 true", "JOKERS null 0 true"),
    ]


def test_a_stored_match_goes_on_with_the_decks_that_its_own_release_would_deal(tmp_path):
    texts = [(ROOT / "tests" / "samples" / f"java-match-v{n}.txt").read_text() for n in (1, 2, 3)]
    decks = run_main(
        tmp_path,
        f"""for (String text : new String[] {{{json.dumps(texts)[1:-1]}}}) {{
            Match match = Match.restore(Match.restore(text).save());
            while (match.seatToAct() >= 0) {{
                java.util.List<Card> picked = new java.util.ArrayList<>();
                for (View view = match.view(); !view.isLegal(picked); ) {{
                    picked.add(view.pickable(picked).get(0));
                }}
                match.move(match.seatToAct(), picked);
            }}
            match.nextDeal();
            System.out.println(match.save().split(";")[9]);
        }}""",
    )
    assert [zlib.crc32(deck.encode()) for deck in decks] == [3958035484, 3869054998, 2436318623]


def test_nearby_seeds_share_no_deck_and_a_seed_always_deals_the_same(tmp_path):
    decks = run_main(
        tmp_path,
        """for (long seed : new long[] {-2, -1, 0, 1, 2, 3, 2024, 2025, 2026, 2027, 1L << 48, Long.MIN_VALUE, 2026}) {
            Match match = Match.start(Rules.APP, seed);
            for (int deal = 1; deal <= 4; deal++) {
                System.out.println(match.save().split(";")[9]);
                while (match.seatToAct() >= 0) {
                    java.util.List<Card> picked = new java.util.ArrayList<>();
                    for (View view = match.view(); !view.isLegal(picked); ) {
                        picked.add(view.pickable(picked).get(0));
                    }
                    match.move(match.seatToAct(), picked);
                }
                match = Match.restore(match.save());
                match.nextDeal();
            }
        }""",
    )
    assert len(set(decks)) == 48 and decks[48:] == decks[32:36]


def test_live_deals_keep_their_promises_and_python_replays_their_records():
    done = java([classes()], "shuangsheng.LiveDeals", exported() / WEIGHTS_FILE, 12)
    assert (done.returncode, done.stderr) == (0, "")
    records = list(read_records(done.stdout.encode()))
    for record, line in zip(records, map(json.loads, done.stdout.splitlines()), strict=True):
        game = record.finished()
        assert (game.points, game.dealer, game.view()["trump"]) == (line["points"], line["dealer"], line["trump"])
    assert all(record.knows_bidding for record in records) and "earlier_burials" in done.stdout
    assert {record.is_finished for record in records} == {False, True}


def test_a_persons_move_is_refused_for_pythons_reason():
    rng, positions, questions, expected = random.Random(0), fresh_sights(600), [], []
    table = sights()["table"]
    rare = sights()[(table["plays"] % 4 > 0) & (table["lead_tractors"] > 0) & (sights()["picked"][:, 0] == 0)]
    reinforcing = sights()[
        (table["phase"] == 0) & (table["bidder"] == sights()["seat"]) & (sights()["picked"][:, 0] == 0)
    ]
    for sight in (*positions[:, None], *rare[:, None], *reinforcing[:, None]):
        view, cards = view_of(sight[0]), Slots(sight[0]["table"]).names(load_agent("random").moves(sight)[0])
        start = rng.randrange(len(view["hand"]))
        near, run = [*cards[1:], rng.choice(view["hand"])], view["hand"][start : start + max(2, len(cards))]
        for tried in (cards[::-1], near, run, cards[1:], cards * 3, [rng.choice(CARD_NAMES)]):
            questions.append({"probe": "legal", "view": view, "cards": tried})
            try:
                expected.append(checked_move(sight, tried) and None)
            except IllegalMove as refusal:
                expected.append(refusal.rule)
    assert probe(questions) == expected
    assert java_words.REFUSALS.keys() - set(expected) <= {"over", "out_of_turn", "host", "follow_tractor"}


def test_the_words_in_java_are_up_to_date_and_all_its_source_is_ascii():
    assert java_words.PATH.read_text() == java_words.java_source(), "run python tests/java_words.py"
    assert all(path.read_bytes().isascii() for path in exported().rglob("*.java"))


def test_a_screen_learns_what_may_be_picked_and_bid_and_gets_the_view_as_json():
    positions = sights()[::37]
    questions = [
        {"probe": "screen", "view": view_of(one), "picked": Slots(one["table"]).names(one["picked"])}
        for one in positions
    ]
    for sight, question, (view, hand, pickable, bids) in zip(positions, questions, probe(questions), strict=True):
        assert view == question["view"] and hand == view["hand"][::-1]
        assert pickable[::-1] == Slots(sight["table"]).names((int(sight["allowed"]) & ~(1 << 54), 0))
        assert bids == (list(legal_moves(view))[1:] if view["ask"] == "bid" else [])


def test_hints_start_with_the_move_and_have_pythons_chances_and_reasons(monkeypatch):
    monkeypatch.setattr(candidates, "BEAM", 9)  # Java's, for three hints
    burying = sights()[(sights()["table"]["phase"] == BURY) & (sights()["picked"][:, 0] == 0)][:2]
    positions, agent = [*fresh_sights(150)[:, None], *burying[:, None]], policy()
    answers = probe([{"probe": "hints", "view": view_of(one[0]), "count": 3} for one in positions])
    for sight, hints in zip(positions, answers, strict=True):
        slots, chances = Slots(sight[0]["table"]), candidates.likeliest_moves(agent.scores, sight)[0]
        assert hints[0][0] == slots.names(agent.moves(sight)[0]) and len(hints) == min(3, len(chances))
        assert sight["table"]["phase"] != BID or [] in [hint[0] for hint in hints]
        assert [hint[2] for hint in hints[1:]] == sorted((hint[2] for hint in hints[1:]), reverse=True)
        pythons = hints_of(sight, [Candidate(slots.pack(hint[0])) for hint in hints], agent.guesses)
        for (cards, chance, win_chance, score, reasons, is_tied, is_better), python in zip(hints, pythons, strict=True):
            assert chance == pytest.approx(chances.get(slots.pack(cards), chance), rel=1e-3) and 0 <= win_chance <= 1
            assert not is_tied or [win_chance, score] == hints[0][2:4]
            assert is_better == (reasons[0][0] == "does_better") and (win_chance >= hints[0][2] or not is_better)
            assert win_chance >= hints[0][2] or reasons[0][0] in (*OPPOSITES.values(), *ESTIMATES, "does_worse")
            if not is_better:  # else it is compared the other way round
                reasons = [each for each in reasons if each[0] not in ESTIMATES or each[0] == "throw_may_fail"]
                assert [code for code, _, _ in reasons] == [reason.code for reason in python.reasons]
                for reason, (_, english, chinese) in zip(python.reasons, reasons, strict=True):
                    assert reason.estimate or (english, chinese) == (reason.en, reason.zh)
    assert sum(len(hints) == 3 for hints in answers) > len(answers) / 3
    assert any(hint[-1] for hints in answers for hint in hints)


def world_fields(sight, worlds):
    names = Slots(sight[0]["table"]).names
    return [
        {
            "hands": list(map(names, each["hands"])),
            "kitty": names(each["kitty"]),
            "deck": [CARD_NAMES[card] for card in each["deck"]],
        }
        for each in worlds
    ]


def value_estimates(sight, moves, worlds):
    return play_out(policy().network, [Request(position_in(sight, worlds), moves)])[0][:, :, :3]


def test_in_the_same_worlds_every_bid_and_pass_has_pythons_values():
    bidding = sights()[(sights()["table"]["phase"] == BID) & (sights()["picked"][:, 0] == 0) & has_choice(sights())]
    table = bidding["table"]
    kinds = [table["bids"] == 0, table["bids"] > 0, table["dealt"] == 100, table["is_buried"] > 0]
    views = [view_of(sight) for kind in kinds for sight in bidding[kind][:: max(1, kind.sum() // 25)]]
    views += [
        COUNTER_BID | {"rules": COUNTER_BID["rules"] | {"first_dealer": dealing}} | change
        for dealing in ("first", "last")
        for change in ({}, {"attackers_level": None}, {"attackers_level": "5"}, {"lenient": True, "dealer": None})
    ]
    questions, expected = [], []
    for view in views:
        sight, moves = sight_of(view), list(legal_moves(view))
        worlds = policy().guesses(sight, 6)
        questions.append(
            {"probe": "estimates", "view": view, "moves": moves, "worlds": world_fields(sight, worlds), "count": 6}
        )
        expected.append(value_estimates(sight, list(map(Slots(sight[0]["table"]).pack, moves)), worlds))
    assert all(kind.any() for kind in kinds)
    for view, answer, values in zip(views, probe(questions), expected, strict=True):
        assert np.array(answer) == pytest.approx(values, abs=2e-3), view


def test_a_match_knows_whether_a_counter_bid_takes_the_deal_where_a_view_cannot_tell(tmp_path):
    (tmp_path / "Counter.java").write_text(
        """package shuangsheng;
        import java.util.*;
        class Counter {
            public static void main(String[] words) throws Exception {
                Bot bot = Bot.load(new java.io.FileInputStream(words[0]));
                for (Rank level : List.of(Rank.TWO, Rank.SEVEN)) {
                    for (boolean isFirstDeal : List.of(true, false)) {
                        List<Card> deck = new ArrayList<>(List.of(Card.values()));
                        deck.addAll(List.of(Card.values()));
                        Collections.swap(deck, 0, level.ordinal());
                        Collections.swap(deck, 1, Card.BJ.ordinal());
                        Collections.swap(deck, 5, deck.size() - 1);
                        Match match = Match.startWith(Rules.COMMON, 0, level, level, 0, isFirstDeal, deck);
                        match.move(0, deck.subList(0, 1));
                        while (match.seatToAct() != 1) {
                            match.move(match.seatToAct(), List.of());
                        }
                        Sight sight = match.view().sight;
                        World world = new WorldSampler(sight, bot.network.inference()).draw(new Random(0));
                        Deal guessed = new Deal(sight).restart(world);
                        guessed.move(sight.order.pack(Card.list("BJ BJ"), "the bid"));
                        match.move(1, Card.list("BJ BJ"));
                        System.out.println(guessed.table.dealer + " " + match.dealer());
                    }
                }
            }
        }"""
    )
    compile_java([tmp_path / "Counter.java"], tmp_path, ["-cp", str(classes())])
    done = java([tmp_path, classes()], "shuangsheng.Counter", exported() / WEIGHTS_FILE)
    assert (done.stdout.splitlines(), done.stderr) == (["1 1", "0 0", "1 1", "0 0"], "")


def test_the_critic_and_the_worth_of_a_score_in_a_match_are_pythons():
    questions, expected, rng = [], [], random.Random(0)
    for game in (env.game for seed in range(6) for env in walk(seed) if not env.game.picked and rng.random() < 0.3):
        hidden = {"hands": [game.hand(seat) for seat in range(4)], "kitty": game.kitty, "deck": game.setup.deck}
        view = {**game.view(), "attackers_level": rng.choice(RANK_NAMES)}
        questions += [{"probe": "critic", "view": game.view(), **hidden}, {"probe": "worth", "view": view}]
        expected += [
            policy().network.predicted_outcome(game._deals.records)[0],
            worth_of_bands(sight_of(view)["table"])[0],
        ]
    for answer, values in zip(probe(questions), expected, strict=True):
        assert np.array(answer) == pytest.approx(values, abs=2e-3 if values.ndim == 1 else 1e-5)


def searched_positions(count, stride=350):
    """Sights of every stage, each with Python's worlds for a search of so many, as a question for Java."""
    table = sights()["table"]
    fresh = sights()[(sights()["picked"][:, 0] == 0) & (table["phase"] > 0) & has_choice(sights())]
    table = fresh["table"]
    hooks = (table["worth"][:, 0] != table["worth"][:, 1]).any(axis=1) & (table["plays"] > 80)
    assert hooks.any()
    for sight in (*fresh[::stride, None], *fresh[table["phase"] == BURY][:2, None], *fresh[hooks][:2, None]):
        (race,) = races_of(Expert(policy(), count), sight)
        worlds = guess_worlds(sight, race.position.worlds, policy().network, 0)
        yield race, {"view": view_of(sight[0]), "worlds": world_fields(sight, worlds), "count": count}


@pytest.mark.parametrize(("count", "stride", "rounds"), [(36, 350, {0, 16, 32}), (256, 2100, {32, 64})])
def test_in_the_same_worlds_the_search_has_pythons_values_and_ranking(count, stride, rounds):
    races, questions = zip(*searched_positions(count, stride), strict=True)
    gaps, tried = [], set()
    for race, trials in zip(races, probe([{"probe": "search", **each} for each in questions]), strict=True):
        assert [Slots(race.position.sight[0]["table"]).pack(cards) for cards, _ in trials] == race.ranking
        for move, (_, found) in zip(race.ranking, trials, strict=True):
            gaps += np.abs(np.reshape(found, (-1, 3)) - race.position.results[move][:, :3]).max(axis=1).tolist()
            tried.add(len(found))
    assert tried >= rounds and np.mean(np.array(gaps) < 2e-3) > 0.995  # rounding can turn a playout at a tie


def test_java_leaves_the_same_decided_deals_unsearched(tmp_path):
    best, path = load_agent("best"), tmp_path / "weights"
    path.write_bytes(weights_asset(load_checkpoint(checkpoint_path("best")), int8=False))
    late = fresh_sights(400)
    late = late[(late["table"]["plays"] > 84) & has_choice(late)]
    questions = [{"probe": "search", "view": view_of(sight), "worlds": [], "count": 2} for sight in late]
    tried = [len(trials) for trials in java_parity.probe(classes(), path, questions)]
    assert tried == [len(race.ranking) for race in races_of(Expert(best, 2), late)] and min(tried) == 1 < max(tried)


@pytest.mark.filterwarnings("ignore:.*was trained under")
def test_in_the_same_worlds_experts_hints_have_pythons_moves_figures_and_marks():
    questions, marks = [{"probe": "appraisals", **each} for _, each in searched_positions(20, 700)], set()
    for question, hints in zip(questions, probe(questions), strict=True):
        pythons = Expert(policy(), 20).hints(question["view"])
        for (cards, _, win_chance, score, _, *flags), python in zip(hints, pythons, strict=True):
            assert (cards, flags) == (python.cards, [python.about_equal, python.is_better])
            assert (win_chance, score) == pytest.approx((python.win_chance, python.score), abs=2e-3)
            marks.add(tuple(flags))
    assert marks >= {(False, False), (True, False)}


def test_expert_is_legal_repeatable_and_not_hard_and_keeps_a_deadline():
    views = [view_of(sight) for sight in fresh_sights(24)]
    asked = [
        {"probe": "seeds", "view": view, "count": 1, "level": level}
        for level in ("expert", "expert", "hard")
        for view in views
    ]
    first, second, hard = np.array([" ".join(answer[0]) for answer in probe(asked)]).reshape(3, -1).tolist()
    assert first == second != hard
    timed = probe([{"probe": "timed", "view": view, "millis": millis} for millis in (0, 20) for view in views])
    assert [" ".join(cards) for cards, _ in timed[: len(views)]] == hard
    for view, cards in zip(
        2 * views, [*map(str.split, first), *(cards for cards, _ in timed[len(views) :])], strict=True
    ):
        check_move(view, cards)


def test_javas_worlds_put_each_card_in_each_hand_as_often_as_pythons():
    positions = fresh_sights(600)
    table = positions["table"]
    positions = positions[(table["throws"] == 0) & (table["rebury"] == 0)][::12]
    answers = probe([{"probe": "worlds", "view": view_of(sight), "count": 4000} for sight in positions])
    for sight, copies in zip(positions[:, None], answers, strict=True):
        hands = policy().guesses(sight, 4000)["hands"]
        expected = bit_rows(hands.ravel()).reshape(4000, 4, 2, -1)[..., :54].sum(axis=2).mean(axis=0)
        assert np.array(copies) == pytest.approx(expected, abs=0.08), view_of(sight[0])
    assert len(positions) > 8 and {BID, PLAY} <= {*positions["table"]["phase"]}


def test_hosts_of_fifteen_kinds_get_moves_that_they_accept_and_python_reads_their_views_alike():
    done = java([classes()], "shuangsheng.Hosts", exported() / WEIGHTS_FILE, 90, 30)
    assert done.returncode == 0 and done.stderr.startswith("the app's check refused every move"), done.stderr
    views = [json.loads(line) for line in done.stdout.splitlines()]
    agents = [load_agent(name) for name in ("best", "heuristic", "best@expert:1")]
    answers = probe([{"probe": "decision", "view": view} for view in views])
    for number, (view, (observation, *_)) in enumerate(zip(views, answers, strict=True)):
        assert base64.b64decode(observation) == encode(view, observation=2)["observation"].tobytes(), view
        agent = agents[number % 3]
        check_move(view, agent.choose(view) if number % 23 else agent.hints(view, 2)[0].cards)


def test_the_console_game_is_short_and_plays_a_whole_match():
    assert len((exported() / "android/example/shuangsheng/example/ConsoleGame.java").read_text().splitlines()) < 150
    # The dealing takes a line for each tick, so the first undo comes while a bot thinks about the play.
    typed = "hint\nBJ BJ BJ\nX9\n" + "\n" * 135 + "undo\n" + "\n" * 30_000
    done = java([classes()], "shuangsheng.example.ConsoleGame", exported() / WEIGHTS_FILE, 1, "HARD", given=typed)
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.endswith("team wins the match.\n")
    assert all(text in done.stdout for text in ("% [", "You do not hold those cards", 'unknown card "X9"', "Deal 5 is"))
    assert "Taken back." in done.stdout


def test_the_folder_has_the_licence_the_trained_rules_and_a_guide_of_public_classes():
    library = exported() / "android"
    assert (library / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    assert "trained under app." in (library / "POLICY.md").read_text()
    guide = "".join((library / f"{name}.md").read_text("utf-8") for name in ("README", "OWN_REFEREE", "ANY_NETWORK"))
    hidden = [
        path.stem for path in library.glob("src/*/*.java") if not re.search("^public ", path.read_text(), re.MULTILINE)
    ]
    assert "Order" in hidden and [name for name in hidden if re.search(rf"`{name}\b|\b{name}\.\w", guide)] == []


def test_the_porting_guide_puts_each_class_in_one_group_and_only_the_public_group_is_public():
    rows = [line.split("|") for line in (JAVA / "PORTING.md").read_text().split("## ")[1].splitlines()]
    groups = {row[1].strip(): re.findall(r"`(\w+)`", row[3]) for row in rows if len(row) > 1}
    sources = {path.stem: path.read_text() for path in (JAVA / "src").rglob("*.java")}
    assert sorted(name for names in groups.values() for name in names) == sorted(sources)
    assert set(groups["public"]) == {
        name for name, text in sources.items() if re.search("^public ", text, re.MULTILINE)
    }
