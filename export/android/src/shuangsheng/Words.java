package shuangsheng;

import java.util.Arrays;
import java.util.List;

/** What the library says, in English and Chinese. The Python project's tests/java_words.py writes this file. */
final class Words {
    static final List<String> ESTIMATES = Arrays.asList("throw_may_fail", "last_trick_share", "this_trick_share", "nets_more", "nets_less", "for_levels", "for_match", "nothing_better", "does_better", "does_worse");
    static final List<String> DRAWBACKS = Arrays.asList("throw_may_fail", "risks_points", "gives_points", "loses_points", "cannot_win", "buries_points");
    private static final String[][] ROWS = {
        {"S", "spades", "\u9ed1\u6843"},
        {"H", "hearts", "\u7ea2\u6843"},
        {"C", "clubs", "\u6885\u82b1"},
        {"D", "diamonds", "\u65b9\u5757"},
        {"T", "trumps", "\u4e3b\u724c"},
        {"card", "card", "\u5355\u5f20"},
        {"pair", "pair", "\u5bf9\u5b50"},
        {"tractor", "tractor", "\u62d6\u62c9\u673a"},
        {"throw", "throw", "\u7529\u724c"},
        {"LJ", "little joker", "\u5c0f\u738b"},
        {"BJ", "big joker", "\u5927\u738b"},
        {"sign_S", "\u2660", "\u2660"},
        {"sign_H", "\u2665", "\u2665"},
        {"sign_C", "\u2663", "\u2663"},
        {"sign_D", "\u2666", "\u2666"},
        {"only_move", "It is the only legal move.", "\u53ea\u80fd\u8fd9\u6837\u51fa\u3002"},
        {"empties_suit", "This empties your {suit}.", "\u8fd9\u6837\u5c31\u6ca1\u6709{suit}\u4e86\u3002"},
        {"bid_trumps", "You would have {trumps} among {cards}.", "\u8fd9\u6837\u4f60\u7684 {total} \u5f20\u724c\u91cc\u6709 {count} \u5f20\u4e3b\u724c\u3002"},
        {"bid_deals", "The first bid makes you the dealer.", "\u5148\u4eae\u4e3b\u5c31\u7531\u4f60\u5750\u5e84\u3002"},
        {"bid_deals_so_far", "You are the dealer unless somebody outbids you.", "\u6ca1\u4eba\u53cd\u4e3b\u5c31\u7531\u4f60\u5750\u5e84\u3002"},
        {"bid_takes_kitty", "You take the buried cards, and bury eight.", "\u4f60\u62ff\u8d77\u5e95\u724c\uff0c\u91cd\u65b0\u6263\u516b\u5f20\u3002"},
        {"pass_trumps", "You already have {trumps} among {cards}.", "\u6309\u73b0\u5728\u7684\u4e3b\uff0c\u4f60\u7684 {total} \u5f20\u724c\u91cc\u6709 {count} \u5f20\u4e3b\u724c\u3002"},
        {"pass_waits", "You have {count} more to draw.", "\u4f60\u8fd8\u8981\u518d\u6478 {count} \u5f20\u724c\u3002"},
        {"pass_flips", "If nobody bids, the kitty's first card names the trump.", "\u65e0\u4eba\u4eae\u4e3b\u5c31\u7ffb\u5e95\u724c\u5b9a\u4e3b\u3002"},
        {"pass_no_trump", "If nobody bids, there is no trump suit.", "\u65e0\u4eba\u4eae\u4e3b\u5c31\u6253\u65e0\u4e3b\u3002"},
        {"buries_to_win", "This buries {points} points, which are yours if you take the last trick.", "\u6263\u4e0b\u4e86 {points} \u5206\uff0c\u62a0\u5e95\u5c31\u5f52\u4f60\u65b9\u3002"},
        {"buries_points", "This buries {points} points, so win the last trick.", "\u6263\u4e0b\u4e86 {points} \u5206\uff0c\u8981\u4fdd\u4f4f\u6700\u540e\u4e00\u58a9\u3002"},
        {"buries_no_points", "No points are buried.", "\u5e95\u724c\u91cc\u6ca1\u6709\u5206\u3002"},
        {"keeps_trumps", "You keep all your trumps.", "\u4e3b\u724c\u5168\u90e8\u7559\u5728\u624b\u91cc\u3002"},
        {"unbeatable", "Nobody can beat this {shape}.", "\u8fd9\u624b{shape}\u6ca1\u4eba\u80fd\u538b\u3002"},
        {"top_of_suit", "Only trumps could beat this {shape}.", "\u8fd9\u624b{shape}\u5728\u672c\u95e8\u6ca1\u4eba\u80fd\u538b\uff0c\u53ea\u6015\u88ab\u6bd9\u3002"},
        {"throw_stands", "This throw cannot fail.", "\u8fd9\u624b\u7529\u724c\u4e00\u5b9a\u80fd\u7529\u6210\u3002"},
        {"throw_may_fail", "This throw may fail: about {percent}% of the time.", "\u8fd9\u624b\u7529\u724c\u53ef\u80fd\u5931\u8d25\uff0c\u4f30\u8ba1\u7ea6 {percent}%\u3002"},
        {"partner_void", "Your partner has no {suit}.", "\u5bf9\u5bb6\u6ca1\u6709{suit}\u4e86\u3002"},
        {"next_seat_void", "The next seat has no {suit}.", "\u4e0b\u5bb6\u6ca1\u6709{suit}\u4e86\u3002"},
        {"last_seat_void", "The seat before you has no {suit}.", "\u4e0a\u5bb6\u6ca1\u6709{suit}\u4e86\u3002"},
        {"draws_trumps", "This draws trumps.", "\u8c03\u4e3b\u3002"},
        {"draws_pairs", "Whoever holds a pair of {suit} must play one.", "\u6709{suit}\u5bf9\u5b50\u7684\u4eba\u5fc5\u987b\u8ddf\u5bf9\u5b50\u3002"},
        {"risks_no_points", "It puts no points of yours at risk.", "\u8fd9\u624b\u724c\u4e0d\u5e26\u5206\uff0c\u4e0d\u6015\u4e22\u5206\u3002"},
        {"risks_points", "It puts {points} points at risk.", "\u8fd9\u624b\u724c\u5e26 {points} \u5206\uff0c\u6709\u4e22\u5206\u7684\u98ce\u9669\u3002"},
        {"cashes_points", "If nobody beats it, your {points} points are safe.", "\u53ea\u8981\u4e0d\u88ab\u538b\uff0c\u8fd9 {points} \u5206\u5c31\u5f52\u4f60\u65b9\u3002"},
        {"reaches_80", "This brings your team to {points} points or more.", "\u8fd9\u4e00\u58a9\u8ba9\u4f60\u65b9\u5f97\u5230 {points} \u5206\u4ee5\u4e0a\u3002"},
        {"takes_trick", "This takes the trick, with {points} points.", "\u62ff\u4e0b\u8fd9\u4e00\u58a9\uff0c\u5171 {points} \u5206\u3002"},
        {"takes_lead", "This is the best play so far.", "\u8fd9\u624b\u724c\u76ee\u524d\u6700\u5927\u3002"},
        {"ruffs", "You have no {suit}, so you can trump.", "\u4f60\u6ca1\u6709{suit}\u4e86\uff0c\u53ef\u4ee5\u7528\u4e3b\u724c\u6bd9\u3002"},
        {"feeds_partner", "Your partner holds the trick, so feed it {points} points.", "\u5bf9\u5bb6\u76ee\u524d\u6700\u5927\uff0c\u7ed9\u5bf9\u5bb6\u52a0 {points} \u5206\u3002"},
        {"partner_holds", "Your partner already holds the trick.", "\u5bf9\u5bb6\u76ee\u524d\u6700\u5927\uff0c\u4e0d\u5fc5\u53bb\u538b\u3002"},
        {"cannot_win", "You cannot beat the best play so far.", "\u4f60\u538b\u4e0d\u8fc7\u76ee\u524d\u6700\u5927\u7684\u724c\u3002"},
        {"gives_no_points", "This gives the other team no points.", "\u4e0d\u7ed9\u5bf9\u65b9\u9001\u5206\u3002"},
        {"gives_points", "The other team holds the trick, and may get these {points} points.", "\u5bf9\u65b9\u76ee\u524d\u6700\u5927\uff0c\u8fd9 {points} \u5206\u53ef\u80fd\u88ab\u62ff\u8d70\u3002"},
        {"loses_points", "The other team takes these {points} points.", "\u8fd9 {points} \u5206\u4f1a\u88ab\u5bf9\u65b9\u62ff\u8d70\u3002"},
        {"leaves_lead", "It leaves the lead with your partner.", "\u628a\u51fa\u724c\u6743\u7559\u7ed9\u5bf9\u5bb6\u3002"},
        {"keeps_tractor", "It keeps your tractor of {suit}.", "\u4fdd\u7559{suit}\u7684\u62d6\u62c9\u673a\u3002"},
        {"keeps_pair", "It keeps your pair of {card}.", "\u4fdd\u7559\u4e00\u5bf9{card}\u3002"},
        {"keeps_last_trump", "It keeps your last trump.", "\u7559\u4f4f\u6700\u540e\u7684\u4e3b\u724c\u3002"},
        {"saves_entry", "It saves {card}, your only top card, to get the lead with.", "\u7559\u7740{card}\uff0c\u8fd9\u662f\u4f60\u552f\u4e00\u80fd\u4e0a\u624b\u7684\u5927\u724c\u3002"},
        {"keeps_master", "It keeps {card}, which no other seat tops in its suit.", "\u7559\u7740{card}\uff0c\u522b\u4eba\u5728\u672c\u95e8\u6ca1\u6709\u66f4\u5927\u7684\u3002"},
        {"keeps_more_trumps", "It keeps more trumps.", "\u591a\u7559\u4e3b\u724c\u3002"},
        {"keeps_higher", "It keeps the higher {card}.", "\u7559\u4e0b\u8f83\u5927\u7684{card}\u3002"},
        {"nets_more", "In the playouts, the next tricks go about {points} points better.", "\u6a21\u62df\u4e2d\uff0c\u63a5\u4e0b\u6765\u51e0\u58a9\u7ea6\u591a\u8d5a {points} \u5206\u3002"},
        {"for_levels", "It gives up some chance of winning, for more levels.", "\u5c11\u4e00\u70b9\u80dc\u7387\uff0c\u6362\u53d6\u591a\u5347\u7ea7\u3002"},
        {"for_match", "It gives up some chance in this deal, for a better chance of the match.", "\u8fd9\u4e00\u5c40\u5c11\u4e00\u70b9\u80dc\u7387\uff0c\u4f46\u5bf9\u6574\u573a\u6bd4\u8d5b\u66f4\u6709\u5229\u3002"},
        {"nothing_better", "In the playouts, no other move here does better.", "\u6a21\u62df\u4e2d\uff0c\u8fd9\u91cc\u6ca1\u6709\u66f4\u597d\u7684\u51fa\u6cd5\u3002"},
        {"does_better", "In the playouts, it does better than the first hint.", "\u6a21\u62df\u4e2d\uff0c\u5b83\u6bd4\u7b2c\u4e00\u6761\u63d0\u793a\u66f4\u597d\u3002"},
        {"overtakes_partner", "It takes the lead from your partner.", "\u4f1a\u538b\u8fc7\u5bf9\u5bb6\u3002"},
        {"breaks_tractor", "It breaks your tractor of {suit}.", "\u62c6\u4e86{suit}\u7684\u62d6\u62c9\u673a\u3002"},
        {"breaks_pair", "It breaks your pair of {card}.", "\u62c6\u4e86\u4e00\u5bf9{card}\u3002"},
        {"spends_last_trump", "It spends your last trump.", "\u7528\u6389\u4e86\u6700\u540e\u7684\u4e3b\u724c\u3002"},
        {"spends_entry", "It spends {card}, your only top card.", "\u7528\u6389\u4e86{card}\uff0c\u8fd9\u662f\u4f60\u552f\u4e00\u7684\u5927\u724c\u3002"},
        {"spends_master", "It spends {card}, which no other seat tops in its suit.", "\u7528\u6389\u4e86{card}\uff0c\u522b\u4eba\u5728\u672c\u95e8\u6ca1\u6709\u66f4\u5927\u7684\u3002"},
        {"spends_more_trumps", "It spends more trumps.", "\u591a\u7528\u4e86\u4e3b\u724c\u3002"},
        {"spends_higher", "It spends the higher {card}.", "\u7528\u6389\u4e86\u8f83\u5927\u7684{card}\u3002"},
        {"nets_less", "In the playouts, the next tricks go about {points} points worse.", "\u6a21\u62df\u4e2d\uff0c\u63a5\u4e0b\u6765\u51e0\u58a9\u7ea6\u5c11\u8d5a {points} \u5206\u3002"},
        {"does_worse", "In the playouts it wins less often, with no single clear cause.", "\u6a21\u62df\u4e2d\u80dc\u7387\u8f83\u4f4e\uff0c\u4f46\u6ca1\u6709\u660e\u663e\u7684\u5355\u4e00\u539f\u56e0\u3002"},
        {"last_trick_share", "In the playouts, your team takes the last trick {percent}% of the time, against {other_percent}%.", "\u6a21\u62df\u4e2d\uff0c\u4f60\u65b9\u62ff\u4e0b\u6700\u540e\u4e00\u58a9\u7684\u673a\u4f1a\u662f {percent}%\uff0c\u53e6\u4e00\u79cd\u51fa\u6cd5\u662f {other_percent}%\u3002"},
        {"this_trick_share", "In the playouts, your team takes this trick {percent}% of the time, against {other_percent}%.", "\u6a21\u62df\u4e2d\uff0c\u4f60\u65b9\u62ff\u4e0b\u8fd9\u4e00\u58a9\u7684\u673a\u4f1a\u662f {percent}%\uff0c\u53e6\u4e00\u79cd\u51fa\u6cd5\u662f {other_percent}%\u3002"},
        {"over", "The deal is over.", "\u8fd9\u4e00\u5c40\u5df2\u7ecf\u7ed3\u675f\u4e86\u3002"},
        {"out_of_turn", "It is not your turn.", "\u8fd8\u6ca1\u8f6e\u5230\u4f60\u3002"},
        {"not_held", "You do not hold those cards.", "\u4f60\u624b\u91cc\u6ca1\u6709\u8fd9\u4e9b\u724c\u3002"},
        {"bid_opening", "That cannot open the bidding. Show only one level card.", "\u4e0d\u80fd\u8fd9\u6837\u4eae\u4e3b\uff0c\u8bf7\u53ea\u4eae\u4e00\u5f20\u7ea7\u724c\u3002"},
        {"bid_own", "You cannot counter your own bid.", "\u4e0d\u80fd\u53cd\u81ea\u5df1\u4eae\u7684\u4e3b\u3002"},
        {"bid_stronger", "A counter-bid is a stronger pair of level cards or jokers.", "\u53cd\u4e3b\u8981\u7528\u66f4\u5927\u7684\u4e00\u5bf9\u7ea7\u724c\u6216\u4e00\u5bf9\u738b\u3002"},
        {"bury_count", "Bury exactly 8 cards.", "\u8981\u6b63\u597d\u6263 8 \u5f20\u5e95\u724c\u3002"},
        {"lead_empty", "Lead at least one card.", "\u81f3\u5c11\u8981\u51fa\u4e00\u5f20\u724c\u3002"},
        {"lead_one_suit", "A lead is all of one suit.", "\u9886\u51fa\u7684\u724c\u5fc5\u987b\u662f\u540c\u4e00\u95e8\u82b1\u8272\u3002"},
        {"lead_shape", "Lead a single card, a pair or a tractor.", "\u53ea\u80fd\u9886\u51fa\u5355\u5f20\u3001\u5bf9\u5b50\u6216\u62d6\u62c9\u673a\u3002"},
        {"follow_count", "Play as many cards as were led.", "\u8ddf\u724c\u7684\u5f20\u6570\u8981\u548c\u9886\u51fa\u7684\u4e00\u6837\u3002"},
        {"follow_suit", "You must follow the suit that was led.", "\u6709\u9886\u51fa\u7684\u82b1\u8272\u5c31\u5fc5\u987b\u8ddf\u3002"},
        {"follow_pairs", "You must play your pairs of that suit.", "\u6709\u8fd9\u95e8\u82b1\u8272\u7684\u5bf9\u5b50\u5c31\u5fc5\u987b\u8ddf\u5bf9\u5b50\u3002"},
        {"follow_tractor", "You must play your best tractor of that suit.", "\u6709\u8fd9\u95e8\u82b1\u8272\u7684\u62d6\u62c9\u673a\u5c31\u5fc5\u987b\u8ddf\u62d6\u62c9\u673a\u3002"},
        {"host", "This table's rules do not allow that.", "\u672c\u684c\u7684\u89c4\u5219\u4e0d\u5141\u8bb8\u8fd9\u6837\u51fa\u3002"},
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
