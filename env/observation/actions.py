"""Writes what an observation says of each allowed action. The other columns stay 0."""

from ..engine.bits import Cards, count, either, has, load, lowest, plus_card, size, within
from ..engine.cards import (
    ALL_SLOTS,
    FIRST_LEVEL_SLOT,
    JOKERS,
    LEVEL_CARDS,
    LITTLE_JOKER,
    ONE_SUIT,
    SLOTS,
    SUIT_LENGTH,
    TRUMPS,
    above,
    fives_in,
    fives_of_each,
    higher_and_lower,
    step_of,
    suit_in,
    suit_of,
    suit_slots,
    top_step,
)
from ..engine.jit import inlined_rule, rule, writer
from ..engine.memory import write_copies, write_marks
from ..engine.shapes import first_part, tractor_at
from ..engine.state import BID, DONE, PLAY, Sight
from ..engine.table import unpicked_cards
from ..engine.tells import winning_slots
from .groups import GroupRecord
from .lanes import Lanes, row
from .odds import Odds, chance_to_win
from .outlook import chance_to_fail, follow_threats, lead_threats, reachable_strength, tractor_through

RASH_CHANCE = 102  # of 255, for a throw to fail. It is below a half, since the odds are rough


@rule
def chance_byte(chance: float) -> int:
    return int(chance * 255 + 0.5)


@writer
def write_actions(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, picked = sight.table, load(sight.picked)
    if not sight.allowed:
        return
    if has(sight.allowed, DONE):
        out.action_is_done[DONE] = 1
        out.action_suit[DONE] = suit_in(table, picked) if picked.one else TRUMPS
    write_cards(sight, odds, out)
    if table.phase == BID:
        write_bids(sight, out)
    elif table.phase == PLAY:
        if table.plays & 3:
            write_follows(sight, odds, out)
        else:
            write_leads(sight, odds, out)


@inlined_rule
def with_action(picked: Cards, action: int) -> Cards:
    return picked if action == DONE else plus_card(picked, action)


@writer
def write_cards(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, hand, unseen = sight.table, load(sight.hand), load(odds.unseen)
    cards, own = sight.allowed & ALL_SLOTS, unpicked_cards(sight)
    write_copies(out.action_points, within(fives_of_each(table), cards))
    write_marks(out.action_is_trump, cards & suit_slots(table, TRUMPS), 1)
    write_marks(out.action_paired, cards & hand.two, 1)
    write_marks(out.action_ends_pair, cards & sight.picked[0], 1)
    write_marks(out.action_twin_unseen, cards & unseen.one, 1)
    left = cards
    while left:
        slot = lowest(left)
        left &= left - 1
        higher, lower = higher_and_lower(table, slot)
        out.action_suit[slot], out.action_step[slot] = suit_of(table, slot), step_of(table, slot)
        out.action_is_master[slot] = unseen.one & higher == 0
        out.action_unseen_above[slot] = size(within(unseen, higher))
        out.action_unseen_pairs_above[slot] = count(unseen.two & higher)
        out.action_own_above[slot] = size(within(own, higher))
        out.action_own_below[slot] = size(within(own, lower))
    left = cards & hand.two
    while left:
        out.action_tractor[lowest(left)] = count(tractor_through(table, hand, lowest(left)))
        left &= left - 1


@inlined_rule
def write_threats(out: GroupRecord, action: int, can_beat: Lanes) -> int:
    """Write the threats to a move that is the best so far, and return its `action_win_chance`."""
    octets, win_chance = can_beat * 255 + 0.5, chance_byte(chance_to_win(True, can_beat))
    for place in range(3):
        out.action_threats[place, action] = int(octets[place])
    out.action_win_chance[action] = win_chance
    return win_chance


@writer
def write_gains(sight: Sight, out: GroupRecord, actions: int, worst: int) -> None:
    """Write how far some actions' `action_win_chance` is above `worst`, the lowest of all."""
    at_stake = sight.table.trick_points // 5 + fives_in(sight.table, load(sight.picked)) + 1
    while actions:
        action = lowest(actions)
        actions &= actions - 1
        gain = out.action_win_chance[action] - worst
        out.action_win_gain[action] = gain
        out.action_stake[action] = min(255, gain * (at_stake + out.action_points[action]) >> 4)


@writer
def write_follows(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, hand, picked, allowed = sight.table, load(sight.hand), load(sight.picked), sight.allowed
    can_beat = row(odds.winner_threats, 0)
    for place in range(3):
        write_marks(out.action_threats[place], allowed, chance_byte(can_beat[place]))
    unchanged = chance_byte(chance_to_win((table.winner - sight.seat) & 1 == 0, can_beat))
    write_marks(out.action_win_chance, allowed, unchanged)
    led = suit_slots(table, table.lead_suit)
    left = allowed & (led if hand.one & led else suit_slots(table, TRUMPS)) | allowed & 1 << DONE
    if table.lead_size == 1 and not picked.one:
        left &= winning_slots(table, hand.one & led != 0)
    winners, worst = 0, 255
    while left:
        action = lowest(left)
        left &= left - 1
        reach = reachable_strength(table, hand, with_action(picked, action))
        if reach > table.winning_strength:
            worst = min(worst, write_threats(out, action, follow_threats(sight, odds, reach)))
            out.action_takes_lead[action] = 1
            out.action_cheaper_winners[action] = count(winners)
            winners |= 1 << action
    if winners:
        worst = worst if winners == allowed else min(worst, unchanged)
        write_gains(sight, out, winners if worst == unchanged else allowed, worst)


@inlined_rule
def lead_with(sight: Sight, action: int) -> Cards:
    """The lead that an action is judged by."""
    table, chosen = sight.table, with_action(load(sight.picked), action)
    if table.throws or count(chosen.one) < 2:
        return chosen
    # Two different cards can only become a tractor: judge the shortest that holds them.
    low, top = lowest(chosen.one), top_step(table, chosen.one)
    pairs = sight.hand[1] & suit_slots(table, suit_of(table, low))
    pairs = tractor_at(table, pairs, top, top - step_of(table, low) + 1)
    return Cards(pairs, pairs)


@writer
def write_leads(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, hand, left, worst = sight.table, load(sight.hand), sight.allowed, 255
    while left:
        action = lowest(left)
        left &= left - 1
        chosen = lead_with(sight, action)
        worst = min(worst, write_threats(out, action, lead_threats(sight, odds, chosen)))
        out.action_fail_chance[action] = fail_byte(sight, odds, chosen)
        out.action_long_win_chance[action] = out.action_win_chance[action]
        out.action_long_fail_chance[action] = out.action_fail_chance[action]
    # The pairs have a loop of their own, since the processor could not predict which cards they are.
    left = sight.allowed & hand.two
    while left:
        action = lowest(left)
        left &= left - 1
        chosen, tractor = lead_with(sight, action), tractor_through(table, hand, action)
        longer = either(chosen, Cards(tractor, tractor))
        if size(longer) > size(chosen):
            out.action_long_win_chance[action] = chance_byte(chance_to_win(True, lead_threats(sight, odds, longer)))
            out.action_long_fail_chance[action] = fail_byte(sight, odds, longer)
    write_gains(sight, out, sight.allowed, worst)


@rule
def fail_byte(sight: Sight, odds: Odds, lead: Cards) -> int:
    return chance_byte(chance_to_fail(sight, odds, lead)) if sight.table.throws and size(lead) > 1 else 0


@writer
def write_bids(sight: Sight, out: GroupRecord) -> None:
    hand, left = load(sight.hand), sight.allowed
    while left:
        action = lowest(left)
        left &= left - 1
        chosen, slots = with_action(load(sight.picked), action), LEVEL_CARDS | JOKERS
        if not chosen.one:
            slots = suit_slots(sight.table, TRUMPS)
        elif lowest(chosen.one) < LITTLE_JOKER:
            slots |= ONE_SUIT << (SUIT_LENGTH * (lowest(chosen.one) - FIRST_LEVEL_SLOT))
        trumps = within(hand, slots)
        out.action_bid_trumps[action] = size(trumps)
        out.action_bid_pairs[action] = count(trumps.two)
        out.action_bid_surplus[action] = max(0, 4 * size(trumps) - 4 * size(hand) * count(slots) // SLOTS)


@writer
def write_rash_throws(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    """A card is rash only if its whole pair or tractor is too. If every action is rash, none is marked."""
    table, picked, rash, left, limit = sight.table, load(sight.picked), 0, sight.allowed, RASH_CHANCE
    if table.phase != PLAY or table.plays & 3 or not picked.one:
        return
    suit = suit_in(table, picked)
    # The odds do not know that a failed throw proves a higher card or pair, so in its suit any risk is too much.
    for trick in range(table.plays // 4):
        if table.failed_throws[trick, 0] & suit_slots(table, suit):
            limit = 1
    # Nor do they count a pair of which one card was shown.
    half_shown = 0
    for place in range(3):
        if chance_byte(odds.share[suit, place]) >= limit:
            half_shown |= odds.known[place, 0] & odds.hidden[0]
    while left:
        action = lowest(left)
        left &= left - 1
        chosen, tractor = with_action(picked, action), tractor_through(table, load(sight.hand), action)
        lead = either(chosen, Cards(tractor, tractor))
        outranked = lead.two != 0 and half_shown & above(table, suit, step_of(table, lowest(lead.two))) != 0
        risky = fail_byte(sight, odds, chosen) >= limit and (not tractor or fail_byte(sight, odds, lead) >= limit)
        rash |= (risky or (outranked and size(first_part(table, lead)) < size(lead))) << action
    if rash != sight.allowed:
        write_marks(out.action_is_rash, rash, 1)
