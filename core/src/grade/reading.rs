//! The one reading of a reply. It is chosen from the text, the cards and the written results, and never
//! by what an expression is worth or whether the puzzle can be solved.
//!
//! 1. The last tag, box or label holds an *offer*: an attempt or a claim. So does a reply that is
//!    nothing else. All of it must parse.
//! 2. In the prose that follows, each whole attempt takes the offer's place, and so may a closing claim.
//!    Nothing unmarked takes the place of a tag.
//! 3. Whatever then follows the last offer must only check it. If not, the reading is unclear, and no
//!    earlier offer stands in.
//!
//! So "Answer: 3 * 8 + 1. No, wait: 3 * 8 * 1. Indeed 24 * 1 = 24." has two offers and a check.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use itertools::Itertools;

use super::cards::as_value;
use super::chain::{Chain, length_from_first};
use super::claim::{Claim, Subject, is_hedged, is_plain};
use super::doubt::{alteration, cut_off, hesitation, rejection, searches};
use super::held::is_named;
use super::label::{Kind, last_label};
use super::lex::{Lexeme, Token};
use super::parse::Allowed;
use super::step::{Says, Step, ends_clause, ends_sentence, equations, is_expression, sentences};
use super::verdict::FoundIn;
use super::words::{EQUATES, FAILS, LINK, NAMES};
use super::working::{Extent, Pieces};
use crate::game::{Expression, Number};

/// Of the steps that could end an attempt, only the last so many are followed.
const MOST_FOLLOWED: usize = 64;

/// An attempt, or else a claim that there is no solution.
pub(super) struct Offer {
    pub(super) attempt: Option<Chain>,
    pub(super) found: FoundIn,
    /// Its tokens; and those that make it unclear, if any do.
    pub(super) place: Range<usize>,
    pub(super) doubt: Option<Range<usize>>,
    pieces: OnceCell<Option<Pieces>>,
}

impl Offer {
    fn new(attempt: Option<Chain>, found: FoundIn, place: Range<usize>) -> Self {
        Self { attempt, found, place, doubt: None, pieces: OnceCell::new() }
    }

    fn doubted(self, doubt: impl FnOnce() -> Option<Range<usize>>) -> Self {
        Self { doubt: self.doubt.or_else(doubt), ..self }
    }

    fn expression(&self) -> Option<&Expression> {
        self.attempt.as_ref()?.built.as_ref().ok()
    }

    fn last_step(&self) -> Option<usize> {
        self.attempt.as_ref()?.used.last().copied()
    }
}

pub(super) struct Reader<'t, 'a> {
    tokens: &'t [Token<'a>],
    pub(super) steps: Vec<Step<'t, 'a>>,
    cards: &'t [Number],
    target: u32,
    allowed: Allowed,
}

impl<'t, 'a> Reader<'t, 'a> {
    pub(super) fn new(
        tokens: &'t [Token<'a>],
        cards: &'t [Number],
        target: u32,
        allowed: Allowed,
    ) -> Self {
        let has_words = LazyCell::new(|| tokens.iter().any(Token::is_wordy));
        let is_name = |step: &Step<'_, '_>| is_named(step.equation, cards) && *has_words;
        let steps = equations(tokens, cards)
            .filter(|it| is_expression(it.expression) && !is_name(it))
            .collect();
        Self { tokens, steps, cards, target, allowed }
    }

    /// If the tokens start with those of a tag or a box, `enclosed` has their number. With `strict`,
    /// nothing takes the place of that.
    pub(super) fn read(&self, enclosed: Option<(FoundIn, usize)>, strict: bool) -> Option<Offer> {
        let holds_answer = |kind: Kind, sentence: Range<usize>| {
            let steps = &self.steps[self.steps_in(&sentence)];
            self.claim(sentence, true).is_some()
                || steps.iter().any(|step| kind != Kind::Passing || step.size() >= self.cards.len())
        };
        let label = (!strict || enclosed.is_none())
            .then(|| last_label(self.tokens, enclosed.map_or(0, |(_, end)| end), holds_answer));
        match (label.flatten(), enclosed) {
            (Some((kind, sentence)), _) => {
                let offer = self.labelled(kind, sentence.clone());
                let from = offer.as_ref().map_or(sentence.start, |offer| offer.place.end);
                self.follow(offer, from, false)
            }
            (None, Some((found, end))) => {
                self.follow(Some(self.marked(0..end, found)?), end, strict || found == FoundIn::Tag)
            }
            (None, None) => {
                let whole = is_plain(self.tokens)
                    .then(|| self.marked(0..self.tokens.len(), FoundIn::Whole));
                whole
                    .flatten()
                    .filter(|it| it.doubt.is_none())
                    .or_else(|| self.follow(None, 0, false))
            }
        }
    }

    /// The places of the steps that start among some tokens.
    fn steps_in(&self, part: &Range<usize>) -> Range<usize> {
        let first_from = |at: usize| self.steps.partition_point(|step| step.place.start < at);
        first_from(part.start)..first_from(part.end)
    }

    fn says(&self, step: usize) -> Says {
        self.steps[step].says(self.target)
    }

    fn offer_says(&self, offer: &Offer) -> Says {
        offer.last_step().map_or(Says::Nothing, |last| self.says(last))
    }

    fn claim(&self, sentence: Range<usize>, is_marked: bool) -> Option<Claim> {
        Subject { cards: self.cards, target: self.target, is_marked }
            .claim_in(&self.tokens[sentence])
    }

    /// The chain that ends with the last of these steps.
    fn attempt(&self, steps: Range<usize>, found: FoundIn) -> Offer {
        let chain = Chain::new(&self.steps[..steps.end], steps.start, self.cards, self.allowed);
        let place = self.steps[chain.used[0]].place.start..self.steps[steps.end - 1].place.end;
        Offer::new(Some(chain), found, place)
    }

    fn fits(&self, offer: &Offer) -> bool {
        offer.attempt.as_ref().is_some_and(|chain| chain.fits_puzzle(self.cards, self.allowed))
    }

    /// Whether an attempt has numbers enough to be an answer.
    pub(super) fn is_whole(&self, offer: &Offer) -> bool {
        // Where any of the cards will do, a step shows itself only by giving a result to go on from.
        let goes_on = || self.allowed.moves.any_cards() && self.offer_says(offer) == Says::Other;
        offer.last_step().is_some_and(|last| self.steps[last].size() >= self.cards.len())
            || (self.fits(offer) && !goes_on())
    }

    /// The offer in a part that must hold nothing else.
    fn marked(&self, part: Range<usize>, found: FoundIn) -> Option<Offer> {
        let (tokens, steps) = (self.tokens, self.steps_in(&part));
        let claim =
            sentences(tokens, part.clone()).find(|it| self.claim(it.clone(), true).is_some());
        if let Some(place) = claim {
            let guess = steps.into_iter().find(|&step| self.says(step) != Says::Other);
            let is_clean = found == FoundIn::Label || is_plain(&tokens[part.clone()]);
            let stray = (!is_clean || is_hedged(&tokens[part.clone()])).then_some(part);
            let doubt = guess.map(|step| self.steps[step].place.clone()).or(stray);
            return Some(Offer::new(None, found, place).doubted(|| doubt));
        }
        let offer = match steps.len() {
            0 => self.lone_number(&part, found)?,
            1 => self.attempt(steps.clone(), found),
            _ => self.only_attempt(steps.clone(), found),
        };
        // A number before the last step may count the steps, and a tag may start with a label.
        let end = steps.last().map_or(offer.place.end, |last| self.steps[last].place.end);
        let name = (part.start..offer.place.start).rfind(|&at| tokens[at].sense.has(NAMES));
        let name = name.filter(|&at| found != FoundIn::Whole && is_plain(&tokens[part.start..at]));
        let is_stray = |&at: &usize| match tokens[at].kind {
            Lexeme::Word(_) => {
                let is_label = name.is_some_and(|name| {
                    at <= name || (at == name + 1 && tokens[at].sense.has(EQUATES))
                });
                !tokens[at].sense.has(LINK) && !is_label
            }
            Lexeme::Number(number) if number == self.target.into() => false,
            Lexeme::Equals => false,
            kind => tokens[at].sense.has(FAILS) || (at >= end && kind.is_math()),
        };
        Some(offer.doubted(|| part.clone().find(is_stray).map(|at| at..part.end)))
    }

    /// With nothing else in its place, even a number is an answer.
    fn lone_number(&self, part: &Range<usize>, found: FoundIn) -> Option<Offer> {
        let tokens = &self.tokens[part.clone()];
        let number = equations(tokens, self.cards).find(|step| step.size() > 0);
        let number = number.filter(|_| !tokens.iter().any(Token::is_wordy))?;
        let place = part.start + number.place.start..part.start + number.place.end;
        let chain =
            Chain { used: Vec::new(), ..Chain::new(&[number], 0, self.cards, self.allowed) };
        Some(Offer::new(Some(chain), found, place))
    }

    /// The attempt among several steps, each of which must be a part of it or work it out.
    fn only_attempt(&self, steps: Range<usize>, found: FoundIn) -> Offer {
        let ends_in_miss = self.says(steps.end - 1) == Says::Other;
        let last = self.last_attempt(None, steps.clone(), false);
        let last = last.filter(|it| self.is_whole(it) || !ends_in_miss);
        let Some(offer) = last else { return self.attempt(steps, found) };
        let is_used = |at: &usize| offer.attempt.iter().any(|it| it.used.binary_search(at).is_ok());
        let mut others = steps.filter(|at| !is_used(at)).enumerate();
        let rival =
            others.find(|&(seen, at)| seen > MOST_FOLLOWED || self.works_out(at, &offer).is_none());
        Offer { found, ..offer }.doubted(|| rival.map(|(_, at)| self.steps[at].place.clone()))
    }

    /// The offer in the sentence after a label. Where words explain its steps, they are read as prose.
    fn labelled(&self, kind: Kind, sentence: Range<usize>) -> Option<Offer> {
        let (tokens, steps) = (self.tokens, self.steps_in(&sentence));
        if steps.is_empty() || self.claim(sentence.clone(), true).is_some() {
            return self.marked(sentence, FoundIn::Label);
        }
        let first = &self.steps[steps.start];
        if first.size() < self.cards.len() {
            let end = steps.start + length_from_first(&self.steps[steps.start..]);
            let chain =
                self.marked(sentence.start..self.steps[end - 1].place.end, FoundIn::Label)?;
            let last = &self.steps[end - 1];
            let altered = alteration(tokens, &last.place, self.says(end - 1) != Says::Nothing);
            return Some(chain).filter(|chain| chain.doubt.is_none() && altered.is_none());
        }
        let start = self.clause_start(first.place.start).max(sentence.start);
        let is_closed = self.says(steps.start) != Says::Nothing;
        let ends = (first.place.end..sentence.end).find(|&at| is_closed || ends_clause(tokens, at));
        let clause = start..ends.unwrap_or(sentence.end);
        let rival = tokens.get(first.place.end..sentence.end).unwrap_or_default().iter().take(2);
        let rival =
            rival.into_iter().any(|token| token.kind.is_word(&["or"])) && kind == Kind::Sure;
        let stray = (!is_plain(&tokens[clause.clone()]) || rival).then_some(sentence);
        let offer = self.attempt(steps.start..steps.start + 1, FoundIn::Label);
        (kind == Kind::Sure || stray.is_none()).then(|| {
            offer.doubted(|| stray.or_else(|| alteration(tokens, &first.place, is_closed)))
        })
    }

    fn clause_start(&self, at: usize) -> usize {
        (0..at).rev().find(|&before| ends_clause(self.tokens, before)).map_or(0, |end| end + 1)
    }

    /// The last whole attempt that is not shown as a miss, among some steps and the offer before them.
    /// If that `is_fixed`, a later one only casts doubt on it.
    fn last_attempt(
        &self,
        mut offer: Option<Offer>,
        steps: Range<usize>,
        is_fixed: bool,
    ) -> Option<Offer> {
        let mut ends: Vec<usize> = Vec::new();
        for at in steps.clone().rev().filter(|&at| self.says(at) != Says::Other) {
            if ends.len() == MOST_FOLLOWED {
                offer = offer.map(|offer| offer.doubted(|| Some(self.steps[at].place.clone())));
                break;
            }
            ends.push(at);
            if !is_fixed && self.starts_afresh(at) && self.has_words_before(at) {
                break;
            }
        }
        let mut earliest = steps.start;
        for at in ends.into_iter().rev() {
            if offer.as_ref().is_some_and(|offer| self.checks(at, offer, is_fixed)) {
                continue;
            }
            let (new, step) = (self.attempt(earliest..at + 1, FoundIn::Prose), &self.steps[at]);
            let longer =
                offer.as_ref().filter(|_| !self.fits(&new)).and_then(|old| self.going_on(old, at));
            let new = longer.unwrap_or(new);
            let (is_whole, is_closed) = (self.is_whole(&new), self.says(at) == Says::Target);
            offer = Some(match offer {
                Some(old) if is_fixed || !self.replaces(&new, &old) => {
                    // After a mark, a short step is a remark unless the reply wavers.
                    let wavers =
                        || hesitation(self.tokens, old.place.end..step.place.end).is_some();
                    let may_replace = match is_closed {
                        true => old.found == FoundIn::Prose || wavers(),
                        false => self.closes_reply(at),
                    };
                    old.doubted(|| (is_whole || may_replace).then(|| step.place.clone()))
                }
                old => {
                    earliest = if is_whole { at + 1 } else { earliest };
                    let same = old.filter(|old| {
                        old.expression().is_some_and(|it| new.expression() == Some(it))
                    });
                    let found = same.map_or(FoundIn::Prose, |old| old.found);
                    Offer { found, ..new }
                        .doubted(|| alteration(self.tokens, &step.place, is_closed))
                }
            });
        }
        offer
    }

    /// The chain that ends at a step, if it passes through an earlier attempt's result, as one may where
    /// any of the cards will do.
    fn going_on(&self, old: &Offer, at: usize) -> Option<Offer> {
        let used = &old.attempt.as_ref().filter(|_| old.found == FoundIn::Prose)?.used;
        let longer = self.attempt(*used.first()?..at + 1, FoundIn::Prose);
        let passes = longer.attempt.as_ref()?.used.contains(used.last()?);
        (passes && self.fits(&longer)).then_some(longer)
    }

    /// How much of an attempt a step works out.
    fn works_out(&self, at: usize, offer: &Offer) -> Option<Extent> {
        let pieces =
            offer.pieces.get_or_init(|| offer.expression().and_then(Pieces::of)).as_ref()?;
        let result = (self.says(at) == Says::Target).then_some(self.target.into());
        pieces.worked_by(self.steps[at].expression, result)
    }

    /// Whether a step only works an attempt out, and is not put forward in its place.
    fn checks(&self, at: usize, offer: &Offer, is_fixed: bool) -> bool {
        let Some(extent) = self.works_out(at, offer) else { return false };
        let step = &self.steps[at];
        if extent == Extent::All && !self.has_words_before(at) {
            // `4 * 6 * 1 * 1` simplifies `(3 + 1) * 6 * 1 * 1`, but dropping a spare 1 makes a new try.
            let is_old = |&number: &u128| {
                offer.expression().is_some_and(|it| it.numbers().contains(&as_value(number)))
            };
            let is_new =
                |it: &Token<'_>| matches!(it.kind, Lexeme::Number(number) if !is_old(&number));
            if step.expression.iter().any(is_new) {
                return true;
            }
        }
        // As in "I submit 12 + 12".
        let is_put_forward = extent == Extent::All
            && step.size() < self.cards.len()
            && self.says(at) == Says::Nothing
            && self.closes_reply(at)
            && self.has_words_before(at)
            && !self.tokens[step.place.start - 1].sense.has(EQUATES);
        self.is_whole(offer) && !is_put_forward && (is_fixed || !self.starts_afresh(at))
    }

    /// Whether an attempt takes an earlier offer's place. Where that still stands, other numbers may
    /// be a quotation, and a chain after a mark may be meant to explain it.
    fn replaces(&self, new: &Offer, old: &Offer) -> bool {
        let is_marked = old.found != FoundIn::Prose;
        if !self.is_whole(new) || !self.is_whole(old) {
            return self.is_whole(new) || (!is_marked && !self.is_whole(old));
        }
        let is_chain = new.attempt.as_ref().is_some_and(|chain| chain.used.len() > 1);
        let stands = match self.offer_says(old) {
            Says::Other => false,
            says => is_marked || says == Says::Target,
        };
        let is_aside = (is_marked && is_chain) || (self.fits(old) && !self.fits(new));
        let between = old.place.end..new.place.start.max(old.place.end);
        !(stands && is_aside && rejection(self.tokens, between, self.target).is_none())
    }

    /// Whether a step is offered as an answer on its own, whatever came before it.
    fn starts_afresh(&self, at: usize) -> bool {
        let is_long = self.steps[at].size() >= self.cards.len();
        let may_do = self.allowed.moves.any_cards() || self.allowed.moves.join;
        (is_long || (may_do && self.says(at) == Says::Target))
            && self.fits(&self.attempt(at..at + 1, FoundIn::Prose))
    }

    fn has_words_before(&self, at: usize) -> bool {
        let start = at.checked_sub(1).map_or(0, |before| self.steps[before].place.end);
        self.tokens[start..self.steps[at].place.start].iter().any(Token::is_wordy)
    }

    fn closes_reply(&self, at: usize) -> bool {
        let rest = &self.tokens[self.steps[at].place.end..];
        rest.iter().all(|token| !token.is_wordy() && !token.kind.is_math())
    }

    /// What is left of an offer, if there is one, after the prose from a token on.
    fn follow(&self, offer: Option<Offer>, from: usize, is_fixed: bool) -> Option<Offer> {
        let (tokens, end) = (self.tokens, self.tokens.len());
        if tokens[from..].iter().all(ends_sentence) {
            return offer;
        }
        let offer = self.last_attempt(offer, self.steps_in(&(from..end)), is_fixed);
        let after = offer.as_ref().map_or(from, |offer| offer.place.end.max(from));
        let is_prose = offer.as_ref().is_none_or(|offer| offer.found == FoundIn::Prose);
        let start =
            (from..after).rev().take_while(|&at| is_prose && !ends_sentence(&tokens[at])).last();
        let claims = sentences(tokens, start.unwrap_or(after)..end);
        let claim = claims.filter_map(|it| Some((self.claim(it.clone(), false)?, it))).last();
        let later = self.steps_in(&(after..end));
        let offer = match (offer, claim) {
            (Some(offer), None) if offer.attempt.is_some() => {
                let doubt = self.against_attempt(&offer, after..end);
                offer.doubted(|| doubt)
            }
            (Some(offer), Some((claim, place))) if offer.attempt.is_some() => {
                let is_dropped = (!self.is_whole(&offer) && is_prose)
                    || self.offer_says(&offer) == Says::Other
                    || self.against_attempt(&offer, after..place.start.max(after)).is_some();
                match claim == Claim::Firm && is_dropped && !is_fixed {
                    true => self.closing_claim(place, FoundIn::Prose),
                    false => offer.doubted(|| Some(place)),
                }
            }
            (Some(offer), claim) => {
                match claim.filter(|(claim, _)| *claim == Claim::Firm && !is_fixed) {
                    Some((_, place)) => self.closing_claim(place, offer.found),
                    None => {
                        let guess = later.into_iter().find(|&at| self.says(at) == Says::Target);
                        let guess = guess.map(|at| self.steps[at].place.clone());
                        offer.doubted(|| guess.or_else(|| hesitation(tokens, after..end)))
                    }
                }
            }
            (None, Some((Claim::Firm, place))) => self.closing_claim(place, FoundIn::Prose),
            (None, _) => return None,
        };
        let is_tag = offer.found == FoundIn::Tag;
        Some(offer.doubted(|| cut_off(tokens).filter(|_| !is_tag)))
    }

    fn closing_claim(&self, place: Range<usize>, found: FoundIn) -> Offer {
        let doubt = hesitation(self.tokens, place.end..self.tokens.len());
        Offer::new(None, found, place).doubted(|| doubt)
    }

    /// What rejects an attempt in a later part: words, or a try or a check that ends in a miss.
    fn against_attempt(&self, offer: &Offer, part: Range<usize>) -> Option<Range<usize>> {
        let is_prose = offer.found == FoundIn::Prose;
        let start = if is_prose {
            self.clause_start(self.steps[offer.last_step()?].place.start)
        } else {
            part.start
        };
        let ends_searching = || {
            let last = sentences(self.tokens, part.clone()).filter(|it| it.len() > 1).last()?;
            let is_enclosed = matches!(offer.found, FoundIn::Tag | FoundIn::Box);
            Some(last).filter(|it| {
                is_enclosed && self.steps_in(it).is_empty() && searches(&self.tokens[it.clone()])
            })
        };
        rejection(self.tokens, start..part.end, self.target).or_else(ends_searching).or_else(|| {
            let goes_on = is_prose || hesitation(self.tokens, part.clone()).is_some();
            let misses = self.steps_in(&part).rev().filter(|&at| self.says(at) == Says::Other);
            let miss = misses.take(MOST_FOLLOWED).find(|&at| match self.works_out(at, offer) {
                Some(extent) => extent == Extent::All && is_prose,
                None => goes_on && self.steps[at].size() >= self.cards.len(),
            });
            miss.map(|at| self.steps[at].place.clone())
        })
    }
}
