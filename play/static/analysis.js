// The dialog that asks about a position from a real table. Cards are tapped or typed, and the server reads them.

import { post } from "./api.js";
import { chanceText, chip, chips, reasonsOf } from "./cards.js";
import { byId, element } from "./dom.js";
import { refreshGame } from "./game.js";
import { failureText, inLanguage, words } from "./language.js";

const RANKS = ["A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2"];
const SIGNS = { S: "♠", H: "♥", C: "♣", D: "♦" };
const dialog = byId("analysis");
const form = dialog.querySelector("form");
let target = "hand"; // the field that a tapped card goes to

export function openAnalysis(given) {
  const values = given ?? new FormData(form);
  const choices = {
    rules: Object.entries(words.presets).filter(([name]) => name !== "custom"),
    level: [...RANKS].reverse().map((rank) => [rank, rank]),
    trump: [["", words.stillBidding], ...[..."SHCD", "NT"].map((suit) => [suit, words.suits[suit]])],
    role: Object.entries(words.roles),
    dealer: Object.entries(words.dealers),
  };
  const field = ([name, label]) => {
    const value = values.get(name) ?? "";
    const input = choices[name]
      ? element("select", "", choices[name].map(([key, text]) => new Option(text, key, false, key === value)))
      : Object.assign(element("input"), { value, placeholder: words.examples[name] ?? "", autocomplete: "off" });
    return element("label", "", label, Object.assign(input, { name }));
  };
  byId("position").replaceChildren(...Object.entries(words.position).map(field));
  byId("palette").replaceChildren(
    ...Object.keys(SIGNS).flatMap((suit) => RANKS.map((rank) => key(chip(suit + rank), SIGNS[suit] + rank))),
    ...["BJ", "LJ"].map((name) => key(chip(name), name, "wide")),
    key(words.nextPlay, "/", "wide"),
    key(words.erase, "", "wide"),
  );
  byId("advice").replaceChildren();
  aim(target);
  if (!dialog.open) dialog.showModal();
  refreshGame();
  if (given) analyse();
}

function aim(name) {
  target = name;
  for (const input of form.querySelectorAll("input")) input.classList.toggle("target", input.name === name);
}

// With no text, it takes the last word away. Two quick taps make a pair.
function key(face, text, className) {
  const node = Object.assign(element("button", className, face), { type: "button" });
  node.addEventListener("click", () => {
    const input = form.elements[target];
    input.value = text ? `${input.value} ${text}`.trim() : input.value.replace(/\s*\S+\s*$/, "");
    input.scrollLeft = input.scrollWidth;
  });
  return node;
}

async function analyse() {
  const position = [...new FormData(form)].filter(([name, value]) => value || name === "hand");
  const say = (...nodes) => {
    byId("advice").replaceChildren(...nodes);
    form.querySelector("footer").scrollIntoView({ block: "nearest" });
  };
  say(words.preparingHint);
  try {
    const { hints, refusal, position: understood } = await post("analyse", Object.fromEntries(position));
    if (refusal) return say(element("p", "refusal", words.cannotAnalyse(words.position[refusal.field]), inLanguage(refusal)));
    const link = Object.assign(element("a", "", words.linkHere), { href: `#${new URLSearchParams(position)}` });
    const advice = hints.map((hint) => element("p", "", chips(hint.cards), chanceText(hint), reasonsOf(hint)));
    say(element("p", "understood", inLanguage(understood).join("\n")), ...advice, link);
  } catch (failure) {
    say(element("p", "refusal", failureText(failure)));
  }
}

form.addEventListener("focusin", ({ target: { name } }) => ["hand", "trick", "gone", "buried", "bid"].includes(name) && aim(name));
form.addEventListener("submit", (event) => {
  if (event.submitter.value !== "ask") return;
  event.preventDefault();
  analyse();
});
dialog.addEventListener("close", () => location.hash.includes("hand=") && history.replaceState(null, "", location.pathname));
