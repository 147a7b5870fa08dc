// The page's language: the browser's, until the switch is used.

import { recall, remember } from "./dom.js";
import en from "./words-en.js";
import zh from "./words-zh.js";

const WORDS = { en, zh };
const preferred = navigator.languages.map((tag) => tag.slice(0, 2).toLowerCase());
let language = [recall("language"), ...preferred, "en"].find((tag) => Object.hasOwn(WORDS, tag));

export let words = WORDS[language];

export function applyLanguage() {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = words[node.dataset.word];
  for (const node of document.querySelectorAll("[data-label]"))
    node.setAttribute("aria-label", words[node.dataset.label]);
  document.getElementById("language").textContent = words.otherLanguage;
}

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  words = WORDS[language];
  remember("language", language);
  applyLanguage();
}

// For words that the server sends in both languages.
export const inLanguage = (both) => both[language];

export const failureText = (failure) => (words.failures[failure.kind] ?? words.failures.request)(failure);
