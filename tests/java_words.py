"""Writes the Java library's `Words.java`: `python tests/java_words.py`.

The source is all ASCII, so that it compiles under any system's default encoding.
"""

import json

from paths import ROOT

from shuangsheng.agents.reason_words import DRAWBACKS, ESTIMATES, JOKERS, SHAPES, SIGNS, SUITS, WORDS

PATH = ROOT / "export" / "android" / "src" / "shuangsheng" / "Words.java"
REFUSALS = {
    "over": ("The deal is over.", "这一局已经结束了。"),
    "out_of_turn": ("It is not your turn.", "还没轮到你。"),
    "not_held": ("You do not hold those cards.", "你手里没有这些牌。"),
    "bid_opening": ("That cannot open the bidding. Show only one level card.", "不能这样亮主，请只亮一张级牌。"),
    "bid_own": ("You cannot counter your own bid.", "不能反自己亮的主。"),
    "bid_stronger": ("A counter-bid is a stronger pair of level cards or jokers.", "反主要用更大的一对级牌或一对王。"),
    "bury_count": ("Bury exactly 8 cards.", "要正好扣 8 张底牌。"),
    "lead_empty": ("Lead at least one card.", "至少要出一张牌。"),
    "lead_one_suit": ("A lead is all of one suit.", "领出的牌必须是同一门花色。"),
    "lead_shape": ("Lead a single card, a pair or a tractor.", "只能领出单张、对子或拖拉机。"),
    "follow_count": ("Play as many cards as were led.", "跟牌的张数要和领出的一样。"),
    "follow_suit": ("You must follow the suit that was led.", "有领出的花色就必须跟。"),
    "follow_pairs": ("You must play your pairs of that suit.", "有这门花色的对子就必须跟对子。"),
    "follow_tractor": ("You must play your best tractor of that suit.", "有这门花色的拖拉机就必须跟拖拉机。"),
    "host": ("This table's rules do not allow that.", "本桌的规则不允许这样出。"),
}
TEMPLATE = """package shuangsheng;

import java.util.Arrays;
import java.util.List;

/** What the library says, in English and Chinese. The Python project's tests/java_words.py writes this file. */
final class Words {
    static final List<String> ESTIMATES = Arrays.asList(%s);
    static final List<String> DRAWBACKS = Arrays.asList(%s);
    private static final String[][] ROWS = {
%s
    };

    private Words() {}

    /** The language is 0 for English, and 1 for Chinese. */
    static String of(String code, int language) {
        for (String[] row : ROWS) {
            if (row[0].equals(code)) {
                return row[1 + language];
            }
        }
        throw new AssertionError(code);
    }
}
"""


def java_source() -> str:
    words = SUITS | SHAPES | JOKERS | {f"sign_{suit}": (sign, sign) for suit, sign in SIGNS.items()} | WORDS | REFUSALS
    rows = "\n".join(f"        {{{json.dumps([code, *said])[1:-1]}}}," for code, said in words.items())
    return TEMPLATE % (json.dumps(ESTIMATES)[1:-1], json.dumps(DRAWBACKS)[1:-1], rows)


if __name__ == "__main__":
    PATH.write_text(java_source(), newline="\n")
