// The dialog that starts a new match. It picks agents by their place in the server's menu, never by name.

import { get } from "./api.js";
import { agentLabel } from "./board.js";
import { byId, element } from "./dom.js";
import { presentTable, startMatch } from "./game.js";
import { inLanguage, words } from "./language.js";
import { presetOf } from "./rules-dialog.js";

const dialog = byId("match-dialog");
const form = dialog.querySelector("form");
let menu;

export async function openMatchDialog() {
  menu = await get("menu");
  const { players, rules } = presentTable() ?? (await get("table"));
  for (const [field, name] of [
    [form.partner, players[2]],
    [form.opponents, players[1]],
  ]) {
    field.replaceChildren(
      ...menu.agents.map((each, index) => new Option(agentLabel(each, menu.labels[index]), index, false, each === name)),
    );
  }
  form.preset.replaceChildren(
    ...[...Object.keys(menu.presets), "custom"].map((name) => new Option(words.presets[name], name)),
  );
  writeRules(rules);
  namePreset();
  dialog.showModal();
}

function checkbox(name, checked, value = "") {
  return Object.assign(element("input"), { type: "checkbox", name, checked, value });
}

function writeRules(rules) {
  const field = (name) => {
    const value = rules[name];
    const { label, choices } = menu.options[name];
    const title = element("span", "", inLanguage(label));
    if (typeof value === "boolean") return element("label", "", title, checkbox(name, value));
    if (Array.isArray(value)) {
      const ranks = choices.map(([rank]) =>
        element("label", "", checkbox(name, value.includes(rank), rank), rank),
      );
      return element("fieldset", "", element("legend", "", title), ranks);
    }
    const offered = choices.map(([each, both]) => new Option(inLanguage(both), each, false, each === String(value)));
    return element("label", "", title, Object.assign(element("select", "", offered), { name }));
  };
  byId("options").replaceChildren(
    ...menu.topics.flatMap(({ label, options }) => [element("h3", "", inLanguage(label)), ...options.map(field)]),
  );
}

function readRules() {
  const data = new FormData(form);
  const read = (name, like) =>
    typeof like === "boolean" ? data.has(name) : Array.isArray(like) ? data.getAll(name) : like.constructor(data.get(name));
  return Object.fromEntries(Object.entries(menu.presets.app).map(([name, like]) => [name, read(name, like)]));
}

const namePreset = () => (form.preset.value = presetOf(readRules(), menu.presets));

byId("options").addEventListener("change", namePreset);
form.preset.addEventListener("change", () => {
  if (form.preset.value === "custom") form.querySelector("details").open = true;
  else writeRules(menu.presets[form.preset.value]);
});
form.addEventListener("submit", ({ submitter }) => {
  if (submitter.value !== "start") return;
  startMatch({ partner: Number(form.partner.value), opponents: Number(form.opponents.value), rules: readRules() });
});
