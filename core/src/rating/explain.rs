//! A rating in words.

use itertools::Itertools;

use super::features::{Amounts, Feature, ONE};
use super::{Model, Rating, Tag, Thresholds};
use crate::game::{Puzzle, sort_few_by};
use crate::text::counted;

/// The least that a feature must add to a cost, or take from it, to be named as a reason.
const TELLING_COST: f64 = 0.3;
const MOST_REASONS: usize = 3;

/// A feature's meaning, in words that fit any order of steps and any extra.
fn reason(&feature: &Feature) -> &'static str {
    match feature {
        Feature::LastDivision => "a division in the last product",
        Feature::SeveralBuiltTerms => "combining two parts that are built first",
        _ => feature.meaning(),
    }
}

/// Sentences on why a puzzle is as hard as it is, given the features of its easiest solution.
pub(crate) fn explain(
    (model, thresholds): (&Model, Thresholds),
    puzzle: &Puzzle,
    rating: Rating,
    mut easiest: Amounts,
) -> Vec<String> {
    let Rating { solutions, difficulty, tags } = rating;
    easiest += Amounts::of_hand(&puzzle.hand.sorted(), puzzle.target);
    let mut sentences = vec![format!(
        "{puzzle} is rated {}, with difficulty {difficulty}.",
        thresholds.tier(difficulty)
    )];
    if !tags.contains(Tag::Unique) {
        sentences.push(format!(
            "It has {}, and each is a chance to find one.",
            counted(solutions, "distinct solution")
        ));
    }
    sentences.extend(tags.iter().map(|tag| format!("It {}.", tag.meaning())));
    // Every solution pays for its steps, so only a weight's distance from its prior tells anything.
    let effect = |feature: Feature| {
        let usual = if feature == Feature::Oversize { 0.0 } else { feature.prior() };
        (model.weight(feature) - usual) * f64::from(easiest.0[feature as usize]) / f64::from(ONE)
    };
    let used = Feature::ALL.iter().copied().filter(|&feature| model.weight(feature) != 0.0);
    let telling = used.filter(|feature| {
        use Feature::{Add, DifferentCards, Divide, Multiply, Subtract};
        !matches!(feature, Add | Subtract | Multiply | Divide | DifferentCards)
    });
    let mut ranked = telling.filter(|&feature| effect(feature).abs() >= TELLING_COST).collect_vec();
    sort_few_by(&mut ranked, |&a, &b| effect(b).abs().total_cmp(&effect(a).abs()));
    for (sign, heading) in [(1.0, "What makes it harder"), (-1.0, "What makes it easier")] {
        let strong = ranked.iter().filter(|&&feature| sign * effect(feature) > 0.0);
        let reasons = strong.take(MOST_REASONS).map(reason).join("; ");
        if !reasons.is_empty() {
            sentences.push(format!("{heading}: {reasons}."));
        }
    }
    sentences
}
