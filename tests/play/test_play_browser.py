"""The page, in real Chromium."""

import json
import os
import re
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Thread
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from play_support import NeverBids, Sitting, stacked

from shuangsheng.agents import load_agent
from shuangsheng.agents.search.expert import Expert
from shuangsheng.arena import read_records, review
from shuangsheng.env import Rules
from shuangsheng.env.match import Match
from shuangsheng.play.lineup import Lineup
from shuangsheng.play.saves import Command, Save
from shuangsheng.play.server import listen, server_on
from shuangsheng.play.session import Bots
from shuangsheng.play.shelf import MatchRecord

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
PATIENCE = 120_000  # milliseconds, for a loaded machine
HURRY = "const wait = setTimeout; window.setTimeout = (task, pause) => wait(task, pause / 100);"
SIZES = [(375, 553), (667, 331), (1366, 625), (1366, 768)]
FREEZE = "const wait = setTimeout; window.setTimeout = (task, pause) => pause < 100 && wait(task, pause);"
PICKED = "#hand [aria-pressed=true]"
# For each card in the hand: whether its rank and suit are uncovered and on the screen, and the box that takes a tap.
REACH = """cards => cards.map(card => {
    const hits = box => [0.2, 0.8].every(x => [0.2, 0.8].every(y =>
        document.elementFromPoint(box.x + x * box.width, box.y + y * box.height)?.closest(".card") === card));
    const marks = [...card.querySelectorAll(".rank, .corner, .joker")].map(mark => mark.getBoundingClientRect());
    const box = card.getBoundingClientRect(), face = card.firstChild.getBoundingClientRect();
    const inside = face.left >= 0 && face.right <= innerWidth && face.bottom <= innerHeight;
    return [inside && marks.length > 0 && [box, ...marks].every(hits), box.width, box.height];
})"""
# The parts of the table that cover each other, leave the screen or have to be scrolled.
CLASHES = """() => {
    const parts = [...document.querySelectorAll(`#facts, #felt .plate, .played :is(.cards, .best), #notes p, #bids,
        #hints > *, #prompt, #actions, #hand`)].filter(part => part.checkVisibility({ visibilityProperty: true }));
    const name = part => `${part.closest("[id]").id} ${part.className}`;
    const clashes = [...document.querySelectorAll("#result .panel, #last-trick")]
        .filter(part => part.scrollHeight > part.clientHeight + 1).map(name);
    for (const [place, part] of parts.entries()) {
        const one = part.getBoundingClientRect();
        if (one.left < 0 || one.right > innerWidth || one.bottom > innerHeight) clashes.push(name(part));
        for (const later of parts.slice(place + 1)) {
            const other = later.getBoundingClientRect();
            const wide = Math.min(one.right, other.right) - Math.max(one.left, other.left);
            const high = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
            if (wide > 1 && high > 1) clashes.push(`${name(part)} and ${name(later)}`);
        }
    }
    return clashes;
}"""

if os.environ.get("CI", "").lower() != "true":
    pytest.importorskip("playwright")
    pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

from playwright.sync_api import expect, sync_playwright  # noqa: E402


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "CI needs chromium on PATH"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, "--disable-dev-shm-usage"])


@pytest.fixture
def sitting(tmp_path, monkeypatch):
    """A first deal in which only the person bids, and so deals."""
    with monkeypatch.context() as patch:
        patch.setattr(Match, "next_setup", lambda *_: stacked({4: "H2", 8: "SA", 12: "SA"}, dealer=None))
        return Sitting(tmp_path / "games", bot=NeverBids())


@pytest.fixture
def visit(browser, sitting):
    """Opens the table in a new browser. Nothing may be logged, but for failed requests that the test expects."""
    problems = []
    with ExitStack() as stack:

        def visit(size=(1280, 800), locale="en-GB", status=None, clock=HURRY, app=None, **options):
            server = server_on(stack.enter_context(listen(0)), app or sitting.app)
            Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(server.shutdown)
            address = f"http://127.0.0.1:{server.port}/"
            viewport = {"width": size[0], "height": size[1]}
            context = browser.new_context(viewport=viewport, locale=locale, reduced_motion="reduce", **options)
            stack.callback(context.close)
            page = context.new_page()
            page.set_default_timeout(PATIENCE)
            page.add_init_script(clock)
            page.on("console", lambda message: str(status) in message.text or problems.append(message.text))
            page.on("pageerror", problems.append)
            page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
            page.goto(address)
            expect(page.locator("#facts dd")).to_have_count(4)
            return page

        yield visit
    assert not problems


def assert_nothing_is_covered(page):
    """At each size and in both languages. The page ends in the language that it had."""
    for _ in ("en", "zh"):
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(CLASHES) == [], (width, height)
        page.dispatch_event("#language", "click")


def cards_of(locator):
    return locator.evaluate_all("cards => cards.map(card => card.dataset.card)")


def to_burying(sitting):
    sitting.until(lambda state: state["waits"], bids=False)
    sitting.post("move", cards=["H2"])
    return sitting.until(lambda state: state["scene"]["phase"] == "bury")


def to_following(sitting):
    """The person's turn to follow, with some card that may not be played."""
    to_burying(sitting)
    return sitting.until(
        lambda state: (
            (ask := state["ask"])
            and ask.get("lead")
            and not ask["forced"]
            and {card["name"] for card in state["scene"]["hands"][0]} - set(ask["allowed"])
        )
    )


def click_card(page, card):
    with page.expect_response("**/api/options") as asked:
        card.click(force=True)
    return asked.value.json()


def click_a_move(page):
    """Click cards that are not dimmed until they make a move, and then play it."""
    picked = page.locator(PICKED).count()
    whole = picked > 0  # the only legal move is picked already
    while not whole:
        whole = click_card(page, page.locator("#hand [aria-pressed=false][aria-disabled=false]").last)["whole"]
        expect(page.locator(PICKED)).to_have_count(picked := picked + 1)
    held = page.locator("#hand .card").count()
    page.click("#submit")
    expect(page.locator("#hand .card")).to_have_count(held - picked)


def test_a_whole_deal_by_clicking_and_then_its_replay(visit, sitting):
    page = visit()
    page.click("#bids button:enabled:has([data-card=H2])")
    expect(page.locator(".fact.trump dd")).to_have_text("Hearts")
    expect(page.locator("#hand .card")).to_have_count(33)
    while page.wait_for_selector(".your-turn, #result .panel").get_attribute("id") == "dock":
        click_a_move(page)

    [record] = read_records(next(sitting.table.shelf.folder.iterdir()))
    game = record.finished()
    expect(page.locator("#result")).to_contain_text(f"The attackers, your opponents, took {game.points} points")
    expect(page.locator("#result")).to_contain_text("Next dealer: ")
    expect(page.locator("#result .multiplier")).to_contain_text(f"× {game.kitty_multiplier}")
    shown = cards_of(page.locator("#result .card"))
    assert sorted(shown) == sorted(game.kitty)
    expect(page.locator("#last-trick li")).to_have_count(4)

    page.click("#review")
    expect(page.locator("#moves li")).to_have_count(len(record.moves) + 1)
    page.click("#later")
    expect(page.locator(".held .card")).to_have_count(100)
    expect(page.locator("#kitty .chip")).to_have_count(8)
    page.click("#later")
    expect(page.locator(".held .card, .played .card")).to_have_count(100)
    page.click("#difference")
    expect(page.locator("#moves [aria-current=true].differs")).to_be_visible()
    expect(page.locator("#comparison .advised .chance").first).to_contain_text("%")
    place = page.input_value("#frame")
    page.reload()
    expect(page.locator("#frame")).to_have_value(place)
    page.wait_for_selector("#moves li")
    page.keyboard.press("End")
    expect(page.locator("#result .card")).to_have_count(8)
    page.click("#back")
    page.click("#submit")
    expect(page.locator("#result .panel")).to_have_count(0)
    assert sitting.state["deals"] == 1 and not sitting.state["scene"]["result"]


@pytest.mark.parametrize(
    ("size", "locale"),
    [((1280, 800), "en"), ((1366, 650), "en"), ((390, 720), "en"), ((390, 844), "zh-CN"), ((844, 390), "zh-CN")],
)
def test_each_of_33_cards_can_be_read_and_tapped(visit, sitting, size, locale):
    to_burying(sitting)
    page = visit(size, locale, has_touch=True)
    cards = page.locator("#hand .card")
    reach = cards.evaluate_all(REACH)
    assert len(reach) == 33 and all(
        clear and width >= (32 if size[1] > 500 else 24) and height >= 44 for clear, width, height in reach
    )
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == list(size)
    assert page.locator("#submit").bounding_box()["y"] < size[1] - 30
    # A finger that slides on to the next card.
    box, touch = cards.nth(16).bounding_box(), page.context.new_cdp_session(page)
    for kind, slid in (("touchStart", [-3]), ("touchMove", [9]), ("touchEnd", [])):
        points = [{"x": box["x"] + box["width"] + each, "y": box["y"] + 20} for each in slid]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator(PICKED)).to_have_count(1)
    expect(cards.nth(16)).to_have_attribute("aria-pressed", "true")


def test_a_dimmed_card_says_why_in_the_browsers_language_or_the_chosen_one(visit, sitting):
    state = to_following(sitting)
    page = visit(locale="zh-TW")
    lit = cards_of(page.locator("#hand [aria-disabled=false]"))
    assert set(lit) == set(state["ask"]["allowed"])
    click_card(page, page.locator("#hand [aria-disabled=true]").first)
    expect(page.locator("#prompt.warning")).to_contain_text("首家出")
    page.click("#language")
    expect(page.locator("#prompt.warning")).to_contain_text("you must play")
    page.reload()
    expect(page.locator("#submit")).to_have_text("Play")
    expect(page.locator("#hand .card")).to_have_count(state["scene"]["counts"][0])
    assert sitting.state == state
    keys = """async name => {
        const paths = words => Object.entries(words).flatMap(([key, value]) =>
            typeof value === "object" ? paths(value).map(path => `${key}.${path}`) : [key]);
        return paths((await import(`/static/words-${name}.js`)).default);
    }"""
    assert page.evaluate(keys, "en") == page.evaluate(keys, "zh")


def test_the_keyboard_bids_buries_and_plays(visit, sitting):
    page = visit()
    expect(page.locator("#prompt")).to_contain_text("Last chance")
    page.keyboard.press("2")
    expect(page.locator("#hand .card")).to_have_count(33)
    for key in ["ArrowRight", "Space", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#prompt")).to_have_text("Bury exactly 8 cards.")
    page.keyboard.press("Escape")
    expect(page.locator(PICKED)).to_have_count(0)
    for key in [*["ArrowLeft", "Space"] * 8, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#kitty .chip")).to_have_count(8)
    page.click("#hint")
    expect(page.locator("#hints .chance")).to_have_count(3)
    page.keyboard.press("Enter")
    expect(page.locator("#last-trick li")).to_have_count(4)


def test_a_sweep_picks_cards_and_a_double_click_or_a_stale_tab_moves_nothing_more(visit, sitting):
    version = to_burying(sitting)["version"]
    page, stale = visit(), visit(status=409)
    page.locator("#hand .card").nth(25).drag_to(page.locator("#hand .card").nth(32))
    expect(page.locator(PICKED)).to_have_count(8)
    page.dblclick("#submit")
    expect(page.locator("#prompt")).to_have_text("Your lead.")
    stale.locator("#hand .card").first.click()
    expect(stale.locator("#prompt")).to_contain_text("moved on elsewhere")
    expect(stale.locator("#hand .card")).to_have_count(25)
    assert sitting.table.version == version + 1


def test_a_won_match_leads_to_a_new_one_with_the_chosen_bots_and_rules(visit, sitting):
    sitting.finish()
    sitting.table.before.winner = 0
    page = visit(SIZES[1])
    expect(page.locator("#result h2")).to_have_text("You win the match!")
    page.click("#submit")
    expect(page.locator("[value=start]")).to_be_in_viewport(ratio=1)
    page.select_option("[name=preset]", "common")
    page.click("summary")
    page.uncheck("[name=must_play][value=K]")
    expect(page.locator("[name=preset]")).to_have_value("custom")
    page.select_option("[name=partner]", label="Rule-based")
    page.click("[value=start]")
    expect(page.locator("#seat-2 .player")).to_have_text("Rule-based")
    rules = sitting.state["rules"]
    assert (rules["throws"], rules["kitty_multiplier"], rules["must_play"]) == (True, "cards", ["5", "10", "A"])


def test_under_chaodipi_the_person_takes_the_kitty_and_is_told_when_it_is_taken_again(visit, sitting, monkeypatch):
    singles = dict(zip((0, 2, 4, 6, 8, 10, 12, 14), ("S2", "S2", "H2", "H2", "C2", "C2", "LJ", "LJ"), strict=True))
    setup = stacked({1: "D2", 5: "D2", 3: "BJ", 7: "BJ", **singles}, first=3, dealer=3)
    monkeypatch.setattr(Match, "next_setup", lambda *_: setup)

    class Waits(NeverBids):
        def moves(self, sights):
            is_late = sights[0]["table"]["phase"] == 0 and sights[0]["table"]["reburials"]
            return np.full((1, 2), 1 << 53) if is_late and sights[0]["allowed"] >> 53 & 1 else super().moves(sights)

    sitting.table.new_match(Bots(Waits(), Waits()), Rules.load("chaodipi"))
    sitting.until(lambda state: state["scene"]["reburying"], bids=False)
    page = visit((390, 844), "zh-CN")
    expect(page.locator("#prompt")).to_contain_text("还是不炒")
    expect(page.locator("#pass")).to_have_text("不炒")
    expect(page.locator("#flip-note .chip")).to_be_visible()
    assert_nothing_is_covered(page)
    page.click("#language")
    page.click("#bids button:enabled")
    expect(page.locator("#prompt")).to_contain_text("Choose 8 cards")
    sitting.until(lambda state: state["scene"]["phase"] == "play" and state["ask"])
    assert len(sitting.state["scene"]["handed_on"]) == 8 and not sitting.state["scene"]["kitty"]
    page.reload()
    expect(page.locator("#kitty-note")).to_have_text("Kitty taken: You 22 → Partner BJBJ")
    expect(page.locator(".seat:has(.badge.kitty) b")).to_have_text("Partner")
    sitting.finish()
    page.reload()
    expect(page.locator("#result")).to_contain_text("→ Partner BJBJ")
    page.click("#open-rules")
    expect(page.locator("#rules-title")).to_contain_text("Chaodipi")
    expect(page.locator("#rules-in-force dl div", has_text="takes the buried kitty").locator("dd")).to_have_text("Yes")


def test_a_records_text_stays_text_and_a_bad_one_gets_a_message(visit, sitting, tmp_path):
    sitting.finish()
    deal, markup = json.loads(next(sitting.table.shelf.folder.iterdir()).read_text()), "<u>bot</u>"
    page = visit(status=400)
    page.click("#open-records")
    expect(page.locator("#saved button")).to_have_count(1)
    with (tmp_path / "huge.jsonl").open("wb") as huge:
        huge.truncate(33 << 20)
    (tmp_path / "broken.jsonl").write_text(json.dumps(deal | {"level": markup}))
    (tmp_path / "good.jsonl").write_text(f"{json.dumps(deal)}\n{json.dumps(deal | {'players': [markup] * 4})}\n")
    for name, message in [("huge", "larger than 32 MB"), ("broken", markup)]:
        page.set_input_files("#record-file", tmp_path / f"{name}.jsonl")
        expect(page.locator("#record-error")).to_contain_text(message)
    page.set_input_files("#record-file", tmp_path / "good.jsonl")
    expect(page.locator("#deals")).to_have_text("/ 2")
    page.fill("#deal", "2")
    page.keyboard.press("Enter")
    expect(page.locator(".plate .player")).to_have_text([markup] * 4)
    assert page.locator("u").count() == 0
    place = page.input_value("#frame")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#frame")).to_have_value(str(int(place) + 1))


def test_a_hint_while_bidding_takes_the_keys_and_a_stale_tab_starts_the_match_that_it_chose(visit, sitting):
    page = visit()
    expect(page.locator("#prompt")).to_contain_text("Last chance")
    page.keyboard.press("h")
    first = page.locator("#hints button .chip").first.get_attribute("data-card")
    page.keyboard.press("1")
    expect(page.locator("#hand .card")).to_have_count(33)
    assert sitting.state["scene"]["bids"][-1]["cards"][0] == first
    page.keyboard.press("u")
    expect(page.locator("#hand .card")).to_have_count(25)
    page.click("#new-match")
    sitting.table.version += 1
    page.select_option("[name=preset]", "common")
    page.select_option("[name=opponents]", label="Expert")
    page.click("[value=start]")
    expect(page.locator("#seat-1 .player")).to_have_text("Expert")
    assert sitting.state["rules"]["throws"]


def test_enter_twice_on_the_last_trick_shows_the_result(visit, sitting):
    sitting.finish()
    moment, table = sitting.table.moment, sitting.table
    table.go_to(table.before, table.setup, replace(moment, later=moment.later[:-1]))
    page = visit(clock="")
    if sitting.state["ask"]:
        page.keyboard.press("Enter")
    page.wait_for_selector("#result .panel", state="attached")
    page.keyboard.press("Enter")
    expect(page.locator("#submit")).to_be_enabled()
    assert sitting.state["scene"]["result"]


def test_a_tab_carries_on_once_the_table_answers_again(visit, sitting):
    to_burying(sitting)
    page = visit(status="ERR_FAILED")
    page.route("**/api/**", lambda route: route.abort())
    page.locator("#hand .card").first.click()
    expect(page.locator("#prompt")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    expect(page.locator("#prompt")).to_contain_text("Choose 8 cards")


def test_a_graded_review_on_a_phone_in_chinese_around_a_broken_deal(visit, tmp_path):
    table = Sitting(tmp_path / "other", "common", NeverBids(), advisor=load_agent("best@expert:2"))
    table.until(lambda state: state["scene"]["result"], bids=False)
    line = next((tmp_path / "other").iterdir()).read_text().replace("random", "runs/a-long-name-that-ends-in-1", 1)
    (tmp_path / "deals.jsonl").write_text(line[:-99] + "\n" + line.replace("random", "runs/a-long-name-that-ends-in-2"))
    page = visit((390, 720), "zh-CN", status=400, app=table.app)
    page.click("#open-records")
    page.set_input_files("#record-file", tmp_path / "deals.jsonl")
    expect(page.locator("#prompt")).to_have_text(re.compile("^第 1 局[^a-z]*$"))
    page.click("#open-deals")
    page.click("#deal-list li:last-child button")
    expect(page.locator("#prompt")).to_contain_text("与教练相同")
    expect(page.locator("#prompt")).not_to_contain_text("正在评分")
    page.locator("#moves li", has=page.locator(".chip:nth-child(8)")).first.click()
    for part in (
        "#flip-note .chip",
        ".held .trump:visible",
        "#chart svg",
        "#comparison .grade",
        "#comparison .reasons",
    ):
        expect(page.locator(part).first).to_be_visible()
    assert len(set(page.locator(".plate .player").all_inner_texts())) == 3
    page.click("#chart svg", position={"x": 200, "y": 20})
    expect(page.locator("#moves [aria-current=true] .who")).to_have_text("0 号位")
    page.click("#worst")
    made, best = (
        int(re.search(r"\d+", page.inner_text(f"#comparison .{side} .chance"))[0]) for side in ("made", "advised")
    )
    expect(page.locator("#comparison .grade")).to_contain_text(f"−{best - made}%")
    page.keyboard.press("End")
    while not page.locator("#throw-note .chip").count():
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#throw-note")).to_contain_text("有人能压")
    page.check("#mine")
    page.keyboard.press("ArrowRight")
    assert set(page.locator("#moves li:visible .who").all_inner_texts()) == {"0 号位", "结果"}
    held = page.locator("#seat-0 :is(.held, .played) .card").count()
    page.click("#try-again")
    expect(page.locator("#hand .card")).to_have_count(held)
    page.click("#leave-practice")
    expect(page.locator("#result .panel")).to_be_attached()


def test_nothing_is_covered_by_hints_a_long_play_a_failed_throw_or_a_full_result(visit, sitting, monkeypatch):
    tractor = {8 * pair + copy: f"S{rank}" for pair, rank in enumerate("AKQJ") for copy in (0, 4)}
    monkeypatch.setattr(Match, "next_setup", lambda *_: stacked(tractor | {32: "C3", 36: "C5", 40: "C7", 44: "H2"}))
    sitting.table.new_match(sitting.table.bots, Rules(throws=True, throw_penalty="cards"))
    to_burying(sitting)
    kept = [*tractor.values(), "C3", "C5", "C7"]
    sitting.post("move", cards=[card for card in sitting.table.turn().hand(0) if card not in kept][:8])
    page = visit(SIZES[0], clock=FREEZE)
    sitting.post("move", cards=["C3", "C5", "C7"])
    top = page.locator("#hand").bounding_box()["y"]
    page.reload()
    expect(page.locator("#throw-note")).to_contain_text("fails")
    assert page.locator("#hand").bounding_box()["y"] == top
    assert_nothing_is_covered(page)

    sitting.post("take-back")
    sitting.post("move", cards=[*tractor.values()])
    sitting.until(lambda state: state["scene"]["last_trick"])
    page.reload()
    expect(page.locator(".played .card")).to_have_count(32)
    assert_nothing_is_covered(page)
    for width, height in reversed(SIZES):
        page.set_viewport_size({"width": width, "height": height})
        if (width, height) == SIZES[0]:
            page.click("#open-past")
        if height > 500:  # a phone on its side scrolls a trick this long
            for part in ("#last-trick .chip", "#kitty .chip"):
                expect(page.locator(part).last).to_be_in_viewport(ratio=1)
    page.click("#prompt")
    expect(page.locator("#last-trick")).to_be_hidden()

    sitting.until(lambda state: state["ask"] and state["ask"].get("lead") and len(state["ask"]["allowed"]) > 2)
    page.reload()
    page.click("#hint")
    expect(page.locator("#hints button")).to_have_count(3)
    assert_nothing_is_covered(page)

    state = sitting.finish() | {"is_stopped": True}
    state["scene"]["result"] |= {"hooked": True, "penalties": 20}
    page.route("**/api/table?", lambda route: route.fulfill(json=state))
    page.reload()
    expect(page.locator("#result")).to_contain_text("A jack took")
    assert_nothing_is_covered(page)
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        panel = page.locator("#result .panel").bounding_box()
        assert panel["y"] + panel["height"] <= page.locator("#actions").bounding_box()["y"]


def test_autoplay_lasts_through_a_reload_until_the_seat_is_taken_back(visit, sitting):
    to_burying(sitting)
    page = visit()
    page.click("#autoplay")
    expect(page.locator("#last-trick li")).to_have_count(4)
    with page.expect_response("**/api/take-back") as taken_back:
        page.click("#take-back")
    # Autoplay stops before the move is taken back, and a click between the two would be for the old position.
    expect(page.locator("#hand .card")).to_have_count(taken_back.value.json()["scene"]["counts"][0])
    expect(page.locator(".your-turn #autoplay")).to_have_attribute("aria-pressed", "false")
    click_a_move(page)
    page.keyboard.press("a")
    page.reload()
    page.click("#review")
    own = page.locator("#moves li", has_text="Seat 0")
    expect(own.filter(has_not_text="autoplay")).to_have_count(2)  # the bid, and the move that was clicked
    expect(page.locator("#prompt")).to_contain_text("of my 2 moves")
    page.click("#try-again")
    expect(page.locator("#autoplay:visible")).to_have_attribute("aria-pressed", "false")


def test_each_quick_click_takes_a_move_back(visit, sitting):
    sitting.until(lambda state: state["ask"] and state["scene"]["phase"] == "play" and state["scene"]["counts"][0] < 15)
    moves, page = len(sitting.table.undo), visit()
    with page.expect_response(lambda _: len(sitting.table.undo) == moves - 3):
        page.click("#take-back", click_count=3)


def test_a_position_is_tapped_in_on_a_phone_and_the_address_holds_it(visit):
    def tap(*cards):
        for card in cards:
            page.click(f"#palette [name={card}]")

    page = visit(SIZES[0])
    page.click("#open-analysis")
    page.select_option("[name=level]", "9")
    page.select_option("[name=trump]", "H")
    page.select_option("[name=attackers_level]", "5")
    tap("D3", "S10", "S10", "HA", "S4")
    expect(page.locator("#palette [name=S10]")).to_be_disabled()
    expect(page.locator("#palette [name=HA]")).to_have_attribute("data-left", "1")
    page.click("#pile [data-card=S4]")
    expect(page.locator("#seats-fault")).to_contain_text("Who deals?")
    assert cards_of(page.locator("#pile .card")) == ["HA", "S10", "S10", "D3"]
    expect(page.locator("[data-field=hand]")).to_have_text("Hand 4")

    page.click("[data-seat='2'] .plate")
    page.click("#tools button:text('Dealer')")
    page.click("#tools [aria-label='Void in diamonds']")
    tap("SJ")
    expect(page.locator("#seats-fault")).to_contain_text("the play of each seat")
    expect(page.locator("#ask")).to_be_disabled()
    page.click("#language")
    page.reload()
    expect(page.locator("#seats-fault")).to_contain_text("每家都要出牌")
    page.click("[data-seat='3'] .slot")
    page.fill("#paste", "<u>")
    page.keyboard.press("Enter")
    expect(page.locator("#piles-fault")).to_contain_text("看不出 '<U>'")
    page.fill("#paste", "黑桃A")
    page.keyboard.press("Enter")
    page.click("#ask")
    expect(page.locator("#advice .chip").first).to_have_attribute("data-card", "S10")
    for part in ("#advice div", "#pile .card"):
        expect(page.locator(part).last).to_be_in_viewport(ratio=1)
    assert dict(parse_qsl(page.url.partition("#")[2])) == {
        **{"rules": "app", "level": "9", "trump": "H", "dealer": "partner", "hand": "HA S10 S10 D3"},
        **{"partner": "SJ", "previous": "SA", "voids": "partner D", "attackers_level": "5"},
    }
    page.click("#pile [data-card=D3]")
    expect(page.locator("#advice")).to_be_empty()

    page.fill("#paste", "♣3 / ♣4 / ♣5 ♣6")
    page.keyboard.press("Enter")
    expect(page.locator(".place .at-fault .card")).to_have_count(4)
    expect(page.locator("#seats-fault")).to_contain_text("张数要和首家一样多")
    assert cards_of(page.locator("[data-seat='1'] .card")) == ["C3"]


def test_a_link_from_the_form_opens_on_the_board_and_one_that_cannot_be_read_says_so(visit):
    link = {"rules": "common", "level": "T", "trump": "H", "role": "attacker", "hand": "♥A4 ♠K6 ♦3"}
    link |= {"trick": "♠J / ♠A", "voids": "next: ♥", "bid": "previous: ♥10", "gone": "大王", "points": "35"}
    page = visit()
    page.goto(f"{page.url}#{urlencode(link)}")
    expect(page.locator("#advice .chance")).to_have_count(2)
    expect(page.locator("[name=level]")).to_have_value("10")
    assert [cards_of(page.locator(f"[data-seat='{seat}'] .card")) for seat in (2, 3)] == [["SJ"], ["SA", "H10"]]
    expect(page.locator("[data-seat='1']")).to_contain_text("Dealer?VoidT")

    page.goto(f"{page.url.partition('#')[0]}#{urlencode(link | {'level': '<u>', 'trum': 'S'})}")
    expect(page.locator("#settings-fault")).to_contain_text("Not read: Level = “<u>”. '<u>' is no rank")
    expect(page.locator("#seats-fault")).to_contain_text("Not read: trum")
    expect(page.locator("#pile .card")).to_have_count(5)
    expect(page.locator("#ask")).to_be_disabled()
    page.select_option("[name=level]", "10")
    page.click("#seats-fault button:has-text('trum')")
    expect(page.locator(".faults > *")).to_have_count(0)
    expect(page.locator("[data-seat='2'] .card")).to_have_count(1)


def test_a_replay_works_while_its_grades_are_on_their_way_and_the_list_has_each_deals_cost(visit, tmp_path):
    table = Sitting(tmp_path / "other", bot=NeverBids(), advisor=Expert(load_agent("best"), worlds=2))
    table.finish()
    table.post("next-deal")
    record, held = table.finish()["record"], []
    page = visit(SIZES[3], app=table.app)
    page.route("**/replay/grades?*", lambda route: held.append(route))
    with page.expect_request("**/replay/grades?*"):
        page.goto(f"{page.url}#record={record}&deal=2&move=5")
    expect(page.locator("#frame")).to_have_value("5")
    expect(page.locator("#prompt")).to_contain_text("Advisor: Expert")
    page.click("#later")
    made = cards_of(page.locator("#comparison .made .chip"))
    expect(page.locator("#chart text", has_text="%")).to_have_text(["0%", "50%", "100%"])
    expect(page.locator(".keys:visible")).to_be_in_viewport(ratio=1)
    page.click("#open-deals")
    expect(page.locator("#deal-list .cost")).to_have_text(["…", "…"])
    assert len(held) == 1
    page.unroute("**/replay/grades?*")
    page.select_option("[name=order]", "cost")
    expect(page.locator("#deal-list .cost")).to_have_text([re.compile("%")] * 2)
    by_deal = review(tmp_path / "other" / record.removeprefix("saved-"), "person", advisor="best@expert:2")
    expected = sorted(by_deal["players"]["person"]["by_deal"], key=lambda each: -each["cost"])
    for row, each in zip(page.locator("#deal-list li").all_inner_texts(), expected, strict=True):
        assert row.startswith(f"{each['deal']}.") and abs(int(row.split()[-1][:-1]) - 100 * each["cost"]) < 0.6
    page.keyboard.press("Escape")
    expect(page.locator("#comparison .grade")).to_be_visible()
    assert cards_of(page.locator("#comparison .made .chip")) == made


def test_a_replay_follows_a_filter_and_the_browsers_back_and_its_buttons_stay_put(visit, sitting, tmp_path):
    sitting.finish()
    deal = json.loads(next(sitting.table.shelf.folder.iterdir()).read_text()) | {"players": ["a", "best", "a", "best"]}
    unfinished = deal | {"plays": deal["plays"][:9], "points": None}
    (tmp_path / "deals.jsonl").write_text(f"{json.dumps(deal)}\n{json.dumps(unfinished)}\n")
    page = visit((1366, 768))
    page.click("#open-records")
    page.set_input_files("#record-file", tmp_path / "deals.jsonl")
    page.click("#open-deals")
    with page.expect_response("**/api/deals?*"):
        page.select_option("[name=player]", label="Hard")
    expect(page.locator("#deals-dialog [name=result] option").last).to_have_text("Lost")
    page.click("#deal-list li:last-child button")
    expect(page.locator("#prompt")).to_contain_text("not finished")
    expect(page.locator("#me option:checked")).to_have_text("Seat 1: Hard")
    place = page.locator("#later").bounding_box()
    for _ in range(8):
        page.click("#later")
        assert page.locator("#later").bounding_box() == place
    page.fill("#deal", "1")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_have_text(re.compile("advised$"))
    page.go_back()
    expect(page.locator("#deal")).to_have_value("2")


def test_the_notice_of_a_damaged_save_stays_until_it_is_dismissed(visit, tmp_path):
    with closing(Save(tmp_path, Command(["random"] * 2, Rules()))) as save:
        table = Sitting(tmp_path, lineup=(lineup := Lineup()), bot=lineup.agent("random"), save=save)
        save.write(table.table)
        save.path.write_text("{")
        with pytest.warns(UserWarning, match="damaged"):
            save.restore(table.table, table.lineup)
        page = visit(app=table.app)
        page.wait_for_selector(".your-turn")
        expect(page.locator("#notice")).to_contain_text("could not be read")
        page.click("#notice")
        expect(page.locator("#notice")).to_be_hidden()


def test_review_opens_the_last_deal_of_a_match_whose_record_has_lost_the_others(visit, sitting):
    sitting.finish()
    sitting.post("next-deal")
    sitting.table.record = MatchRecord()  # as a restart leaves it, once the file is gone
    sitting.finish()
    page = visit()
    page.click("#review")
    expect(page.locator("#prompt")).to_contain_text("as advised")
