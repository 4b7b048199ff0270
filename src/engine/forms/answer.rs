//! Gathers a search's solutions into a count, a rating and texts.

use serde::{Deserialize, Serialize};

use super::form::{Form, FormId, FormKind, Forms, traits};
use super::print::Plainest;
use super::search::FormSearch;
use super::spare::Known;
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;
use crate::rating::features::{Amounts, COUNT, Spares};
use crate::rating::{Milli, Tag, Tags};

/// How much of the solutions to keep. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Easiest,
    All,
    /// Also the features of each.
    Features,
}

/// What is known of a solvable puzzle, apart from texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rating {
    pub(crate) solutions: u64,
    pub(crate) difficulty: Milli,
    pub(crate) tags: Tags,
}

/// One solution's cost, its place in the text, and the order in which it was found.
#[derive(Clone, Copy)]
struct Ranked {
    cost: i32,
    found: u32,
    start: usize,
    end: usize,
}

/// The solutions of one puzzle. The default is that of an unsolvable one.
#[derive(Default)]
pub(crate) struct Answer {
    rating: Option<Rating>,
    easiest: Plainest,
    costs: Vec<i32>,
    listed: Vec<Ranked>,
    text: Vec<u8>,
    features: Vec<Amounts>,
    known: Known,
    /// The text that uses up the current spare cards.
    suffix: Vec<u8>,
}

fn as_str(text: &[u8]) -> &str {
    str::from_utf8(text).expect("expressions are ASCII")
}

impl Answer {
    /// Nothing if the puzzle is unsolvable.
    #[inline]
    pub(crate) fn rating(&self) -> Option<Rating> {
        self.rating
    }

    #[inline]
    pub(crate) fn easiest(&self) -> Option<&str> {
        self.rating.map(|_| as_str(&self.easiest.text))
    }

    /// Easiest first. Needs [`Detail::All`].
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &str> {
        let text = as_str(&self.text);
        self.listed.iter().map(|listed| &text[listed.start..listed.end])
    }

    /// Easiest first. Needs [`Detail::Features`].
    pub(crate) fn features(&self) -> impl Iterator<Item = &Amounts> {
        self.listed.iter().map(|listed| &self.features[listed.found as usize])
    }

    pub(super) fn clear(&mut self) {
        self.rating = None;
        self.easiest.clear();
        self.costs.clear();
        self.listed.clear();
        self.text.clear();
        self.features.clear();
        self.known.forget();
    }

    pub(super) fn fill<I: Int>(&mut self, search: &FormSearch<'_, I>, detail: Detail) {
        self.clear();
        let mut any_traits: u8 = 0;
        for &(used, spare) in search.shape.parts(search.shape.all) {
            any_traits |= self.add_solutions(search, used, spare, detail);
        }
        let text = &self.text;
        self.listed.sort_unstable_by(|a, b| {
            a.cost.cmp(&b.cost).then_with(|| text[a.start..a.end].cmp(&text[b.start..b.end]))
        });
        if let Some(first) = self.listed.first() {
            self.easiest.text.extend_from_slice(&text[first.start..first.end]);
        }
        let difficulty = search.goal.model.rate(search.hand, search.goal.target, &self.costs);
        self.rating = difficulty.map(|difficulty| {
            let solutions = self.costs.len() as u64;
            let tags = [
                (Tag::Unique, solutions == 1),
                (Tag::Fraction, any_traits & traits::WHOLE == 0),
                (Tag::Division, any_traits & traits::NO_DIVISION == 0),
                (Tag::Additive, any_traits & traits::ADDITIVE != 0),
                (Tag::Large, any_traits & traits::SMALL == 0),
                (Tag::Branching, any_traits & traits::CHAIN == 0),
            ];
            let tags =
                tags.into_iter().filter_map(|(tag, applies)| applies.then_some(tag)).collect();
            Rating { solutions, difficulty, tags }
        });
    }

    /// Adds the solutions whose form has exactly the cards `used`, and returns their traits.
    #[inline(always)]
    fn add_solutions<I: Int>(
        &mut self,
        search: &FormSearch<'_, I>,
        used: Cards,
        spare: Cards,
        detail: Detail,
    ) -> u8 {
        let target = Fraction::from(search.goal.target);
        let (mut spares, mut spare_traits) = (Spares::default(), traits::ALL);
        let must_use_up = spare.len() > 0 && !search.goal.moves.any_cards();
        if must_use_up {
            // Ask the smaller side first: it is cheaper, and usually says no.
            let mut possible = used.len() > spare.len();
            if !possible {
                search.forms(used, target, &mut |_, _| possible = true);
            }
            match possible.then(|| search.disposal(spare, &mut self.known)).flatten() {
                Some(disposal) => (spares, spare_traits) = (disposal.spares, disposal.traits),
                None => return 0,
            }
        }
        let mut any_traits: u8 = 0;
        let mut unprinted = must_use_up;
        self.suffix.clear();
        search.forms(used, target, &mut |id, form| {
            any_traits |= form.traits & spare_traits;
            let mut cost = search.cost(form, true);
            if must_use_up {
                cost = search
                    .goal
                    .model
                    .cost(cost.into(), |cost| spares.tally(form.kind == FormKind::Sum, cost));
            }
            self.costs.push(cost);
            if detail == Detail::Easiest && !self.easiest.admits(cost.into()) {
                return;
            }
            // This searches inside a search. One side is always tabled, so no untabled form is lost.
            if std::mem::take(&mut unprinted) {
                search.print_spares(spare, &mut self.known, &mut self.suffix);
            }
            self.keep(search, (id, form), cost, spares, detail);
        });
        any_traits
    }

    fn keep<I: Int>(
        &mut self,
        search: &FormSearch<'_, I>,
        (id, form): (FormId, &Form<I>),
        cost: i32,
        spares: Spares,
        detail: Detail,
    ) {
        let print = |out: &mut Vec<u8>| {
            search.print(id, out);
            out.extend_from_slice(&self.suffix);
        };
        if detail == Detail::Easiest {
            return self.easiest.consider(cost.into(), print);
        }
        let start = self.text.len();
        print(&mut self.text);
        self.listed.push(Ranked {
            cost,
            found: self.listed.len() as u32,
            start,
            end: self.text.len(),
        });
        if detail == Detail::Features {
            let mut amounts = [0; COUNT];
            spares.tally(form.kind == FormKind::Sum, &mut amounts);
            let mut pending = vec![(*form, true)];
            while let Some((form, last)) = pending.pop() {
                search.tally(&form, last, &mut amounts, |_, part| pending.push((*part, false)));
            }
            self.features.push(amounts);
        }
    }
}
