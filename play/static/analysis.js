// Entering a position from a real table, and asking about it. The address holds the position after every edit.

import { drawBoardEditor, listenToPalette } from "./analysis-view.js";
import { post } from "./api.js";
import { address, byId, onPress, wantedMode } from "./dom.js";
import { PLAYS, Position } from "./position.js";

const HAND = { field: "hand", seat: 0 };
const now = {
  position: new Position(),
  target: HAND, // the place that the palette fills
  answer: null, // the server's latest word: a `refusal`, a `failure`, or the possible `dealers`
  hints: null, // empty while they are on their way
};
let checks = 0; // so that an answer about an earlier position is dropped

const linkTo = (position) => `#${new URLSearchParams({ ...position.typed, hand: position.typed.hand ?? "" })}`;

export const goToAnalysis = () => (location.hash = linkTo(now.position));
export const drawAnalysis = () => document.body.dataset.mode === "analysis" && drawBoardEditor(now, actions);

export async function loadAnalysis() {
  Object.assign(now, { position: new Position(address()), target: HAND, answer: null });
  if ((await check()) && !now.position.unread.size) await check("hints");
}

// It returns whether the position is possible, and still the one on the board.
async function check(wanted = "") {
  const mine = ++checks;
  now.hints = wanted ? [] : null;
  drawAnalysis();
  const answer = await post(`analyse?${wanted}`, now.position.typed).catch((failure) => ({ failure }));
  if (mine !== checks) return false;
  if (answer.fields) now.position.take(answer);
  Object.assign(now, { answer, hints: (now.hints && answer.hints) ?? null });
  drawAnalysis();
  return Boolean(answer.dealers);
}

function edit(change) {
  change(now.position);
  if (wantedMode() === "analysis") history.replaceState(null, "", linkTo(now.position));
  check();
}

const add = (place, cards) => edit((position) => position.put(place, [...position.cardsAt(place), ...cards]));

// Text is read apart from the board, so that a slip leaves the board as it is. With slashes, it is a whole trick.
async function paste(text) {
  const place = now.target;
  if (PLAYS.includes(place.field) && text.includes("/")) {
    byId("paste").value = "";
    return edit((position) => position.setTrick(text));
  }
  const answer = await post("analyse", { level: "2", hand: text }).catch((failure) => ({ failure }));
  if (answer.fields?.hand) {
    byId("paste").value = "";
    return add(place, answer.fields.hand);
  }
  Object.assign(now, { answer: { ...now.answer, pasted: answer }, hints: null });
  drawAnalysis();
}

const actions = {
  aim(target) {
    Object.assign(now, { target, hints: null });
    drawAnalysis();
  },
  remove: (place, index) => edit((position) => position.put(place, position.cardsAt(place).filter((_, each) => each !== index))),
  set: (name, value) => edit((position) => position.set(name, value)),
  toggleVoid: (seat, suit) => edit((position) => position.toggleVoid(seat, suit)),
  forget: (name) => edit((position) => position.unread.delete(name)),
};

listenToPalette((name) => add(now.target, [{ name }]));
onPress(byId("ask"), () => (now.hints ? actions.aim(now.target) : check("hints")));
// As a new address, so that the browser's Back undoes it.
onPress(byId("new-position"), () => {
  const { rules, level } = now.position.fields;
  location.hash = linkTo(new Position(Object.entries({ rules, level })));
});
byId("tools").addEventListener("submit", (event) => {
  event.preventDefault();
  paste(byId("paste").value);
});
document.addEventListener("paste", (event) => {
  if (wantedMode() !== "analysis" || byId("paste").value) return;
  event.preventDefault();
  paste((byId("paste").value = event.clipboardData.getData("text").replace(/\s+/g, " ")));
});
