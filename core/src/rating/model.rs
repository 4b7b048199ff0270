//! A model's weights, its file, and the rating that it gives.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::features::{Amounts, COUNT, FIRST_FORMAT_COUNT, Feature};
use super::relief::{COST_UNIT, relief, relief_bounds};
use super::weights::Weights;
use super::{Fitted, Milli, Thresholds};
use crate::engine::forms::{ExtraStep, Group, Measure, Spares};
use crate::error::{Result, invalid};
use crate::text::{SourceFile, quoted, versioned_toml};

/// Format 2 adds features and `[fitted]`.
const FORMAT_VERSION: i64 = 2;

/// Every released model, the default first. None is ever changed or removed.
const BUILT_IN: [(&str, &str); 2] = [
    ("human-2", include_str!("../../data/human-2.toml")),
    ("human-1", include_str!("../../data/difficulty.toml")),
];

/// The largest weight, which keeps a cost within 32 bits.
pub const MAX_WEIGHT: f64 = 20.0;

/// A difficulty model: a built-in one, or one that `make24 calibrate` wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    #[doc(hidden)]
    pub id: String,
    pub(crate) weights: Weights,
    #[doc(hidden)]
    pub offset: f64,
    #[doc(hidden)]
    pub scale: f64,
    /// The least difficulty of each tier after `easy`.
    #[doc(hidden)]
    pub tiers: [Milli; 3],
    /// The puzzles that those suit. A model of format 1 does not say, and they are used for all.
    #[doc(hidden)]
    pub fitted: Option<Fitted>,
    /// The file that it was loaded from, which a dataset's rebuild command must name.
    #[doc(hidden)]
    pub file: Option<SourceFile>,
}

/// A model as it is stored, in its own file or inside a data package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelFile {
    format_version: i64,
    id: String,
    offset: f64,
    scale: f64,
    tiers: TierFile,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fitted: Option<Fitted>,
    weights: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TierFile {
    medium: f64,
    hard: f64,
    expert: f64,
}

impl Model {
    /// A model that ships with make24, by its id, such as `human-1`.
    pub fn built_in(id: &str) -> Result<Self> {
        static PARSED: [OnceLock<Model>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        let parse =
            |at: usize| Self::from_toml(BUILT_IN[at].1).expect("the built-in models are valid");
        match BUILT_IN.iter().position(|(known, _)| *known == id) {
            Some(at) => Ok(PARSED[at].get_or_init(|| parse(at)).clone()),
            None => Err(invalid!(
                "there is no model {}; choose {}, or give the path of a .toml model file",
                quoted(id),
                BUILT_IN.map(|(known, _)| known).join(", ")
            )),
        }
    }

    /// The model in the text of a model file.
    pub fn from_toml(text: &str) -> Result<Self> {
        versioned_toml::<ModelFile>(text, FORMAT_VERSION)?.model()
    }

    /// The id that outputs record.
    pub fn id(&self) -> &str {
        &self.id
    }
}

#[doc(hidden)]
impl Model {
    /// It has no id and no tiers yet. The weights are in thousandths.
    pub fn with_weights(weights: [i32; COUNT], offset: f64, scale: f64) -> Self {
        let (id, weights, tiers) = (String::new(), Weights::new(weights), [Milli(0); 3]);
        Self { id, weights, offset, scale, tiers, fitted: None, file: None }
    }

    /// Whether it is a released model, which its id alone names.
    pub fn is_built_in(&self) -> bool {
        Self::built_in(&self.id).is_ok_and(|built_in| built_in.rates_as(self))
    }

    /// Whether they are one model, wherever each came from.
    pub fn rates_as(&self, other: &Self) -> bool {
        ModelFile::from(self) == ModelFile::from(other)
    }

    /// A short digest of everything that decides a rating.
    #[cfg(feature = "load")]
    pub fn fingerprint(&self) -> String {
        let numbers = format!(
            "{:?} {} {} {:?}",
            &self.weights.all[..self.features().len()],
            self.offset,
            self.scale,
            self.tiers.map(|t| t.0)
        );
        crate::load::sha256(numbers)[..8].to_owned()
    }

    /// Whether format 1 can express it.
    pub fn is_of_first_format(&self) -> bool {
        let is_unsaid = |&feature: &Feature| self.weight(feature) == unsaid_weight(feature);
        self.fitted.is_none() && Feature::ALL[FIRST_FORMAT_COUNT..].iter().all(is_unsaid)
    }

    /// The features that its format has.
    fn features(&self) -> &'static [Feature] {
        &Feature::ALL[..if self.is_of_first_format() { FIRST_FORMAT_COUNT } else { COUNT }]
    }

    /// Those that its file lists. Format 2 leaves out the retired ones that have no weight.
    fn listed(&self) -> impl Iterator<Item = Feature> {
        let lists_all = self.is_of_first_format();
        let features = self.features().iter().copied();
        features.filter(move |&it| lists_all || !it.is_retired() || self.weight(it) != 0.0)
    }

    fn format_version(&self) -> i64 {
        if self.is_of_first_format() { 1 } else { FORMAT_VERSION }
    }

    /// A solvable puzzle's difficulty, from the costs of its solutions in any order.
    pub(crate) fn difficulty(&self, cards: &[u32], target: u32, costs: &[i32]) -> Milli {
        let least = costs.iter().copied().fold(i32::MAX, i32::min);
        let hand = self.weights.hand(cards, target) as f64;
        let alone = (f64::from(least) + hand) / COST_UNIT;
        let with_relief = |relief: f64| Milli::nearest(self.offset + self.scale * (alone - relief));
        if costs.len() == 1 {
            return with_relief(0.0);
        }
        // More relief never gives a higher rating, so bounds that agree settle it.
        let [high, low] = relief_bounds(costs, least).map(with_relief);
        if high == low { high } else { with_relief(relief(costs, least)) }
    }

    /// Which of some solutions cost least.
    pub fn cheapest(&self, solutions: &[Amounts]) -> Vec<usize> {
        (0..solutions.len()).min_set_by_key(|&at| self.weights.of(&solutions[at]))
    }

    pub fn thresholds(&self) -> Thresholds {
        Thresholds(self.tiers)
    }

    pub fn with_thresholds(&self, thresholds: Thresholds) -> Self {
        Self { tiers: thresholds.0, ..self.clone() }
    }

    pub fn weight(&self, feature: Feature) -> f64 {
        f64::from(self.weights.all[feature as usize]) / 1000.0
    }

    /// The text of the model's file, below the comment lines in `notes`.
    pub fn to_toml(&self, notes: &[String]) -> String {
        let mut text: String = notes.iter().map(|note| format!("# {note}\n")).collect();
        let [medium, hard, expert] = self.tiers;
        let fitted = self.fitted.as_ref().map(|fitted| {
            let bounds = toml::to_string(fitted).expect("it is plain data");
            format!("# Those suit puzzles within these bounds. Others get relative tiers.\n[fitted]\n{bounds}\n")
        });
        let (version, fitted) = (self.format_version(), fitted.unwrap_or_default());
        let _ = write!(
            text,
            "format_version = {version}\nid = {}\n\n\
             # difficulty = offset + scale * (cost of the hand - ln(sum over solutions of exp(-cost)))\n\
             offset = {:?}\nscale = {:?}\n\n\
             # The least difficulty of each tier.\n[tiers]\nmedium = {medium}\nhard = {hard}\nexpert = {expert}\n\n\
             {fitted}# What each feature adds to a cost. Sizes and distances count in doublings.\n[weights]\n",
            toml::Value::from(self.id.as_str()),
            self.offset,
            self.scale
        );
        for feature in self.listed() {
            let setting = format!("{} = {:.3}", feature.name(), self.weight(feature));
            let _ = writeln!(text, "{setting:<29}# {}", feature.meaning());
        }
        text
    }
}

impl Measure for Model {
    type Amount = i64;

    #[inline(always)]
    fn sum<Factors: Iterator<Item = u64>>(
        &self,
        sum: &Group<'_>,
        card_factors: impl Fn(usize) -> Factors,
    ) -> i64 {
        self.weights.sum(sum, card_factors)
    }

    #[inline(always)]
    fn product(&self, product: &Group<'_>) -> i64 {
        self.weights.product(product)
    }

    #[inline]
    fn spares(&self, spares: Spares, after_sum: bool) -> i64 {
        self.weights.spares(spares, after_sum)
    }

    fn extra(&self, step: ExtraStep) -> i64 {
        self.weights.extra(step)
    }

    fn divides_early(&self) -> bool {
        self.fitted.is_some()
    }
}

impl Default for Model {
    /// The newest model that ships with make24. A later release may have a better default.
    fn default() -> Self {
        Self::built_in(BUILT_IN[0].0).expect("it is built in")
    }
}

/// The weight of a feature that a file lacks. A file from before the feature was added must rate as it
/// did, and it rated nothing with an extra.
fn unsaid_weight(feature: Feature) -> f64 {
    if feature.is_of_an_extra() { feature.prior() } else { 0.0 }
}

impl ModelFile {
    pub fn format_version(&self) -> i64 {
        self.format_version
    }

    pub fn model(&self) -> Result<Model> {
        let within = |key: &str, value: f64, limit: f64| match value.abs() <= limit {
            true => Ok(value),
            false => Err(invalid!("key {key} is {value}; give a number from -{limit} to {limit}")),
        };
        let known = |key: &&String| Feature::ALL.iter().any(|feature| feature.name() == *key);
        if let Some(key) = self.weights.keys().find(|key| !known(key)) {
            return Err(invalid!(
                "there is no weight {}; correct or remove that line",
                quoted(key)
            ));
        }
        let mut weights = [0; COUNT];
        for (weight, feature) in weights.iter_mut().zip(Feature::ALL) {
            let key = feature.name();
            let value = self.weights.get(key).copied().unwrap_or(unsaid_weight(*feature));
            *weight = Milli::nearest(within(key, value, MAX_WEIGHT)?).0 as i32;
        }
        let tier = |key: &str, value: f64| within(key, value, 1e12).map(Milli::nearest);
        let TierFile { medium, hard, expert } = self.tiers;
        let tiers = [tier("medium", medium)?, tier("hard", hard)?, tier("expert", expert)?];
        if !tiers.is_sorted() {
            return Err(invalid!("the [tiers] are out of order; make medium <= hard <= expert"));
        }
        if self.scale <= 0.0 {
            return Err(invalid!("key scale is {}; give a number above 0", self.scale));
        }
        let (offset, scale) =
            (within("offset", self.offset, 1e12)?, within("scale", self.scale, 1e10)?);
        let (id, fitted) = (self.id.clone(), self.fitted.clone());
        Ok(Model { id, tiers, fitted, ..Model::with_weights(weights, offset, scale) })
    }
}

impl From<&Model> for ModelFile {
    fn from(model: &Model) -> Self {
        let [medium, hard, expert] = model.tiers.map(Milli::to_f64);
        let weight = |feature: Feature| (feature.name().to_owned(), model.weight(feature));
        Self {
            format_version: model.format_version(),
            id: model.id.clone(),
            offset: model.offset,
            scale: model.scale,
            tiers: TierFile { medium, hard, expert },
            fitted: model.fitted.clone(),
            weights: model.listed().map(weight).collect(),
        }
    }
}
