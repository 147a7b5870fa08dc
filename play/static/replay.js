// Stepping through a recorded deal. The address holds the place, so a reload keeps it.

import { get, lane } from "./api.js";
import { agentLabel, drawBoard, drawPrompt, drawResult } from "./board.js";
import { card, percent, placesOf } from "./cards.js";
import { chart } from "./chart.js";
import { address, byId, element, redraw, wantedMode } from "./dom.js";
import { costOf, gradedFrames } from "./grades.js";
import { failureText, words } from "./language.js";
import { comparison, differs, moveRow } from "./replay-moves.js";

const hintsInTurn = lane();
// One deal, as the server sent it. It has no `frames` while it loads or if it is broken, and `graded` lists seats.
let replay = null;
let frame = 0;
let me = 0; // the seat that the graph and "my moves only" are about

export function goToReplay(record, deal, seat) {
  location.hash = new URLSearchParams({ record, deal, ...(seat !== undefined && { seat }) });
}

export const presentPlace = () => ({ ...replay.place, turn: replay.frames?.[frame].move?.turn });
export const presentRules = () => replay.rules;
const isShown = (deal) => replay === deal && wantedMode() === "replay";
const turnOf = ({ move }) => move?.turn ?? Infinity;

// Show what the address names. A deal that is broken leaves the others within reach.
export async function loadReplay() {
  const given = address();
  const place = { record: given.get("record"), deal: given.get("deal") ?? 1 };
  const sameRecord = replay?.place.record === place.record;
  const loading = (replay = { place, deal: place.deal, deals: sameRecord ? replay.deals : place.deal, graded: [] });
  byId("deal").value = place.deal; // even while it has the focus, as after the browser's Back
  drawReplay();
  try {
    Object.assign(loading, await get("replay", place));
  } catch (failure) {
    if (isShown(loading) && failure.code !== "broken_deal") throw failure;
    Object.assign(loading, { failure, deals: failure.deals });
  }
  if (!isShown(loading)) return;
  if (!replay.frames) return drawReplay();
  if (/^[0-3]$/.test(given.get("seat"))) me = Number(given.get("seat"));
  else if (!sameRecord) me = Math.max(0, replay.players.indexOf("person"));
  if (given.has("turn") || given.has("move")) followAddress();
  else show(0);
  loadGrades(loading);
}

// The viewer's own seat comes first. A seat's grades may add a frame, for a pass that cost something.
async function loadGrades(deal) {
  try {
    while (isShown(deal) && deal.graded.length < 4) {
      const seat = [me, 0, 1, 2, 3].find((each) => !deal.graded.includes(each));
      const graded = await gradedFrames(deal.place, seat, () => isShown(deal));
      if (!isShown(deal) || !graded) return;
      const byTurn = new Map(deal.frames.map((each) => [turnOf(each), each]));
      for (const each of graded) byTurn.set(turnOf(each), Object.assign(byTurn.get(turnOf(each)) ?? {}, each));
      deal.frames = [...byTurn.values()].sort((one, other) => turnOf(one) - turnOf(other));
      deal.graded.push(seat);
      followAddress();
    }
  } catch (failure) {
    deal.failure = failure;
    drawReplay();
  }
}

function show(wanted) {
  if (!replay.frames) return;
  const turn = replay.frames[Math.min(wanted, replay.frames.length - 1)].move?.turn ?? "end";
  history.replaceState(null, "", `#${new URLSearchParams({ ...replay.place, seat: me, turn })}`);
  followAddress();
}

// The address names a turn, since frames are added as the grades arrive. An older link counts the frames, as `move`.
function followAddress() {
  const [turn, count] = ["turn", "move"].map((name) => Number.parseInt(address().get(name)));
  frame = replay.frames.findIndex(({ move }, index) => !move || move.turn >= turn || index >= count);
  drawReplay();
  loadHints(replay.frames[frame]);
}

// Hints cost the server a search, so they are fetched only for a move that the viewer stays on.
async function loadHints(current) {
  const isWanted = () => current.move && !current.hints && current === replay.frames?.[frame];
  await new Promise((resolve) => setTimeout(resolve, 60));
  try {
    await hintsInTurn(async () => isWanted() && (current.hints = (await get("replay/hints", presentPlace())).hints));
    drawReplay();
  } catch (failure) {
    drawPrompt(failureText(failure), true);
  }
}

const isListed = ({ move }) => !move || !byId("mine").checked || move.seat === me;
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
  if (!replay.frames) return drawPrompt(replay.failure ? failureText(replay.failure) : words.opening, replay.failure);

  const { move, hints } = replay.frames[frame];
  const scene = afterMove(replay.frames[frame]);
  const players = replay.players.map((name, seat) => agentLabel(name, replay.labels[seat]));
  const cast = { seats: words.replaySeats, teams: words.replayTeams, players, levels: replay.levels };
  drawBoard(scene, cast);
  scene.hands.forEach((hand, seat) => drawHeld(hand, seat, move?.seat === seat ? move : null));
  const defended = scene.result?.scores[scene.dealer] > 0;
  const attackers = words.replayTeamNames[1 - (scene.dealer % 2)];
  drawResult(scene, cast, scene.result && (defended ? words.defendersWin : words.attackersWin), attackers);
  drawPrompt(replay.failure ? failureText(replay.failure) : about(), replay.failure);
  redraw(byId("comparison"), [move, hints], () => move && comparison(replay.frames[frame], replay));
  redraw(byId("chart"), [replay.place, replay.graded, me, frame], () => replay.searches && chart(replay.frames, me, frame, show));
  redraw(byId("me"), players, () => players.map((name, seat) => new Option(`${words.replaySeats[seat]}: ${name}`, seat)));
  byId("me").value = me;
  drawMoves();
  Object.assign(byId("frame"), { max: replay.frames.length - 1, value: frame });
}

// The advisor searches, so it is named as the expert is, and not as the bot whose moves it may fault.
function about() {
  const { advisor, searches, graded, frames } = replay;
  const own = frames.filter(({ move }) => move?.seat === me && move.policy);
  const made = own.filter(({ move }) => move.cards.length);
  const parts = [
    replay.name,
    `${words.advisor}: ${agentLabel(searches && !advisor.includes("@") ? `${advisor}@expert` : advisor)}`,
    costOf(own) !== null && words.myCost(percent(costOf(own))),
    made.length > 0 && words.agreement(made.filter((each) => !differs(each)).length, made.length),
    replay.taken_back && words.takenBack,
    !frames.at(-1).scene.result && words.unfinished,
    graded.length < 4 && words.grading,
  ];
  return parts.filter(Boolean).join(" · ");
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

function drawMoves() {
  const list = byId("moves");
  redraw(list, [replay.place, replay.name, replay.graded], () => replay.frames.map((each) => moveRow(each, replay)));
  [...list.children].forEach((row, index) => {
    row.setAttribute("aria-current", index === frame);
    row.hidden = !isListed(replay.frames[index]) && index !== frame;
  });
  const row = list.children[frame];
  list.scrollTop = row.offsetTop - (list.clientHeight - row.clientHeight) / 2;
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
byId("moves").addEventListener("click", ({ target }) => goTo([...byId("moves").children].indexOf(target.closest("li"))));
byId("mine").addEventListener("change", drawReplay);
byId("me").addEventListener("change", ({ target }) => {
  me = Number(target.value);
  show(frame);
});
byId("deal").addEventListener("change", ({ target }) => {
  target.value = Math.max(1, Math.min(Math.round(target.value) || 1, replay.deals));
  goToReplay(replay.place.record, target.value);
});
