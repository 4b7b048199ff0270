//! Which solvable puzzles a set may hold, and the filters that no puzzle can pass.

use crate::advice::{Advice, Setting, advice};
use crate::answer::Answered;
use crate::error::{Error, Problem, Result, unmet};
use crate::game::{MAX_CARDS, MoveChanges, Moves, RuleChanges, Rules, Steps, Targets, Use};
use crate::rating::{Milli, Tag, Thresholds, Tier};
use crate::request::{Bounds, DatasetJob};
use crate::solver::{Setup, needs_ratings};

/// An additive puzzle has a solution that is one flat sum, and so has none of these tags.
const NOT_IF_ADDITIVE: [Tag; 4] = [Tag::Division, Tag::Fraction, Tag::Large, Tag::Branching];

pub(super) fn none_can_pass(cause: Advice) -> Error {
    unmet!(Problem::BadSetting, "0 puzzles can pass, since ", cause)
}

fn needs_search(what: Advice) -> Error {
    let cause = format!(" needs a complete search, which takes at most {MAX_CARDS} ");
    unmet!(Problem::BadSetting, what, cause, RuleChanges::CARDS, "; leave it out")
}

fn clash(one: impl Into<Advice>, other: impl Into<Advice>, why: &str) -> Advice {
    advice![one, " contradicts ", other, format!(": {why}; change one of them")]
}

impl DatasetJob {
    pub(super) fn wants(&self, tier: Tier) -> bool {
        self.tiers.is_empty() || self.tiers.contains(&tier)
    }

    /// The first filter that asks for a rating's figures.
    fn on_ratings(&self) -> Option<Setting> {
        let all = [
            (!self.tiers.is_empty(), Self::TIER),
            (self.balance_tiers, Self::BALANCE_TIERS),
            (self.difficulty.is_some(), Self::DIFFICULTY),
            (self.solutions.is_some(), Self::SOLUTIONS),
        ];
        all.into_iter().find_map(|(is_on, setting)| is_on.then_some(setting))
    }

    /// Whether every solvable puzzle passes, and is of one class.
    pub(super) fn has_no_filters(&self) -> bool {
        self.on_ratings().or(self.on_steps()).is_none()
            && self.tags.is_empty()
            && self.without_tags.is_empty()
    }

    /// The first filter on how a puzzle can be worked.
    fn on_steps(&self) -> Option<Setting> {
        let largest = self.largest_step.map(|_| Self::LARGEST_STEP);
        largest.or(self.fewest_cards.map(|_| Self::FEWEST_CARDS))
    }

    /// The class of a solvable puzzle, if it passes.
    pub(super) fn class(&self, answered: Answered<'_>, thresholds: Thresholds) -> Option<usize> {
        let (tier, tags) = answered.labels(thresholds)?;
        // With no ratings, no filter asks about them.
        let (tier, has) = (tier.unwrap_or(Tier::Easy), |&tag: &Tag| tags.contains(tag));
        let mut passes =
            self.wants(tier) && self.tags.iter().all(has) && !self.without_tags.iter().any(has);
        let par =
            |bounds: Bounds| answered.fewest_cards().is_some_and(|it| bounds.contain(it as f64));
        passes &= self.fewest_cards.is_none_or(par);
        if let Some(rating) = answered.rating() {
            passes &= self.difficulty.is_none_or(|it| it.contain(rating.difficulty.to_f64()))
                && self.solutions.is_none_or(|it| it.contain(rating.solutions as f64));
        }
        passes.then_some(if self.balance_tiers { 1 + tier as usize } else { 1 })
    }

    /// Refuses a filter on something that the puzzles of these rules, with their targets, do not have.
    pub(super) fn check_filters(&self, rules: &Rules, possible: &[Tag]) -> Result<()> {
        let cause = rules.unrated_by(&rules.targets);
        if let Some((setting, cause)) = self.on_ratings().zip(cause.clone()) {
            return Err(needs_ratings(setting.into(), cause));
        }
        for (setting, bounds) in
            [(Self::SOLUTIONS, self.solutions), (Self::FEWEST_CARDS, self.fewest_cards)]
        {
            if let Some(bounds) = bounds.filter(|bounds| !bounds.are_counts()) {
                let remedy = " is no range of counts; give whole numbers, such as 1..3";
                return Err(unmet!(Problem::BadSetting, setting.to(bounds), remedy));
            }
        }
        let searched = self.on_steps().or(self.matched.then_some(Self::MATCHED));
        if let Some(setting) = searched.filter(|_| rules.cards > MAX_CARDS) {
            return Err(needs_search(setting.into()));
        }
        if self.fewest_cards.is_some() && !rules.moves.any_cards() {
            return Err(unmet!(
                Problem::BadSetting,
                Self::FEWEST_CARDS,
                " does nothing where every card is used; pass ",
                MoveChanges::USE.to(Use::Any),
                ", or leave it out"
            ));
        }
        let with = self.tags.iter().map(|&tag| (Self::TAG, tag));
        let mut filters = with.chain(self.without_tags.iter().map(|&tag| (Self::WITHOUT_TAG, tag)));
        if let Some((setting, tag)) = filters.find(|(_, tag)| !possible.contains(tag)) {
            let filter: Advice = setting.to(tag).into();
            return Err(match cause {
                Some(cause) if Tag::RATED.contains(&tag) => needs_ratings(filter, cause),
                _ if rules.cards > MAX_CARDS => needs_search(filter),
                _ => unmet!(
                    Problem::BadSetting,
                    filter,
                    " names an extra that these rules do not allow; allow it, or leave the filter out"
                ),
            });
        }
        let Some(tag) = self.tags.iter().find(|tag| self.without_tags.contains(tag)) else {
            return Ok(());
        };
        let (with, without) = (Self::TAG, Self::WITHOUT_TAG);
        Err(none_can_pass(advice![
            format!("{tag} is in both "),
            with,
            " and ",
            without,
            "; keep it in one"
        ]))
    }

    /// Why no puzzle of these rules can pass, where that is known without looking at any.
    pub(super) fn contradiction(&self, rules: &Rules, targets: &Targets) -> Option<Advice> {
        let by_rules = |&tag: &Tag| {
            let (setting, why) = rules_out(rules, tag)?;
            Some(clash(Self::TAG.to(tag), setting, why))
        };
        let ops = rules.moves.ops;
        let all_additive = (rules.moves.is_plain()
            && !ops.multiply
            && self.without_tags.contains(&Tag::Additive))
        .then(|| {
            let (filter, ops) =
                (Self::WITHOUT_TAG.to(Tag::Additive), MoveChanges::OPS.to(format!("'{ops}'")));
            clash(filter, ops, "every solution is a sum")
        });
        self.among_tags(rules.moves)
            .or_else(|| self.on_solutions())
            .or_else(|| self.tags.iter().find_map(by_rules))
            .or(all_additive)
            .or_else(|| self.on_sizes(rules, targets))
    }

    fn on_sizes(&self, rules: &Rules, targets: &Targets) -> Option<Advice> {
        let least = targets.smallest();
        // Where any of the cards will do, one of them may be the target.
        let is_dealt =
            || rules.moves.any_cards() && rules.deck.iter().any(|(card, _)| card >= least);
        if let Some(most) = self.largest_step.filter(|&most| most < least.into() && !is_dealt()) {
            let target = format!("the target {least}");
            return Some(clash(Self::LARGEST_STEP.to(most), target, "the last step gives that"));
        }
        let bounds =
            self.fewest_cards.filter(|it| it.least > rules.cards as f64 || it.most < 1.0)?;
        let why = format!("a solution has 1 to {} cards", rules.cards);
        Some(clash(Self::FEWEST_CARDS.to(bounds), RuleChanges::CARDS.to(rules.cards), &why))
    }

    fn among_tags(&self, moves: Moves) -> Option<Advice> {
        let (has, with) = (|tag: &Tag| self.tags.contains(tag), |tag: Tag| Self::TAG.to(tag));
        if let Some(other) = NOT_IF_ADDITIVE.into_iter().find(has).filter(|_| has(&Tag::Additive)) {
            return Some(clash(
                with(Tag::Additive),
                with(other),
                "one flat sum solves an additive puzzle",
            ));
        }
        (moves.extras().next().is_none()
            && has(&Tag::Fraction)
            && self.without_tags.contains(&Tag::Division))
        .then(|| {
            clash(
                with(Tag::Fraction),
                Self::WITHOUT_TAG.to(Tag::Division),
                "only dividing gives a fraction",
            )
        })
    }

    fn on_solutions(&self) -> Option<Advice> {
        let (bounds, unique) = (self.solutions?, Tag::Unique);
        let filter = Self::SOLUTIONS.to(bounds);
        if bounds.most < 1.0 {
            Some(advice![
                filter,
                " filters solvable rows, which have at least one; for the others, pass ",
                Self::UNSOLVABLE.to("SHARE")
            ])
        } else if self.tags.contains(&unique) && bounds.least > 1.0 {
            Some(clash(filter, Self::TAG.to(unique), "that tag means one solution"))
        } else {
            (self.without_tags.contains(&unique) && bounds.most < 2.0)
                .then(|| clash(filter, Self::WITHOUT_TAG.to(unique), "that tag means one solution"))
        }
    }

    /// Why the tiers that are needed can have no puzzle, if they cannot.
    pub(super) fn empty_tier(&self, thresholds: Thresholds) -> Option<Advice> {
        let allowed = self.difficulty.unwrap_or(Bounds::ANY);
        let is_empty = |&tier: &Tier| {
            let edge = |at: usize| thresholds.0.get(at).map(|least| least.0);
            let least = (tier as usize).checked_sub(1).and_then(edge);
            let least =
                least.map_or(allowed.least, |least| Milli(least).to_f64().max(allowed.least));
            let most = edge(tier as usize)
                .map_or(allowed.most, |next| Milli(next - 1).to_f64().min(allowed.most));
            least > most
        };
        let mut wanted = Tier::ALL.iter().copied().filter(|&tier| self.wants(tier));
        let tier = wanted
            .clone()
            .find(is_empty)
            .filter(|_| self.balance_tiers || wanted.all(|it| is_empty(&it)))?;
        let filter = match self.tiers.is_empty() {
            true => Advice::from(Self::BALANCE_TIERS),
            false => Self::TIER.to(tier).into(),
        };
        let other =
            self.difficulty.map_or(Setup::TIERS.into(), |it| Advice::from(Self::DIFFICULTY.to(it)));
        Some(clash(
            filter,
            other,
            &format!("no difficulty is left that is {tier}, with {thresholds}"),
        ))
    }
}

/// The setting under which no puzzle has this tag, and why, if there is one.
fn rules_out(rules: &Rules, tag: Tag) -> Option<(Advice, &'static str)> {
    let (moves, ops) = (rules.moves, rules.moves.ops);
    let by_ops = |why: &'static str| Some((MoveChanges::OPS.to(format!("'{ops}'")).into(), why));
    let by_cards = |why: &'static str| Some((RuleChanges::CARDS.to(rules.cards).into(), why));
    let by_steps = |why: &'static str| Some((MoveChanges::STEPS.to(moves.steps).into(), why));
    match tag {
        Tag::Fraction if moves.no_fractions() => by_steps("no step may give a fraction"),
        Tag::Negation if moves.steps == Steps::Whole => by_steps("no step may be negative"),
        Tag::Division if !ops.divide => by_ops("nothing is divided"),
        _ if !moves.is_plain() => None,
        Tag::Fraction if !ops.divide => by_ops("nothing is divided"),
        Tag::Additive if !ops.add && !moves.any_cards() => by_ops("nothing is added"),
        Tag::Fraction | Tag::Large | Tag::Branching if !(ops.add && ops.multiply) => {
            by_ops("every solution is one flat sum or product")
        }
        Tag::Fraction | Tag::Branching if rules.cards < 4 => {
            by_cards("it takes four cards or more")
        }
        Tag::Large if rules.cards < 3 => by_cards("it takes three cards or more"),
        _ => None,
    }
}
