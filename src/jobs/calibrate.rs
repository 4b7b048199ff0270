//! Fits the difficulty model to a file of measurements.

use std::path::Path;

use itertools::Itertools;

use crate::advice::Setting;
use crate::engine::forms::Detail;
use crate::error::{Problem, Result, invalid, refused, unmet};
use crate::files::read::{FileOptions, Input, PuzzleColumns, Source};
use crate::files::write::{Destination, refuse_same_file};
use crate::game::{Puzzle, Rules};
use crate::observer::Observer;
use crate::rating::fit::{Example, FOLDS, Fit, Scale, fit};
use crate::rating::{Amounts, Model, Rater};
use crate::text::{counted, grouped, quoted, word_enum};

/// With fewer different puzzles, a fit says nothing.
const LEAST_PUZZLES: usize = 30;
/// A fit goes over every solution some thousands of times.
const MOST_SOLUTIONS: u64 = 1_000_000;
const LARGEST_SCORE: f64 = 1e9;

word_enum! {
    /// Which scores mean a harder puzzle.
    pub(crate) enum Harder {
        /// As with seconds taken, or a failure rate.
        Higher = "higher",
        /// As with a share who solved it.
        Lower = "lower",
    }
}

pub(crate) struct Calibration<'a> {
    pub(crate) input: &'a Path,
    pub(crate) options: &'a FileOptions,
    pub(crate) score_column: &'a str,
    pub(crate) harder: Harder,
    pub(crate) scale: Scale,
    pub(crate) id: Option<&'a str>,
}

impl Calibration<'_> {
    /// Writes the model file, and returns the fit and the number of rows behind it.
    pub(crate) fn write(
        &self,
        rules: &Rules,
        out: &Path,
        observer: &dyn Observer,
    ) -> Result<(Fit, usize)> {
        refuse_same_file(out, self.input)?;
        let (source, record) = Source::recorded(self.input)?;
        let examples = self.examples(&source, rules, observer)?;
        let destination = Destination::create(out)?;
        let fit = fit(&examples, self.scale, self.id, observer)?;
        if Model::built_in(fit.model.id()).is_ok_and(|released| released != fit.model) {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{} is the id of a released model with other weights; choose another ",
                    quoted(fit.model.id())
                ),
                Setting::Id
            ));
        }
        let notes = [
            format!(
                "A make24 difficulty model, fitted by `make24 calibrate` to {} of {}",
                counted(examples.len(), "row"),
                quoted(&record.name)
            ),
            format!("(SHA-256 {}),", record.sha256),
            format!(
                "by their {}, where {} is harder, on the {} scale.",
                quoted(self.score_column),
                self.harder,
                self.scale
            ),
            format!(
                "Spearman correlation in {FOLDS}-fold cross-validation: {:.3}. By solution count alone: {:.3}.",
                fit.correlation, fit.baseline
            ),
        ];
        destination.put(fit.model.to_toml(&notes).as_bytes())?;
        Ok((fit, examples.len()))
    }

    fn examples(
        &self,
        source: &Source,
        rules: &Rules,
        observer: &dyn Observer,
    ) -> Result<Vec<Example>> {
        let input = Input::open(source, self.options, false, observer)?;
        let columns = PuzzleColumns::find(&input.outline, self.options, rules, observer)?;
        let scores = input.outline.named(self.score_column, Setting::ScoreColumn)?;
        let name = input.outline.name.clone();
        // Any model will do here: it only orders the solutions.
        let model = Model::built_in("human-1")?;
        let mut rater = Rater::new(rules.moves, &model);
        let (mut examples, mut solutions): (Vec<Example>, u64) = (Vec::new(), 0);
        input.for_each(|_, row| {
            let puzzle = columns.puzzle(row)?;
            let score = read_score(scores.get(row).unwrap_or_default().trim())?;
            solutions += rater.rate(&puzzle, Detail::Easiest)?.rating.map_or(0, |rating| rating.solutions);
            if solutions > MOST_SOLUTIONS {
                return Err(refused!("the rows so far have over {} solutions, too many to fit; give fewer rows or smaller hands", grouped(MOST_SOLUTIONS)));
            }
            examples.push(example(&mut rater, puzzle, if self.harder == Harder::Higher { score } else { -score })?);
            Ok(())
        })?;
        let puzzles = examples.iter().map(|example| example.puzzle).unique().count();
        if puzzles < LEAST_PUZZLES {
            return Err(invalid!(
                "{name} has {}, too few rows for a fit; give at least {LEAST_PUZZLES}, and hundreds if you can",
                counted(puzzles, "different puzzle")
            ));
        }
        if examples.iter().map(|example| example.score).all_equal() {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{name}: every score in {} is the same, so there is nothing to fit; check ",
                    quoted(&scores.name)
                ),
                Setting::ScoreColumn
            ));
        }
        let first = examples[0].score;
        if self.scale == Scale::Linear
            && examples.iter().all(|example| (example.score - first).abs() < 0.05)
        {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{name}: the scores differ too little for ratings with three decimals; multiply them by 1,000 or use "
                ),
                Setting::Scale.to("rank")
            ));
        }
        Ok(examples)
    }
}

fn example(rater: &mut Rater<'_>, puzzle: Puzzle, score: f64) -> Result<Example> {
    let (_, features) = rater.features(&puzzle)?;
    if features.is_empty() {
        return Err(invalid!(
            "{puzzle} is unsolvable under these rules, so it has no difficulty; remove the row, or pass the rules that it was played by"
        ));
    }
    let hand = Amounts::of_hand(&puzzle.hand, puzzle.target);
    // In a fixed order, so that the fit's float sums do not depend on the model that found them.
    let solutions = features.iter().sorted().map(Into::into).collect();
    Ok(Example { puzzle, hand: (&hand).into(), solutions, score })
}

/// A number, perhaps with a decimal comma or a percent sign, or `true` or `false`.
fn read_score(text: &str) -> Result<f64> {
    if let Ok(flag) = text.to_ascii_lowercase().parse::<bool>() {
        return Ok(u8::from(flag).into());
    }
    let (digits, unit) =
        text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    if digits
        .split_once(',')
        .is_some_and(|(units, rest)| rest.len() == 3 && !matches!(units, "0" | "-0"))
    {
        return Err(invalid!(
            "the score {} may have a decimal comma or a thousands separator; write it with a point and no separator",
            quoted(text)
        ));
    }
    match digits.replace(',', ".").replace('−', "-").parse::<f64>() {
        Ok(score) if score.abs() <= LARGEST_SCORE => Ok(score / unit),
        Ok(score) if score.is_finite() => Err(invalid!(
            "the score {} is too large; scale the scores to within {LARGEST_SCORE}",
            quoted(text)
        )),
        _ => Err(invalid!("the score {} is not a number; correct or remove the row", quoted(text))),
    }
}
