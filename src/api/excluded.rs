//! The puzzles and the hands that a set leaves out.

use std::fmt::Display;

use itertools::Itertools;

use crate::error::Result;
use crate::files::read::{Source, Wanted, files_of, other_puzzles, refuse_no_puzzles};
use crate::files::recipe::OwnCopy;
use crate::game::AnyPuzzle;
use crate::jobs::dataset::{Request, Space};
use crate::observer::Observer;
use crate::request::{DatasetJob, FileOptions};
use crate::solver::Solver;
use crate::text::{SourceFile, counted};

/// Their names start with `_`, so that they are not read as a part of the set's folder.
const COPIES: [&str; 2] = ["_excluded.txt", "_excluded_hands.txt"];

/// What was excluded in one way.
#[derive(Default)]
pub(super) struct Excluded {
    /// They include any copy.
    pub(super) files: Vec<SourceFile>,
    /// A list of the puzzles or the hands that were given in memory.
    pub(super) copy: Option<OwnCopy>,
}

impl DatasetJob {
    pub(super) fn excludes_any(&self) -> bool {
        let files = self.exclude.len() + self.exclude_hands.len();
        files + self.exclude_rows.len() + self.exclude_hand_rows.len() > 0
    }

    /// The puzzles that may be drawn, and the records of the puzzles and of the hands that may not.
    pub(super) fn spaces<'r>(
        &self,
        request: &'r Request,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<(Vec<Space<'r>>, [Excluded; 2])> {
        let mut spaces = Space::all(request, solver.budget)?;
        let mut exclude = |wanted| self.exclude_from(wanted, &mut spaces, request, observer);
        let excluded = [exclude(Wanted::Puzzles)?, exclude(Wanted::Hands)?];
        Ok((spaces, excluded))
    }

    /// Takes the excluded puzzles or hands out of the spaces.
    fn exclude_from(
        &self,
        wanted: Wanted,
        spaces: &mut [Space<'_>],
        request: &Request,
        observer: &dyn Observer,
    ) -> Result<Excluded> {
        let are_hands = wanted == Wanted::Hands;
        let (paths, tables, leave_out, noun): (_, _, fn(&mut _, &_) -> bool, _) = match are_hands {
            false => (&self.exclude, &self.exclude_rows, Space::exclude, ""),
            true => {
                (&self.exclude_hands, &self.exclude_hand_rows, Space::exclude_hand, "the hands of ")
            }
        };
        let options = FileOptions { faces_ten: self.faces_ten, ..FileOptions::default() };
        let sizes = request.cards.iter().collect_vec();
        let mut read = |source: Source, name: &dyn Display, visit: &mut dyn FnMut(&AnyPuzzle)| {
            let (reading, mut inside) = ((&options, &sizes[..]), 0_u64);
            let rows =
                other_puzzles(wanted, &[source], reading, &request.rules, observer, |it, _| {
                    inside += u64::from(spaces.iter_mut().any(|space| leave_out(space, &it)));
                    visit(&it);
                })?;
            let inside = counted(inside, "row");
            observer
                .notice(&format!("{name}: {noun}{inside} could have been drawn, and will not be"));
            Ok(rows)
        };
        let (mut excluded, mut list) = (Excluded::default(), String::new());
        for path in paths {
            let mut rows: u64 = 0;
            for file in files_of([path])? {
                let (source, record) = Source::recorded(&file)?;
                rows += read(source, &file.display(), &mut |_| ())?;
                excluded.files.push(record);
            }
            refuse_no_puzzles(rows, path.display())?;
        }
        for table in tables {
            let mut add = |puzzle: &AnyPuzzle| {
                let target = (!are_hands).then(|| format!(" = {}", puzzle.target()));
                list += &format!(
                    "{}{}\n",
                    puzzle.cards().iter().format(" "),
                    target.unwrap_or_default()
                );
            };
            refuse_no_puzzles(read(Source::of_rows(table), &table.name, &mut add)?, &table.name)?;
        }
        excluded.copy =
            (!list.is_empty()).then(|| OwnCopy::new(COPIES[usize::from(are_hands)], list));
        excluded.files.extend(excluded.copy.iter().map(|copy| copy.record.clone()));
        Ok(excluded)
    }
}
