// The person's hand: drawing it, and turning clicks, sweeps and arrow keys into places in it.

import { cardLabel, face, placesOf } from "./cards.js";
import { byId, element, redraw } from "./dom.js";
import { words } from "./language.js";

const NARROW_ROW = 11; // the most cards in a row on a phone, where the rows are made even
const [MOUSE_SLIP, FINGER_SLIP] = [12, 30]; // pixels that a tap may slide
const root = byId("hand");
const placeOf = (target) => [...root.children].indexOf(target?.closest(".card"));
let focused = 0; // the one card that Tab stops at

export function drawHand(hand, { picked, isDim, taken }) {
  const old = new Map([...root.children].map((node) => [node.key, node]));
  const keys = hand.map(({ name }, place) => (hand[place - 1]?.name === name ? `${name} again` : name));
  for (const [key, node] of old) if (!keys.includes(key)) node.remove();
  const fromKitty = placesOf(hand, taken);
  focused = Math.max(0, Math.min(focused, hand.length - 1));
  root.style.setProperty("--count", Math.max(2, hand.length));
  root.style.setProperty("--per-row", Math.max(2, Math.ceil(hand.length / (Math.ceil(hand.length / NARROW_ROW) || 1))));
  hand.forEach(({ name, suit }, place) => {
    const node = old.get(keys[place]) ?? Object.assign(element("button", "card"), { key: keys[place] });
    if (root.children[place] !== node) root.insertBefore(node, root.children[place] ?? null);
    redraw(node, suit, () => face(name, suit === "T"));
    const isNew = fromKitty.includes(place);
    node.dataset.card = name;
    node.tabIndex = place === focused ? 0 : -1;
    node.classList.toggle("taken", isNew);
    node.setAttribute(
      "aria-label",
      [cardLabel(name), suit === "T" && words.trump, isNew && words.fromKitty].filter(Boolean).join(", "),
    );
    node.setAttribute("aria-pressed", picked.includes(place));
    node.setAttribute("aria-disabled", !picked.includes(place) && isDim(name));
  });
}

export function moveFocus(by) {
  const count = root.children.length;
  if (!count) return;
  const from = placeOf(document.activeElement);
  root.children[from < 0 ? focused : (from + by + count) % count].focus();
}

export const focusCard = (place) => root.children[place]?.focus();

export function listenToHand({ onTap, onSweep }) {
  let down = null;
  // A click with no pointer comes from the keyboard. A pointer's own lands wherever the finger has slid to.
  root.addEventListener("click", ({ target, detail }) => !detail && placeOf(target) >= 0 && onTap(placeOf(target)));
  root.addEventListener("focusin", ({ target }) => {
    focused = placeOf(target);
    for (const node of root.children) node.tabIndex = node === target ? 0 : -1;
  });
  document.addEventListener("pointerdown", (event) => (down = event.button ? null : event));
  document.addEventListener("pointerup", ({ clientX, clientY, pointerType }) => {
    if (!down) return;
    const start = placeOf(document.elementFromPoint(down.clientX, down.clientY));
    const end = placeOf(document.elementFromPoint(clientX, clientY));
    const slid = Math.hypot(clientX - down.clientX, clientY - down.clientY);
    down = null;
    if (start < 0) return;
    if (start === end || slid < (pointerType === "mouse" ? MOUSE_SLIP : FINGER_SLIP)) onTap(start);
    else if (end >= 0)
      onSweep(Array.from({ length: Math.abs(end - start) + 1 }, (_, step) => start + step * Math.sign(end - start)));
    focusCard(start);
  });
}
