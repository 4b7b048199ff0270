//! Characters to tokens: ASCII, Unicode and LaTeX spellings become one small set.

use std::borrow::Cow;
use std::ops::Range;

use super::words::{self, Sense, from_chinese};
use crate::game::{Decimal, Moves, Op, Unary};
use crate::text::narrow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lexeme<'a> {
    /// Saturates at `u128::MAX`, which is no card.
    Number(u128),
    /// A decimal fraction, its number of places, and its cards where the rules let cards have a point.
    Decimal(f64, u8, Option<Decimal>),
    Op(Op),
    /// An operator that comes before its operand, and a factorial's `!`, where the rules allow them.
    Prefix(Unary),
    Factorial,
    /// A bracket, known by its opening ASCII character.
    Open(char),
    Close(char),
    Equals,
    /// An operation that the rules do not allow, in words.
    Illegal(&'static str),
    /// Something inside an expression that has no meaning there.
    Junk,
    Word(&'a str),
    /// Punctuation inside a sentence.
    Pause,
    Colon,
    /// The end of a sentence.
    Stop,
    Newline,
    // What these mean depends on their neighbours, and `tidy` replaces them all.
    Ratio,
    Star,
    Stars,
    Bang,
    Arrow,
    Symbol,
    Markup,
    Bar,
    Tilde,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Lexeme<'a>,
    /// Whether white space comes before it.
    pub(super) spaced: bool,
    /// What it means, if it is a word or a sign such as `?` or `≠`.
    pub(super) sense: Sense,
    /// Where it starts in the text.
    pub(super) at: u32,
}

impl<'a> Token<'a> {
    /// A token with no place in the text.
    pub(super) fn unwritten(kind: Lexeme<'a>, at: usize) -> Self {
        Self { kind, spaced: true, sense: Sense::default(), at: at as u32 }
    }

    pub(super) fn is_wordy(&self) -> bool {
        matches!(self.kind, Lexeme::Word(_))
    }
}

pub(super) const FUNCTION: Lexeme<'static> = Lexeme::Illegal("a function");

impl Lexeme<'_> {
    pub(super) fn power(moves: Moves) -> Self {
        if moves.ops.power { Self::Op(Op::Power) } else { Self::Illegal("a power") }
    }

    pub(super) fn function(unary: Unary, moves: Moves) -> Self {
        if moves.unary.allows(unary) { Self::Prefix(unary) } else { FUNCTION }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Number(_) | Self::Decimal(..))
    }

    /// A decimal's value, and one unit of its last place.
    pub(super) fn rounded(self) -> Option<(f64, f64)> {
        let Self::Decimal(value, places, _) = self else { return None };
        Some((value, 10_f64.powi(-i32::from(places))))
    }

    pub(super) fn starts_operand(self) -> bool {
        self.is_number() || matches!(self, Self::Open(_) | Self::Prefix(_))
    }

    pub(super) fn ends_operand(self) -> bool {
        self.is_number() || matches!(self, Self::Close(_) | Self::Factorial)
    }

    /// Whether it can be part of an equation.
    pub(super) fn is_math(self) -> bool {
        self.is_number()
            || matches!(
                self,
                Self::Op(_)
                    | Self::Open(_)
                    | Self::Close(_)
                    | Self::Prefix(_)
                    | Self::Factorial
                    | Self::Equals
                    | Self::Illegal(_)
                    | Self::Junk
            )
    }

    /// Whether it is one of these lower-case words, in any case.
    pub(super) fn is_word(self, words: &[&str]) -> bool {
        matches!(self, Self::Word(word) if words.iter().any(|known| known.eq_ignore_ascii_case(word)))
    }
}

/// With full-width signs as ASCII, except for the colon, which unlike `:` is never a ratio's.
pub(super) fn narrowed(text: &str) -> Cow<'_, str> {
    // Each of them starts with this byte.
    if memchr::memchr(0xef, text.as_bytes()).is_none() {
        return text.into();
    }
    text.chars().map(|c| if c == '：' { c } else { narrow(c) }).collect()
}

/// What a LaTeX group in braces is for.
#[derive(Clone, Copy, PartialEq)]
enum LatexGroup {
    Brackets,
    /// The argument of `\boxed`, `\text` and the like.
    Plain,
    Numerator,
    Denominator,
}

/// Scripts from here on have no spaces between their words.
const IDEOGRAPHS: char = '\u{2e80}';
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// After a digit, these say that it recurs: a tilde, and a line, a macron or a dot above it.
const RECURRING: [&str; 4] = ["~", "\u{305}", "\u{304}", "\u{307}"];

/// The digit that LaTeX marks as recurring at the start of this text, and what follows.
fn overlined(text: &str) -> Option<(u8, &str)> {
    let rest = ["\\overline", "\\bar", "\\dot"].iter().find_map(|name| text.strip_prefix(name))?;
    let rest = rest.trim_start_matches(' ');
    match rest.as_bytes() {
        [b'{', digit @ b'0'..=b'9', b'}', ..] => Some((digit - b'0', &rest[3..])),
        [digit @ b'0'..=b'9', ..] => Some((digit - b'0', &rest[1..])),
        _ => None,
    }
}

/// The same for `(4)` right after a point. After other places it would be a product.
fn bracketed(text: &str) -> Option<(u8, &str)> {
    let [b'(', digit @ b'0'..=b'9', b')', ..] = text.as_bytes() else { return None };
    Some((digit - b'0', &text[3..]))
}

struct Lexer<'a> {
    moves: Moves,
    rest: &'a str,
    tokens: Vec<Token<'a>>,
    groups: Vec<LatexGroup>,
    spaced: bool,
    sense: Sense,
    at: u32,
}

pub(super) fn lex(text: &str, part: Range<usize>, moves: Moves) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        moves,
        rest: &text[part.clone()],
        tokens: Vec::with_capacity((part.len() / 2 + 2).min(256)),
        groups: Vec::new(),
        spaced: false,
        sense: Sense::default(),
        at: 0,
    };
    while let Some(c) = lexer.rest.chars().next() {
        lexer.at = (part.end - lexer.rest.len()) as u32;
        lexer.token(c);
    }
    // An unclosed `\boxed{` is a reply that was cut short.
    if lexer.groups.contains(&LatexGroup::Plain) && lexer.last().is_some_and(Lexeme::is_math) {
        lexer.push(Lexeme::Junk);
    }
    lexer.tokens
}

impl<'a> Lexer<'a> {
    fn push(&mut self, kind: Lexeme<'a>) {
        let (spaced, sense) = (std::mem::take(&mut self.spaced), std::mem::take(&mut self.sense));
        self.tokens.push(Token { kind, spaced, sense, at: self.at });
    }

    fn meaning(&mut self, sense: Sense, kind: Lexeme<'a>) -> Lexeme<'a> {
        self.sense = sense;
        kind
    }

    fn last(&self) -> Option<Lexeme<'a>> {
        self.tokens.last().map(|token| token.kind)
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn token(&mut self, c: char) {
        if c == ' ' {
            (self.rest, self.spaced) = (&self.rest[1..], true);
            return;
        }
        let starts_decimal = || {
            let is_text =
                |it: Lexeme<'_>| matches!(it, Lexeme::Word(_) | Lexeme::Stop) || it.ends_operand();
            self.starts_places(&self.rest[1..])
                && (self.spaced || !self.last().is_some_and(is_text))
        };
        if c.is_ascii_digit() || (c == '.' && starts_decimal()) {
            return self.number();
        }
        if c.is_alphabetic() {
            let word = if c < IDEOGRAPHS { self.word() } else { self.phrase(c) };
            return self.push(Lexeme::Word(word));
        }
        if self.moves.ops.power && (c == '⁻' || SUPERSCRIPTS.contains(&c)) {
            return self.superscript();
        }
        self.rest = &self.rest[c.len_utf8()..];
        let kind = match c {
            '\n' => Lexeme::Newline,
            '\r' if !self.rest.starts_with('\n') => Lexeme::Newline,
            '$' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0f}' => return,
            _ if c.is_whitespace() => return self.spaced = true,
            '&' if self.take("nbsp;") => return self.spaced = true,
            '\\' => return self.latex(),
            '{' => {
                self.groups.push(LatexGroup::Brackets);
                Lexeme::Open('{')
            }
            '}' => return self.close_group(),
            _ => self.symbol(c),
        };
        self.push(kind);
    }

    fn symbol(&mut self, c: char) -> Lexeme<'a> {
        match c {
            '-' | '=' if self.take(">") || self.take("->") => Lexeme::Arrow,
            '-' if self.rest.starts_with("- ") || self.rest.starts_with("--") => {
                self.take_while(|c| c == '-');
                Lexeme::Symbol
            }
            '*' if self.take_while(|c| c == '*').is_empty() => Lexeme::Star,
            '*' => Lexeme::Stars,
            '/' if self.take("/") => Lexeme::Illegal("floor division"),
            '!' if self.rest.starts_with("= ") && self.spaced && self.take("=") => {
                self.meaning(words::FAILS, Lexeme::Pause)
            }
            '≠' | '✗' | '✘' | '❌' => self.meaning(words::FAILS, Lexeme::Pause),
            '~' if self.take("~") => self.meaning(words::FAILS, Lexeme::Pause),
            '?' => self.meaning(words::ASKS, Lexeme::Stop),
            ',' | ';' | '、' => self.meaning(words::DANGLES, Lexeme::Pause),
            '=' | '≈' | '≅' | '≃' => {
                self.take_while(|c| c == '=');
                Lexeme::Equals
            }
            // LaTeX's alignment mark.
            '&' if self.take("=") || self.take(" =") => Lexeme::Equals,
            // HTML's names for the operators.
            '&' if self.take("times;") || self.take("middot;") => Lexeme::Op(Op::Multiply),
            '&' if self.take("divide;") => Lexeme::Op(Op::Divide),
            '&' if self.take("minus;") => Lexeme::Op(Op::Subtract),
            '+' | '➕' | '﹢' => Lexeme::Op(Op::Add),
            '-' | '−' | '‐'..='―' | '➖' | '﹣' => Lexeme::Op(Op::Subtract),
            '×' | '·' | '⋅' | '∙' | '•' | '∗' | '✕' | '✖' | '⨯' | '﹡' => {
                Lexeme::Op(Op::Multiply)
            }
            '/' | '÷' | '∕' | '⁄' | '➗' => Lexeme::Op(Op::Divide),
            '(' | '[' => Lexeme::Open(c),
            '【' | '〔' => Lexeme::Open('['),
            ')' => Lexeme::Close('('),
            ']' | '】' | '〕' => Lexeme::Close('['),
            '^' | '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' => Lexeme::power(self.moves),
            '%' => Lexeme::Illegal("a remainder or percentage"),
            '√' => Lexeme::function(Unary::Root, self.moves),
            '∛' | '⌊' | '⌋' | '⌈' | '⌉' => FUNCTION,
            '¼'..='¾' | '⅐'..='⅞' => Lexeme::Illegal("a ready-made fraction"),
            '!' => Lexeme::Bang,
            '→' | '⇒' | '⟹' | '➔' | '➡' => Lexeme::Arrow,
            '.' | '。' | '…' => Lexeme::Stop,
            ':' => Lexeme::Ratio,
            '：' => Lexeme::Colon,
            '"' | '\'' | '‘'..='‟' => Lexeme::Pause,
            '`' | '_' => Lexeme::Markup,
            '|' => Lexeme::Bar,
            '~' => Lexeme::Tilde,
            _ => Lexeme::Symbol,
        }
    }

    /// A raised exponent, which is a number like any other.
    fn superscript(&mut self) {
        self.push(Lexeme::Op(Op::Power));
        if self.take("⁻") {
            self.push(Lexeme::Op(Op::Subtract));
        }
        let raised = self.take_while(|c| SUPERSCRIPTS.contains(&c)).chars();
        let digits = raised.filter_map(|c| SUPERSCRIPTS.iter().position(|&other| other == c));
        let extend = |number: u128, digit: u128| number.saturating_mul(10).saturating_add(digit);
        let number = digits.map(|digit| digit as u128).reduce(extend);
        self.push(number.map_or(Lexeme::Junk, Lexeme::Number));
    }

    /// A Chinese phrase as its English word. A character that starts none is taken to change nothing.
    fn phrase(&mut self, first: char) -> &'a str {
        let (word, len) = from_chinese(self.rest).unwrap_or(("the", first.len_utf8()));
        (self.sense, self.rest) = (Sense::of(word), &self.rest[len..]);
        word
    }

    /// A run of letters, with any apostrophe inside it.
    fn word(&mut self) -> &'a str {
        let start = self.rest;
        let is_letter = |c: char| c.is_alphabetic() && c < IDEOGRAPHS;
        self.take_while(is_letter);
        if let Some(rest) =
            self.rest.strip_prefix(['\'', '’']).filter(|rest| rest.starts_with(is_letter))
        {
            self.rest = rest;
            self.take_while(is_letter);
        }
        let word = &start[..start.len() - self.rest.len()];
        self.sense = Sense::of(word);
        word
    }

    fn number(&mut self) {
        let extend = |value: u128, digits: &str| {
            digits.bytes().fold(value, |value, digit| match u64::try_from(value) {
                Ok(small) => u128::from(small) * 10 + u128::from(digit - b'0'),
                Err(_) => value.saturating_mul(10).saturating_add((digit - b'0').into()),
            })
        };
        let digits = self.take_while(|c| c.is_ascii_digit());
        let mut whole = extend(0, digits);
        if !matches!(self.rest.as_bytes().first(), Some(b',' | b'{' | b'.')) {
            return self.push(Lexeme::Number(whole));
        }
        while let Some(rest) = self.thousands_group().filter(|_| (1..=3).contains(&digits.len())) {
            whole = extend(whole, &rest[..3]);
            self.rest = &rest[3..];
        }
        let Some(rest) = self.rest.strip_prefix('.').filter(|rest| self.starts_places(rest)) else {
            return self.push(Lexeme::Number(whole));
        };
        self.rest = rest;
        let decimals = self.take_while(|c| c.is_ascii_digit());
        let is_cut_short = ["...", "…", "\\ldots", "\\dots"].iter().any(|dots| self.take(dots));
        let cards = (self.moves.decimals && !is_cut_short).then(|| self.pointed(whole, decimals));
        let (cards, places) = (cards.flatten(), decimals.len().clamp(1, 15));
        // `24.0` is a result, unless it could be the cards 2, 4 and 0.
        let may_be_cards = self.last() != Some(Lexeme::Equals) && (self.moves.join || whole == 0);
        self.push(match cards {
            Some(it) if it.recurs() || it.value().integer().is_none() || may_be_cards => {
                Lexeme::Decimal(it.value().to_f64(), places as u8, cards)
            }
            _ if decimals.bytes().all(|digit| digit == b'0') => Lexeme::Number(whole),
            _ => {
                let fraction = extend(0, &decimals[..places]) as f64 / 10_f64.powi(places as i32);
                Lexeme::Decimal(whole as f64 + fraction, places as u8, None)
            }
        });
    }

    /// Whether this text, after a point, starts with a decimal's places.
    fn starts_places(&self, text: &str) -> bool {
        text.starts_with(|c: char| c.is_ascii_digit())
            || (self.moves.decimals && overlined(text).or(bracketed(text)).is_some())
    }

    /// The cards of a decimal that has been read so far, with any mark that its last digit recurs. The 0
    /// of `0.4` is no card.
    fn pointed(&mut self, whole: u128, decimals: &str) -> Option<Decimal> {
        let before = if whole > 0 { whole.to_string() } else { String::new() };
        let mut digits: Vec<u8> =
            before.bytes().chain(decimals.bytes()).map(|it| it - b'0').collect();
        let recurs = match overlined(self.rest)
            .or(bracketed(self.rest).filter(|_| decimals.is_empty()))
        {
            Some((digit, rest)) => {
                digits.push(digit);
                self.rest = rest;
                true
            }
            None => !self.rest.starts_with("~~") && RECURRING.iter().any(|mark| self.take(mark)),
        };
        Decimal::new(&digits, digits.len() - before.len(), recurs)
    }

    /// The text from the three digits that follow a thousands separator, if one comes next. In
    /// `50-19=31,100+31=131` the comma ends a step instead.
    fn thousands_group(&self) -> Option<&'a str> {
        let rest = self.rest.strip_prefix(',').or_else(|| self.rest.strip_prefix("{,}"))?;
        let three_digits = rest.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3;
        let starts_step = || {
            self.last() == Some(Lexeme::Equals)
                && rest[3..]
                    .trim_start_matches(' ')
                    .starts_with(['+', '-', '*', '/', '×', '÷', '−', 'x'])
        };
        (three_digits && !starts_step()).then_some(rest)
    }

    /// What follows a backslash.
    fn latex(&mut self) {
        let name = self.take_while(|c| c.is_ascii_alphabetic());
        let kind = match name {
            "" => return self.latex_symbol(),
            "times" | "cdot" | "ast" => Lexeme::Op(Op::Multiply),
            "div" => Lexeme::Op(Op::Divide),
            "approx" => Lexeme::Equals,
            "to" | "rightarrow" | "Rightarrow" | "implies" => Lexeme::Arrow,
            "left" | "right" | "displaystyle" | "textstyle" => return,
            _ if name.starts_with("big") || name.starts_with("Big") => return,
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                // `2\frac{1}{2}` may be a mixed number or a product.
                if self.last().is_some_and(Lexeme::is_number) {
                    self.push(Lexeme::Junk);
                }
                self.push(Lexeme::Open('('));
                return self.argument(LatexGroup::Numerator);
            }
            "boxed" | "fbox" | "text" | "textbf" | "textrm" | "mathrm" | "mathbf" | "mbox" => {
                self.take_while(|c| c == ' ');
                if self.take("{") {
                    self.groups.push(LatexGroup::Plain);
                }
                return;
            }
            "begin" | "end" => {
                if self.take("{") {
                    self.take_while(|c| c.is_ascii_alphabetic() || c == '*');
                    self.take("}");
                }
                Lexeme::Newline
            }
            // `\sqrt[3]{8}` is another root.
            "sqrt" if !self.rest.trim_start().starts_with('[') => {
                Lexeme::function(Unary::Root, self.moves)
            }
            "sqrt" | "binom" | "log" | "ln" | "exp" | "lfloor" | "rfloor" | "lceil" | "rceil"
            | "max" | "min" | "operatorname" => FUNCTION,
            "mod" | "bmod" | "pmod" => Lexeme::Illegal("a remainder or percentage"),
            "quad" | "qquad" => return self.spaced = true,
            "neq" | "ne" | "not" | "cancel" | "xcancel" | "sout" => {
                self.meaning(words::FAILS, Lexeme::Pause)
            }
            // A line break that was escaped once too often.
            "n" => Lexeme::Newline,
            _ => Lexeme::Symbol,
        };
        self.push(kind);
    }

    fn latex_symbol(&mut self) {
        let Some(c) = self.rest.chars().next() else { return };
        match c {
            '\\' if self.rest[1..]
                .starts_with(|c: char| c.is_ascii_alphabetic() || "()[]".contains(c)) =>
            {
                return;
            }
            '\\' => self.push(Lexeme::Newline),
            '{' => self.push(Lexeme::Open('{')),
            '}' => self.push(Lexeme::Close('{')),
            '(' | ')' | '[' | ']' | ',' | ';' | ':' | '!' | ' ' => self.spaced = true,
            // Markdown's escapes, such as `\*`, and a backslash that stands where an operator might.
            _ if c.is_ascii_digit() => return self.push(Lexeme::Symbol),
            _ => return,
        }
        self.rest = &self.rest[1..];
    }

    /// One argument of `\frac`. A plain number needs no brackets, and `\frac83` has no braces.
    fn argument(&mut self, group: LatexGroup) {
        self.take_while(|c| c == ' ');
        let digits = match self.rest.strip_prefix('{') {
            Some(rest) => {
                Some(rest.trim_start_matches(|c: char| c.is_ascii_digit())).and_then(|after| {
                    Some((&rest[..rest.len() - after.len()], after.strip_prefix('}')?))
                })
            }
            None => self.rest.split_at_checked(1),
        };
        if let Some((number, rest)) =
            digits.and_then(|(digits, rest)| Some((digits.parse().ok()?, rest)))
        {
            self.rest = rest;
            self.push(Lexeme::Number(number));
            self.end_argument(group);
        } else if self.take("{") {
            self.groups.push(group);
            self.push(Lexeme::Open('('));
        }
    }

    fn end_argument(&mut self, group: LatexGroup) {
        if group == LatexGroup::Numerator {
            self.push(Lexeme::Op(Op::Divide));
            self.argument(LatexGroup::Denominator);
        } else {
            self.push(Lexeme::Close('('));
        }
    }

    fn close_group(&mut self) {
        match self.groups.pop().unwrap_or(LatexGroup::Brackets) {
            LatexGroup::Brackets => self.push(Lexeme::Close('{')),
            LatexGroup::Plain => {}
            group => {
                self.push(Lexeme::Close('('));
                self.end_argument(group);
            }
        }
    }
}
