// The dialog that lists the rules in force.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { inLanguage, words } from "./language.js";

export const presetOf = (rules, presets) =>
  Object.keys(presets).find((name) => JSON.stringify(presets[name]) === JSON.stringify(rules)) ?? "custom";

export async function openRulesDialog(rules) {
  const menu = await get("menu");
  const line = (name) => {
    const { label, choices } = menu.options[name];
    return element("div", "", element("dt", "", inLanguage(label)), element("dd", "", inWords(rules[name], choices)));
  };
  byId("rules-title").textContent = words.presets[presetOf(rules, menu.presets)];
  byId("rules-in-force").replaceChildren(
    ...menu.topics.flatMap(({ label, options }) => [element("h3", "", inLanguage(label)), element("dl", "", options.map(line))]),
  );
  byId("rules-dialog").showModal();
}

function inWords(value, choices) {
  if (typeof value === "boolean") return value ? words.yes : words.no;
  if (Array.isArray(value)) return value.join(", ") || words.none;
  return inLanguage(choices.find(([each]) => each === String(value))[1]);
}
