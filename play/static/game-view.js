// Drawing the game in progress. `game.js` decides what happens.

import { agentLabel, drawBoard, drawPrompt, drawResult } from "./board.js";
import { chanceText, chip, chips, placesOf, reasonsOf } from "./cards.js";
import { button, byId, element, redraw } from "./dom.js";
import { drawHand } from "./hand.js";
import { words } from "./language.js";

// Each has its own place, so that no button moves from under a finger while the cards arrive.
export const biddableCards = (level) => [...["S", "H", "C", "D"].map((suit) => suit + level), "LJ", "BJ"];

export function drawGame(now, actions) {
  const { table, picked, options, hints, notice } = now;
  const { scene, ask } = table;
  const players = table.players.map((name, seat) => seat > 0 && agentLabel(name, table.labels[seat]));
  drawBoard(scene, { seats: words.seats, teams: words.teams, players, levels: table.levels });
  drawHand(scene.hands[0], {
    picked,
    taken: scene.taken,
    isDim: (name) => Boolean(options) && !options.allowed.includes(name) && !startsAfresh(now, name),
  });
  const bids = ask?.bids ?? [];
  redraw(
    byId("bids"),
    [scene.phase, scene.level, bids],
    () => scene.phase === "bid" && bidButtons(scene, bids, actions),
  );
  // A phone has room for the reasons of only one: the hint whose cards are picked.
  const chosen = hints.find(({ cards }) => String(placesOf(scene.hands[0], cards)) === String(picked)) ?? hints[0];
  redraw(byId("hints"), [hints, chosen], () => [
    ...hints.map((hint) =>
      button(hint === chosen && "chosen", () => actions.takeHint(hint.cards), chips(hint.cards), chanceText(hint), reasonsOf(hint)),
    ),
    chosen && reasonsOf(chosen),
  ]);
  drawOutcome(table);
  drawActions(now);
  byId("notice").hidden = !now.setAside;
  byId("notice").textContent = now.setAside && `${words.problems.set_aside(now.setAside)} ×`;
  if (notice) drawPrompt(notice(), true);
  else if (table.problem?.code === "not_saved") drawPrompt(words.problems.not_saved(table.problem), true);
  else if (table.not_saved) drawPrompt(words.notSaved(table.not_saved), true);
  else drawPrompt(prompt(now));
}

// Once a whole play is picked, a card that belongs to another one takes its place.
export const startsAfresh = ({ table, options }, name) =>
  table.scene.phase === "play" && options.whole && table.ask.allowed.includes(name);

function bidButtons(scene, bids, actions) {
  return biddableCards(scene.level).map((name) => {
    const offered = bids.filter((cards) => cards[0] === name);
    const buttons = (offered.length ? offered : [[name]]).map((cards) => {
      const node = button("", () => actions.bid(cards), chip(name), cards.length > 1 && element("small", "", "×2"));
      node.disabled = !offered.length;
      return node;
    });
    return element("div", "", buttons);
  });
}

function drawOutcome({ scene, levels, next_levels: next, winner, next_dealer: nextDealer, is_stopped: isStopped, practice, rules }) {
  if (!scene.result) return drawResult(scene, null);
  const attackers = words.teamNames[1 - (scene.dealer % 2)];
  const dealTitle = scene.result.scores[0] > 0 ? words.dealWon : words.dealLost;
  if (practice) return drawResult(scene, dealTitle, attackers);
  const lines = levels.map((level, team) => {
    const reached = winner === team ? words.pastLast(rules.last_level) : next[team];
    return `${words.teams[team]} ${level}${reached === level ? "" : ` → ${reached}`}`;
  });
  if (isStopped) lines.push(words.mustPlay(next[Number(scene.result.scores[0] < 0)]));
  if (winner === null) lines.push(words.nextDealer(words.seats[nextDealer]));
  drawResult(scene, winner === null ? dealTitle : [words.matchWon, words.matchLost][winner], attackers, lines);
}

function drawActions({ table, picked, options, paused, resultIsNew }) {
  const { phase } = table.scene;
  const over = phase === "over";
  const set = (id, shown, enabled, text) => {
    Object.assign(byId(id), { hidden: !shown, disabled: !enabled }, text && { textContent: text });
  };
  const picking = phase === "bury" || phase === "play";
  const next = table.practice ? words.backToMatch : table.winner === null ? words.nextDeal : words.newMatch;
  set("pause", !over, !table.waits, paused && !table.waits ? words.resume : words.pause);
  set("take-back", !over, table.can_take_back);
  set("leave-practice", table.practice, true);
  set("new-match", !table.practice, true);
  set("clear", picking, picked.length > 0);
  set("hint", !over, table.ask);
  set("pass", phase === "bid", table.ask);
  set("review", over && !table.practice, table.record && !table.not_saved);
  set("submit", phase !== "bid", over ? !resultIsNew : picked.length > 0, over ? next : words[phase]);
  byId("submit").classList.toggle("unready", picked.length > 0 && !options?.whole);
  byId("dock").classList.toggle("your-turn", table.waits && !over);
}

function prompt({ table, picked, paused }) {
  const { scene, ask } = table;
  if (scene.phase === "over") return table.winner === null || table.practice ? words.dealOver : words.matchOver;
  if (paused && !table.waits) return words.paused;
  if (scene.phase === "bid") {
    if (table.waits) return scene.reburying ? words.mayRebury : words.lastCall;
    return !ask ? words.dealing(scene.level) : scene.bids.length ? words.canCounter : words.canBid;
  }
  if (!ask) return (scene.phase === "bury" ? words.burying : words.thinking)(words.seats[scene.turn]);
  if (scene.phase === "bury") return words.yourBury(picked.length);
  return ask.lead ? words.yourFollow(ask.lead.size) : words.yourLead;
}
