//! The puzzles and the hands that a set leaves out.

use itertools::Itertools;

use crate::error::Result;
use crate::files::read::{Source, Wanted, files_of, other_puzzles, refuse_no_puzzles};
use crate::jobs::dataset::{Request, Space};
use crate::observer::Observer;
use crate::request::{DatasetJob, FileOptions};
use crate::solver::Solver;
use crate::text::{SourceFile, counted};

impl DatasetJob {
    /// The puzzles that may be drawn, and the records of the files of puzzles and of hands that may not.
    pub(super) fn spaces<'r>(
        &self,
        request: &'r Request,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<(Vec<Space<'r>>, [Vec<SourceFile>; 2])> {
        let mut spaces = Space::all(request, solver.budget)?;
        let mut exclude = |wanted| self.exclude_from(wanted, &mut spaces, request, observer);
        let excluded = [exclude(Wanted::Puzzles)?, exclude(Wanted::Hands)?];
        Ok((spaces, excluded))
    }

    /// Takes the excluded files' puzzles or hands out of the spaces, and returns the files' records.
    fn exclude_from(
        &self,
        wanted: Wanted,
        spaces: &mut [Space<'_>],
        request: &Request,
        observer: &dyn Observer,
    ) -> Result<Vec<SourceFile>> {
        let (paths, leave_out, noun): (_, fn(&mut _, &_) -> bool, _) = match wanted {
            Wanted::Puzzles | Wanted::OfLog => (&self.exclude, Space::exclude, ""),
            Wanted::Hands => (&self.exclude_hands, Space::exclude_hand, "the hands of "),
        };
        let options = FileOptions { faces_ten: self.faces_ten, ..FileOptions::default() };
        let sizes = request.cards.iter().collect_vec();
        let mut records: Vec<SourceFile> = Vec::new();
        for path in paths {
            let mut rows: u64 = 0;
            for file in files_of([path])? {
                let ((source, record), mut inside) = (Source::recorded(&file)?, 0_u64);
                rows += other_puzzles(
                    wanted,
                    &[source],
                    (&options, &sizes),
                    &request.rules,
                    observer,
                    |puzzle, _| {
                        inside +=
                            u64::from(spaces.iter_mut().any(|space| leave_out(space, &puzzle)))
                    },
                )?;
                let (file, inside) = (file.display(), counted(inside, "row"));
                observer.notice(&format!(
                    "{file}: {noun}{inside} could have been drawn, and will not be"
                ));
                records.push(record);
            }
            refuse_no_puzzles(rows, path.display())?;
        }
        Ok(records)
    }
}
