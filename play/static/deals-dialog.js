// The dialog that lists a record's deals, filtered by player and result.

import { get } from "./api.js";
import { agentLabel } from "./board.js";
import { button, byId, element } from "./dom.js";
import { failureText, words } from "./language.js";
import { goToReplay } from "./replay.js";

const dialog = byId("deals-dialog");
const form = dialog.querySelector("form");
let record;
let asked = 0;

export async function openDealsDialog(wanted) {
  if (wanted !== record) form.player.value = form.result.value = "";
  record = wanted;
  await list(0);
  dialog.showModal();
}

function offer(field, choices) {
  const { value } = field;
  field.replaceChildren(...choices.map(([key, text]) => new Option(text, key, false, String(key) === value)));
}

async function list(start) {
  const mine = ++asked;
  const { players, found, deals } = await get("deals", { record, player: form.player.value, result: form.result.value, start });
  if (mine !== asked) return;
  offer(form.player, [["", words.anyone], ...players.map((name, index) => [index, agentLabel(name)])]);
  const [won, lost] = form.player.value ? [words.won, words.lost] : [words.defendersWin, words.attackersWin];
  offer(form.result, [["", words.anyResult], ["won", won], ["lost", lost]]);
  byId("deal-list")[start ? "append" : "replaceChildren"](...deals.map(row));
  byId("deals-found").textContent = words.dealCount(found);
  byId("more-deals").hidden = start + deals.length >= found;
}

function row({ deal, broken, players, level, dealer, points, winner, seat, taken_back: takenBack, match_winner: matchWinner }) {
  const team = (seat) => [...new Set([players[seat % 2], players[(seat % 2) + 2]])].map((name) => agentLabel(name)).join(" + ");
  const lines = broken
    ? [words.brokenDeal(deal)]
    : [
        winner === null ? `${deal}. ${words.unfinished}` : words.dealLine(deal, level, points, winner === dealer % 2),
        words.defendAgainst(team(dealer), team(dealer + 1)),
        matchWinner !== null && words.matchEnds(team(matchWinner)),
      ];
  const open = () => {
    dialog.close();
    goToReplay(record, deal, seat ?? undefined);
  };
  return element("li", matchWinner != null && "ends-match", button("", open, [...lines, takenBack && words.takenBack].map((line) => line && element("span", "", line))));
}

const relist = (start) => list(start).catch((failure) => (byId("deals-found").textContent = failureText(failure)));
form.addEventListener("change", () => relist(0));
byId("more-deals").addEventListener("click", () => relist(byId("deal-list").children.length));
