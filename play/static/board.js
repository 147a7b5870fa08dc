// The parts that a game and a replay share: the seats, the facts, the last trick, the kitty and the result.

import { chip, chips, fan, pip, suitMark } from "./cards.js";
import { byId, element, redraw } from "./dom.js";
import { words } from "./language.js";

export const agentLabel = (name, label = name) => (Object.hasOwn(words.agents, name) ? words.agents[name] : label);
const inReplay = () => document.body.dataset.mode === "replay";
const LONG_PLAY = 5; // cards; on a small screen, each seat then gets a row of its own

// `cast` names everyone: { seats, teams, players, levels }.
export function drawBoard(scene, cast) {
  for (const seat of [0, 1, 2, 3]) drawSeat(scene, cast, seat);
  drawFacts(scene, cast);
  redraw(byId("last-trick"), scene.last_trick, () => lastTrick(scene.last_trick, cast));
  const [title, kitty] = scene.handed_on.length ? ["handedOn", scene.handed_on] : ["kitty", scene.result ? [] : scene.kitty];
  redraw(byId("kitty"), [title, kitty], () => kitty.length > 0 && [element("h2", "", words[title]), chips(kitty)]);
  const flipped = scene.trick || scene.bids.length ? null : scene.flipped;
  redraw(byId("flip-note"), flipped, () => flipped && [words.flipped, chip(flipped)]);
  redraw(byId("kitty-note"), [takings(scene), cast.seats], () => kittyNote(scene, cast));
  const lead = scene.trick?.plays[0];
  redraw(byId("throw-note"), [lead, cast.seats], () => lead?.shown && throwNote(lead, cast));
  byId("table").dataset.phase = scene.phase;
  byId("felt").classList.toggle("long", lead?.cards.length >= LONG_PLAY);
}

// The bids that took the buried kitty, under chaodipi.
export const takings = (scene) => scene.bids.filter((bid) => bid.rebury);

function kittyNote(scene, cast) {
  const takers = takings(scene).map(({ seat, cards }) => element("span", "taker", cast.seats[seat], " ", chips(cards)));
  return takers.flatMap((taker, index) => [index ? " → " : words.kittyTakenBy, taker]);
}

const throwNote = ({ seat, cards, shown, penalty }, cast) => [
  ...words.throwNote(cast.seats[seat], chips(shown), chips(cards)),
  penalty && ` ${words.penalty(penalty)}`,
];

function drawSeat(scene, cast, seat) {
  const node = byId(`seat-${seat}`);
  if (!node.children.length) node.append(...["plate", "held", "played"].map((part) => element("div", part)));
  const [plate, , played] = node.children;
  const isDealer = scene.dealer === seat;
  const hasKitty = takings(scene).at(-1)?.seat === seat;
  node.classList.toggle("to-act", scene.turn === seat);
  redraw(plate, [cast.players[seat], isDealer, hasKitty, scene.counts[seat]], () => [
    element("b", "", cast.seats[seat]),
    isDealer && element("span", "badge", words.dealer),
    hasKitty && element("span", "badge kitty", words.kitty),
    cast.players[seat] && element("span", "player", cast.players[seat]),
    element("span", "count", words.cardsHeld(scene.counts[seat])),
    !scene.hands[seat] &&
      element(
        "span",
        "backs",
        Array.from({ length: scene.counts[seat] }, () => element("i")),
      ),
  ]);

  const bid = scene.trick ? null : scene.bids.findLast((each) => each.seat === seat);
  const play = bid ?? scene.trick?.plays.find((each) => each.seat === seat);
  played.classList.toggle("beaten", Boolean(bid) && bid !== scene.bids.at(-1));
  played.classList.toggle("winning", scene.trick?.winner === seat);
  played.classList.toggle("finished", scene.trick?.plays.length === 4);
  redraw(played, [play, scene.counts[seat] * !bid], () => {
    if (!play) return null;
    // A bid's cards stay in their hand. Where the hands are face up, they are named and not drawn twice.
    const cards = bid && inReplay() ? chips(play.cards) : fan(play.cards, "medium");
    return element("div", "laid", cards, element("span", "badge best", words.winning));
  });
}

function drawFacts(scene, cast) {
  const { trump, level, dealer, points, target } = scene;
  redraw(byId("facts"), [trump, level, dealer, points, cast.levels], () => {
    const meter = element("span", points >= target ? "meter reached" : "meter");
    meter.style.setProperty("--share", Math.max(0, Math.min(1, points / 200)));
    const levels = cast.levels.map((each, team) => {
      const defends = dealer !== null && dealer % 2 === team;
      return element("span", defends ? "level defends" : "level", element("small", "", cast.teams[team]), each ?? "–");
    });
    const suit = trump && [trump !== "NT" && suitMark(trump), element("span", `suit ${trump}`, words.suits[trump])];
    return [
      fact("trump", suit || "–"),
      fact("dealer", dealer === null ? "–" : cast.seats[dealer]),
      fact("levels", levels),
      fact("points", [element("span", "", String(points), element("small", "", ` / ${target}`)), meter]),
    ];
  });
}

const fact = (name, value) => element("div", `fact ${name}`, element("dt", "", words[name]), element("dd", "", value));

function lastTrick(trick, cast) {
  const rows = (trick?.plays ?? []).map(({ seat, cards, shown }) => {
    const won = seat === trick.winner;
    const row = element(
      "li",
      won ? "won" : "",
      element("span", "who", cast.seats[seat], won && pip("star")),
      chips(cards),
    );
    if (shown) row.append(element("span", "failed", words.failedThrow, chips(shown)));
    return row;
  });
  return [element("h2", "", words.lastTrick), element("ol", "", rows)];
}

// `attackers` names that team, and `lines` follow the kitty. With no `title`, the result is taken away.
export function drawResult(scene, cast, title, attackers, lines = []) {
  redraw(byId("result"), title && [title, attackers, lines, scene.kitty, scene.points], () => {
    if (!title) return null;
    const { buried_points: buried, multiplier, captured, hooked, penalties } = scene.result;
    return element(
      "div",
      "panel",
      element("h2", "", title),
      element("p", "", words.attackersTook(scene.points - penalties, attackers), penalties && ` ${words.penalties(penalties, scene.points)}`),
      fan(scene.kitty, "medium"),
      element("p", "multiplier", (captured ? words.kittyTaken : words.kittyKept)(buried, multiplier)),
      takings(scene).length > 0 && element("p", "takers", kittyNote(scene, cast)),
      hooked && element("p", "", words.hooked),
      lines.map((line) => element("p", "standing", line)),
    );
  });
}

export function drawPrompt(text, isWarning = false) {
  const node = byId("prompt");
  if (node.textContent !== text) node.textContent = text;
  node.classList.toggle("warning", Boolean(isWarning));
}
