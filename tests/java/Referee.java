package shuangsheng;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Replays Python's deals in a {@link Match}, which is saved, restored and given wrong moves along the way. */
final class Referee {
    static Object replay(Map<?, ?> json) {
        Random random = new Random(0);
        List<Object> results = new ArrayList<>();
        Match match = null;
        for (Object each : JsonViews.list(json, "deals")) {
            Map<?, ?> deal = (Map<?, ?>) each;
            List<Card> deck = JsonViews.cards(deal, "deck");
            if (match == null) {
                List<?> levels = JsonViews.list(json, "levels");
                match = Match.startWith(
                        JsonViews.rules((Map<?, ?>) json.get("rules")), 0,
                        Rank.of((String) levels.get(0)), Rank.of((String) levels.get(1)),
                        JsonViews.number(deal, "first"), deal.get("dealer") == null, deck);
            } else {
                match.nextDeal(deck);
            }
            List<Integer> seats = new ArrayList<>();
            for (Object move : JsonViews.list(deal, "moves")) {
                if (random.nextInt(40) == 0) {
                    match = Match.restore(disturbed(match, random));
                }
                seats.add(match.seatToAct());
                match.move(match.seatToAct(), JsonViews.cards(move, "a move"));
            }
            match = Match.restore(disturbed(match, random));
            Object plays = match.plays().stream().map(play -> ViewWriter.names(play.cards())).collect(Collectors.toList());
            results.add(List.of(
                    seats, plays, match.dealer(), match.points(), match.score(0), match.nextDealer(), match.winner(),
                    List.of(Json.quote(match.levelOf(0).symbol()), Json.quote(match.levelOf(1).symbol()))));
        }
        return results;
    }

    /** The saved match, after a move that must change nothing. */
    private static String disturbed(Match match, Random random) {
        String saved = match.save();
        int seat = random.nextInt(4);
        List<Card> hand = match.hand(seat);
        List<Card> cards = hand.subList(random.nextInt(hand.size() + 1), hand.size());
        if (seat != match.seatToAct() || !match.view().isLegal(cards)) {
            try {
                match.move(seat, cards);
                throw new AssertionError("an illegal move was taken");
            } catch (IllegalMoveException refused) {
                if (!match.save().equals(saved)) {
                    throw new AssertionError(refused.reason() + " changed the match");
                }
            }
        }
        return saved;
    }
}
