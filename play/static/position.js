// A position from a real table, as the board holds it. The server reads and checks it; this file only edits and writes it.

import { words } from "./language.js";

export const PLAYS = [null, "next", "partner", "previous"]; // by seat: the field that holds its play to this trick
export const PILES = ["hand", "gone", "buried"];
const SEATS = ["me", ...PLAYS.slice(1)];
const ROLES = { 0: "dealer", 2: "defender", "1,3": "attacker" }; // by the seats that may deal
const CARD_FIELDS = [...PILES, ...PLAYS.slice(1)];
// A link may give these fields in place of those that the board edits.
const STANDS_FOR = { dealer: "role", next: "trick", partner: "trick", previous: "trick" };

const namesOf = (cards) => cards.map(({ name }) => name);
export const presets = () => Object.keys(words.presets).filter((name) => name !== "custom");

export class Position {
  // A link's text stays in `unread` until the server has read it, so nothing in a link is ever dropped unsaid.
  constructor(link = []) {
    this.fields = { rules: "app", level: "2", trump: null, attackers_level: null, points: 0 };
    Object.assign(this.fields, { role: null, dealer: null, bid: [null, []], voids: {} });
    for (const name of CARD_FIELDS) this.fields[name] = [];
    this.unread = new Map([...link].filter(([, text]) => text));
    if (this.unread.has("trick")) this.setTrick(this.unread.get("trick"));
    if (presets().includes(this.unread.get("rules"))) this.set("rules", this.unread.get("rules"));
  }

  // The text of each field, for the server and for the address.
  get typed() {
    const { rules, level, trump, attackers_level, points, role, dealer, bid, voids } = this.fields;
    const bySeat = (lists) => lists.flatMap(([seat, list]) => (list.length ? `${SEATS[seat]} ${list.join(" ")}` : [])).join(" ");
    const texts = {
      ...{ rules, level, trump, attackers_level, role: ROLES[role], dealer: SEATS[dealer], points: points && String(points) },
      ...Object.fromEntries(CARD_FIELDS.map((name) => [name, namesOf(this.fields[name]).join(" ")])),
      ...{ bid: bySeat([bid]), voids: bySeat(Object.entries(voids)) },
    };
    return Object.fromEntries([...Object.entries(texts).filter(([, text]) => text), ...this.unread]);
  }

  // Take in the server's answer about `typed`. A whole trick is divided among the seats only in a possible position.
  take({ fields: { trick, ...fields }, refusal }) {
    Object.assign(this.fields, fields);
    for (const name of Object.keys(fields)) this.unread.delete(name);
    if (!refusal) this.unread.delete("trick");
  }

  set(name, value) {
    this.fields[name] = value;
    for (const each of [name, STANDS_FOR[name]]) this.unread.delete(each);
    if (name === "dealer") this.fields.role = null;
  }

  // Slashes tell whose each play is. Without them only the rules can, so the server divides the text.
  setTrick(text) {
    const plays = text.split("/").filter((play) => play.trim());
    for (const field of PLAYS.slice(1)) this.set(field, []);
    if (!text.includes("/") || plays.length > 3) this.unread.set("trick", text);
    else plays.forEach((play, index) => this.unread.set(PLAYS.at(index - plays.length), play));
  }

  // A place is a `field` that holds cards, with the `seat` that it belongs to.
  cardsAt({ field, seat }) {
    if (field !== "bid") return this.fields[field];
    const [bidder, names] = this.fields.bid;
    return bidder === seat ? names.map((name) => ({ name })) : [];
  }

  put({ field, seat }, cards) {
    this.set(field, field === "bid" ? [seat, namesOf(cards)] : cards);
  }

  // A bid only shows its cards, so they are counted apart.
  copiesLeft(name, place) {
    const used = place.field === "bid" ? this.cardsAt(place) : CARD_FIELDS.flatMap((field) => this.fields[field]);
    return Math.max(0, 2 - used.filter((card) => card.name === name).length);
  }

  // The trump suit is no suit of its own.
  voidsOf(seat) {
    return [...new Set((this.fields.voids[seat] ?? []).map((suit) => (suit === this.fields.trump ? "T" : suit)))];
  }

  toggleVoid(seat, suit) {
    const voids = this.voidsOf(seat);
    this.set("voids", { ...this.fields.voids, [seat]: voids.includes(suit) ? voids.filter((each) => each !== suit) : [...voids, suit] });
  }
}
