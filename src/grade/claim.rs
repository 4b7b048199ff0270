//! Whether a reply, or one sentence of it, says that there is no solution.

use std::ops::Range;

use super::lex::{Lexeme, Token};
use super::step::{Step, ends_sentence};

const NOUNS: &[&str] = &[
    "solution",
    "solutions",
    "way",
    "ways",
    "answer",
    "combination",
    "combinations",
    "expression",
    "expressions",
    "equation",
];
/// These make a claim only before one of [`PURPOSES`]: "no operation is repeated" is none.
const MEANS: &[&str] = &["operation", "operations", "method", "arrangement"];
const PURPOSES: &[&str] = &["to", "that", "which", "can", "will"];
const ADJECTIVES: &[&str] = &[
    "possible",
    "valid",
    "available",
    "such",
    "known",
    "exact",
    "feasible",
    "arithmetic",
    "legal",
    "correct",
    "a",
    "any",
    "an",
];
const NEGATIONS: &[&str] = &[
    "not",
    "cannot",
    "can't",
    "can’t",
    "couldn't",
    "couldn’t",
    "isn't",
    "isn’t",
    "doesn't",
    "doesn’t",
    "don't",
    "don’t",
    "aren't",
    "unable",
    "never",
];
const FILLERS: &[&str] =
    &["be", "to", "used", "have", "find", "seem", "think", "there", "is", "it", "it's", "possibly"];
const OUTCOMES: &[&str] = &[
    "possible",
    "solvable",
    "achievable",
    "reachable",
    "solve",
    "solved",
    "make",
    "made",
    "obtain",
    "obtained",
    "get",
    "reach",
    "reached",
    "form",
    "formed",
    "achieve",
    "achieved",
    "create",
    "produce",
    "result",
    "done",
    "exist",
];

const QUALIFIERS: &[&str] =
    &["without", "other", "otherwise", "fractions", "simpler", "alone", "looked", "seemed"];
const SIGN_OFFS: &[&str] =
    &["hope", "know", "free", "please", "would", "thanks", "thank", "sorry", "luck", "sure"];

/// The position of the first phrase in a sentence that claims there is no solution.
pub(super) fn claim_in(sentence: &[Token<'_>]) -> Option<usize> {
    let kind = |at: usize| sentence.get(at).map_or(Lexeme::Stop, |token| token.kind);
    // The first token after `at`, within a few, that is none of these words.
    let after = |at: usize, skipped: &[&[&str]]| {
        (at + 1..at + 7)
            .map(kind)
            .find(|kind| !skipped.iter().any(|words| kind.is_word(words)))
            .unwrap_or(Lexeme::Stop)
    };
    let only_word = || {
        sentence
            .iter()
            .filter(|token| matches!(token.kind, Lexeme::Word(_)) || token.kind.is_number())
            .count()
            == 1
    };
    // Whether the clause so far asks or wonders, rather than states.
    let mut wonders = kind(0).is_word(&["is"]);
    (0..sentence.len()).find(|&at| {
        let word = kind(at);
        wonders = word.is_word(&["whether", "if", "maybe", "perhaps"])
            || (wonders
                && !matches!(word, Lexeme::Pause | Lexeme::Colon)
                && !word.is_word(&["then"]));
        if wonders {
            return false;
        }
        let Lexeme::Word(text) = word else { return false };
        if word.is_word(&["impossible", "unsolvable", "unreachable", "unachievable", "infeasible"])
        {
            !(at.saturating_sub(2)..at).any(|before| kind(before).is_word(NEGATIONS))
        } else if word.is_word(&["no"]) {
            let means = (at + 1..at + 5).find(|&next| !kind(next).is_word(ADJECTIVES));
            after(at, &[ADJECTIVES]).is_word(NOUNS)
                || means.is_some_and(|at| kind(at).is_word(MEANS) && kind(at + 1).is_word(PURPOSES))
        } else if word.is_word(NEGATIONS) {
            // "I cannot solve it" gives up, and says nothing of the puzzle.
            let gives_up = (at.saturating_sub(2)..at)
                .any(|before| kind(before).is_word(&["i", "i'm", "i’m"]))
                && after(at, &[&["able", "to"]]).is_word(&["solve", "find"]);
            !gives_up
                && (after(at, &[FILLERS]).is_word(OUTCOMES)
                    || after(at, &[FILLERS, ADJECTIVES]).is_word(NOUNS[..4].as_ref()))
        } else if word.is_word(&["none"]) {
            at < 4 && only_word()
        } else {
            !text.is_ascii()
                && ["无解", "没有解", "無解", "不可能"].iter().any(|phrase| text.contains(phrase))
        }
    })
}

/// How firmly a reply says that there is no solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    /// As in "it is impossible by adding alone", which may be a remark on a solution.
    Qualified,
    Plain,
}

/// The claims in the opening sentence and in the closing one. A sign-off is no closing sentence.
pub(super) fn claims(
    tokens: &[Token<'_>],
    steps: &[Step<'_, '_>],
) -> (Option<Claim>, Option<Claim>) {
    let has = |range: Range<usize>, words: &[&str]| {
        tokens[range].iter().any(|token| token.kind.is_word(words))
    };
    let last_step = steps.last().map_or(0, |step| step.place.end);
    let mut end: usize = 0;
    let mut sentences = tokens.split_inclusive(ends_sentence).filter_map(|sentence| {
        end += sentence.len();
        let range = end - sentence.len()..end;
        let says = sentence
            .iter()
            .any(|token| matches!(token.kind, Lexeme::Word(_)) || token.kind.is_number());
        let signs_off = range.start >= last_step
            && has(range.clone(), SIGN_OFFS)
            && claim_in(sentence).is_none();
        (says && !signs_off).then_some(range)
    });
    let first = sentences.next();
    let last = sentences.last().or(first.clone());

    let claim = |sentence: Range<usize>| {
        let at = sentence.start + claim_in(&tokens[sentence.clone()])?;
        // "It is impossible with whole numbers, but 8 / (3 - 8 / 3) works."
        let overruled = steps.iter().any(|step| (at..sentence.end).contains(&step.place.start))
            && has(
                at..sentence.end,
                &["but", "however", "so", "instead", "except", "than", "besides"],
            )
            && !has(at..sentence.end, &["closest", "nearest", "close", "best"]);
        (!overruled)
            .then(|| if has(sentence, QUALIFIERS) { Claim::Qualified } else { Claim::Plain })
    };
    (first.and_then(claim), last.and_then(claim))
}
