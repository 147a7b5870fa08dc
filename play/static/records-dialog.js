// The dialog that opens a record: one of the person's own games, or a file.

import { Failure, get, upload } from "./api.js";
import { button, byId, element } from "./dom.js";
import { failureText, words } from "./language.js";
import { goToReplay } from "./replay.js";

const dialog = byId("records-dialog");
let megabytes;

export async function openRecordsDialog(problem = "") {
  const listing = await get("records");
  ({ megabytes } = listing);
  const rows = listing.records.map(({ id, name }) =>
    element(
      "li",
      "",
      button("", () => open(id), name),
    ),
  );
  byId("saved").replaceChildren(...(rows.length ? rows : [element("li", "aside", words.noGames)]));
  byId("folder").textContent = words.savedIn(listing.folder);
  byId("record-error").textContent = problem;
  if (!dialog.open) dialog.showModal();
}

function open(id) {
  dialog.close();
  goToReplay(id, 1);
}

byId("record-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  try {
    if (file.size > megabytes * 2 ** 20) throw new Failure({ kind: "record", error: words.tooLarge(megabytes) });
    open((await upload(file)).id);
  } catch (failure) {
    byId("record-error").textContent = failureText(failure);
  }
  target.value = "";
});
