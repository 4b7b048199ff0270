//! Whether a sentence says that there is no solution.

use super::lex::{Kind, Token};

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
const FILLERS: &[&str] = &[
    "be", "to", "used", "have", "find", "seem", "think", "there", "is", "it", "it's", "possibly",
    "exist",
];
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
];

/// The position of the first phrase in a sentence that claims there is no solution.
pub(super) fn claim_in(sentence: &[Token<'_>]) -> Option<usize> {
    let kind = |at: usize| sentence.get(at).map_or(Kind::Stop, |token| token.kind);
    // The first token after `at`, within a few, that is none of these words.
    let after = |at: usize, skipped: &[&[&str]]| {
        (at + 1..at + 7)
            .map(kind)
            .find(|kind| !skipped.iter().any(|words| kind.is_word(words)))
            .unwrap_or(Kind::Stop)
    };
    let only_word = || {
        sentence
            .iter()
            .filter(|token| matches!(token.kind, Kind::Word(_)) || token.kind.is_number())
            .count()
            == 1
    };
    (0..sentence.len()).find(|&at| {
        let word = kind(at);
        let Kind::Word(text) = word else { return false };
        if word.is_word(&["impossible", "unsolvable", "unreachable", "unachievable", "infeasible"])
        {
            !(at.saturating_sub(2)..at).any(|before| kind(before).is_word(NEGATIONS))
        } else if word.is_word(&["no"]) {
            let means = (at + 1..at + 5).find(|&next| !kind(next).is_word(ADJECTIVES));
            after(at, &[ADJECTIVES]).is_word(NOUNS)
                || means.is_some_and(|at| kind(at).is_word(MEANS) && kind(at + 1).is_word(PURPOSES))
        } else if word.is_word(NEGATIONS) {
            after(at, &[FILLERS]).is_word(OUTCOMES)
                || after(at, &[FILLERS, ADJECTIVES]).is_word(NOUNS[..4].as_ref())
        } else if word.is_word(&["none"]) {
            at < 4 && only_word()
        } else {
            !text.is_ascii()
                && ["无解", "没有解", "無解", "不可能"].iter().any(|phrase| text.contains(phrase))
        }
    })
}
