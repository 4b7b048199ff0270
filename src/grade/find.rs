//! Finds a reply's final answer: the last `<answer>` tag, else the last `\boxed{}`, else what follows
//! the last label, else the closing steps. An earlier attempt never stands in for it.

use std::ops::Range;

use super::claim::claim_in;
use super::lex::{Kind, Token};
use super::tidy::EXCLAMATION;
use crate::game::Op;

/// An expression, and the other sides of its equation.
#[derive(Clone)]
pub(super) struct Step<'t, 'a> {
    pub(super) expression: &'t [Token<'a>],
    pub(super) equation: &'t [Token<'a>],
    place: Range<usize>,
}

pub(super) enum Final<'t, 'a> {
    Nothing,
    NoSolution,
    /// The last step is the answer, and it may build on the others.
    Steps {
        steps: Vec<Step<'t, 'a>>,
        exclaimed: bool,
    },
}

fn rfind_ignoring_case(text: &str, tag: &str) -> Option<usize> {
    let starts = text.rmatch_indices('<').map(|(at, _)| at);
    starts.into_iter().find(|&at| {
        text.as_bytes()[at..]
            .get(..tag.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(tag.as_bytes()))
    })
}

/// The part of a reply that its tags or its box mark as the answer, or else all of it.
pub(super) fn marked_part(reply: &str) -> &str {
    let mut text = reply.trim();
    if let Some(end) = rfind_ignoring_case(text, "</think>")
        .map(|at| at + "</think>".len())
        .filter(|&end| end < text.len())
    {
        text = &text[end..];
    }
    if let Some(start) = rfind_ignoring_case(text, "<answer>") {
        text = &text[start + "<answer>".len()..];
        text = &text[..rfind_ignoring_case(text, "</answer>").unwrap_or(text.len())];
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

pub(super) fn final_answer<'t, 'a>(tokens: &'t [Token<'a>], strict: bool) -> Final<'t, 'a> {
    if strict {
        return strict_answer(tokens);
    }
    let label = last_label(tokens);
    let tokens = &tokens[label.unwrap_or(0)..];
    let mut steps: Vec<Step<'t, 'a>> =
        equations(tokens).filter(|step| is_expression(step.expression)).collect();
    let has_words = tokens.iter().any(|token| matches!(token.kind, Kind::Word(_)));
    if has_words && claims_no_solution(tokens, &steps, label.is_some()) {
        return Final::NoSolution;
    }
    if steps.is_empty() && !has_words {
        // With no prose around it, even a lone number is the answer.
        steps.extend(
            equations(tokens)
                .filter(|step| step.expression.iter().any(|token| token.kind.is_number()))
                .last(),
        );
    }
    if label.is_some() {
        steps.truncate(super::chain::length_from_first(&steps));
    }
    match steps.last() {
        Some(last) => Final::Steps {
            exclaimed: tokens.get(last.place.end).is_some_and(|token| token.kind == EXCLAMATION),
            steps,
        },
        None => Final::Nothing,
    }
}

fn strict_answer<'t, 'a>(tokens: &'t [Token<'a>]) -> Final<'t, 'a> {
    let mut steps: Vec<Step<'t, 'a>> = equations(tokens).take(1).collect();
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
    Final::Steps { steps, exclaimed: false }
}

/// Each unbroken run of arithmetic. Its expression is the side with the most numbers.
fn equations<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Step<'t, 'a>> {
    let mut end: usize = 0;
    tokens.chunk_by(|a, b| a.kind.is_math() == b.kind.is_math()).filter_map(move |equation| {
        end += equation.len();
        let sides = equation.rsplit(|token| token.kind == Kind::Equals);
        let weight = |side: &&[Token<'_>]| {
            (
                side.iter().filter(|token| token.kind.is_number()).count(),
                side.iter().any(|token| matches!(token.kind, Kind::Illegal(_))),
            )
        };
        let expression = sides.max_by_key(weight).filter(|_| equation[0].kind.is_math())?;
        Some(Step { expression, equation, place: end - equation.len()..end })
    })
}

/// Whether this does something with numbers, unlike `24`, `-6`, `100%` or the list `6 10 20`.
fn is_expression(side: &[Token<'_>]) -> bool {
    let numbers = side.iter().filter(|token| token.kind.is_number()).count();
    let operates = |pair: &[Token<'_>]| match (pair[0].kind, pair[1].kind) {
        (Kind::Illegal(_), next) if next.starts_operand() => true,
        (_, Kind::Illegal("a factorial" | "a power")) => true,
        (previous, Kind::Op(op)) if previous.ends_operand() => numbers > 1 || op != Op::Subtract,
        (previous, Kind::Open(_) | Kind::Junk) => previous.ends_operand() && numbers > 1,
        (Kind::Close(_), next) => next.is_number() && numbers > 1,
        _ => false,
    };
    numbers > 0 && side.windows(2).any(operates)
}

fn ends_sentence(token: &Token<'_>) -> bool {
    matches!(token.kind, Kind::Stop | Kind::Newline) || token.kind == EXCLAMATION
}

/// Where the text after the last "Answer:"-like label starts.
fn last_label(tokens: &[Token<'_>]) -> Option<usize> {
    let kind = |at: usize| tokens.get(at).map_or(Kind::Newline, |token| token.kind);
    // The end of the text that a weak label looks at, so that no token is looked at twice.
    let mut limit = tokens.len();
    (0..tokens.len()).rev().find_map(|at| {
        let Kind::Word(word) = kind(at) else { return None };
        let strong = kind(at).is_word(&["answer", "ans"]) || word.contains("答案");
        if !strong && !kind(at).is_word(&["solution", "expression", "equation"]) {
            return None;
        }
        // "No solution: ..." and "no valid answer: ..." are claims, not labels.
        if (at.saturating_sub(2)..at).any(|before| kind(before).is_word(&["no"])) {
            return None;
        }
        let mark = (at + 1..at + 4).find(|&next| kind(next) != Kind::Pause)?;
        let heading = kind(mark) == Kind::Newline
            && mark < tokens.len()
            && tokens[..at]
                .iter()
                .rev()
                .take(4)
                .take_while(|token| token.kind != Kind::Newline)
                .all(|token| token.kind == Kind::Pause || token.kind.is_word(&["final"]));
        let is = kind(mark).is_word(&["is"]);
        let colon = kind(mark) == Kind::Colon || (is && kind(mark + 1) == Kind::Colon);
        let start = mark + 1 + usize::from(is && colon);
        if strong && (colon || heading) {
            return Some(start);
        }
        // Any other label counts only if its own sentence holds an answer.
        let sentence =
            tokens.get(start..std::mem::replace(&mut limit, at))?.split(ends_sentence).next()?;
        let answers = || {
            equations(sentence).any(|step| is_expression(step.expression))
                || claim_in(sentence).is_some()
        };
        ((colon || (is && strong)) && answers()).then_some(start)
    })
}

/// Whether the closing sentence, or the one after a label, is a claim of no solution.
fn claims_no_solution(tokens: &[Token<'_>], steps: &[Step<'_, '_>], labelled: bool) -> bool {
    let mut end: usize = 0;
    let mut sentences = tokens.split_inclusive(ends_sentence).filter_map(|sentence| {
        end += sentence.len();
        sentence
            .iter()
            .any(|token| matches!(token.kind, Kind::Word(_)) || token.kind.is_number())
            .then_some(end - sentence.len()..end)
    });
    let first = sentences.next();
    let last = sentences.last().or(first.clone());
    let has = |range: Range<usize>, words: &[&str]| {
        tokens[range].iter().any(|token| token.kind.is_word(words))
    };
    let is_claim = |sentence: Range<usize>| {
        let Some(at) = claim_in(&tokens[sentence.clone()]).map(|at| sentence.start + at) else {
            return false;
        };
        // "It is impossible with whole numbers, but 8 / (3 - 8 / 3) works."
        let overruled = steps.iter().any(|step| (at..sentence.end).contains(&step.place.start))
            && has(
                at..sentence.end,
                &["but", "however", "so", "instead", "except", "than", "besides"],
            )
            && !has(at..sentence.end, &["closest", "nearest", "close", "best"]);
        // "Answer: 8 / (3 - 8 / 3). It is impossible without fractions."
        let aside = labelled
            && steps.first().is_some_and(|step| step.place.start < at)
            && has(sentence, &["without", "other", "otherwise", "fractions", "simpler"]);
        !overruled && !aside
    };
    last.is_some_and(is_claim) || first.filter(|_| labelled).is_some_and(is_claim)
}
