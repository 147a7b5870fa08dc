// The advisor's grades for a recorded deal. Each seat takes the server a search, so they are fetched one at a time.

import { get, lane } from "./api.js";

const inTurn = lane();

// A seat's graded frames, or nothing if they are no longer wanted when their turn comes.
export const gradedFrames = (place, seat, isWanted) =>
  inTurn(async () => (isWanted() ? (await get("replay/grades", { ...place, seat })).frames : null));

// The chance of winning that some moves gave up. It is null if none has a cost, as with an advisor that cannot search.
export function costOf(frames) {
  const costs = frames.map(({ move }) => move.cost).filter((cost) => cost !== null);
  return costs.length ? costs.reduce((sum, cost) => sum + cost) : null;
}
