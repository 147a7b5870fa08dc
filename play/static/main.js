// Start-up, and the switch between the game and a replay.

import { drawPrompt } from "./board.js";
import { byId, onPress } from "./dom.js";
import { gameKey, presentTable, refreshGame, startGame } from "./game.js";
import { applyLanguage, failureText, switchLanguage } from "./language.js";
import { openMatchDialog } from "./match-dialog.js";
import { openRecordsDialog } from "./records-dialog.js";
import { drawReplay, goToReplay, loadReplay, replayKey } from "./replay.js";

// The game waits while a dialog is open.
const openDialog = (opening) => opening.then(refreshGame, (failure) => drawPrompt(failureText(failure), true));

async function followAddress() {
  try {
    if (location.hash.includes("record=")) await loadReplay();
    else document.body.dataset.mode = "game";
  } catch (failure) {
    if (document.body.dataset.mode === "game") history.replaceState(null, "", location.pathname);
    await openDialog(openRecordsDialog(failureText(failure)));
  }
  refreshGame();
}

onPress(byId("new-match"), () => openDialog(openMatchDialog()));
onPress(byId("open-records"), () => openDialog(openRecordsDialog()));
onPress(byId("review"), () => goToReplay(presentTable().record, presentTable().deals));
onPress(byId("back"), () => (location.hash = ""));
byId("language").addEventListener("click", () => {
  switchLanguage();
  refreshGame();
  drawReplay();
});
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", refreshGame);
window.addEventListener("hashchange", followAddress);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog[open], input, select")) return;
  if ((document.body.dataset.mode === "game" ? gameKey : replayKey)(event)) event.preventDefault();
});

applyLanguage();
await followAddress();
startGame();
