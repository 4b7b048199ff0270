use std::fmt;
use std::path::Path;

use itertools::Itertools;

use crate::advice::{Mention, advice};
use crate::error::{Problem, Result, unmet};
use crate::files::read::{Input, PuzzleColumns, RulesColumn, Source, Typing, files_of, read_score};
use crate::files::write::{Destination, refuse_same_file};
use crate::game::{Moves, RuleChanges};
use crate::jobs::calibrate::Measurements;
use crate::jobs::fit::{Calibration, FOLDS, TrainingData, fit};
use crate::observer::Observer;
use crate::rating::{Milli, Model, Rater};
use crate::request::CalibrateJob;
use crate::solver::{Setup, Solver, needs_ratings};
use crate::text::{SourceFile, aligned, counted, quoted};

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            ("this model", format!("{:.3} in {FOLDS}-fold cross-validation", self.correlation)),
            ("default model", format!("{:.3}", self.default_correlation)),
            ("solution count", format!("{:.3}", self.baseline)),
        ];
        let (rows, puzzles) = (counted(self.rows, "row"), counted(self.puzzles, "puzzle"));
        let scores = match self.rows == self.puzzles {
            true => format!("scores of {rows}"),
            false => format!("mean scores of {puzzles}, from {rows}"),
        };
        write!(f, "Spearman correlation with the {scores}:\n\n{}", aligned(figures))
    }
}

fn refuse_house_rules(moves: Moves) -> Result<()> {
    moves
        .house_rule()
        .map_or(Ok(()), |cause| Err(needs_ratings(Mention::Job("calibrate").into(), cause)))
}

impl CalibrateJob {
    /// Fits a model under the solver's rules, and writes its file; `-` is standard output.
    #[inline]
    pub fn write(
        &self,
        solver: &Solver,
        file: &Path,
        observer: &dyn Observer,
    ) -> Result<Calibration> {
        refuse_house_rules(solver.rules.moves)?;
        self.options.refuse_positions()?;
        let inputs = files_of(&self.inputs)?;
        inputs
            .iter()
            .chain(&solver.rules.file)
            .try_for_each(|input| refuse_same_file(file, input))?;
        let (sources, records): (Vec<Source>, Vec<SourceFile>) =
            inputs.iter().map(|input| Source::recorded(input)).collect::<Result<_>>()?;
        let sample = self.sample(&sources, solver, observer)?;
        let destination = Destination::create(file)?;
        let calibration = fit(&sample, self.scale, self.id.as_deref(), observer)?;
        let Calibration { ref model, correlation, default_correlation: by_default, .. } =
            calibration;
        if Model::built_in(model.id()).is_ok() && !model.is_built_in() {
            let clash =
                format!("{} is the id of a released model with other weights", quoted(model.id()));
            return Err(unmet!(Problem::BadSetting, clash, "; choose another ", CalibrateJob::ID));
        }
        destination.put(model.to_toml(&self.notes(&records, &calibration)).as_bytes())?;
        if Milli::nearest(correlation) < Milli::nearest(by_default) {
            observer.advise(&advice![
                format!(
                    "warning: the new model orders these puzzles worse than the default model does ({correlation:.3} against {by_default:.3}); give more rows, or keep the default and move only its tiers with "
                ),
                Setup::TIERS
            ]);
        }
        Ok(calibration)
    }

    #[inline]
    fn sample(
        &self,
        sources: &[Source],
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<TrainingData> {
        let input = Input::open(sources, &self.options, Typing::Untyped, observer)?;
        let columns = PuzzleColumns::find(&input.outline, &self.options, &solver.rules, observer)?;
        let scores = input.outline.named(&self.score_column, CalibrateJob::SCORE_COLUMN)?;
        let name = input.outline.name.clone();
        let row_rules =
            RulesColumn::find(&input.outline, &columns, &self.options, &solver.rules, observer)?;
        let (default, moves) = (Model::default(), row_rules.first[0]);
        refuse_house_rules(moves)?;
        let mut measurements = Measurements::new(Rater::new(moves, &default), self.harder);
        observer.begin(None, "rows");
        input.for_each(|_, row| {
            observer.step(1)?;
            if row_rules.read(row)? != moves {
                let cause =
                    "its rules are not the first row's; fit one game at a time, or name one with ";
                return Err(unmet!(Problem::BadSetting, cause, RuleChanges::GAME));
            }
            measurements.add(
                columns.puzzle(row, moves)?,
                read_score(scores.get(row).unwrap_or_default().trim())?,
            )
        })?;
        measurements.sample(self.scale, (&name, &scores.name), observer)
    }

    /// The comment at the top of the model's file.
    fn notes(&self, records: &[SourceFile], fit: &Calibration) -> [String; 4] {
        [
            format!(
                "A make24 difficulty model, fitted by `make24 calibrate` to {} of {}",
                counted(fit.rows, "row"),
                records.iter().map(|record| quoted(&record.name)).format(", ")
            ),
            format!("(SHA-256 {}),", records.iter().map(|record| &record.sha256).format(", ")),
            format!(
                "by their {}, where {} is harder, on the {} scale.",
                quoted(&self.score_column),
                self.harder,
                self.scale
            ),
            format!(
                "Spearman correlation in {FOLDS}-fold cross-validation: {:.3}. By solution count alone: {:.3}.",
                fit.correlation, fit.baseline
            ),
        ]
    }
}
