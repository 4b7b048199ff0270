//! Tokens to an expression, by the shunting-yard method, so that no nesting can overflow the stack.

use super::cards::as_value;
use super::lex::{Lexeme, Token};
use super::verdict::{Grade, Verdict};
use crate::game::{Item, Moves, Op, Unary, Value};
use crate::text::grouped;

const MAX_DEPTH: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// A number of the hand or the position.
    Card(Value),
    /// The result of an earlier step.
    Step(usize),
}

/// What an expression may use.
#[derive(Clone, Copy)]
pub(super) struct Allowed {
    pub(super) moves: Moves,
    pub(super) unary_minus: bool,
}

/// With a fault, the items mean nothing, except that they list the steps that were used.
pub(super) struct Parsed {
    pub(super) items: Vec<Item<Origin>>,
    pub(super) fault: Option<Grade>,
}

#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    Bracket(char),
    Prefix(Unary),
    Op(Op),
}

struct Parser {
    /// Nothing if every operator is allowed.
    allowed: Option<Allowed>,
    parsed: Parsed,
    waiting: Vec<Waiting>,
    depth: usize,
}

/// `earlier(at)` gives the result or the fraction that is written at that token, and that spelling's length.
/// Parsing goes on past a fault, because an illegal operation further on takes precedence.
pub(super) fn parse(
    tokens: &[Token<'_>],
    allowed: Option<Allowed>,
    mut earlier: impl FnMut(usize) -> Option<(Origin, usize)>,
) -> Parsed {
    let mut parser = Parser {
        allowed,
        parsed: Parsed { items: Vec::with_capacity(tokens.len()), fault: None },
        waiting: Vec::new(),
        depth: 0,
    };
    let (mut at, mut after_operand): (usize, bool) = (0, false);
    while let Some(&Token { kind, .. }) = tokens.get(at) {
        if after_operand && kind.starts_operand() {
            parser.imply_product(tokens[at - 1].kind.is_number() && kind.is_number());
            after_operand = false;
        }
        if let Some((origin, len)) = (!after_operand).then(|| earlier(at)).flatten() {
            parser.parsed.items.push(Item::Number(origin));
            (at, after_operand) = (at + len, true);
            continue;
        }
        if kind == Lexeme::Factorial && tokens[at.saturating_sub(1)].kind == kind {
            parser.malformed("!! may be one double factorial, or two factorials");
        }
        parser.token(kind, after_operand);
        (at, after_operand) =
            (at + 1, kind.ends_operand() || (after_operand && !matches!(kind, Lexeme::Op(_))));
    }
    if !after_operand {
        parser.malformed("it ends where a number should follow");
    }
    parser.unwind(0);
    if !parser.waiting.is_empty() {
        parser.malformed("a bracket is never closed");
    }
    parser.parsed
}

impl Parser {
    fn malformed(&mut self, cause: &str) {
        self.parsed.fault.get_or_insert_with(|| {
            Grade::bare(
                Verdict::Malformed,
                format!("The answer is no well-formed expression: {cause}."),
            )
        });
    }

    fn illegal(&mut self, what: &str) {
        if self.parsed.fault.as_ref().is_none_or(|fault| fault.verdict != Verdict::IllegalOperation)
        {
            let reason = format!("The answer uses {what}, which the rules do not allow.");
            self.parsed.fault = Some(Grade::bare(Verdict::IllegalOperation, reason));
        }
    }

    fn token(&mut self, kind: Lexeme<'_>, after_operand: bool) {
        match kind {
            Lexeme::Number(card) => {
                self.parsed.items.push(Item::Number(Origin::Card(as_value(card))))
            }
            Lexeme::Decimal(.., Some(cards)) => self.parsed.items.push(Item::Decimal(cards)),
            Lexeme::Decimal(..) if self.allowed.is_some_and(|allowed| allowed.moves.decimals) => {
                self.illegal("a decimal that is cut short or very long");
            }
            Lexeme::Decimal(..) => self.illegal("a decimal fraction"),
            Lexeme::Illegal(what) => self.illegal(what),
            Lexeme::Op(op) if after_operand => self.operator(op),
            Lexeme::Op(Op::Subtract) => {
                if self.allowed.is_some_and(|allowed| !allowed.unary_minus) {
                    self.illegal("a unary minus");
                }
                self.waiting.push(Waiting::Prefix(Unary::Negate));
            }
            Lexeme::Prefix(unary) => self.waiting.push(Waiting::Prefix(unary)),
            Lexeme::Factorial if after_operand => {
                self.unwind(u8::MAX);
                self.parsed.items.push(Item::Unary(Unary::Factorial));
            }
            Lexeme::Op(op) => self.malformed(&format!("a {op} has no number before it")),
            Lexeme::Open(shape) => {
                self.waiting.push(Waiting::Bracket(shape));
                self.depth += 1;
                if self.depth == MAX_DEPTH + 1 {
                    self.malformed(&format!(
                        "its brackets are nested past the limit of {} levels",
                        grouped(MAX_DEPTH)
                    ));
                }
            }
            Lexeme::Close(shape) => {
                self.unwind(0);
                self.depth = self.depth.saturating_sub(1);
                if self.waiting.pop() != Some(Waiting::Bracket(shape)) {
                    self.malformed("its brackets do not match");
                } else if !after_operand {
                    self.malformed("a bracket closes where a number should be");
                }
            }
            Lexeme::Junk => self.malformed("it holds a symbol that is unknown or ambiguous"),
            _ => self.malformed("it holds more than the expression"),
        }
    }

    fn operator(&mut self, op: Op) {
        if self.allowed.is_some_and(|allowed| !allowed.moves.ops.allows(op)) {
            self.illegal(&format!("the operator {op}"));
        }
        // Powers are worked out from the right.
        self.unwind(op.precedence() + u8::from(op == Op::Power));
        self.waiting.push(Waiting::Op(op));
    }

    /// `4(1 + 2 + 3)` multiplies. After a division, people disagree on what comes first.
    fn imply_product(&mut self, two_numbers: bool) {
        if two_numbers {
            return self.malformed("two numbers have no operator between them");
        }
        if self
            .waiting
            .iter()
            .rfind(|waiting| !matches!(waiting, Waiting::Prefix(_) | Waiting::Op(Op::Power)))
            == Some(&Waiting::Op(Op::Divide))
        {
            self.malformed("an implied multiplication after a division is ambiguous");
        }
        self.operator(Op::Multiply);
    }

    /// Applies the waiting operators that bind at least this tightly. `-2^2` is -4, and `√4!` is 2.
    fn unwind(&mut self, precedence: u8) {
        loop {
            let item = match self.waiting.last() {
                Some(Waiting::Prefix(Unary::Negate)) if precedence > Op::Power.precedence() => {
                    return;
                }
                Some(&Waiting::Prefix(unary)) => Item::Unary(unary),
                Some(&Waiting::Op(op)) if op.precedence() >= precedence => Item::Apply(op),
                _ => return,
            };
            self.waiting.pop();
            self.parsed.items.push(item);
        }
    }
}
