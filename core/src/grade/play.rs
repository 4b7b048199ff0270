//! Reads one step of a game, in any spelling that a reply may have, and takes it. Nothing is searched.

use itertools::Itertools;

use super::audit::first_false;
use super::cards::as_value;
use super::chain::{Chain, Passes};
use super::doubt::{alteration, rejection};
use super::grader::{Grader, MAX_REPLY};
use super::judge::judge;
use super::left::without_lists;
use super::lex::{Lexeme, Token, lex, narrowed};
use super::marks::Shown;
use super::reading::Reader;
use super::step::{Step, equations, sentences};
use super::verdict::Verdict;
use super::words::{CLAIM_WORDS, FAILS, IMPOSSIBLE, NAMES, NO, NOT, RETRACTS};
use crate::game::{Expression, Item, Moves, Number, Op, Play, Position, Use, Value, Working};
use crate::text::grouped;

/// What `moves` writes before digits that are joined or given a point.
const WRITING: [&str; 2] = ["join", "point"];

/// A step as it prints, and the position that it leaves; or else a sentence on why it is no legal step.
type Played = Result<(String, Position), String>;

impl Grader {
    /// The step is the text's only arithmetic, or that of its last tag or box. It may be a whole expression.
    pub(crate) fn play(&self, position: &Position, text: &str) -> Played {
        if text.len() > MAX_REPLY {
            return Err(format!("It is longer than the limit of {} bytes.", grouped(MAX_REPLY)));
        }
        let text = narrowed(text);
        let shown = Shown::of(&text);
        let all = 0..if shown.trails_off { 0 } else { shown.text.len() };
        let marked = shown.enclosed().map(|(_, inside, _)| inside);
        let (is_marked, part) = (marked.is_some(), marked.unwrap_or(all));
        let (text, lists) = without_lists(&shown.text);
        let (tokens, hand, allowed) = (self.read(&text, part.clone()), &position.0, self.allowed());
        // Only in a fixed order can one step leave either of two positions.
        let stated = |step: &Token<'_>| {
            let later = lists.iter().find(|&&(at, _)| at > step.at as usize);
            later.filter(|_| self.moves.in_order()).map(|(_, list)| list)
        };
        if let Some(written) = self.written_digits(&text[part], &tokens) {
            return self.take(position, Expression(vec![written]), stated(&tokens[0]));
        }
        let mut steps = Reader::new(&tokens, hand, 0, allowed).steps;
        if steps.is_empty() && allowed.unary_minus {
            // A reply's `-4` is only a number, but here it can mean nothing but a step.
            let is_signed = |it: &Token<'_>| it.kind == Lexeme::Op(Op::Subtract);
            steps.extend(equations(&tokens, hand).filter(|it| it.expression.iter().any(is_signed)));
        }
        let step = match &steps[..] {
            [] => return Err("It holds no step. Write one like 8 * 3.".to_owned()),
            [step] if is_in_doubt(&tokens, step, is_marked) => {
                return Err(
                    "Its words may deny or change the step. Write the step alone.".to_owned()
                );
            }
            [step] => step,
            _ => return Err(format!("It holds {} steps. Take one at a time.", steps.len())),
        };
        let (has_result, stated) = (step.other_sides().next().is_some(), stated(&step.equation[0]));
        let mut reason: Option<String> = None;
        for passes in Passes::over_held(hand) {
            let built = Chain::of_run(&steps, 0, (hand, allowed), passes).built;
            let played = match built {
                Ok(step) if step.0.len() == 1 => Err("It is one number, and no step.".to_owned()),
                Ok(step) => self.take(position, step, stated),
                Err(fault) => Err(of_step(&fault.reason)),
            };
            match played {
                Ok((step, _)) if has_result && first_false(steps.iter(), hand).is_some() => {
                    return Err(format!("Its result is untrue, since {step}."));
                }
                Err(own) => _ = reason.get_or_insert(own),
                played => return played,
            }
        }
        Err(reason.expect("a step has a reading"))
    }

    /// The number in `join 1 2 = 12`, `join 1 2`, `point 4` or a lone `.4`, where the rules have such steps.
    fn written_digits(&self, text: &str, tokens: &[Token<'_>]) -> Option<Item<Value>> {
        self.moves.writes_digits().then_some(())?;
        let word = tokens.first()?.kind;
        let spelled = match tokens {
            [_] => text.trim_start().to_owned(),
            _ if word.is_word(&WRITING) => {
                let step = text.trim_start();
                let digits = || step.matches(|c: char| c.is_ascii_digit()).join("");
                let point = if word.is_word(&["point"]) { "." } else { "" };
                step.split_once('=')
                    .map_or_else(|| point.to_owned() + &digits(), |it| it.1.to_owned())
            }
            _ => return None,
        };
        match lex(&spelled, 0..spelled.len(), self.moves).first()?.kind {
            Lexeme::Number(number @ 10..) => Some(Item::Number(as_value(number))),
            Lexeme::Decimal(.., Some(digits)) => Some(Item::Decimal(digits)),
            _ => None,
        }
    }

    /// What is `stated` to be left tells equal numbers apart.
    fn take(&self, position: &Position, step: Expression, stated: Option<&Position>) -> Played {
        let (moves, operands) = (self.moves, step.leaves().collect_vec());
        let mut open = position.clone();
        if let [Item::Number(joined)] = step.0[..] {
            // It is the digits that are meant, and not an equal number.
            let equal = open.0.iter_mut().filter(|it| it.value == joined);
            equal.for_each(|it| *it = Number::result(joined.negated()));
        }
        let result = step.fold_some(|node| node.legal_value(|it| it, moves));
        let mut seatings = open.seatings(&operands, moves).peekable();
        let Some((result, first)) = result.zip(seatings.peek()) else {
            return Err(self.fault(&step, &open.0));
        };
        let mut left = position.after(first, result, moves);
        if let Some(stated) = stated {
            // Where any of the cards will do, the last operand may be a later one of the same value.
            let spans = seatings.flat_map(|places| {
                let (first, last) = (places[0], places[places.len() - 1]);
                let is_end = move |&at: &usize| {
                    at == last
                        || (moves.any_cards() && position.0[at].value == position.0[last].value)
                };
                (last..position.0.len()).filter(is_end).map(move |last| [first, last])
            });
            let all = spans.map(|span| position.after(&span, result, moves));
            let alike = all.filter(|it| it.numbers().eq(stated.numbers()));
            left = (alike.find_or_first(|it| *it == stated.clone().under(moves)))
                .ok_or_else(|| format!("It cannot leave {stated}."))?;
        }
        let spelled = match step.0[..] {
            [Item::Number(joined)] => Play::Join(joined).to_string(),
            [Item::Decimal(digits)] => Play::Point(digits).to_string(),
            [Item::Number(a), Item::Unary(unary)] => Working::Unary(unary, a, result).to_string(),
            _ => format!("{step} = {result}"),
        };
        Ok((spelled, left))
    }

    /// Why a well-formed step cannot be taken.
    fn fault(&self, step: &Expression, numbers: &[Number]) -> String {
        let grade = judge(step, numbers, 0, Moves { usage: Use::Any, ..self.moves });
        match grade.verdict {
            Verdict::Solved | Verdict::WrongValue => {
                match step.try_fold(|node| node.value(|it| it)) {
                    Ok(_) => "Its numbers are not neighbours, and their order is fixed.".to_owned(),
                    Err(_) => "Its result has more than 38 digits.".to_owned(),
                }
            }
            _ => of_step(&grade.reason),
        }
    }
}

/// A grade's reason, said of a step.
fn of_step(reason: &str) -> String {
    let words = [
        ("The answer", "It"),
        ("A step gives", "It gives"),
        ("in the hand", "among those numbers"),
        ("the hand holds it", "it is there"),
    ];
    words.iter().fold(reason.to_owned(), |reason, (from, to)| reason.replacen(from, to, 1))
}

/// Whether the words around a step may deny it or change its value. In a mark, any unusual word may.
fn is_in_doubt(tokens: &[Token<'_>], step: &Step<'_, '_>, is_marked: bool) -> bool {
    let is_verb = |it: &Token<'_>| it.kind.is_word(&["add", "subtract", "multiply", "divide"]);
    let denies = |it: &Token<'_>| {
        it.sense.has(NO | NOT | IMPOSSIBLE | RETRACTS | FAILS)
            || it.kind.is_word(&["undo", "or"])
            || (is_marked && it.is_wordy() && !it.sense.has(CLAIM_WORDS | NAMES) && !is_verb(it))
    };
    let (all, place) = (0..tokens.len(), &step.place);
    let sentence =
        sentences(tokens, all.clone()).find(|it| !is_marked && it.contains(&place.start));
    let is_named = tokens[..place.start].last().is_some_and(is_verb);
    tokens[sentence.unwrap_or(all)].iter().any(denies)
        || (!is_named && alteration(tokens, place, step.results().next().is_some()).is_some())
        || rejection(tokens, place.end..tokens.len(), 0).is_some()
}
