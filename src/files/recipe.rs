//! What a set was made from, and the command that rebuilds it.

use std::path::{Component, PathBuf};

use itertools::Itertools;
use make24_core::options::{Options, place_in};

use crate::game::{MoveChanges, Moves, Rules};
use crate::jobs::dataset::Request;
use crate::jobs::sort_few;
use crate::load::sha256;
use crate::rating::Model;
use crate::request::{Command, DatasetJob, Format};
use crate::solver::Setup;
use crate::text::{SourceFile, is_dash};

/// The order of a command's flags. A rerun knows its own set by the command, so it never changes.
const FLAGS: &str = "game cards deck ops steps use unary join no_join decimals no_decimals order targets \
    size seed split unsolvable target hold_out tier tag without_tag difficulty solutions sort template model tiers \
    layout format exclude exclude_hands holding balance_tiers faces_ten draw_target largest_step fewest_cards matched";
/// The flags that it has even where they are the default.
const ALWAYS: [&str; 5] = ["size", "seed", "split", "layout", "format"];

/// Something that a set was made from and that is in no file. The set's folder gets it as one.
pub(crate) struct OwnCopy {
    pub(crate) text: String,
    pub(crate) record: SourceFile,
}

impl OwnCopy {
    pub(crate) fn new(name: &str, text: String) -> Self {
        let record = SourceFile { name: name.to_owned(), sha256: sha256(&text), path: name.into() };
        Self { text, record }
    }
}

/// All that it takes to make a set again.
pub(crate) struct Recipe<'a> {
    pub(crate) request: &'a Request,
    pub(crate) formats: &'a [Format],
    pub(crate) excluded: Vec<SourceFile>,
    pub(crate) excluded_hands: Vec<SourceFile>,
    pub(crate) template: Option<SourceFile>,
    pub(crate) model: Option<SourceFile>,
}

impl Recipe<'_> {
    /// Those of its formats that hold rows.
    pub(crate) fn table_formats(&self) -> Vec<Format> {
        self.formats.iter().copied().filter(|&format| format != Format::Html).collect()
    }

    /// All the files that the set depends on.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &SourceFile> {
        self.excluded.iter().chain(&self.excluded_hands).chain(&self.template).chain(&self.model)
    }

    /// Gives different files of one name as many of their folders as tell them apart.
    pub(crate) fn with_distinct_names(mut self) -> Self {
        let excluded = self.excluded.iter_mut().chain(&mut self.excluded_hands);
        let mut files = excluded.chain(&mut self.template).chain(&mut self.model).collect_vec();
        let deepest = files.iter().map(|file| file.path.components().count()).max().unwrap_or(0);
        for parts in 2..=deepest {
            let contents = files.iter().map(|file| (&file.name, &file.sha256)).unique();
            let clashes = contents.map(|(name, _)| name.clone()).duplicates().collect_vec();
            for file in files.iter_mut().filter(|file| clashes.contains(&file.name)) {
                let named = file
                    .path
                    .components()
                    .filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
                file.name =
                    named.tail(parts).map(|part| part.as_os_str().to_string_lossy()).join("/");
            }
        }
        self
    }
}

/// A file's name, such that the program cannot take it for a flag or for a built-in model.
pub(super) fn argument(file: &SourceFile) -> String {
    let misleads =
        (file.name.starts_with('-') && !is_dash(&file.path)) || Model::built_in(&file.name).is_ok();
    format!("{}{}", if misleads { "./" } else { "" }, file.name)
}

/// A word as a POSIX shell needs it.
pub(super) fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=/:".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace(char::is_control, "?").replace('\'', r"'\''")),
    }
}

impl Recipe<'_> {
    /// The job with everything spelled out, so that it needs no game file, and no folder in a file's name.
    fn spelled_out(&self) -> Command<DatasetJob> {
        let (request, path) = (self.request, |file: &SourceFile| PathBuf::from(argument(file)));
        let (model, game) = (&request.model, Rules::game(&request.rules.name).ok());
        let job = DatasetJob {
            cards: Some(request.cards.clone()),
            targets: Some(request.targets.clone()),
            formats: self.formats.to_vec(),
            exclude: self.excluded.iter().map(path).collect(),
            exclude_hands: self.excluded_hands.iter().map(path).collect(),
            template: self.template.as_ref().map(path),
            replace: false,
            ..request.job.clone()
        };
        let mut rules =
            request.rules.spelling(game.as_ref().map_or(Moves::CLASSIC, |game| game.moves));
        rules.game = game.map(|game| game.name.into());
        rules.target.take_if(|_| self.excluded.is_empty());
        let named = if model.is_built_in() {
            Some(model.id().into())
        } else {
            self.model.as_ref().map(path)
        };
        let named = named.filter(|_| request.is_rated());
        // The model is always named, and one of format 1 brings its own tiers to plain rules.
        let are_implied = model.fitted.is_none() && request.rules.moves.is_plain();
        let tiers = match request.thresholds() {
            Some(own) => (request.is_rated() && (own != model.thresholds() || !are_implied))
                .then(|| own.as_tiers()),
            None => "relative".parse().ok(),
        };
        Command { job, setup: Setup { rules, row_rules: None, model: named, tiers } }
    }
}

pub(crate) fn command(recipe: &Recipe<'_>) -> String {
    let options =
        recipe.spelled_out().texts().into_iter().zip(Command::<DatasetJob>::default().texts());
    let options = options.filter_map(|((option, texts), (_, usual))| {
        (texts != usual || ALWAYS.contains(&option.setting.as_str())).then_some((option, texts))
    });
    let mut options = options.collect_vec();
    sort_few(&mut options, |(option, _)| place_in(FLAGS, option.setting.as_str()) as u64);
    let mut words = options.into_iter().flat_map(|(option, texts)| {
        let quote = |text: String| match option.setting {
            MoveChanges::OPS => format!("'{text}'"),
            _ => shell_word(&text),
        };
        option.flags(texts.into_iter().map(quote).collect()).flatten()
    });
    format!("make24 dataset {} --out rebuilt", words.join(" "))
}
