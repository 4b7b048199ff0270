use itertools::Itertools;

use crate::error::Result;
use crate::files::annotate::{Annotation, EmitRow};
use crate::files::output::Outlet;
use crate::files::read::{
    Input, PuzzleColumns, Row, RulesColumn, ScaleColumn, SolutionColumn, Source, Wanted, files_of,
    other_puzzles, refuse_no_puzzles, refuse_stdin_twice,
};
use crate::game::{Moves, Order, Rules};
use crate::jobs::analyze::{Audit, Auditor};
use crate::jobs::answerers::Answerers;
use crate::jobs::overlap::Others;
use crate::observer::Observer;
use crate::parallel::Turn;
use crate::request::AnalyzeJob;
use crate::solver::Solver;

impl AnalyzeJob {
    /// Writes every row with its rating. A row that cannot be done has an `error`, and the rest go on.
    pub fn write<'a>(
        &self,
        solver: &Solver,
        to: impl Into<Outlet<'a>>,
        observer: &dyn Observer,
    ) -> Result<Audit> {
        self.annotate(solver, to.into(), observer)
    }

    fn annotate(
        &self,
        solver: &Solver,
        output: Outlet<'_>,
        observer: &dyn Observer,
    ) -> Result<Audit> {
        let Self { inputs, options, against, nearest, against_rows, rows } = self;
        let (files, others) = (files_of(inputs)?, files_of(against)?);
        refuse_stdin_twice(&files, against.as_deref(), AnalyzeJob::AGAINST)?;
        let summary = output.claim(files.iter().chain(&others).chain(solver.files()))?;
        let sources = rows.iter().map(Source::of_rows).chain(output.sources(&files)?).collect_vec();
        let input = Input::open(&sources, options, output.typing(false)?, observer)?;
        let columns = PuzzleColumns::find(&input.outline, options, &solver.rules, observer)?;
        let row_rules =
            RulesColumn::find(&input.outline, &columns, options, &solver.rules, observer)?;
        let moves = row_rules.first_rated();
        let scales = ScaleColumn::find((&input.outline, columns.name()), options, solver, observer);
        let is_same = moves == solver.rules.moves && scales.model.is_none();
        let own = solver.under(Rules { moves, ..solver.rules.clone() });
        let own = scales.model.iter().cloned().fold(own, Solver::with_model);
        let solver = if is_same { solver } else { &own };
        let others = others.iter().map(|file| Source::new(file));
        let others = others.chain(against_rows.iter().map(Source::of_rows)).collect_vec();
        let read_others = || {
            let order = if row_rules.may_vary() { Order::Fixed } else { moves.order };
            let rules = Rules { moves: Moves { order, ..moves }, ..solver.rules.clone() };
            let sparing = row_rules.first.iter().copied().find(|it| it.any_cards());
            let mut puzzles = Others::new(sparing.unwrap_or(moves));
            let first = input.outline.sample.iter().flat_map(|row| columns.puzzle(row, moves));
            let sizes = first.map(|it| it.position().0.len()).sorted().dedup().collect_vec();
            let rows = other_puzzles(
                Wanted::Puzzles,
                &others,
                (&columns.by_names(options), &sizes),
                &rules,
                observer,
                |puzzle, written| puzzles.add(puzzle, rules.moves.in_order(), written),
            )?;
            refuse_no_puzzles(
                rows,
                against.as_deref().unwrap_or("the other table".as_ref()).display(),
            )?;
            puzzles.solved(solver, observer)
        };
        let others = (!others.is_empty()).then(read_others).transpose()?;
        let auditor = Auditor::new(solver, &row_rules.first, others, *nearest, observer);
        let puzzle = |row: &Row| {
            let moves = row_rules.read(row)?;
            let scale = scales.read(row)?.filter(|_| !row_rules.is_changed(row, moves));
            Ok((columns.puzzle(row, moves)?, moves, scale))
        };
        let solutions = SolutionColumn::find(&input.outline);
        let fill = |answerers: &mut _, turn: Turn<'_>, rows: &[Row], emit: &mut EmitRow<'_>| {
            let (puzzles, mut unwritten) = (rows.iter().map(puzzle), rows.iter());
            let written = |row: usize| solutions.numbers(&rows[row]);
            auditor.annotate(answerers, turn, puzzles, written, &mut |cells| {
                emit(unwritten.next().expect("each row is audited once"), cells)
            });
        };
        let annotation: Annotation<'_, Answerers<'_>> =
            Annotation { columns: auditor.columns(), fill: &fill };
        output.take(input, annotation, options, observer)?;
        scales.finish(observer);
        let audit = auditor.finish();
        summary.write(&audit.summary()).map(|()| audit)
    }
}
