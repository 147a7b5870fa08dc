// The dialog that opens a record: one of the person's own games, or a file.

import { Failure, get, upload } from "./api.js";
import { agentLabel } from "./board.js";
import { button, byId, element } from "./dom.js";
import { failureText, words } from "./language.js";
import { goToReplay } from "./replay.js";

const dialog = byId("records-dialog");
let megabytes;

export async function openRecordsDialog(problem = "") {
  const listing = await get("records");
  ({ megabytes } = listing);
  const rows = (saved) => listing.records.filter((each) => each.saved === saved).map(row);
  byId("opened").replaceChildren(...rows(false));
  byId("opened-title").hidden = !rows(false).length;
  byId("saved").replaceChildren(...(rows(true).length ? rows(true) : [element("li", "aside", words.noGames)]));
  byId("folder").textContent = words.savedIn(listing.folder);
  byId("record-error").textContent = problem;
  if (!dialog.open) dialog.showModal();
}

function row({ id, name, date, deals, players, labels, levels, winner }) {
  const who = (seat) => agentLabel(players[seat], labels[seat]);
  const team = (seat) => [...new Set([who(seat), who(seat + 2)])].join(" + ");
  const standing = levels && (winner === null ? levels.join(" : ") : words.matchWinner(team(winner)));
  const lines = date ? [[date, words.dealCount(deals), standing].filter(Boolean).join(" · "), words.versus(team(0), team(1))] : [name];
  return element("li", "", button("", () => open(id), lines.map((line) => element("span", "", line))));
}

function open(id) {
  dialog.close();
  goToReplay(id, 1);
}

byId("record-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  try {
    if (file.size > megabytes * 2 ** 20) throw new Failure({ kind: "large", megabytes });
    open((await upload(file)).id);
  } catch (failure) {
    byId("record-error").textContent = failureText(failure);
  }
  target.value = "";
});
