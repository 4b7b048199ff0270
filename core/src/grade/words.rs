//! What the words around an answer mean, in English and in Chinese.

use std::ops::BitOr;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A set of the meanings below. A word that is not listed has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sense(u32);

impl BitOr for Sense {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

macro_rules! senses {
    ($($(#[$doc:meta])* $name:ident = $bit:literal: $words:literal;)+) => {
        $($(#[$doc])* pub(super) const $name: Sense = Sense(1 << $bit);)+
        const WORDS: &[(Sense, &str)] = &[$(($name, $words)),+];
    };
}

senses! {
    /// Joins the steps of a chain.
    LINK = 0: "and first firstly second third then next finally lastly so now thus therefore hence \
        step steps left remaining leaving";
    /// Opens a remark that lists numbers.
    LISTS = 1: "left remaining remains remain leaving leaves numbers now";
    /// May be said of an answer or a claim, and changes neither.
    PLAIN = 2: "a an the all any each every both one two three four five six only just exactly once \
        is are be been was were do does did will would can could have has had it it's its we there \
        there's that's to of for from with without using use used uses by in on into as at via through \
        under within than such which what here's yes indeed given provided these those available \
        allowed valid legal correct exact known basic standard simple usual arithmetic mathematical \
        math addition subtraction multiplication division parentheses brackets operators rules \
        constraints conditions restrictions target value total result results desired required \
        specific particular case combine combined combining arranged together unfortunately sadly \
        sorry simply really clearly definitely after trying tried checking checked testing tested \
        considering exhausting exploring exhaustive search reflection many various several multiple \
        final seems appears different attempts options possibilities pairing pairings permutations found closest nearest \
        close best maximum largest highest most small too being write written like follows sum";
    /// What "no" can deny, to make a claim.
    MEANS = 3: "solution solutions way ways answer combination combinations expression expressions \
        equation equations operation operations method arrangement sequence formula";
    /// Stands for the whole puzzle.
    PUZZLE = 4: "numbers number cards card digits input puzzle problem hand set task game";
    /// Reaching the target.
    OUTCOME = 5: "make makes made making obtain obtained obtaining get gets getting reach reaches \
        reached reaching form forms formed achieve achieves achieved create created produce produces \
        produced result results yield yields give gives equal equals evaluate evaluates solve solved \
        done work works";
    POSSIBLE = 6: "possible solvable achievable reachable obtainable attainable feasible exist exists";
    IMPOSSIBLE = 7: "impossible unsolvable unreachable unachievable unattainable infeasible insoluble";
    NO = 8: "no none nothing";
    NOT = 9: "not never cannot can't couldn't isn't aren't wasn't doesn't don't didn't won't wouldn't";
    /// After "I", it leaves a claim about the puzzle, and not about the writer.
    OPINES = 10: "conclude concluded think believe confirm am afraid tried checked have";
    /// Points at what came last, which may be one try and not the puzzle.
    POINTS = 11: "this that";
    /// Starts a clause.
    CONJOINS = 12: "so therefore thus hence because since but however otherwise else or then although \
        though unless while where";
    /// Makes what is said a supposition, or true of only a part of the search.
    HEDGES = 13: "maybe perhaps might may whether unless otherwise else or though although far yet \
        here path branch approach route alone unable guess left remaining";
    /// Shows that the search goes on.
    HESITATES = 14: "wait hmm actually let let's try again instead rather alternatively maybe perhaps \
        unless prefer submit choose pick";
    /// Takes back an attempt or a claim.
    RETRACTS = 15: "wrong incorrect mistake mistaken error oops whoops scratch disregard ignore \
        retract withdraw withdrawn nevermind forget false hasty kidding nope miscalculated \
        misread reconsider backtrack discard";
    /// Said of an attempt, it is no solution.
    FAILS = 16: "fail fails failed invalid illegal miss misses overshoots undershoots violates";
    /// What "not" can deny of an attempt.
    APPROVES = 17: "work works right correct valid equal allowed it good solution answer make give \
        reach true legal satisfy meet count acceptable sure certain confident";
    /// Changes the value of the expression beside it.
    ALTERS = 18: "half twice double doubled triple tripled thrice halved square cube negative negated \
        reciprocal inverse plus minus times multiplied divided over add added subtract subtracted \
        multiply divide increased decreased reduced less more than modulo rounded except \
        third thirds quarter quarters fifth tenth percent root instead";
    /// Says that what follows has the same value.
    EQUATES = 19: "is equals gives makes yields becomes to as that's";
    /// No sentence ends with it.
    DANGLES = 20: "a an the and but or because since so if whether to of with let me let's is are \
        that then i we by wait";
    /// Speaks to the user, as a reply's last lines do.
    GREETS = 21: "you your know hope free please thanks thank luck";
    /// Makes what follows in its clause a question.
    ASKS = 22: "if whether any sure ensure avoid";
    /// May stand between "not" and what it denies.
    SOFTENS = 24: "a the be is quite really actually even seem to my think believe find this that \
        that's it's";
    /// Can start a label.
    NAMES = 23: "answer ans submission final solution expression equation";
}

/// The words that claims are made of. Any other may limit a claim, and so unmakes it.
pub(super) const CLAIM_WORDS: Sense = Sense((1 << 12) - 1);

impl Sense {
    pub(super) fn of(word: &str) -> Self {
        static TABLE: LazyLock<FxHashMap<u128, Sense>> = LazyLock::new(|| {
            let mut table: FxHashMap<u128, Sense> = FxHashMap::default();
            for &(sense, words) in WORDS {
                words.split(' ').for_each(|word| table.entry(key(word)).or_default().0 |= sense.0);
            }
            table
        });
        TABLE.get(&key(word)).copied().unwrap_or_default()
    }

    /// Whether it has any of these meanings.
    pub(super) fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// A word's last 16 letters, in lower case. No listed word is so long.
fn key(word: &str) -> u128 {
    let letter =
        |c: char| if c == '’' { b'\'' } else { (c.to_ascii_lowercase() as u32).min(255) as u8 };
    word.chars().fold(0, |key, c| key << 8 | u128::from(letter(c)))
}

/// Each English word, and the Chinese for it.
const CHINESE: &str = "operations 加法 减法 乘法 除法 运算;times 乘以 乘上 乘;divided 除以;plus 加上 加;\
    minus 减去 減去 减 減;equals 等于 等於;gives 得到 得出 算出 凑出 凑成 组成 达到 计算出 得;answer 答案 答;\
    final 最终 最終;expression 表达式 表達式 算式 等式;whether 是否 能否 吗;is 是 为 為;step 步骤 步驟;\
    unsolvable 无解 無解;impossible 不可能;cannot 无法 無法 不能;wrong 不对 不對 不正确 不行 错误 錯誤 错了 \
    有误 不符合 不成立;not 不是 不等于 不 非 未 没;solvable 有解;actually 其实 实际上;if 如果 如有;\
    no 没有 沒有 不存在;the 解释 了解 理解;solution 解法 解;\
    way 办法 方法;combination 组合 組合;numbers 数字 數字 数 數;other 其他 其它 别的;we 我们;i 我;\
    find 找;far 暂时 目前;maybe 可能 也许 或许 看似 似乎 好像;otherwise 否则;or 或者 或;but 但是 但;so 所以 因此;\
    because 因为;then 然后 再;first 首先 先;finally 最后;wait 等等 等一下 重新;half 一半;path 路 分支";

/// The English for the Chinese phrase that starts a text, and that phrase's length.
pub(super) fn from_chinese(text: &str) -> Option<(&'static str, usize)> {
    static PHRASES: LazyLock<FxHashMap<char, Vec<(&str, &str)>>> = LazyLock::new(|| {
        let mut phrases: FxHashMap<char, Vec<(&str, &str)>> = FxHashMap::default();
        for (english, chinese) in CHINESE.split(';').filter_map(|entry| entry.split_once(' ')) {
            for (phrase, first) in
                chinese.split(' ').filter_map(|it| Some((it, it.chars().next()?)))
            {
                phrases.entry(first).or_default().push((english, phrase));
            }
        }
        phrases
    });
    let alike = PHRASES.get(&text.chars().next()?)?.iter();
    let found = alike.filter(|(_, phrase)| text.starts_with(phrase));
    found.map(|&(english, phrase)| (english, phrase.len())).max_by_key(|&(_, len)| len)
}
