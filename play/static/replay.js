// Stepping through a recorded deal. The address holds the place, so a reload keeps it.

import { get } from "./api.js";
import { drawBoard, drawPrompt, drawResult } from "./board.js";
import { card, chanceText, chips, placesOf } from "./cards.js";
import { byId, element, redraw } from "./dom.js";
import { failureText, words } from "./language.js";

let replay = null; // one deal, as the server sent it
let frame = 0;

export function goToReplay(record, deal) {
  location.hash = new URLSearchParams({ record, deal });
}

// Show what the address names.
export async function loadReplay() {
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const place = { record: address.get("record"), deal: address.get("deal") ?? 1 };
  const loaded = { ...(await get("replay", place)), place };
  if (location.hash !== hash) return;
  replay = loaded;
  document.body.dataset.mode = "replay";
  show(Number.parseInt(address.get("move")) || 0);
}

function show(wanted) {
  frame = Math.max(0, Math.min(wanted, replay.frames.length - 1));
  history.replaceState(null, "", `#${new URLSearchParams({ ...replay.place, move: frame })}`);
  drawReplay();
  loadHints(replay.frames[frame]);
}

// Chances cost the server a search, so they are fetched only for a move that the viewer stays on.
async function loadHints(current) {
  const query = { ...replay.place, move: frame };
  await new Promise((resolve) => setTimeout(resolve, 60));
  if (!current.move || current.hints || current !== replay.frames[frame]) return;
  try {
    current.hints = (await get("replay/hints", query)).hints;
    drawReplay();
  } catch (failure) {
    drawPrompt(failureText(failure), true);
  }
}

const differs = ({ move }) => Boolean(move) && String(move.cards) !== String(move.policy);
const nextDifference = () => replay.frames.findIndex((each, index) => index > frame && differs(each));

export function drawReplay() {
  if (document.body.dataset.mode !== "replay") return;
  const { scene, move, hints } = replay.frames[frame];
  drawBoard(scene, {
    seats: words.replaySeats,
    teams: words.replayTeams,
    players: replay.players,
    levels: replay.levels,
  });
  scene.hands.forEach((hand, seat) => drawHeld(hand, seat, move?.seat === seat ? move : null));
  const defended = scene.result?.scores[scene.dealer] > 0;
  drawResult(scene, scene.result && (defended ? words.defendersWin : words.attackersWin));
  drawPrompt(`${replay.name} · ${words.policy}: ${replay.advisor}`);
  redraw(byId("comparison"), [move, hints], () => move && comparison(move, hints ?? []));
  drawMoves();
  Object.assign(byId("frame"), { max: replay.frames.length - 1, value: frame });
  byId("deal").max = replay.deals;
  if (document.activeElement !== byId("deal")) byId("deal").value = replay.deal;
  byId("deals").textContent = `/ ${replay.deals}`;
  byId("earlier").disabled = frame === 0;
  byId("later").disabled = !move;
  byId("difference").disabled = nextDifference() < 0;
}

function drawHeld(hand, seat, move) {
  redraw(byId(`seat-${seat}`).querySelector(".held"), [hand, move], () => {
    const [made, advised] = [move?.cards, move?.policy].map((names) => placesOf(hand, names ?? []));
    const cards = hand.map(({ name, suit }, place) => {
      const node = card(name, suit === "T");
      node.classList.toggle("made", made.includes(place));
      node.classList.toggle("advised", advised.includes(place));
      return node;
    });
    return element("div", "cards small", cards);
  });
}

function comparison(move, hints) {
  const option = (cards) => {
    const hint = hints.find((each) => String(each.cards) === String(cards));
    return element("span", "option", chips(cards), hint && chanceText(hint.chance));
  };
  const others = hints.filter(({ cards }) => String(cards) !== String(move.policy)).slice(0, 2);
  return [
    element(
      "div",
      "made",
      element("h2", "", `${words.replaySeats[move.seat]} · ${words[move.ask]}`),
      option(move.cards),
    ),
    element(
      "div",
      "advised",
      element("h2", "", words.policy),
      option(move.policy),
      others.map(({ cards }) => option(cards)),
    ),
  ];
}

function drawMoves() {
  const list = byId("moves");
  redraw(list, [replay.place, replay.name], () => replay.frames.map(moveRow));
  [...list.children].forEach((row, index) => row.setAttribute("aria-current", index === frame));
  const row = list.children[frame];
  list.scrollTop = row.offsetTop - (list.clientHeight - row.clientHeight) / 2;
}

function moveRow(each, index) {
  const { move, scene } = each;
  const cells = move
    ? [
        element("span", "who", words.replaySeats[move.seat]),
        chips(move.cards),
        differs(each) ? chips(move.policy) : element("span", "same", words.same),
      ]
    : [element("span", "who", words.end)];
  const row = element("li", "columns", cells);
  row.classList.toggle("differs", differs(each));
  row.classList.toggle("opens", move?.ask !== "play" || scene.trick.plays.length === 1);
  row.addEventListener("click", () => show(index));
  return row;
}

const toDifference = () => nextDifference() >= 0 && show(nextDifference());

export function replayKey({ key }) {
  const wanted = { ArrowLeft: frame - 1, ArrowRight: frame + 1, Home: 0, End: Infinity }[key];
  if (wanted !== undefined) show(wanted);
  else if (key.toLowerCase() === "d") toDifference();
  else return false;
  return true;
}

byId("earlier").addEventListener("click", () => show(frame - 1));
byId("later").addEventListener("click", () => show(frame + 1));
byId("difference").addEventListener("click", toDifference);
byId("frame").addEventListener("input", ({ target }) => show(Number(target.value)));
byId("deal").addEventListener("change", ({ target }) => {
  target.value = Math.max(1, Math.min(Math.round(target.value) || 1, replay.deals));
  goToReplay(replay.place.record, target.value);
});
