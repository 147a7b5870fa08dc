// A replay's moves beside the advisor's: the present one in full, and each one in a line.

import { chanceText, chips, passWord, reasonsOf } from "./cards.js";
import { element } from "./dom.js";
import { words } from "./language.js";

// A move has a `policy`, which is the advisor's move, once it has been graded.
export const differs = ({ move }) => Boolean(move?.policy) && String(move.cards) !== String(move.policy);

// The difference of the two figures as they are shown.
function costText({ cost, win_chance: made, best_win_chance: best }) {
  const points = Math.round(100 * best) - Math.round(100 * made);
  return cost === null ? "" : points > 0 ? `−${points}%` : "0";
}

// Why a move will get no grade, if its player did not make it.
const replacedText = (move, players) => move.replaced && (players[move.seat] === "person" ? words.autoplayed : words.replaced);

export function comparison({ move, scene, hints = [] }, { players }) {
  const option = (hint) =>
    hint.cards && element("span", "option", chips(hint.cards, passWord(scene)), (hint.reasons || hint.win_chance != null) && chanceText(hint));
  const [best = { cards: move.policy, win_chance: move.best_win_chance }, ...others] = hints;
  const title = [words.replaySeats[move.seat], scene.reburying ? words.takeKitty : words[move.ask], replacedText(move, players)];
  return [
    element(
      "div",
      "made",
      element("h2", "", title.filter(Boolean).join(" · ")),
      option({ cards: move.cards, win_chance: move.win_chance }),
      move.grade && element("b", `grade ${move.grade}`, words.grades[move.grade], costText(move).length > 1 && ` ${costText(move)}`),
    ),
    element("div", "advised", element("h2", "", words.policy), option(best), others.map(option), best.reasons && reasonsOf(best)),
  ];
}

export function moveRow(frame, { players, graded }) {
  const { move, scene } = frame;
  const remark = () => (move.policy ? words.same : replacedText(move, players) || (graded.includes(move.seat) ? "" : "…"));
  const cells = move
    ? [
        element("span", "who", words.replaySeats[move.seat]),
        chips(move.cards, passWord(scene)),
        differs(frame) ? chips(move.policy, passWord(scene)) : element("span", "same", remark()),
        element("span", `grade ${move.grade}`, words.marks[move.grade], costText(move)),
      ]
    : [element("span", "who", words.end)];
  const row = element("li", "columns", cells);
  if (move?.grade) row.title = words.grades[move.grade];
  row.classList.toggle("differs", differs(frame));
  row.classList.toggle("opens", move?.ask !== "play" || scene.trick.plays.length === 1);
  return row;
}
