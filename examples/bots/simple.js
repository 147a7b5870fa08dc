// A bot that knows no rules: it picks among the view's `legal` moves.
// shuangsheng evaluate "cmd:node examples/bots/simple.js" random --deals 20

const readline = require("node:readline");

const RANKS = ["2", "3", "4", "6", "7", "8", "9", "J", "5", "Q", "10", "K", "A"]; // cheapest to part with first

function worth(view, card) {
  if (card === "LJ" || card === "BJ" || card.slice(1) === view.level) return 30;
  return RANKS.indexOf(card.slice(1)) + (card[0] === view.trump ? 13 : 0);
}

function choose(view) {
  const leading = view.ask === "play" && view.plays.length % 4 === 0;
  const sign = leading || view.ask === "bid" ? 1 : -1; // lead and bid the dearest cards; else give the cheapest
  const liking = (cards) => sign * cards.reduce((sum, card) => sum + worth(view, card), 0);
  return view.legal.reduce((best, cards) => (liking(cards) > liking(best) ? cards : best));
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    console.log(JSON.stringify({ cards: choose(JSON.parse(line)) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
});
