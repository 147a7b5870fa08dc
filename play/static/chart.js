// The chance of winning through a deal, as one seat could judge it.

import { element } from "./dom.js";
import { words } from "./language.js";

const [WIDTH, HEIGHT, EDGE, REACH] = [280, 80, 5, 7];

const isError = (move) => ["inaccuracy", "mistake", "blunder"].includes(move?.grade);

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The other seats saw other cards, so their own figures would only make the line jump.
export function chart(frames, seat, present, onPick) {
  const chances = frames.map(({ move, scene }) =>
    move ? (move.seat === seat ? move.win_chance : null) : scene.result && Number(scene.result.scores[seat] > 0),
  );
  const known = [...chances.keys()].filter((index) => chances[index] !== null);
  if (known.length < 2) return null;
  const x = (index) => EDGE + (index * (WIDTH - 2 * EDGE)) / (frames.length - 1);
  const y = (index) => {
    const after = known.find((each) => each >= index) ?? known.at(-1);
    const before = known.findLast((each) => each <= index) ?? after;
    const chance = chances[before] + ((chances[after] - chances[before]) * (index - before)) / (after - before || 1);
    return EDGE + (1 - chance) * (HEIGHT - 2 * EDGE);
  };
  const line = [...frames.keys()].map((index) => `${x(index)},${y(index)}`).join(" ");
  // Only the seat's own errors, since a click leads to its own moves.
  const errors = known.filter((index) => isError(frames[index].move));
  const marks = errors.map((index) => shape("circle", { cx: x(index), cy: y(index), r: 4, class: frames[index].move.grade }));
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.chart(words.replaySeats[seat]) },
    shape("polygon", { points: `${x(0)},${HEIGHT} ${line} ${x(frames.length - 1)},${HEIGHT}` }),
    shape("line", { x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, class: "even" }),
    shape("polyline", { points: line }),
    shape("line", { x1: x(present), x2: x(present), y1: 0, y2: HEIGHT, class: "present" }),
    ...marks,
  );
  svg.addEventListener("click", ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const distance = (index) => Math.abs(x(index) - ((clientX - box.x) / box.width) * WIDTH);
    const nearest = (indices) => [...indices].sort((one, other) => distance(one) - distance(other))[0];
    onPick(nearest(errors.filter((index) => distance(index) < REACH)) ?? nearest(known));
  });
  return [element("h2", "", words.chart(words.replaySeats[seat])), svg];
}
