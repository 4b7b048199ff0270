//! Settles the tokens whose meaning depends on their neighbours, and separates prose from arithmetic.
//!
//! `x` is times between two numbers and a letter elsewhere; `**` is a power or bold type; `!` is a
//! factorial or an exclamation.

use super::lex::{FUNCTION, Lexeme, Token};
use super::mixed::without_mixed_numbers;
use super::remarks::set_remarks_aside;
use super::words::{self, Sense};
use crate::game::{Faces, Moves, Op, Unary};

pub(super) fn tidy(tokens: Vec<Token<'_>>, faces: Faces, moves: Moves) -> Vec<Token<'_>> {
    let tokens = without_mixed_numbers(tokens);
    let several_lines = tokens.iter().any(|token| token.kind == Lexeme::Newline);
    let mut tidier = Tidier {
        tokens: &tokens,
        out: Vec::with_capacity(tokens.len()),
        faces,
        moves,
        several_lines,
        italic: None,
        prose: None,
        line: 0,
        depth: 0,
    };
    let mut at: usize = 0;
    while at < tokens.len() {
        at += 1 + tidier.settle(at);
    }
    let mut tokens = tidier.out;
    if tokens.iter().any(|token| matches!(token.kind, Lexeme::Open(_) | Lexeme::Close(_))) {
        tokens.split_mut(|token| token.kind == Lexeme::Newline).for_each(set_remarks_aside);
    }
    tokens
}

struct Tidier<'t, 'a> {
    tokens: &'t [Token<'a>],
    out: Vec<Token<'a>>,
    faces: Faces,
    moves: Moves,
    several_lines: bool,
    /// Where in `out` a `*` may have opened italics.
    italic: Option<usize>,
    /// How this sentence has shown itself to be prose: by a word, or by ending a label.
    prose: Option<Lexeme<'a>>,
    /// Where in `tokens` this line starts.
    line: usize,
    /// How many brackets this line has left open.
    depth: usize,
}

impl<'a> Tidier<'_, 'a> {
    fn at(&self, at: usize) -> Token<'a> {
        self.tokens.get(at).copied().unwrap_or(Token::unwritten(Lexeme::Newline, 0))
    }

    fn last(&self) -> Lexeme<'a> {
        self.out.last().map_or(Lexeme::Newline, |token| token.kind)
    }

    /// Whether the last token is a written result.
    fn after_result(&self) -> bool {
        self.out.iter().rev().nth(1).is_some_and(|token| token.kind == Lexeme::Equals)
    }

    /// The value of a face card, which must be a capital letter.
    fn face(&self, kind: Lexeme<'_>) -> Option<u32> {
        match kind {
            Lexeme::Word(word @ ("A" | "T" | "J" | "Q" | "K")) => {
                self.faces.value(word.chars().next()?)
            }
            _ => None,
        }
    }

    fn starts_operand(&self, at: usize) -> bool {
        let kind = self.at(at).kind;
        kind.starts_operand()
            || self.face(kind).is_some()
            || matches!(kind, Lexeme::Illegal(_))
            || self.allowed_function(at).is_some()
    }

    fn is_lone_number(&self, at: usize) -> bool {
        let at = at + usize::from(self.at(at).kind == Lexeme::Op(Op::Subtract));
        let next = self.at(at + 1).kind;
        self.at(at).kind.is_number() && !next.is_math() && next != Lexeme::Star
    }

    /// Whether this is a number followed by `) `.
    fn is_step_number(&self, at: usize) -> bool {
        self.at(at).kind.is_number()
            && self.at(at + 1).kind == Lexeme::Close('(')
            && self.at(at + 2).spaced
    }

    /// Whether this is a step's number inside a line, like either in `1) 8-4=4 2) 4*6=24`.
    fn is_inline_step_number(&self, at: usize) -> bool {
        self.is_step_number(at)
            && self.depth == 0
            && self.starts_operand(at + 2)
            && (self.last().ends_operand() || !self.last().is_math())
    }

    /// Whether the line from `start` to `end` is bare arithmetic, and the next goes on from it with an
    /// operator. Before an equation, `-` and `*` are a list's bullets instead.
    fn continues(&self, start: usize, end: usize) -> bool {
        let is_operator = |token: &Token<'_>| matches!(token.kind, Lexeme::Op(_) | Lexeme::Star);
        let is_bare = |token: &Token<'_>| {
            is_operator(token) || (token.kind.is_math() && token.kind != Lexeme::Equals)
        };
        let (line, first) = (&self.tokens[start..end], self.at(end + 1));
        let mut next_line =
            self.tokens[end + 1..].iter().take_while(|token| token.kind != Lexeme::Newline);
        // A line that lost its bullet is shorter in `out`.
        let is_item = self
            .out
            .iter()
            .rev()
            .nth(line.len().saturating_sub(1))
            .is_none_or(|token| token.kind == Lexeme::Newline);
        is_operator(&first)
            && !is_item
            && line.iter().any(is_operator)
            && line.iter().all(is_bare)
            && (matches!(first.kind, Lexeme::Op(Op::Add | Op::Divide)) || next_line.all(is_bare))
    }

    /// Writes what the token at `at` means, and returns how many further tokens that used up.
    fn settle(&mut self, at: usize) -> usize {
        let (token, last, next) = (self.at(at), self.last(), self.at(at + 1));
        // Most tokens mean what they are.
        if matches!(token.kind, Lexeme::Equals | Lexeme::Op(Op::Add | Op::Divide))
            || (token.kind.is_number()
                && !last.is_number()
                && !matches!(next.kind, Lexeme::Close(_)))
        {
            self.out.push(token);
            return 0;
        }
        let after_operand = last.ends_operand() || matches!(last, Lexeme::Illegal(_));
        let between = after_operand && self.starts_operand(at + 1);
        let starts_item = last == Lexeme::Newline && next.spaced && self.several_lines;
        let line = self.line;
        if token.kind == Lexeme::Newline {
            self.line = at + 1;
        }
        let before_word = || {
            matches!(next.kind, Lexeme::Word(word) if word.len() > 1)
                && self.function(at + 1).is_none()
        };
        let approximates = || {
            token.kind == Lexeme::Tilde
                || token.kind.is_word(&["about", "approximately", "approx", "roughly"])
        };
        let mut skipped: usize = 0;
        let kind = match token.kind {
            Lexeme::Bar if self.at(line).kind == Lexeme::Bar && self.at(line + 1).spaced => {
                Lexeme::Pause
            }
            Lexeme::Open('(')
                if last == Lexeme::Newline
                    && self.several_lines
                    && self.is_step_number(at + 1)
                    && self.at(at + 3).kind.is_number() =>
            {
                return 2;
            }
            Lexeme::Newline if after_operand && self.continues(line, at) => return 0,
            Lexeme::Star | Lexeme::Op(Op::Subtract | Op::Multiply) if starts_item => return 0,
            Lexeme::Number(_)
                if last == Lexeme::Newline && self.several_lines && self.is_step_number(at) =>
            {
                return 1;
            }
            Lexeme::Number(_) if self.is_inline_step_number(at) => {
                skipped = 1;
                Lexeme::Pause
            }
            Lexeme::Op(Op::Subtract)
                if before_word() || (next.spaced && matches!(last, Lexeme::Word(_))) =>
            {
                Lexeme::Pause
            }
            // So `-(4) = -4` is a step, where `-4` is only a number.
            Lexeme::Op(Op::Subtract)
                if self.moves.unary.allows(Unary::Negate)
                    && !after_operand
                    && matches!(next.kind, Lexeme::Open(_)) =>
            {
                Lexeme::Prefix(Unary::Negate)
            }
            Lexeme::Word(_)
                if after_operand
                    && self.moves.ops.power
                    && token.kind.is_word(&["squared", "cubed"]) =>
            {
                self.out.push(Token { kind: Lexeme::Op(Op::Power), ..token });
                Lexeme::Number(if token.kind.is_word(&["squared"]) { 2 } else { 3 })
            }
            // Some write `4||4` for joined digits.
            Lexeme::Bar
                if after_operand && next.kind == Lexeme::Bar && self.starts_operand(at + 2) =>
            {
                skipped = 1;
                Lexeme::Junk
            }
            Lexeme::Illegal("floor division") if before_word() => Lexeme::Pause,
            Lexeme::Star => return self.star(token, after_operand, at),
            Lexeme::Stars => {
                let negative = next.kind == Lexeme::Op(Op::Subtract)
                    && !self.at(at + 2).spaced
                    && !next.spaced
                    && !token.spaced;
                match (between && token.spaced == next.spaced) || (after_operand && negative) {
                    true => Lexeme::power(self.moves),
                    false => return 0,
                }
            }
            Lexeme::Tilde | Lexeme::Word(_)
                if matches!(last, Lexeme::Equals) && next.kind.is_number() && approximates() =>
            {
                return 0;
            }
            Lexeme::Tilde | Lexeme::Word(_)
                if after_operand && matches!(next.kind, Lexeme::Decimal(..)) && approximates() =>
            {
                Lexeme::Equals
            }
            Lexeme::Markup | Lexeme::Symbol | Lexeme::Bar | Lexeme::Tilde if between => {
                Lexeme::Junk
            }
            Lexeme::Markup => return 0,
            Lexeme::Symbol | Lexeme::Bar | Lexeme::Tilde => Lexeme::Pause,
            Lexeme::Ratio if between && token.spaced == next.spaced => Lexeme::Junk,
            Lexeme::Ratio => Lexeme::Colon,
            // As in "4 * 5, which is 20".
            Lexeme::Pause
                if after_operand
                    && next.kind.is_word(&["which"])
                    && self.at(at + 2).sense.has(words::EQUATES)
                    && self.is_lone_number(at + 3)
                    && !self.after_result() =>
            {
                skipped = 2;
                Lexeme::Equals
            }
            Lexeme::Bang => self.bang(token, next),
            Lexeme::Arrow if self.is_lone_number(at + 1) => Lexeme::Equals,
            Lexeme::Arrow => Lexeme::Pause,
            // An equation may go on in the next line.
            Lexeme::Newline
                if matches!(last, Lexeme::Op(_) | Lexeme::Open(_) | Lexeme::Newline)
                    && (next.kind.starts_operand() || last == Lexeme::Newline) =>
            {
                return 0;
            }
            Lexeme::Newline
                if after_operand && matches!(next.kind, Lexeme::Equals | Lexeme::Close(_)) =>
            {
                return 0;
            }
            Lexeme::Word(_) => {
                let kind;
                (kind, skipped) = self.word(at, after_operand);
                kind
            }
            kind => kind,
        };
        // In `4*5=20 10-6=4`, a step ends at the space.
        if kind.is_number() && last.is_number() && self.after_result() {
            self.out.push(Token::unwritten(Lexeme::Pause, token.at as usize));
        }
        self.prose = match kind {
            Lexeme::Word(_) | Lexeme::Colon => Some(kind),
            Lexeme::Newline => None,
            _ => self.prose,
        };
        self.depth = match kind {
            Lexeme::Open(_) => self.depth + 1,
            Lexeme::Close(_) => self.depth.saturating_sub(1),
            Lexeme::Newline => 0,
            _ => self.depth,
        };
        self.italic = self.italic.filter(|_| kind != Lexeme::Newline);
        let sense = if kind.is_math() { Sense::default() } else { token.sense };
        self.out.push(Token { kind, sense, ..token });
        skipped
    }

    /// A `*` multiplies, unless it turns out to be one of a pair around italic text.
    fn star(&mut self, token: Token<'a>, after_operand: bool, at: usize) -> usize {
        let between = after_operand && self.starts_operand(at + 1);
        let closes = !token.spaced && !between;
        let mut kind = Lexeme::Op(Op::Multiply);
        if let Some(opening) = self.italic.take_if(|_| closes) {
            (self.out[opening].kind, kind) = (Lexeme::Pause, Lexeme::Pause);
        } else if !after_operand && !self.at(at + 1).spaced && !self.last().is_math() {
            self.italic = Some(self.out.len());
        }
        self.out.push(Token { kind, ..token });
        0
    }

    fn bang(&self, token: Token<'a>, next: Token<'a>) -> Lexeme<'a> {
        let after_result = self.after_result();
        let goes_on = next.kind.is_math() || matches!(next.kind, Lexeme::Star | Lexeme::Word("x"));
        let is_inside = goes_on && (!next.spaced || !next.kind.starts_operand());
        if self.moves.unary.allows(Unary::Factorial) && self.last().ends_operand() {
            // A sentence of words that has no other end needs it, as in "It is 4 * 6!"
            let ends_words = matches!(self.prose, Some(Lexeme::Word(_)))
                && self.last().is_number()
                && next.kind == Lexeme::Newline;
            let ends = token.spaced || after_result || ends_words;
            return if ends && !is_inside { Lexeme::Stop } else { Lexeme::Factorial };
        }
        let has_operand = self.last().ends_operand() && (goes_on || !token.spaced);
        let may_exclaim = !is_inside && (after_result || self.prose.is_some());
        if has_operand && !may_exclaim { Lexeme::Illegal("a factorial") } else { Lexeme::Stop }
    }

    /// The allowed operator that the words from `at` apply to what follows, and how many more they are.
    fn allowed_function(&self, at: usize) -> Option<(Lexeme<'a>, usize)> {
        let is = |offset: usize, word: &str| self.at(at + offset).kind.is_word(&[word]);
        if self.moves.unary.is_empty() {
            return None;
        }
        // Python's `math.sqrt`.
        let module = 2 * usize::from(is(0, "math") && self.at(at + 1).kind == Lexeme::Stop);
        let (unary, last) = match () {
            () if is(module, "sqrt") => (Unary::Root, module),
            () if is(0, "square") && is(1, "root") => (Unary::Root, 1),
            () if is(module, "factorial") || is(0, "fact") => (Unary::Factorial, module),
            () => return None,
        };
        let last = last + usize::from(is(last + 1, "of"));
        let operand = self.at(at + last + 1).kind;
        (self.moves.unary.allows(unary)
            && (operand.starts_operand() || self.face(operand).is_some()))
        .then_some((Lexeme::Prefix(unary), last))
    }

    /// The power or factorial that the words from `at` apply to what comes before, and how many more they are.
    fn spoken_operator(&self, at: usize) -> Option<(Lexeme<'a>, usize)> {
        let is = |offset: usize, word: &str| self.at(at + offset).kind.is_word(&[word]);
        let next = self.at(at + 1);
        if is(0, "factorial") && !is(1, "of") && (next.spaced || next.kind != Lexeme::Open('(')) {
            let is_allowed = self.moves.unary.allows(Unary::Factorial);
            return Some((
                if is_allowed { Lexeme::Factorial } else { Lexeme::Illegal("a factorial") },
                0,
            ));
        }
        let to = usize::from(is(0, "raised"));
        is(to, "to").then_some(())?;
        let after = to + 1 + usize::from(is(to + 1, "the"));
        let power = Lexeme::power(self.moves);
        match (after..after + 3).find(|&offset| is(offset, "power")) {
            Some(last) if last == after => Some((power, last + usize::from(is(last + 1, "of")))),
            // An ordinal, as in "to the third power", is not read.
            Some(last) => Some((if self.moves.ops.power { Lexeme::Junk } else { power }, last)),
            None => (to == 1 && self.starts_operand(at + after)).then_some((power, after - 1)),
        }
    }

    /// The operation that the word at `at` applies to what follows, if any.
    fn function(&self, at: usize) -> Option<Lexeme<'a>> {
        if let Some((function, _)) = self.allowed_function(at) {
            return Some(function);
        }
        let (word, next) = (self.at(at).kind, self.at(at + 1));
        let named = self.at(at + 1 + usize::from(next.kind.is_word(&["of"]))).kind.starts_operand()
            && word.is_word(&[
                "sqrt",
                "factorial",
                "log",
                "ln",
                "abs",
                "floor",
                "ceil",
                "pow",
                "exp",
            ]);
        let called = matches!(next.kind, Lexeme::Open('('))
            && !next.spaced
            && matches!(word, Lexeme::Word(name) if name.is_ascii())
            && self.at(at).sense == Sense::default()
            && !word.is_word(&["x"])
            && (self.starts_operand(at + 2) || self.at(at + 2).kind == Lexeme::Op(Op::Subtract));
        (named || called).then_some(FUNCTION)
    }

    fn word(&self, at: usize, after_operand: bool) -> (Lexeme<'a>, usize) {
        let (word, next) = (self.at(at).kind, self.at(at + 1).kind);
        if let Some(card) = self.face(word) {
            let operator =
                |kind: Lexeme<'_>| matches!(kind, Lexeme::Op(_) | Lexeme::Star | Lexeme::Word("x"));
            let is_operand = matches!(self.last(), Lexeme::Prefix(_))
                || (!self.moves.unary.is_empty()
                    && matches!(self.last(), Lexeme::Open(_))
                    && matches!(next, Lexeme::Close(_)));
            if operator(next)
                || is_operand
                || (operator(self.last()) && !matches!(next, Lexeme::Word(_)))
            {
                return (Lexeme::Number(card.into()), 0);
            }
        }
        let spoken = after_operand.then(|| self.spoken_operator(at)).flatten();
        if let Some(operator) = spoken.or_else(|| self.allowed_function(at)) {
            return operator;
        }
        let by = usize::from(next.is_word(&["by"]));
        let operators: [(&[&str], Lexeme<'a>); 5] = [
            (&["x", "times", "multiplied"], Lexeme::Op(Op::Multiply)),
            (&["divided"], Lexeme::Op(Op::Divide)),
            (&["plus"], Lexeme::Op(Op::Add)),
            (&["minus"], Lexeme::Op(Op::Subtract)),
            (&["mod"], Lexeme::Illegal("a remainder or percentage")),
        ];
        if after_operand
            && self.starts_operand(at + 1 + by)
            && let Some(&(_, kind)) = operators.iter().find(|(words, _)| word.is_word(words))
        {
            return (kind, by);
        }
        let is_letter = matches!(word, Lexeme::Word(letter) if letter.len() == 1 && letter != "s");
        if after_operand && word.is_word(&["squared", "cubed"]) {
            (Lexeme::Illegal("a power"), 0)
        } else if after_operand && is_letter && !self.at(at).spaced {
            // As in `1e5` and `12k`.
            (Lexeme::Junk, 0)
        } else if after_operand
            && ((next.is_number() && word.is_word(&["equals"]))
                || (self.is_lone_number(at + 1)
                    && word.is_word(&["equals", "gives", "makes", "yields", "is"])))
        {
            (Lexeme::Equals, 0)
        } else if word.is_word(&["step"]) && next.is_number() {
            (
                word,
                1 + usize::from(
                    self.at(at + 2).kind == Lexeme::Close('(')
                        && self.at(at + 3).spaced
                        && self.starts_operand(at + 3),
                ),
            )
        } else {
            self.function(at)
                .map_or((word, 0), |function| (function, usize::from(next.is_word(&["of"]))))
        }
    }
}
