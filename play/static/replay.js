// Stepping through a recorded deal. The address holds the place, so a reload keeps it.

import { get } from "./api.js";
import { agentLabel, drawBoard, drawPrompt, drawResult } from "./board.js";
import { card, chanceText, chips, percent, placesOf, reasonsOf } from "./cards.js";
import { chart } from "./chart.js";
import { byId, element, redraw } from "./dom.js";
import { failureText, words } from "./language.js";

let replay = null; // one deal, as the server sent it; with no `frames` while it loads, or if it has a `failure`
let frame = 0;
let me = 0; // the seat that the graph and "my moves only" are about

export function goToReplay(record, deal, seat) {
  location.hash = new URLSearchParams({ record, deal, ...(seat !== undefined && { seat }) });
}

export const presentPlace = () => ({ ...replay.place, turn: replay.frames?.[frame].move?.turn });

// Show what the address names. A deal that is broken leaves the others within reach.
export async function loadReplay() {
  const address = new URLSearchParams(location.hash.slice(1));
  const place = { record: address.get("record"), deal: address.get("deal") ?? 1 };
  const sameRecord = replay?.place.record === place.record;
  const loading = (replay = { place, deal: place.deal, deals: sameRecord ? replay.deals : place.deal });
  document.body.dataset.mode = "replay";
  byId("deal").value = place.deal; // even while it has the focus, as after the browser's Back
  drawReplay();
  try {
    Object.assign(loading, await get("replay", place));
  } catch (failure) {
    if (replay === loading && failure.code !== "broken_deal") throw failure;
    Object.assign(loading, { failure, deals: failure.deals });
  }
  if (replay !== loading || !location.hash.includes("record=")) return;
  if (!replay.frames) return drawReplay();
  if (/^[0-3]$/.test(address.get("seat"))) me = Number(address.get("seat"));
  else if (!sameRecord) me = Math.max(0, replay.players.indexOf("person"));
  show(Number.parseInt(address.get("move")) || 0);
}

function show(wanted) {
  if (!replay.frames) return;
  frame = Math.max(0, Math.min(wanted, replay.frames.length - 1));
  history.replaceState(null, "", `#${new URLSearchParams({ ...replay.place, seat: me, move: frame })}`);
  drawReplay();
  loadHints(replay.frames[frame]);
}

// Hints cost the server a search, so they are fetched only for a move that the viewer stays on.
async function loadHints(current) {
  const query = presentPlace();
  await new Promise((resolve) => setTimeout(resolve, 60));
  if (!current.move || current.hints || current !== replay.frames?.[frame]) return;
  try {
    current.hints = (await get("replay/hints", query)).hints;
    drawReplay();
  } catch (failure) {
    drawPrompt(failureText(failure), true);
  }
}

const isListed = ({ move }) => !move || !byId("mine").checked || move.seat === me;
const differs = ({ move }) => Boolean(move) && String(move.cards) !== String(move.policy);
const next = (wanted = () => true) =>
  replay.frames?.findIndex((each, index) => index > frame && isListed(each) && wanted(each)) ?? -1;
const previous = () => replay.frames?.findLastIndex((each, index) => index < frame && isListed(each)) ?? -1;
function worst() {
  const costs = (replay.frames ?? []).map(({ move }) => (move?.seat === me && move.cost) || 0);
  return costs.some(Boolean) ? costs.indexOf(Math.max(...costs)) : -1;
}
const goTo = (index) => index >= 0 && show(index);

export function drawReplay() {
  if (document.body.dataset.mode !== "replay") return;
  document.body.toggleAttribute("data-empty", !replay.frames);
  byId("deal").max = replay.deals;
  if (document.activeElement !== byId("deal")) byId("deal").value = replay.deal;
  byId("deals").textContent = `/ ${replay.deals}`;
  byId("earlier").disabled = previous() < 0;
  byId("later").disabled = next() < 0;
  byId("difference").disabled = next(differs) < 0;
  byId("worst").disabled = worst() < 0;
  const seat = replay.frames?.[frame].move?.seat;
  byId("try-again").disabled = seat === undefined;
  byId("try-again").textContent = (seat ?? me) === me ? words.tryAgain : words.tryAs(words.replaySeats[seat]);
  if (!replay.frames) return drawPrompt(replay.failure ? failureText(replay.failure) : words.reviewing, replay.failure);

  const { move, hints } = replay.frames[frame];
  const scene = afterMove(replay.frames[frame]);
  const players = replay.players.map((name, seat) => agentLabel(name, replay.labels[seat]));
  drawBoard(scene, { seats: words.replaySeats, teams: words.replayTeams, players, levels: replay.levels });
  scene.hands.forEach((hand, seat) => drawHeld(hand, seat, move?.seat === seat ? move : null));
  const defended = scene.result?.scores[scene.dealer] > 0;
  const attackers = words.replayTeamNames[1 - (scene.dealer % 2)];
  drawResult(scene, scene.result && (defended ? words.defendersWin : words.attackersWin), attackers);
  const about = [replay.name, `${words.advisor}: ${agentLabel(replay.advisor)}`, words.agreement(...replay.agreement[me])];
  about.push(replay.taken_back && words.takenBack, !replay.frames.at(-1).scene.result && words.unfinished);
  drawPrompt(about.filter(Boolean).join(" · "));
  redraw(byId("comparison"), [move, hints], () => move && comparison(move, hints ?? []));
  redraw(byId("chart"), [replay.place, me, frame], () => chart(replay.frames, me, frame, show));
  redraw(byId("me"), players, () => players.map((name, seat) => new Option(`${words.replaySeats[seat]}: ${name}`, seat)));
  byId("me").value = me;
  drawMoves();
  Object.assign(byId("frame"), { max: replay.frames.length - 1, value: frame });
}

// The server sends the hands as they were. What was played or buried has left them.
function afterMove({ scene, move }) {
  if (!move || move.ask === "bid") return scene;
  const gone = placesOf(scene.hands[move.seat], move.ask === "play" ? scene.trick.plays.at(-1).cards : move.cards);
  const hands = scene.hands.map((hand, seat) => hand.filter((_, place) => seat !== move.seat || !gone.includes(place)));
  return { ...scene, hands, counts: hands.map((hand) => hand.length), kitty: move.ask === "bury" ? move.cards : scene.kitty };
}

function drawHeld(hand, seat, move) {
  redraw(byId(`seat-${seat}`).querySelector(".held"), [hand, move], () => {
    const others = [...(move?.policy ?? [])];
    for (const name of move?.ask === "bid" ? [] : (move?.cards ?? []))
      if (others.includes(name)) others.splice(others.indexOf(name), 1);
    const [made, advised] = [move?.ask === "bid" ? move.cards : [], others].map((names) => placesOf(hand, names));
    const cards = hand.map(({ name, suit }, place) => {
      const node = card(name, suit === "T");
      node.classList.toggle("made", made.includes(place));
      node.classList.toggle("advised", advised.includes(place));
      return node;
    });
    return element("div", "cards small", cards);
  });
}

// The difference of the two figures as they are shown.
function costText({ cost, win_chance: made, best_win_chance: best }) {
  const points = Math.round(100 * best) - Math.round(100 * made);
  return cost === null ? "" : points > 0 ? `−${points}%` : "0";
}

function comparison(move, hints) {
  const option = (hint) => element("span", "option", chips(hint.cards), (hint.reasons || hint.win_chance != null) && chanceText(hint));
  const [best = { cards: move.policy, win_chance: move.best_win_chance }, ...others] = hints;
  return [
    element(
      "div",
      "made",
      element("h2", "", `${words.replaySeats[move.seat]} · ${words[move.ask]}`),
      option({ cards: move.cards, win_chance: move.win_chance }),
      move.grade && element("b", `grade ${move.grade}`, words.grades[move.grade], costText(move).length > 1 && ` ${costText(move)}`),
    ),
    element("div", "advised", element("h2", "", words.policy), option(best), others.map(option), best.reasons && reasonsOf(best)),
  ];
}

function drawMoves() {
  const list = byId("moves");
  redraw(list, [replay.place, replay.name], () => replay.frames.map(moveRow));
  [...list.children].forEach((row, index) => {
    row.setAttribute("aria-current", index === frame);
    row.hidden = !isListed(replay.frames[index]) && index !== frame;
  });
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
        element("span", `grade ${move.grade}`, words.marks[move.grade], costText(move)),
      ]
    : [element("span", "who", words.end)];
  const row = element("li", "columns", cells);
  if (move?.grade) row.title = words.grades[move.grade];
  row.classList.toggle("differs", differs(each));
  row.classList.toggle("opens", move?.ask !== "play" || scene.trick.plays.length === 1);
  row.addEventListener("click", () => show(index));
  return row;
}

export function replayKey({ key, target }) {
  if (target === byId("deal") && target.value !== String(replay.deal)) return false; // a number is being typed
  const action = {
    arrowleft: () => goTo(previous()),
    arrowright: () => goTo(next()),
    home: () => show(0),
    end: () => show(Infinity),
    d: () => goTo(next(differs)),
    w: () => goTo(worst()),
    m: () => byId("mine").click(),
    t: () => byId("try-again").click(),
  }[key.toLowerCase()];
  action?.();
  return Boolean(action);
}

byId("earlier").addEventListener("click", () => goTo(previous()));
byId("later").addEventListener("click", () => goTo(next()));
byId("difference").addEventListener("click", () => goTo(next(differs)));
byId("worst").addEventListener("click", () => goTo(worst()));
byId("frame").addEventListener("input", ({ target }) => show(Number(target.value)));
byId("mine").addEventListener("change", drawReplay);
byId("me").addEventListener("change", ({ target }) => {
  me = Number(target.value);
  show(frame);
});
byId("deal").addEventListener("change", ({ target }) => {
  target.value = Math.max(1, Math.min(Math.round(target.value) || 1, replay.deals));
  goToReplay(replay.place.record, target.value);
});
