// The game in progress. The server moves only when asked, one step at a time, so all pauses are made here.

import { Failure, get, post } from "./api.js";
import { drawPrompt, takings } from "./board.js";
import { placesOf } from "./cards.js";
import { byId, onPress, recall, remember, wantedMode } from "./dom.js";
import { biddableCards, drawGame, nextStep, startsAfresh } from "./game-view.js";
import { focusCard, listenToHand, moveFocus } from "./hand.js";
import { failureText, words } from "./language.js";

const PACES = { slow: 1.7, normal: 1, fast: 0.35 };
const PAUSES = { card: 380, cardWithBid: 700, newBid: 2000, bury: 1600, play: 750, trick: 1600 }; // milliseconds
const FAILED_THROW = 2500; // time to read why
const RESULT = 900; // for which a result that has appeared cannot be skipped
const RETRY = 1000;

const now = {
  table: null, // as the server last sent it
  autoplay: recall("autoplay", "sessionStorage") === "true", // a reload keeps it, and another tab does not have it
  ask: null, // the table's question, unless autoplay answers it
  picked: [], // places in the hand
  options: null, // the server's word on the picked cards
  hints: [],
  notice: null, // a function, so that it follows the language
  setAside: null, // a damaged save, until the person dismisses it
  paused: false,
  resultIsNew: false,
};
let pause = PAUSES.card;
let timer;
let queue = Promise.resolve();

const isShown = () => document.body.dataset.mode === "game" && wantedMode() === "game";
const pace = () => PACES[byId("pace").value];
const namesAt = (places) => places.map((place) => now.table.scene.hands[0][place].name);
const ask = (path, body) => post(path, { version: now.table.version, ...body });

export const presentTable = () => now.table;

export function refreshGame() {
  clearTimeout(timer);
  if (!isShown()) return;
  if (!now.table) return now.notice && drawPrompt(now.notice(), true);
  document.body.style.setProperty("--hold", `${PAUSES.trick * pace()}ms`);
  drawGame(now, { bid, takeHint });
  if (!nextStep(now) || now.paused || document.hidden || document.querySelector("dialog[open]")) return;
  timer = setTimeout(() => onThisPosition(() => nextStep(now) && advance(nextStep(now))), pause * pace());
}

// One request at a time, in the order of the clicks.
function enqueue(task) {
  clearTimeout(timer);
  queue = queue.then(task).catch(fail).then(refreshGame);
}

// A task that is dropped if the game has moved on before its turn comes.
function onThisPosition(task) {
  const { table } = now;
  if (table) enqueue(() => now.table === table && task());
}

function fail(failure) {
  if (!(failure instanceof Failure)) return console.error(failure);
  if (failure.kind === "offline") reconnect();
  if (failure.table) take(failure.table);
  Object.assign(now, { paused: true, notice: () => failureText(failure) });
}

// Once the command runs again, it has the same match, and the game goes on.
let retry;
function reconnect() {
  clearTimeout(retry);
  retry = setTimeout(() => load(() => get("table")), RETRY);
}

function load(request) {
  enqueue(async () => {
    take(await request());
    now.paused = false;
  });
}

function holdResult() {
  now.resultIsNew = true;
  const release = () => {
    now.resultIsNew = false;
    refreshGame();
  };
  setTimeout(release, 0.7 * PAUSES.trick * pace() + RESULT);
}

function take(table) {
  if (table.scene.result && now.table && !now.table.scene.result) holdResult();
  if (!now.table && table.problem?.code === "set_aside") now.setAside = table.problem;
  pause = pauseAfter(now.table, table);
  const asked = now.autoplay ? null : table.ask;
  const picked = placesOf(table.scene.hands[0], asked?.forced ?? []);
  const options = asked?.allowed ? { allowed: picked.length ? [] : asked.allowed, whole: picked.length > 0 } : null;
  Object.assign(now, { table, ask: asked, picked, options, hints: [], notice: null });
}

// Nothing but what the person can see decides a pause.
function pauseAfter(before, { scene, ask: asked }) {
  if (scene.phase === "bury") return PAUSES.bury + (takings(scene).length ? PAUSES.newBid : 0);
  if (scene.trick?.plays.length === 1 && scene.trick.plays[0].shown) return FAILED_THROW;
  if (scene.phase !== "bid") return scene.trick?.plays.length === 4 ? PAUSES.trick : PAUSES.play;
  const known = (before?.ask?.bids ?? []).map(String);
  const isNews =
    asked?.bids.some((cards) => !known.includes(String(cards))) || scene.bids.length > before?.scene.bids.length;
  return isNews ? PAUSES.newBid / Math.min(1, Math.sqrt(pace())) : asked ? PAUSES.cardWithBid : PAUSES.card;
}

function refuse({ rule }) {
  const facts = { level: now.table.scene.level, ...now.table.ask?.lead };
  now.notice = () => (words.refusals[rule] ?? words.refusals.not_now)(facts);
}

async function advance(path, body) {
  const answer = await ask(path, body);
  if (answer.refusal) return refuse(answer.refusal);
  take(answer);
  // A bid that was taken back must not pass by before the person has chosen again.
  if (path !== "step" && path !== "autoplay") now.paused = path === "take-back" && !now.table.waits;
}

// Pick exactly these places, if they are part of a legal move. Otherwise, return the refusal.
async function pick(places) {
  const answer = await ask("options", { cards: namesAt(places) });
  if (!answer.refusal) Object.assign(now, { picked: places, options: answer, notice: null });
  return answer.refusal;
}

const whilePicking = (task) => onThisPosition(() => now.options && task());

function tap(place) {
  whilePicking(async () => {
    if (now.picked.includes(place)) return pick(now.picked.filter((each) => each !== place));
    const [name] = namesAt([place]);
    const afresh = !now.options.allowed.includes(name) && now.table.scene.phase === "play" && now.options.whole;
    // A card that starts no move is refused for its own fault, not for being one too many.
    const refusal = await pick(afresh || startsNothing(name) ? [place] : [...now.picked, place]);
    if (refusal) refuse(refusal);
  });
}

const startsNothing = (name) => !now.table.ask.allowed.includes(name);

function sweep(places) {
  whilePicking(async () => {
    if (now.picked.includes(places[0])) return pick(now.picked.filter((each) => !places.includes(each)));
    if (startsAfresh(now, namesAt(places)[0])) await pick([]);
    for (const place of places) {
      if (!now.picked.includes(place) && now.options.allowed.includes(namesAt([place])[0]))
        await pick([...now.picked, place]);
    }
  });
}

const clear = () => whilePicking(() => pick([]));

// A bid outlives a card that was on its way: it is made if it is still on offer.
function bid(cards) {
  enqueue(() => now.ask?.bids?.some((each) => String(each) === String(cards)) && advance("move", { cards }));
}

const pass = () => onThisPosition(() => now.ask && advance("move", { cards: [] }));

function hint() {
  enqueue(async () => {
    if (!now.ask) return;
    drawPrompt(words.preparingHint);
    now.hints = (await ask("hints")).hints;
    if (now.options) await pickHint(now.hints[0].cards);
    else now.paused = true;
  });
}

// The focus goes to the cards, so that Enter plays them.
async function pickHint(cards) {
  await pick(placesOf(now.table.scene.hands[0], cards));
  focusCard(now.picked[0]);
}

function setAutoplay(isOn) {
  now.autoplay = isOn;
  remember("autoplay", isOn, "sessionStorage");
  enqueue(() => now.table && take(now.table));
}

function toggleAutoplay() {
  now.paused = false;
  setAutoplay(!now.autoplay);
}

function takeBack() {
  if (now.autoplay) setAutoplay(false);
  enqueue(() => now.table?.can_take_back && advance("take-back"));
}

// The person has their own seat at any table that they go to.
function changeTable(request) {
  setAutoplay(false);
  load(request);
}

const backToMatch = () => changeTable(() => post("back-to-match", {}));

export function tryAgain(place) {
  changeTable(async () => {
    const table = await post(`try-again?${new URLSearchParams(place)}`, {});
    location.hash = "";
    return table;
  });
  enqueue(() => (now.paused = !now.table.waits));
}

function takeHint(cards) {
  if (now.options) whilePicking(() => pickHint(cards));
  else if (cards.length) bid(cards);
  else pass();
}

function submit() {
  if (now.resultIsNew) return;
  if (now.table?.practice && now.table.scene.result) backToMatch();
  else if (now.table?.winner != null) byId("new-match").click();
  else if (now.table?.scene.result) onThisPosition(() => advance("next-deal"));
  else whilePicking(() => advance("move", { cards: namesAt(now.picked) }));
}

function togglePause() {
  Object.assign(now, { paused: !now.paused, notice: null });
  refreshGame();
}

function dismiss() {
  now.setAside = null;
  refreshGame();
}

export const startMatch = (choices) => changeTable(() => post("new-match", choices));

export function gameKey({ key, target, repeat }) {
  const press = (node) => node && !node.hidden && node.click();
  if (key === "ArrowLeft" || key === "ArrowRight") moveFocus(key === "ArrowLeft" ? -1 : 1);
  else if (key === "Enter" && !target.closest("button:enabled:not(.card)")) {
    if (!repeat) now.table?.scene.phase === "bid" ? press(byId("pass")) : submit();
  } else if (key === "Escape") clear();
  else if (key.toLowerCase() === "h") hint();
  else if (key.toLowerCase() === "p") press(byId("pause"));
  else if (key.toLowerCase() === "a") press(byId("autoplay"));
  else if (key.toLowerCase() === "u") takeBack();
  else if (/^[1-9]$/.test(key) && (now.options || now.hints.length)) press(byId("hints").querySelectorAll("button")[key - 1]);
  else if (/^[1-6]$/.test(key) && now.table) {
    const name = biddableCards(now.table.scene.level)[key - 1];
    const cards = now.ask?.bids?.find((each) => each[0] === name);
    if (cards) bid(cards);
  } else return false;
  return true;
}

export function startGame() {
  byId("pace").value = Object.hasOwn(PACES, recall("pace")) ? recall("pace") : "normal";
  byId("pace").addEventListener("change", ({ target }) => {
    remember("pace", target.value);
    refreshGame();
  });
  const actions = { pause: togglePause, autoplay: toggleAutoplay, clear, hint, pass, submit, notice: dismiss, "leave-practice": backToMatch };
  for (const [id, action] of Object.entries(actions)) onPress(byId(id), action);
  byId("take-back").addEventListener("click", takeBack); // each of several quick clicks counts
  listenToHand({ onTap: tap, onSweep: sweep });
  document.addEventListener("visibilitychange", refreshGame);
  load(() => get("table"));
}
