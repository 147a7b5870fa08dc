// Drawing cards, from the SVG symbols in index.html.

import { element } from "./dom.js";
import { inLanguage, words } from "./language.js";

const SVG = "http://www.w3.org/2000/svg";
const isJoker = (name) => name === "LJ" || name === "BJ";
const colour = (name) => ("HDB".includes(name[0]) ? "red" : "black");

export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

export const cardLabel = (name) => (isJoker(name) ? words.jokers[name] : words.cardName(name[0], name.slice(1)));

export function pip(symbol, className = "") {
  const svg = document.createElementNS(SVG, "svg");
  const use = document.createElementNS(SVG, "use");
  use.setAttribute("href", `#pip-${symbol}`);
  svg.setAttribute("class", `pip ${className}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

export function face(name, isTrump = false) {
  const rank = name.slice(1);
  const parts = isJoker(name)
    ? [element("span", "joker", [...words.jokerFace[name]].join("\n")), pip("crown", "large")]
    : [element("span", rank === "10" ? "rank ten" : "rank", rank), pip(name[0], "corner"), pip(name[0], "large")];
  return element("span", `face ${colour(name)}`, parts, isTrump && pip("star", "trump"));
}

function labelled(node, name) {
  node.dataset.card = name;
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", cardLabel(name));
  return node;
}

export const card = (name, isTrump) => labelled(element("span", "card", face(name, isTrump)), name);

export const fan = (names, size) =>
  element(
    "div",
    `cards ${size}`,
    names.map((name) => card(name)),
  );

// A card as a word in a line of text.
export function chip(name) {
  const parts = isJoker(name) ? [words.shortJokers[name]] : [pip(name[0]), name.slice(1)];
  return labelled(element("span", `chip ${colour(name)}`, parts), name);
}

export const chips = (names, pass = words.pass) => element("span", "chips", names.length ? names.map(chip) : pass);

// Chinese has another word for passing up the kitty.
export const passWord = (scene) => (scene.reburying ? words.passKitty : words.pass);

export const suitMark = (suit) => element("span", `chip ${colour(suit)}`, pip(suit));

export const percent = (chance) => (chance > 0 && chance < 0.005 ? "<1%" : `${Math.round(100 * chance)}%`);

// A hint's chance of winning; from an advisor that has none, how much it likes the move. Each says which it is.
export function chanceText({ win_chance: wins, chance, about_equal: isEqual }) {
  const text = wins === null ? words.likes(percent(chance)) : words.winChance(percent(wins));
  return element("b", "chance", isEqual ? words.grades.equal : text);
}

export const reasonsOf = ({ reasons }) =>
  element("span", "reasons", reasons.map((reason) => element("span", reason.code === "throw_may_fail" ? "risk" : reason.estimate && "estimate", inLanguage(reason))));

// Which of a hand's cards a list of names stands for: of two copies, the first.
export function placesOf(hand, names) {
  const left = [...names];
  return hand.flatMap(({ name }, place) => {
    const found = left.indexOf(name);
    return found < 0 ? [] : left.splice(found, 1).map(() => place);
  });
}
