//! Finds a reply's final answer: the last `<answer>` tag, else the last `\boxed{}`, else what follows
//! the last label, else the closing steps. An earlier attempt never stands in for it.

use itertools::Itertools;

use super::chain::length_from_first;
use super::claim::{Claim, claim_in, closing_claim};
use super::lex::{Lexeme, Token};
use super::step::{Step, ends_sentence};
use super::tidy::EXCLAMATION;
use crate::game::Op;

/// A reply's closing steps, and the doubts that only grading them can settle.
#[derive(Default)]
pub(super) struct Closing<'t, 'a> {
    pub(super) steps: Vec<Step<'t, 'a>>,
    /// How many of the last steps may only explain or repeat the answer before them.
    pub(super) asides: usize,
    /// Whether a `!` follows, which is punctuation or a factorial.
    pub(super) exclaimed: bool,
    /// Whether a [`Claim::Qualified`] follows, which stands unless the steps are a solution.
    pub(super) disclaimed: bool,
}

pub(super) enum Final<'t, 'a> {
    Nothing,
    NoSolution,
    /// The last step is the answer, and it may build on the others.
    Steps(Closing<'t, 'a>),
}

/// The last tag that is used, and not just mentioned as in "between <answer> and </answer>".
fn last_tag(text: &str, tag: &str) -> Option<usize> {
    let starts = text.rmatch_indices('<').map(|(at, _)| at);
    starts.into_iter().find(|&at| {
        text.as_bytes()[at..]
            .get(..tag.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(tag.as_bytes()))
            && !is_mentioned(&text[..at], &text[at + tag.len()..])
    })
}

fn is_mentioned(before: &str, after: &str) -> bool {
    let after = after.strip_prefix('`').unwrap_or(after);
    after.starts_with(" tag") || after.starts_with(" and </") || before.ends_with("> and ")
}

/// The part of a reply that its tags or its box mark as the answer, or else all of it.
pub(super) fn marked_part(reply: &str) -> &str {
    let mut text = reply.trim();
    if let Some(end) =
        last_tag(text, "</think>").map(|at| at + "</think>".len()).filter(|&end| end < text.len())
    {
        text = &text[end..];
    }
    if let Some(start) = last_tag(text, "<answer>") {
        text = &text[start + "<answer>".len()..];
        text = &text[..last_tag(text, "</answer>").unwrap_or(text.len())];
    }
    boxed(text).unwrap_or(text).trim()
}

fn boxed(text: &str) -> Option<&str> {
    let start = text.rfind("\\boxed")?;
    let inside = text[start + "\\boxed".len()..].trim_start().strip_prefix('{')?;
    let mut depth: usize = 1;
    let closes = |c: char| {
        depth = depth + usize::from(c == '{') - usize::from(c == '}');
        depth == 0
    };
    let Some(end) = inside.find(closes) else { return Some(&text[start..]) };
    // In `4 * 6 = \boxed{24}` the box holds only the claimed result.
    let is_result = inside[..end].trim().parse::<f64>().is_ok()
        && text[..start].trim_end_matches([' ', '$']).ends_with('=');
    Some(if is_result { &text[..text.len() - inside.len() + end + 1] } else { &inside[..end] })
}

pub(super) fn final_answer<'t, 'a>(
    tokens: &'t [Token<'a>],
    cards: &[u32],
    strict: bool,
) -> Final<'t, 'a> {
    if strict {
        return strict_answer(tokens, cards);
    }
    let label = last_label(tokens);
    let tokens = &tokens[label.unwrap_or(0)..];
    let mut steps: Vec<Step<'t, 'a>> =
        equations(tokens, cards).filter(|step| is_expression(step.expression)).collect();
    let has_words = tokens.iter().any(|token| matches!(token.kind, Lexeme::Word(_)));
    let claim = has_words.then(|| closing_claim(tokens, &steps, label.is_some())).flatten();
    if claim == Some(Claim::Plain) || (claim.is_some() && steps.is_empty()) {
        return Final::NoSolution;
    }
    if steps.is_empty() && !has_words {
        // With no prose around it, even a lone number is the answer.
        steps.extend(
            equations(tokens, cards)
                .filter(|step| step.expression.iter().any(|token| token.kind.is_number()))
                .last(),
        );
    }
    if label.is_some() {
        steps.truncate(length_from_first(&steps));
    }
    match steps.last() {
        Some(last) => Final::Steps(Closing {
            exclaimed: tokens.get(last.place.end).is_some_and(|token| token.kind == EXCLAMATION),
            disclaimed: claim.is_some(),
            asides: asides(tokens, &steps),
            steps,
        }),
        None => Final::Nothing,
    }
}

/// How many closing steps follow a word like "because", repeat the step before, or are a range like `1-9`.
fn asides(tokens: &[Token<'_>], steps: &[Step<'_, '_>]) -> usize {
    const EXPLAINS: &[&str] =
        &["where", "because", "since", "check", "checking", "verify", "verifying", "verification"];
    const RETRACTS: &[&str] =
        &["wait", "actually", "instead", "better", "no", "not", "wrong", "final"];
    for (count, (step, before)) in (1..).zip(steps.iter().rev().tuple_windows()) {
        let between = &tokens[before.place.end..step.place.start];
        let has = |words: &[&str]| between.iter().any(|token| token.kind.is_word(words));
        let repeats = step
            .expression
            .iter()
            .map(|token| token.kind)
            .eq(before.expression.iter().map(|token| token.kind));
        let is_range = matches!(
            step.equation,
            [_, Token { kind: Lexeme::Op(Op::Subtract), spaced: false }, _]
        ) && has(&["numbers", "digits", "cards", "range"]);
        if has(RETRACTS) {
            break;
        }
        if has(EXPLAINS) || (count == 1 && (repeats || is_range)) {
            return count;
        }
    }
    0
}

fn strict_answer<'t, 'a>(tokens: &'t [Token<'a>], cards: &[u32]) -> Final<'t, 'a> {
    let mut steps: Vec<Step<'t, 'a>> = equations(tokens, cards).take(1).collect();
    if tokens.is_empty() {
        return Final::Nothing;
    }
    if tokens.len() <= 4 && steps.is_empty() && claim_in(tokens) == Some(0) {
        return Final::NoSolution;
    }
    // Anything else in the cell goes to the parser, which turns it away.
    if steps.first().is_none_or(|step| step.place != (0..tokens.len())) {
        steps = vec![Step { expression: tokens, equation: &[], place: 0..tokens.len() }];
    }
    Final::Steps(Closing { steps, ..Closing::default() })
}

/// Each unbroken run of arithmetic. Its expression is the first of the sides that say the most.
fn equations<'t, 'a>(tokens: &'t [Token<'a>], cards: &[u32]) -> impl Iterator<Item = Step<'t, 'a>> {
    let mut end: usize = 0;
    tokens.chunk_by(|a, b| a.kind.is_math() == b.kind.is_math()).filter_map(move |equation| {
        end += equation.len();
        let sides = equation.rsplit(|token| token.kind == Lexeme::Equals);
        let expression = sides
            .max_by_key(|side| substance(side, cards))
            .filter(|_| equation[0].kind.is_math())?;
        Some(Step { expression, equation, place: end - equation.len()..end })
    })
}

/// Orders the sides of an equation. A fraction counts as one number, so that the right side of
/// `3 - 8/3 = 9/3 - 8/3` does not outweigh the left.
fn substance(side: &[Token<'_>], cards: &[u32]) -> (bool, bool, usize) {
    let numbers = || {
        side.iter().filter_map(|token| match token.kind {
            Lexeme::Number(number) => Some(number),
            _ => None,
        })
    };
    let count = side.iter().filter(|token| token.kind.is_number()).count();
    let is_hand = count == cards.len()
        && numbers().sorted_unstable().eq(cards.iter().map(|&card| card.into()).sorted_unstable());
    let is_fraction = |three: &&[Token<'_>]| {
        three[1].kind == Lexeme::Op(Op::Divide)
            && three[0].kind.is_number()
            && three[2].kind.is_number()
    };
    (is_expression(side), is_hand, count - side.windows(3).filter(is_fraction).count())
}

/// Whether this does something with numbers, unlike `24`, `-6`, `100%` or the list `6 10 20`.
fn is_expression(side: &[Token<'_>]) -> bool {
    let numbers = side.iter().filter(|token| token.kind.is_number()).count();
    let operates = |pair: &[Token<'_>]| match (pair[0].kind, pair[1].kind) {
        (Lexeme::Illegal(_), next) if next.starts_operand() => true,
        (_, Lexeme::Illegal("a factorial" | "a power")) => true,
        (previous, Lexeme::Op(op)) if previous.ends_operand() => numbers > 1 || op != Op::Subtract,
        (previous, Lexeme::Open(_) | Lexeme::Junk) => previous.ends_operand() && numbers > 1,
        (Lexeme::Close(_), next) => next.is_number() && numbers > 1,
        _ => false,
    };
    numbers > 0 && side.windows(2).any(operates)
}

/// Where the text after the last "Answer:"-like label starts.
fn last_label(tokens: &[Token<'_>]) -> Option<usize> {
    let kind = |at: usize| tokens.get(at).map_or(Lexeme::Newline, |token| token.kind);
    // The end of the text that a weak label looks at, so that no token is looked at twice.
    let mut limit = tokens.len();
    (0..tokens.len()).rev().find_map(|at| {
        let Lexeme::Word(word) = kind(at) else { return None };
        let strong = kind(at).is_word(&["answer", "ans"]) || word.contains("答案");
        if !strong && !kind(at).is_word(&["solution", "expression", "equation"]) {
            return None;
        }
        // "No solution: ..." is a claim, and "verify the answer: ..." comes after the answer.
        if (at.saturating_sub(2)..at)
            .any(|before| kind(before).is_word(&["no", "verify", "verifying", "check", "checking"]))
        {
            return None;
        }
        let mark = (at + 1..at + 4).find(|&next| kind(next) != Lexeme::Pause)?;
        let heading = kind(mark) == Lexeme::Newline
            && mark < tokens.len()
            && tokens[..at]
                .iter()
                .rev()
                .take(4)
                .take_while(|token| token.kind != Lexeme::Newline)
                .all(|token| token.kind == Lexeme::Pause || token.kind.is_word(&["final"]));
        let is = kind(mark).is_word(&["is"]);
        let colon = kind(mark) == Lexeme::Colon || (is && kind(mark + 1) == Lexeme::Colon);
        let start = mark + 1 + usize::from(is && colon);
        if strong && (colon || heading) {
            return Some(start);
        }
        // Any other label counts only if its own sentence holds an answer.
        let sentence =
            tokens.get(start..std::mem::replace(&mut limit, at))?.split(ends_sentence).next()?;
        let answers = || {
            equations(sentence, &[]).any(|step| is_expression(step.expression))
                || claim_in(sentence).is_some()
        };
        ((colon || (is && strong)) && answers()).then_some(start)
    })
}
