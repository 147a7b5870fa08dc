// Start-up, and the switch between the game and a replay.

import { openAnalysis } from "./analysis.js";
import { drawPrompt } from "./board.js";
import { openDealsDialog } from "./deals-dialog.js";
import { byId, onPress } from "./dom.js";
import { gameKey, presentTable, refreshGame, startGame, tryAgain } from "./game.js";
import { applyLanguage, failureText, switchLanguage } from "./language.js";
import { openMatchDialog } from "./match-dialog.js";
import { openRecordsDialog } from "./records-dialog.js";
import { drawReplay, goToReplay, loadReplay, presentPlace, replayKey } from "./replay.js";

// The game waits while a dialog is open.
const openDialog = (opening) => opening.then(refreshGame, (failure) => drawPrompt(failureText(failure), true));

async function followAddress() {
  try {
    if (location.hash.includes("record=")) await loadReplay();
    else document.body.dataset.mode = "game";
    if (location.hash.includes("hand=")) openAnalysis(new URLSearchParams(location.hash.slice(1)));
  } catch (failure) {
    history.replaceState(null, "", location.pathname);
    document.body.dataset.mode = "game";
    await openDialog(openRecordsDialog(failureText(failure)));
  }
  refreshGame();
}

onPress(byId("new-match"), () => openDialog(openMatchDialog()));
onPress(byId("open-records"), () => openDialog(openRecordsDialog()));
for (const node of document.querySelectorAll(".open-analysis")) onPress(node, () => openAnalysis());
onPress(byId("review"), () => goToReplay(presentTable().record, presentTable().recorded));
onPress(byId("open-deals"), () => openDialog(openDealsDialog(presentPlace().record)));
onPress(byId("try-again"), () => tryAgain(presentPlace()));
onPress(byId("back"), () => (location.hash = ""));
byId("language").addEventListener("click", () => {
  switchLanguage();
  refreshGame();
  drawReplay();
});
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", refreshGame);
window.addEventListener("hashchange", followAddress);
// A control that was used with the mouse gives up the focus, or the next Enter or arrow key would go to it.
const release = ({ target }) => target.closest("dialog, #hand") || target.closest("button, input, select")?.blur();
document.addEventListener("click", (event) => event.detail && !event.target.closest("select, #deal") && release(event), true);
let lastUsed = "pointer";
document.addEventListener("pointerdown", () => (lastUsed = "pointer"));
document.addEventListener("change", (event) => lastUsed === "pointer" && release(event));
document.addEventListener("keydown", (event) => {
  lastUsed = "keyboard";
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog[open], select")) return;
  if ((document.body.dataset.mode === "game" ? gameKey : replayKey)(event)) event.preventDefault();
});

applyLanguage();
startGame();
followAddress();
