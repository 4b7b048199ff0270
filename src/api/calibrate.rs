use std::fmt;
use std::path::Path;

use itertools::{Itertools, izip};

use crate::Running;
use crate::advice::{Mention, advice};
use crate::error::{Problem, Result, unmet};
use crate::files::read::{
    Input, PuzzleColumns, RulesColumn, Source, Typing, files_of, read_score, refuse_stdin_twice,
};
use crate::files::studies::{ListedStudy, read_studies};
use crate::files::write::{Destination, refuse_same_file};
use crate::game::{Moves, RuleChanges};
use crate::jobs::calibrate::Measurements;
use crate::jobs::fit::{Accuracy, Calibration, Comparison, FOLDS, Study, fit, prior_model};
use crate::observer::Observer;
use crate::rating::{Milli, Model};
use crate::request::CalibrateJob;
use crate::solver::{Setup, Solver};
use crate::text::{SourceFile, aligned, counted, quoted};

/// A correlation below this is unlikely to be chance.
const BACKWARDS: f64 = -0.3;

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titled = |study: &Accuracy| format!("{}\n\n{study}", study.name);
        match &self.studies[..] {
            [only] => only.fmt(f),
            several => several.iter().map(titled).format("\n\n").fmt(f),
        }
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, puzzles) = (counted(self.rows, "row"), counted(self.puzzles, "puzzle"));
        let scores = match self.rows == self.puzzles {
            true => format!("scores of {rows}"),
            false => format!("mean scores of {puzzles}, from {rows}"),
        };
        write!(f, "Spearman correlation with the {scores}:\n\n{}", self.correlation)?;
        if let Some(auc) = self.auc {
            write!(f, "\n\nAUC for the harder of the two scores:\n\n{auc}")?;
        }
        if let Some(easiest) = self.easiest {
            let solutions = counted(self.solutions, "solution");
            write!(
                f,
                "\n\nShare that are the easiest of several, among people's {solutions}:\n\n{easiest}"
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&aligned([
            ("this model", format!("{:.3} in {FOLDS}-fold cross-validation", self.fitted)),
            ("default model", format!("{:.3}", self.by_default)),
            ("solution count", format!("{:.3}", self.by_count)),
        ]))
    }
}

fn refuse_house_rules(moves: Moves) -> Result<()> {
    let remedy = ", since it fits only the weights of + - * / in any order; give puzzles that were played under plain rules";
    let refusal = |rule| {
        unmet!(Problem::BadSetting, Mention::Job("calibrate"), " cannot go with ", rule, remedy)
    };
    moves.house_rule().map(refusal).map_or(Ok(()), Err)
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
        let mut read = vec![self.read((solver, 1.0), file, observer)?];
        if let Some(list) = &self.also {
            refuse_same_file(file, list)?;
            refuse_stdin_twice(&self.inputs, Some(list), CalibrateJob::ALSO)?;
        }
        let listed = self.also.as_deref().map(read_studies).transpose()?.unwrap_or_default();
        for study @ ListedStudy { command, weight, .. } in &listed {
            let solver = command.solver(&Running::default());
            let more =
                solver.and_then(|solver| command.job.read((&solver, *weight), file, observer));
            read.push(more.map_err(|error| study.blame(error))?);
        }
        let (studies, records): (Vec<Study>, Vec<Vec<SourceFile>>) = read.into_iter().unzip();
        let destination = Destination::create(file)?;
        let calibration = fit(&studies, self.id.as_deref(), observer)?;
        let Calibration { ref model, correlation, default_correlation: by_default, .. } =
            calibration;
        if Model::built_in(model.id()).is_ok() && !model.is_built_in() {
            let clash =
                format!("{} is the id of a released model with other weights", quoted(model.id()));
            return Err(unmet!(Problem::BadSetting, clash, "; choose another ", CalibrateJob::ID));
        }
        let mut notes =
            vec!["A make24 difficulty model, fitted by `make24 calibrate` to".to_owned()];
        let jobs = [self].into_iter().chain(listed.iter().map(|study| &study.command.job));
        for (job, study, records, accuracy) in izip!(jobs, &studies, &records, &calibration.studies)
        {
            notes.extend(job.notes(study.weight, records, accuracy));
        }
        destination.put(model.to_toml(&notes).as_bytes())?;
        for study in calibration.studies.iter().filter(|it| it.correlation.by_default < BACKWARDS) {
            observer.advise(&advice![
                format!(
                    "warning: {}: the default model finds its hardest puzzles the easiest ({:.3}), so its scores may be backwards; check ",
                    study.name, study.correlation.by_default
                ),
                CalibrateJob::HARDER
            ]);
        }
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

    /// The study in its own inputs, with this weight, and the record of each. None may be the `output`.
    #[inline]
    fn read(
        &self,
        (solver, weight): (&Solver, f64),
        output: &Path,
        observer: &dyn Observer,
    ) -> Result<(Study, Vec<SourceFile>)> {
        refuse_house_rules(solver.rules.moves)?;
        self.options.refuse_positions()?;
        let inputs = files_of(&self.inputs)?;
        inputs
            .iter()
            .chain(&solver.rules.file)
            .try_for_each(|input| refuse_same_file(output, input))?;
        let (sources, records): (Vec<Source>, Vec<SourceFile>) =
            inputs.iter().map(|input| Source::recorded(input)).collect::<Result<_>>()?;
        let input = Input::open(&sources, &self.options, Typing::Untyped, observer)?;
        let columns = PuzzleColumns::find(&input.outline, &self.options, &solver.rules, observer)?;
        let scores = input.outline.named(&self.score_column, CalibrateJob::SCORE_COLUMN)?;
        let named = |column: &String| input.outline.named(column, CalibrateJob::SOLUTION_COLUMN);
        let solutions = self.solution_column.as_ref().map(named).transpose()?;
        let name = input.outline.name.clone();
        let row_rules =
            RulesColumn::find(&input.outline, &columns, &self.options, &solver.rules, observer)?;
        let (default, priors, moves) = (Model::default(), prior_model(), row_rules.first[0]);
        refuse_house_rules(moves)?;
        let mut measurements =
            Measurements::new(self, (name, weight), (solver, moves), [&default, &priors]);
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
                solutions.as_ref().and_then(|column| column.get(row)).unwrap_or_default().trim(),
            )
        })?;
        Ok((measurements.study(&scores.name, observer)?, records))
    }

    /// What the comment at the top of the model's file says of its study.
    fn notes(&self, weight: f64, records: &[SourceFile], accuracy: &Accuracy) -> [String; 4] {
        let Accuracy { rows, correlation, auc, easiest, .. } = accuracy;
        let figures =
            [("Spearman", Some(*correlation)), ("AUC", *auc), ("easiest found", *easiest)];
        let figure =
            |(name, it): (&str, Option<Comparison>)| Some(format!("{name} {:.3}", it?.fitted));
        let solutions =
            self.solution_column.as_ref().map(|it| format!(", and their {}", quoted(it)));
        [
            format!(
                "- {} of {}, with the weight {weight}",
                counted(*rows, "row"),
                records.iter().map(|record| quoted(&record.name)).format(", ")
            ),
            format!("  (SHA-256 {}),", records.iter().map(|record| &record.sha256).format(", ")),
            format!(
                "  by their {}, where {} is harder, on the {} scale{}.",
                quoted(&self.score_column),
                self.harder,
                self.scale,
                solutions.unwrap_or_default()
            ),
            format!(
                "  In {FOLDS}-fold cross-validation: {}.",
                figures.into_iter().filter_map(figure).format(", ")
            ),
        ]
    }
}
