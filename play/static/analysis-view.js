// Drawing the board on which a position is entered. `analysis.js` decides what happens.

import { RANKS, cardLabel, chanceText, chip, chips, face, placesOf, reasonsOf, suitMark } from "./cards.js";
import { button, byId, element, redraw } from "./dom.js";
import { failureText, inLanguage, words } from "./language.js";
import { PILES, PLAYS, presets } from "./position.js";

const SUITS = ["S", "H", "C", "D"];
const SETTINGS = ["rules", "level", "trump", "points", "attackers_level"];
const MOST_POINTS = 200;

const isSame = (place, other) => place.field === other.field && place.seat === other.seat;
const voidMark = (suit) => (suit === "T" ? element("span", "chip black", words.trumpMark) : suitMark(suit));

function toggle(isOn, onClick, ...children) {
  const node = button("", onClick, ...children);
  node.setAttribute("aria-pressed", isOn);
  return node;
}

export function drawBoardEditor(now, actions) {
  const { position, target, answer, hints } = now;
  const { fields } = position;
  const dealers = answer?.dealers ?? (fields.dealer === null ? (fields.role ?? []) : [fields.dealer]);
  drawSettings(position, actions);
  if (!byId("places").children.length) byId("places").append(...PLAYS.map(() => element("div", "place")));
  [...byId("places").children].forEach((node, seat) => drawPlace(node, seat, now, dealers, actions));
  drawPiles(now, actions);
  redraw(byId("seat-tools"), [target, fields.dealer, fields.trump, fields.voids], () => seatTools(now, actions));
  byId("paste").placeholder = words.paste;
  drawPalette(position, target);
  drawFaults(now, actions);
  byId("analysis").classList.toggle("advised", Boolean(hints));
  Object.assign(byId("ask"), { disabled: !answer?.dealers && !answer?.failure, textContent: hints ? words.edit : words.hint });
  redraw(byId("advice"), [hints, dealers], () => hints && advice(hints, dealers));
}

function drawSettings({ fields, unread }, actions) {
  const ranks = RANKS.map((rank) => [rank, rank]);
  const points = new Set([...Array.from({ length: MOST_POINTS / 5 + 1 }, (_, step) => 5 * step), fields.points]);
  const choices = {
    rules: presets().map((name) => [name, words.shortPresets[name]]),
    level: ranks,
    trump: [[null, words.stillBidding], ...[...SUITS, "NT"].map((suit) => [suit, words.suits[suit]])],
    points: [...points].map((number) => [number, number]),
    attackers_level: [[null, "–"], ...ranks],
  };
  redraw(byId("settings"), points.size > MOST_POINTS / 5 + 1 && fields.points, () =>
    SETTINGS.map((name) => {
      const select = Object.assign(element("select", "", choices[name].map(([key, text]) => new Option(text, key ?? ""))), { name });
      select.addEventListener("change", () => actions.set(name, choices[name][select.selectedIndex][0]));
      return element("label", "", element("span", "", words.position[name]), select);
    }),
  );
  for (const select of byId("settings").querySelectorAll("select"))
    select.value = unread.has(select.name) ? "?" : (fields[select.name] ?? ""); // no option is "?", so none is shown
}

// Tapping one of these takes it off the board.
function cardsAt(place, position, actions, advised = []) {
  const cards = position.cardsAt(place).map(({ name, suit }, index) => {
    const node = button(advised.includes(index) ? "card advised" : "card", () => actions.remove(place, index), face(name, suit === "T"));
    node.dataset.card = name;
    node.setAttribute("aria-label", words.remove(cardLabel(name)));
    return node;
  });
  return element("div", "cards", cards);
}

// A part of a seat, which is outlined when its field is at fault.
function part(field, ...children) {
  const node = element("div", field, ...children);
  node.dataset.field = field;
  return node;
}

// The person has not played to this trick, so their own seat stands for their hand.
function drawPlace(node, seat, { position, target }, dealers, actions) {
  const [play, bid] = [PLAYS[seat] ?? "hand", "bid"].map((field) => ({ field, seat }));
  const [played, shown, voids] = [seat ? position.cardsAt(play) : [], position.cardsAt(bid), position.voidsOf(seat)];
  node.dataset.seat = seat;
  node.classList.toggle("target", target.seat === seat);
  node.onclick = (event) => event.target.closest(".card") || actions.aim(event.target.closest(".bid") ? bid : play);
  redraw(node, [played, shown, voids, dealers, isSame(target, bid)], () => [
    element(
      "button",
      "plate",
      element("b", "", words.seats[seat]),
      dealers.includes(seat) && element("span", "badge", words.dealer, dealers.length > 1 && "?"),
    ),
    voids.length > 0 && part("voids", element("small", "", words.void), voids.map(voidMark)),
    seat > 0 && part("trick", played.length ? cardsAt(play, position, actions) : element("span", "slot", words.play)),
    (shown.length > 0 || isSame(target, bid)) &&
      part("bid", element("small", "", words.bid), shown.length ? cardsAt(bid, position, actions) : element("span", "slot")),
  ]);
}

// The hand is in view unless another pile is being filled.
function drawPiles({ position, target, hints }, actions) {
  const places = PILES.map((field) => ({ field, seat: field === "hand" ? 0 : null }));
  const open = places.find((place) => !hints && isSame(place, target)) ?? places[0];
  const cards = position.cardsAt(open);
  if (!byId("pile-tabs").children.length) byId("pile-tabs").append(...places.map((place) => toggle(false, () => actions.aim(place))));
  [...byId("pile-tabs").children].forEach((tab, index) => {
    const place = places[index];
    const count = position.cardsAt(place).length;
    tab.dataset.field = place.field;
    tab.setAttribute("aria-pressed", isSame(place, hints ? open : target));
    redraw(tab, count, () => [words.position[place.field], " ", element("b", "", String(count))]);
  });
  const advised = placesOf(cards, hints?.[0]?.cards ?? []);
  byId("pile").onclick = (event) => event.target.closest(".card") || actions.aim(open);
  redraw(byId("pile"), [open, cards, advised], () =>
    cards.length ? cardsAt(open, position, actions, advised) : element("p", "", words.emptyPiles[open.field]),
  );
}

function seatTools({ position, target }, actions) {
  const { seat, field } = target;
  if (seat === null) return null;
  const isDealer = position.fields.dealer === seat;
  const voids = position.voidsOf(seat);
  const suits = ["T", ...SUITS].filter((suit) => (seat ? suit !== position.fields.trump : voids.includes(suit)));
  const voidTool = (suit) => {
    const node = toggle(voids.includes(suit), () => actions.toggleVoid(seat, suit), voidMark(suit));
    node.setAttribute("aria-label", words.voidIn(words.suits[suit]));
    return node;
  };
  return [
    toggle(isDealer, () => actions.set("dealer", isDealer ? null : seat), words.dealer),
    toggle(field === "bid", () => actions.aim({ field: field === "bid" ? (PLAYS[seat] ?? "hand") : "bid", seat }), words.bid),
    suits.length > 0 && element("small", "", words.void),
    ...suits.map(voidTool),
  ];
}

function drawPalette(position, target) {
  const key = (name) => Object.assign(element("button", "", chip(name), element("span", "copies", element("i"), element("i"))), { name });
  redraw(byId("palette"), null, () => [...SUITS.flatMap((suit) => RANKS.map((rank) => suit + rank).reverse()), "BJ", "LJ"].map(key));
  for (const node of byId("palette").children) {
    const left = position.copiesLeft(node.name, target);
    node.dataset.left = left;
    node.disabled = !left;
    node.setAttribute("aria-label", words.copiesLeft(cardLabel(node.name), left));
  }
}

// Each of two quick taps counts, since they make a pair.
export const listenToPalette = (onTap) =>
  byId("palette").addEventListener("click", ({ target }) => target.closest("button:enabled") && onTap(target.closest("button").name));

// Each fault stands beside the part of the board that it is about.
function drawFaults({ position, answer }, actions) {
  const { refusal, failure, pasted } = answer ?? {};
  const label = (field) => (Object.hasOwn(words.position, field) ? words.position[field] : field);
  const faults = [...(answer?.fields ? position.unread : [])].map(([field, text]) => {
    const why = refusal?.field === field && ` ${inLanguage(refusal)}`;
    return { field, node: button("", () => actions.forget(field), words.notRead(label(field), text), why, " ×") };
  });
  const say = (field, text, kind = "") => faults.push({ field, node: element("p", kind, text) });
  const isBlank = refusal?.field === "hand" && !position.fields.hand.length;
  const isFault = refusal && !isBlank && refusal.field !== "role";
  if (refusal && !position.unread.has(refusal.field)) {
    if (isFault) say(refusal.field, words.faultIn(label(refusal.field)) + inLanguage(refusal));
    else if (!isBlank) say("role", words.chooseDealer, "guide");
  }
  for (const each of [failure, pasted?.failure]) if (each) say("hand", failureText(each));
  if (pasted?.refusal) say("hand", inLanguage(pasted.refusal));
  const areaOf = (field) => (SETTINGS.includes(field) ? "settings" : PILES.includes(field) ? "piles" : "seats");
  for (const area of ["settings", "seats", "piles"]) {
    const nodes = faults.filter(({ field }) => areaOf(field) === area).map(({ node }) => node);
    redraw(byId(`${area}-fault`), nodes.map((node) => node.textContent), () => nodes);
  }
  for (const node of byId("analysis").querySelectorAll("select, [data-field]"))
    node.classList.toggle("at-fault", Boolean(isFault) && refusal.field === (node.dataset.field ?? node.name));
}

function advice(hints, dealers) {
  if (!hints.length) return element("p", "", words.preparingHint);
  const lines = hints.map((hint) => element("div", "", chips(hint.cards), chanceText(hint), reasonsOf(hint)));
  return [...lines, dealers.length > 1 && element("p", "", words.averaged)];
}
