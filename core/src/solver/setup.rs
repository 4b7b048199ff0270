//! What a solver is made of, as options.

use std::path::PathBuf;

use crate::game::{RuleChanges, Tiers};
use crate::options;

options! {
    /// The rules and the difficulty model that someone asks for.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Setup in "Difficulty" {
        /// The game, and what differs from it.
        pub rules: RuleChanges => flatten;
        /// A row's own rules, which are followed wherever those say nothing.
        pub row_rules: Option<String> => no_option;
        /// The difficulty model: the id of a built-in one, or a file from calibrate. The default is human-2.
        pub model: Option<PathBuf> => MODEL.value("ID|FILE.toml");
        /// The least difficulty of medium, hard and expert; relative splits the game's puzzles 40, 30, 20
        /// and 10%. By default they are the game's, or the model's if it was fitted to such rules, or else relative.
        pub tiers: Option<Tiers> => TIERS.value("relative|A,B,C");
    }
}
