// Start-up, and the switch between the game, a replay and a position to analyse.

import { drawAnalysis, goToAnalysis, loadAnalysis } from "./analysis.js";
import { drawPrompt } from "./board.js";
import { openDealsDialog } from "./deals-dialog.js";
import { byId, onPress, wantedMode } from "./dom.js";
import { gameKey, presentTable, refreshGame, startGame, tryAgain } from "./game.js";
import { applyLanguage, failureText, switchLanguage } from "./language.js";
import { openMatchDialog } from "./match-dialog.js";
import { openRecordsDialog } from "./records-dialog.js";
import { drawReplay, goToReplay, loadReplay, presentPlace, presentRules, replayKey } from "./replay.js";
import { openRulesDialog } from "./rules-dialog.js";

// The game waits while a dialog is open.
const openDialog = (opening) => opening.then(refreshGame, (failure) => drawPrompt(failureText(failure), true));

async function followAddress() {
  try {
    document.body.dataset.mode = wantedMode();
    await { replay: loadReplay, analysis: loadAnalysis }[wantedMode()]?.();
  } catch (failure) {
    history.replaceState(null, "", location.pathname);
    document.body.dataset.mode = "game";
    await openDialog(openRecordsDialog(failureText(failure)));
  }
  refreshGame();
}

onPress(byId("new-match"), () => openDialog(openMatchDialog()));
onPress(byId("open-records"), () => openDialog(openRecordsDialog()));
onPress(byId("open-analysis"), goToAnalysis);
onPress(byId("open-rules"), () => {
  const rules = wantedMode() === "replay" ? presentRules() : presentTable()?.rules;
  if (rules) openDialog(openRulesDialog(rules));
});
onPress(byId("review"), () => goToReplay(presentTable().record, presentTable().recorded));
onPress(byId("open-deals"), () => openDialog(openDealsDialog(presentPlace().record)));
onPress(byId("try-again"), () => tryAgain(presentPlace()));
onPress(byId("back"), () => (location.hash = ""));
byId("language").addEventListener("click", () => {
  switchLanguage();
  refreshGame();
  drawReplay();
  drawAnalysis();
});
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", refreshGame);
window.addEventListener("hashchange", followAddress);
// A control that was used with the mouse gives up the focus, or the next Enter or arrow key would go to it.
const release = ({ target }) => target.closest("dialog, #hand") || target.closest("button, input, select")?.blur();
document.addEventListener("click", (event) => event.detail && !event.target.closest("select, #deal, #paste") && release(event), true);
let lastUsed = "pointer";
document.addEventListener("pointerdown", () => (lastUsed = "pointer"));
document.addEventListener("change", (event) => lastUsed === "pointer" && release(event));
document.addEventListener("keydown", (event) => {
  lastUsed = "keyboard";
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog[open], select")) return;
  if ({ game: gameKey, replay: replayKey }[document.body.dataset.mode]?.(event)) event.preventDefault();
});

applyLanguage();
startGame();
followAddress();
