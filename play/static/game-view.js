// Drawing the game in progress. `game.js` decides what happens.

import { agentLabel, drawBoard, drawPrompt, drawResult, takings } from "./board.js";
import { chanceText, chip, chips, passWord, placesOf, reasonsOf } from "./cards.js";
import { button, byId, element, redraw } from "./dom.js";
import { drawHand } from "./hand.js";
import { words } from "./language.js";

// Each has its own place, so that no button moves from under a finger while the cards arrive.
export const biddableCards = (level) => [...["S", "H", "C", "D"].map((suit) => suit + level), "LJ", "BJ"];

// The request that the page makes by itself after a pause. There is none while the game waits for the person.
export const nextStep = ({ table, autoplay }) => (autoplay && table.ask ? "autoplay" : table.waits ? null : "step");

export function drawGame(now, actions) {
  const { table, ask, picked, options, hints, notice } = now;
  const { scene } = table;
  const players = table.players.map((name, seat) => seat > 0 && agentLabel(name, table.labels[seat]));
  const cast = { seats: words.seats, teams: words.teams, players, levels: table.levels };
  drawBoard(scene, cast);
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
  const chosen = hints.find(({ cards }) => picked.length && String(placesOf(scene.hands[0], cards)) === String(picked)) ?? hints[0];
  redraw(byId("hints"), [hints, chosen], () => [
    ...hints.map((hint) =>
      button(hint === chosen && "chosen", () => actions.takeHint(hint.cards), chips(hint.cards, passWord(scene)), chanceText(hint), reasonsOf(hint)),
    ),
    chosen && reasonsOf(chosen),
  ]);
  drawOutcome(table, cast);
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

function drawOutcome({ scene, levels, next_levels: next, winner, next_dealer: nextDealer, is_stopped: isStopped, practice, rules }, cast) {
  if (!scene.result) return drawResult(scene, cast, null);
  const attackers = words.teamNames[1 - (scene.dealer % 2)];
  const dealTitle = scene.result.scores[0] > 0 ? words.dealWon : words.dealLost;
  if (practice) return drawResult(scene, cast, dealTitle, attackers);
  const lines = levels.map((level, team) => {
    const reached = winner === team ? words.pastLast(rules.last_level) : next[team];
    return `${words.teams[team]} ${level}${reached === level ? "" : ` → ${reached}`}`;
  });
  if (isStopped) lines.push(words.mustPlay(next[Number(scene.result.scores[0] < 0)]));
  if (winner === null) lines.push(words.nextDealer(words.seats[nextDealer]));
  drawResult(scene, cast, winner === null ? dealTitle : [words.matchWon, words.matchLost][winner], attackers, lines);
}

function drawActions(now) {
  const { table, ask, picked, options, paused, autoplay, resultIsNew } = now;
  const { phase } = table.scene;
  const over = phase === "over";
  const set = (id, shown, enabled, text) => {
    Object.assign(byId(id), { hidden: !shown, disabled: !enabled }, text && { textContent: text });
  };
  const picking = phase === "bury" || phase === "play";
  const next = table.practice ? words.backToMatch : table.winner === null ? words.nextDeal : words.newMatch;
  set("pause", !over, nextStep(now), paused && nextStep(now) ? words.resume : words.pause);
  set("autoplay", !over || autoplay, true, words.autoplay);
  byId("autoplay").setAttribute("aria-pressed", autoplay);
  set("take-back", !over, table.can_take_back);
  set("leave-practice", table.practice, true);
  set("new-match", !table.practice, true);
  set("clear", picking, picked.length > 0);
  set("hint", !over, ask);
  set("pass", phase === "bid", ask, passWord(table.scene));
  set("review", over && !table.practice, table.record && !table.not_saved);
  set("submit", phase !== "bid", over ? !resultIsNew : picked.length > 0, over ? next : words[phase]);
  byId("submit").classList.toggle("unready", picked.length > 0 && !options?.whole);
  byId("dock").classList.toggle("your-turn", table.waits && Boolean(ask));
}

function prompt(now) {
  const { table, ask, picked, paused, autoplay } = now;
  const { scene } = table;
  if (scene.phase === "over") return table.winner === null || table.practice ? words.dealOver : words.matchOver;
  if (paused && nextStep(now)) return words.paused;
  if (autoplay) return words.autoplaying;
  if (scene.phase === "bid") {
    if (table.waits) return scene.reburying ? words.mayRebury : words.lastCall;
    return !ask ? words.dealing(scene.level) : scene.bids.length ? words.canCounter : words.canBid;
  }
  const burying = takings(scene).length ? words.reburying : words.burying;
  if (!ask) return (scene.phase === "bury" ? burying : words.thinking)(words.seats[scene.turn]);
  if (scene.phase === "bury") return words.yourBury(picked.length);
  return ask.lead ? words.yourFollow(ask.lead.size) : words.yourLead;
}
