// The chance of winning through a deal, as one seat could judge it.

import { percent } from "./cards.js";
import { element } from "./dom.js";
import { words } from "./language.js";

const [WIDTH, HEIGHT, REACH] = [280, 96, 7];
const [LEFT, RIGHT, TOP, BOTTOM] = [34, WIDTH - 5, 6, HEIGHT - 16]; // of the plot, which leaves room for the scales
const TRICKS_APART = 5; // on the lower scale

const height = (chance) => BOTTOM - chance * (BOTTOM - TOP);
const isError = (move) => ["inaccuracy", "mistake", "blunder"].includes(move?.grade);

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The chances stand on the left, and the numbers of some tricks below.
function scales(frames, x) {
  const leads = [...frames.keys()].filter((index) => frames[index].move?.ask === "play").filter((_, play) => play % 4 === 0);
  return [
    ...[0, 0.5, 1].flatMap((chance) => [
      shape("line", { x1: LEFT, x2: RIGHT, y1: height(chance), y2: height(chance), class: "grid" }),
      shape("text", { x: LEFT - 4, y: height(chance) + 3, "text-anchor": "end" }, percent(chance)),
    ]),
    shape("text", { x: 0, y: HEIGHT - 2 }, words.tricks),
    ...leads.flatMap((index, before) =>
      before && (before + 1) % TRICKS_APART ? [] : shape("text", { x: x(index), y: HEIGHT - 2, "text-anchor": "middle" }, before + 1),
    ),
  ];
}

// The line through the known chances, and straight between them.
function curve(chances, known, x) {
  const points = known.map((index) => [x(index), height(chances[index])]);
  const line = [[LEFT, points[0][1]], ...points].join(" ");
  return [shape("polygon", { points: `${LEFT},${BOTTOM} ${line} ${points.at(-1)[0]},${BOTTOM}` }), shape("polyline", { points: line })];
}

// The other seats saw other cards, so their own figures would only make the line jump.
export function chart(frames, seat, present, onPick) {
  const chances = frames.map(({ move, scene }) =>
    move ? (move.seat === seat ? move.win_chance : null) : scene.result && Number(scene.result.scores[seat] > 0),
  );
  const known = [...chances.keys()].filter((index) => chances[index] !== null);
  const x = (index) => LEFT + (index * (RIGHT - LEFT)) / (frames.length - 1 || 1);
  // Only the seat's own errors, since a click leads to its own moves.
  const errors = known.filter((index) => isError(frames[index].move));
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.chart(words.replaySeats[seat]) },
    ...scales(frames, x),
    ...(known.length > 1 ? curve(chances, known, x) : []),
    shape("line", { x1: x(present), x2: x(present), y1: TOP, y2: BOTTOM, class: "present" }),
    ...errors.map((index) => shape("circle", { cx: x(index), cy: height(chances[index]), r: 4, class: frames[index].move.grade })),
  );
  svg.addEventListener("click", ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const distance = (index) => Math.abs(x(index) - ((clientX - box.x) / box.width) * WIDTH);
    const nearest = (indices) => [...indices].sort((one, other) => distance(one) - distance(other))[0];
    onPick(nearest(errors.filter((index) => distance(index) < REACH)) ?? nearest(known.length > 1 ? known : frames.keys()));
  });
  return [element("h2", "", words.chart(words.replaySeats[seat])), svg];
}
