"""Each reason's words in English and Chinese. The Java library's are made from these."""

SUITS = {
    "S": ("spades", "黑桃"),
    "H": ("hearts", "红桃"),
    "C": ("clubs", "梅花"),
    "D": ("diamonds", "方块"),
    "T": ("trumps", "主牌"),
}
SHAPES = {
    "card": ("card", "单张"),
    "pair": ("pair", "对子"),
    "tractor": ("tractor", "拖拉机"),
    "throw": ("throw", "甩牌"),
}
ESTIMATES = ("throw_may_fail",)

WORDS = {
    "only_move": ("It is the only legal move.", "只能这样出。"),
    "empties_suit": ("This empties your {suit}.", "这样就没有{suit}了。"),
    # Bidding
    "bid_trumps": ("Trumps would be {count} of your {total} cards.", "这样你的 {total} 张牌里有 {count} 张主牌。"),
    "bid_deals": ("The first bid makes you the dealer.", "先亮主就由你坐庄。"),
    "bid_deals_so_far": ("You are the dealer unless somebody outbids you.", "没人反主就由你坐庄。"),
    "bid_takes_kitty": ("You take the buried cards, and bury eight.", "你拿起底牌，重新扣八张。"),
    "pass_trumps": (
        "Trumps are already {count} of your {total} cards.",
        "按现在的主，你的 {total} 张牌里有 {count} 张主牌。",
    ),
    "pass_waits": ("You have {count} more to draw.", "你还要再摸 {count} 张牌。"),
    "pass_flips": ("If nobody bids, the kitty's first card names the trump.", "无人亮主就翻底牌定主。"),
    "pass_no_trump": ("If nobody bids, there is no trump suit.", "无人亮主就打无主。"),
    # Burying
    "buries_to_win": (
        "This buries {points} points, which are yours if you take the last trick.",
        "扣下了 {points} 分，抠底就归你方。",
    ),
    "buries_points": ("This buries {points} points, so keep the last trick.", "扣下了 {points} 分，要保住最后一墩。"),
    "buries_no_points": ("No points are buried.", "底牌里没有分。"),
    "keeps_trumps": ("You keep all your trumps.", "主牌全部留在手里。"),
    # Leading
    "unbeatable": ("Nobody can beat this {shape}.", "这手{shape}没人能压。"),
    "top_of_suit": ("Only trumps could beat this {shape}.", "这手{shape}在本门最大，只怕被毙。"),
    "throw_stands": ("This throw cannot fail.", "这手甩牌一定能甩成。"),
    "throw_may_fail": ("This throw may fail: about {percent}% of the time.", "这手甩牌可能失败，估计约 {percent}%。"),
    "partner_void": ("Your partner has no {suit}.", "对家没有{suit}了。"),
    "next_seat_void": ("The next seat has no {suit}.", "下家没有{suit}了。"),
    "last_seat_void": ("The seat before you has no {suit}.", "上家没有{suit}了。"),
    "draws_trumps": ("This draws trumps.", "调主。"),
    "draws_pairs": ("Whoever holds a pair of {suit} must play one.", "有{suit}对子的人必须跟对子。"),
    "risks_no_points": ("It puts no points of yours at risk.", "这手牌不带分，不怕丢分。"),
    "risks_points": ("It puts {points} points at risk.", "这手牌带 {points} 分，有丢分的风险。"),
    # Following
    "reaches_80": ("This brings your team to {points} points or more.", "这一墩让你方得到 {points} 分以上。"),
    "takes_trick": ("This takes the trick, with {points} points.", "拿下这一墩，共 {points} 分。"),
    "takes_lead": ("This is the best play so far.", "这手牌目前最大。"),
    "ruffs": ("You have no {suit}, so you can trump.", "你没有{suit}了，可以用主牌毙。"),
    "feeds_partner": (
        "Your partner holds the trick, so feed it {points} points.",
        "对家目前最大，给对家加 {points} 分。",
    ),
    "partner_holds": ("Your partner already holds the trick.", "对家目前最大，不必去压。"),
    "cannot_win": ("You cannot beat the best play so far.", "你压不过目前最大的牌。"),
    "gives_no_points": ("This gives the other team no points.", "不给对方送分。"),
    "gives_points": (
        "The other team holds the trick, and may get these {points} points.",
        "对方目前最大，这 {points} 分可能被拿走。",
    ),
}
