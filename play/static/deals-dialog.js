// The dialog that lists a record's deals, filtered by player and result, with what each cost that player.

import { get } from "./api.js";
import { agentLabel } from "./board.js";
import { percent } from "./cards.js";
import { button, byId, element } from "./dom.js";
import { costOf, gradedFrames } from "./grades.js";
import { failureText, words } from "./language.js";
import { goToReplay } from "./replay.js";

const dialog = byId("deals-dialog");
const form = dialog.querySelector("form");
const seatCosts = new Map(); // in this record, by deal and seat
let record;
let deals = []; // those listed. With a player chosen, each gains a `cost`
let asked = 0; // so that only the latest list is drawn and graded

export async function openDealsDialog(wanted) {
  const isNew = wanted !== record;
  record = wanted;
  if (isNew) {
    form.player.value = form.result.value = "";
    seatCosts.clear();
  }
  byId("deal-list").replaceChildren();
  dialog.showModal();
  const players = await list(0);
  // A person's own games open on their own costs.
  if (isNew && players?.includes("person")) {
    form.player.value = players.indexOf("person");
    await list(0);
  }
}

function offer(field, choices) {
  const { value } = field;
  field.replaceChildren(...choices.map(([key, text]) => new Option(text, key, false, String(key) === value)));
}

// It returns the record's players.
async function list(start) {
  const mine = ++asked;
  const isWanted = () => mine === asked && dialog.open;
  const fail = (failure) => void (byId("deals-found").textContent = failureText(failure));
  const player = form.player.value;
  byId("deals-found").textContent = words.opening;
  const answer = await get("deals", { record, player, result: form.result.value, start }).catch(fail);
  if (!answer || !isWanted()) return;
  offer(form.player, [["", words.anyone], ...answer.players.map((name, index) => [index, agentLabel(name)])]);
  const [won, lost] = player ? [words.won, words.lost] : [words.defendersWin, words.attackersWin];
  offer(form.result, [["", words.anyResult], ["won", won], ["lost", lost]]);
  deals = [...deals.slice(0, start), ...answer.deals.map((deal) => ({ ...deal, node: row(deal) }))];
  drawList();
  byId("deals-found").textContent = `${words.dealCount(answer.found)} · ${player ? words.costMeans : words.choosePlayer}`;
  byId("more-deals").hidden = deals.length >= answer.found;
  byId("deal-order").hidden = !player;
  if (player) loadCosts(answer.players[player], isWanted).catch(fail);
  return answer.players;
}

// As in `shuangsheng review`, a player's cost is the mean over its seats.
async function loadCosts(player, isWanted) {
  for (const each of deals.filter(({ broken }) => !broken)) {
    const { deal, players, node } = each;
    const costs = [];
    for (const seat of [0, 1, 2, 3].filter((seat) => players[seat] === player)) {
      const key = `${deal} ${seat}`;
      const frames = !seatCosts.has(key) && (await gradedFrames({ record, deal }, seat, isWanted));
      if (!isWanted()) return;
      if (frames) seatCosts.set(key, costOf(frames));
      costs.push(seatCosts.get(key));
    }
    each.cost = costs.every((cost) => cost === null) ? null : costs.reduce((sum, cost) => sum + cost) / costs.length;
    node.querySelector(".cost").textContent = each.cost === null ? "–" : percent(each.cost);
    if (form.order.value === "cost") drawList();
  }
}

function drawList() {
  const byCost = (one, other) => (other.cost ?? -1) - (one.cost ?? -1);
  const rows = form.order.value === "cost" ? [...deals].sort(byCost) : deals;
  byId("deal-list").replaceChildren(...rows.map(({ node }) => node));
}

function row({ deal, broken, players, level, dealer, points, winner, seat, taken_back: takenBack, match_winner: matchWinner }) {
  const team = (seat) => [...new Set([players[seat % 2], players[(seat % 2) + 2]])].map((name) => agentLabel(name)).join(" + ");
  const lines = broken
    ? [words.brokenDeal(deal)]
    : [
        winner === null ? `${deal}. ${words.unfinished}` : words.dealLine(deal, level, points, winner === dealer % 2),
        words.defendAgainst(team(dealer), team(dealer + 1)),
        matchWinner !== null && words.matchEnds(team(matchWinner)),
        takenBack && words.takenBack,
      ];
  const open = () => {
    dialog.close();
    goToReplay(record, deal, seat ?? undefined);
  };
  const cost = !broken && seat !== null && element("b", "cost", "…");
  const kind = broken ? "broken" : matchWinner !== null && "ends-match";
  return element("li", kind, button("", open, lines.map((line) => line && element("span", "", line)), cost));
}

form.addEventListener("change", ({ target }) => (target === form.order ? drawList() : list(0)));
byId("more-deals").addEventListener("click", () => list(deals.length));
