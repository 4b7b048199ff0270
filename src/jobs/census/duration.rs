//! Says at the start that a census will take long, and what would be faster.

use super::request::Census;
use crate::advice::{Mention, advice};
use crate::jobs::Share;
use crate::observer::Observer;
use crate::request::{Only, SweepJob};
use crate::text::rough_time;

/// By the size of a hand: the microseconds that a plain puzzle takes, and that any other does before
/// its extras add solutions. A deck or a target can change them several times over.
const PLAIN: [f64; 9] = [0.0, 0.0, 0.1, 0.15, 0.3, 10.0, 40.0, 600.0, 15_000.0];
const GENERAL: [f64; 9] = [0.0, 0.0, 1.0, 3.0, 8.0, 30.0, 40.0, 50.0, 60.0];
/// The seconds of one core's work from which a census is long.
const LONG: f64 = 90.0;

impl Census {
    pub(super) fn warn_if_long(&self, share: &Share<'_>, observer: &dyn Observer) {
        let is_plain = self.is_rated && share.scope.moves.is_plain();
        let each = if is_plain { PLAIN } else { GENERAL }[share.scope.deals.size()]
            * self.more_solutions();
        let seconds = share.scope.hands * self.puzzles.targets.len() as f64 * each / 1e6;
        if seconds < LONG {
            return;
        }
        let time = format!("this census may take {} of one core's work; ", rough_time(seconds));
        let sweep =
            advice![Mention::Job("sweep"), " with ", SweepJob::TARGETS.to(&self.puzzles.targets)];
        observer.advise(&match self.job.only {
            Some(Only::Unsolvable) if !self.has_many_targets() => {
                advice![
                    time,
                    sweep,
                    " and ",
                    SweepJob::ONLY.to(Only::Unsolvable),
                    " lists the same hands far faster"
                ]
            }
            _ => advice![
                time,
                "if you only need to know what is solvable, ",
                sweep,
                " is far faster"
            ],
        });
    }
}
