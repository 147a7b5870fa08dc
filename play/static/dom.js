// Building the page. Strings always become text nodes, so a name in a record can never become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  onPress(node, onClick);
  return node;
}

// The second click of a double click would land on whatever the first one brought up.
export function onPress(node, action) {
  node.addEventListener("click", (event) => event.detail > 1 || action());
}

// Rebuild a node only when its subject has changed, so that focus stays and animations run once.
export function redraw(node, subject, build) {
  const key = JSON.stringify([document.documentElement.lang, document.body.dataset.mode, subject]);
  if (node.drawn === key) return;
  node.drawn = key;
  node.replaceChildren(...[build()].flat().filter(Boolean));
}

// The address says what the page shows.
export const address = () => new URLSearchParams(location.hash.slice(1));
export const wantedMode = () => (address().has("record") ? "replay" : location.hash.includes("=") ? "analysis" : "game");

// A browser may forbid storage; then a setting lasts until the page is closed.
export function recall(name, storage = "localStorage") {
  try {
    return window[storage].getItem(name);
  } catch {
    return null;
  }
}

export function remember(name, value, storage = "localStorage") {
  try {
    window[storage].setItem(name, value);
  } catch {
    // See `recall`.
  }
}
