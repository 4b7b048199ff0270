use std::fmt;
use std::path::Path;

use itertools::{Itertools, izip};
use serde_json::json;

use crate::advice::{Mention, Setting, advice};
use crate::error::{Error, Problem, Result, unmet};
use crate::files::Place;
use crate::files::card::{self, CARD};
#[cfg(feature = "frames")]
use crate::files::frame::{FrameSet, Frames, refuse_too_large};
use crate::files::page::{check_worksheet_size, worksheet};
use crate::files::recipe::{self, OwnCopy, Recipe};
use crate::files::write::{Claim, Folder, JobRecord, Package, TableSet, check_table_names};
use crate::game::{RuleChanges, Rules};
use crate::jobs::dataset::{
    Entry, HINTS, Posed, Prompt, Request, Section, Space, Split, columns, make_rows, select,
};
use crate::jobs::table::Table;
use crate::load::read_text;
use crate::observer::Observer;
use crate::rating::Model;
use crate::request::{DatasetJob, Format, HandSizes, HoldOut, Layout, Output, Size, Sort, Splits};
use crate::solver::{Solver, lopsided};
use crate::text::{SourceFile, aligned, counted, grouped};

/// Where a set keeps a model that is neither built in nor from a file, so that it can be rebuilt.
const MODEL: &str = "model.toml";
/// The same for a template. Its name starts with `_`, so that it is not read as a part of the folder.
const TEMPLATE: &str = "_template.txt";
/// What a row takes as text beside its prompt, roughly.
const ROW_BYTES: usize = 200;

/// What a dataset holds. It prints as a summary for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dataset {
    /// The rules that it was drawn under, with its targets and its largest size of hand.
    pub rules: Rules,
    /// The sizes of its hands.
    pub cards: HandSizes,
    /// In the order that they were named.
    pub splits: Vec<Split>,
}

impl fmt::Display for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.splits.iter().map(|split| {
            let tiers = split.tiers.iter().map(|(tier, &rows)| (tier.as_str(), rows));
            let unrated = split.rows - split.unsolvable - split.tiers.values().sum::<u64>();
            let classes = tiers
                .chain([("solvable", unrated), ("unsolvable", split.unsolvable)])
                .filter(|&(_, rows)| rows > 0);
            let mix = classes.map(|(class, rows)| format!("{} {class}", grouped(rows))).join(", ");
            let size = match split.positions {
                Some(rows) => {
                    format!("{} from {}", counted(rows, "row"), counted(split.rows, "puzzle"))
                }
                None => counted(split.rows, "row"),
            };
            (split.name.as_str(), format!("{size}: {mix}"))
        });
        write!(
            f,
            "{}; targets {}\n\n{}",
            self.rules.describe_with(&self.cards),
            self.rules.targets,
            aligned(lines)
        )
    }
}

impl DatasetJob {
    /// Writes the splits, the dataset card and the data package to a folder. A model that is not
    /// built in, and did not come from [`Model::load`], is saved there too.
    pub fn write<'a>(
        &self,
        solver: &Solver,
        to: impl Into<Place<'a>>,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        match to.into() {
            Place::Folder(folder) => self.publish(solver, folder, observer),
            #[cfg(feature = "frames")]
            Place::Memory(frames) => self.gather(solver, frames, observer),
        }
    }

    fn publish(&self, solver: &Solver, folder: &Path, observer: &dyn Observer) -> Result<Dataset> {
        let formats = self.checked_formats()?;
        let (request, model) = (self.request(solver, observer)?, &solver.model);
        let (text, template) = self.prompt_text()?;
        let own_template = self.template_text.clone().map(|text| OwnCopy::new(TEMPLATE, text));
        let prompt = Prompt::new(&request, text.as_deref(), observer)?;
        let own_model = model_to_save(model);

        let (spaces, [excluded, excluded_hands]) = self.spaces(&request, solver, observer)?;
        let recipe = Recipe {
            request: &request,
            formats: &formats,
            excluded: excluded.files,
            excluded_hands: excluded_hands.files,
            template: own_template.as_ref().map(|copy| copy.record.clone()).or(template),
            model: own_model.as_ref().map(|copy| &copy.record).or(model.file.as_ref()).cloned(),
        }
        .with_distinct_names();
        let copies = [excluded.copy, excluded_hands.copy, own_template, own_model];
        let copies = copies.into_iter().flatten().collect_vec();
        // The set's own copies are written again as they are.
        let inputs = recipe.inputs().filter(|&file| copies.iter().all(|copy| copy.record != *file));
        let inputs = inputs.map(|file| &file.path);
        let inputs = inputs.chain(&request.rules.file).collect();
        let job = &job_record(&recipe, &prompt);
        let folder = Claim { job, shard: None, inputs, replace: self.replace }.open(folder)?;
        let formats =
            earlier_formats(&folder).chain(formats.iter().copied()).unique().collect_vec();
        let recipe = Recipe { formats: &formats, ..recipe };
        let tables = TableSet::new(tables(&request), &recipe.table_formats())?;
        let is_printed = formats.contains(&Format::Html);
        let sheets = request
            .job
            .splits
            .names()
            .filter(|_| is_printed)
            .map(|name| format!("{name}.html"))
            .collect_vec();
        let small_files = [CARD].into_iter().chain(copies.iter().map(|copy| &copy.record.name[..]));
        let names = tables.file_names().chain(sheets.clone()).chain(small_files.map(str::to_owned));
        folder.check_ownership(&names.collect_vec())?;
        let record = job_record(&recipe, &prompt);
        if let Size::Rows(rows) = self.size {
            let texts = formats.iter().filter(|&&format| format != Format::Parquet).count();
            let bytes = rows as f64 * (texts * (prompt.text.len() + ROW_BYTES)) as f64;
            folder.require_room(
                bytes,
                advice![
                    "lower ",
                    DatasetJob::SIZE,
                    ", pass ",
                    Output::FORMAT.to("parquet"),
                    ", or "
                ],
            )?;
        }
        let (chosen, redrawn) = choose(&spaces, observer)?;
        if is_printed {
            check_worksheet_size(chosen.iter().map(|split| split.len() as u64).sum())?;
        }

        let mut writers = tables.open(&folder, &record)?;
        let mut printed: Vec<Vec<Posed>> = chosen.iter().map(|_| Vec::new()).collect();
        let write = |batch, split: usize, puzzles: Vec<Posed>| {
            printed[split].extend(puzzles);
            writers.write(batch)
        };
        let splits = make_rows(&spaces, &chosen, &prompt, (&tables, is_printed), observer, write)?;
        let mut resources = writers.finish()?;
        folder.check_redrawn(&resources, &self.formats, observer)?;
        for (file, split, puzzles) in izip!(&sheets, &splits, &mut printed) {
            if self.sort == Sort::Difficulty {
                Posed::scatter_unsolvable(puzzles, self.seed);
            }
            resources.push(folder.put(file, worksheet(&request, &split.name, puzzles).as_bytes())?);
        }
        resources.push(
            folder
                .put(CARD, card::card(&recipe, &prompt, &splits, redrawn.as_deref()).as_bytes())?,
        );
        for OwnCopy { text, record } in &copies {
            resources.push(folder.put(&record.name, text.as_bytes())?);
        }
        folder.publish(Package::new(record, None, resources))?;
        Ok(self.conclude(&request, splits, observer))
    }

    #[cfg(feature = "frames")]
    fn gather(
        &self,
        solver: &Solver,
        frames: &mut Frames,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        self.refuse_needless_template()?;
        let request = self.request(solver, observer)?;
        let (text, _) = self.prompt_text()?;
        let prompt = Prompt::new(&request, text.as_deref(), observer)?;
        if let Size::Rows(rows) = self.size {
            let bytes = rows as f64 * (prompt.text.len() + ROW_BYTES) as f64;
            refuse_too_large(bytes, advice!["lower ", DatasetJob::SIZE, ", or "])?;
        }
        let (spaces, _) = self.spaces(&request, solver, observer)?;
        let ((chosen, _), set) = (choose(&spaces, observer)?, FrameSet(tables(&request)));
        *frames = set.start();
        let keep = |batch, _, _| frames.add(batch);
        let splits = make_rows(&spaces, &chosen, &prompt, (&set, false), observer, keep)?;
        Ok(self.conclude(&request, splits, observer))
    }

    fn conclude(&self, request: &Request, splits: Vec<Split>, observer: &dyn Observer) -> Dataset {
        let tiers = splits.iter().flat_map(|split| &split.tiers);
        if let Some(remark) = lopsided(tiers.map(|(&tier, &rows)| (tier, rows.into())))
            .filter(|_| self.tiers.is_empty() && self.difficulty.is_none())
        {
            observer.advise(&remark);
        }
        Dataset { rules: request.drawn_under(), cards: request.cards.clone(), splits }
    }

    /// Its formats, each once, if they go with its other options.
    fn checked_formats(&self) -> Result<Vec<Format>> {
        let formats = self.formats.iter().copied().unique().collect_vec();
        for &format in &formats {
            match (format, self.size) {
                (Format::Html, Size::Rows(puzzles)) => check_worksheet_size(puzzles)?,
                (Format::Html, Size::All) => {}
                (Format::Sqlite, _) => check_table_names(self.splits.names())?,
                _ => format.require_own_file()?,
            }
        }
        let html = Output::FORMAT.to(Format::Html);
        match (&formats[..], self.layout, self.has_template()) {
            ([], ..) => Err(Format::none_chosen()),
            ([Format::Html], _, true) => Err(needless(html, "prompt", DatasetJob::TEMPLATE)),
            ([Format::Html], layout, _) if layout != Layout::Plain => {
                Err(needless(html, "columns", DatasetJob::LAYOUT))
            }
            _ => self.refuse_needless_template().map(|()| formats),
        }
    }

    fn has_template(&self) -> bool {
        self.template.is_some() || self.template_text.is_some()
    }

    /// The text of any template, and the record of any file that it is from.
    fn prompt_text(&self) -> Result<(Option<String>, Option<SourceFile>)> {
        match &self.template_text {
            Some(text) => Ok((Some(text.clone()), None)),
            None => Ok(self.template.as_deref().map(read_text).transpose()?.unzip()),
        }
    }

    fn refuse_needless_template(&self) -> Result<()> {
        match self.layout.has_positions() && self.has_template() {
            true => {
                Err(needless(DatasetJob::LAYOUT.to(self.layout), "prompt", DatasetJob::TEMPLATE))
            }
            false => Ok(()),
        }
    }

    fn request(&self, solver: &Solver, observer: &dyn Observer) -> Result<Request> {
        if self.faces_ten && !self.excludes_any() {
            return Err(unmet!(
                Problem::BadSetting,
                DatasetJob::FACES_TEN,
                " is only for reading the files of ",
                DatasetJob::EXCLUDE,
                "; leave it out, and to draw from a pack whose faces are worth 10, pass ",
                RuleChanges::DECK.to("1-9x4,10x16")
            ));
        }
        let mut rules = solver.rules.clone();
        let targets = rules.in_play(self.targets.as_ref().unwrap_or(&rules.own_targets()))?;
        // An excluded file with no targets means the set's one target, however that was spelled.
        if targets.len() == 1 {
            rules.target = Some(targets.smallest());
        }
        let cards = self.cards.clone().unwrap_or_else(|| HandSizes::only(rules.cards));
        rules.cards = cards.largest();
        let mut request = Request {
            sections: Section::all(&rules, &cards, solver.model.thresholds(), self.seed),
            rules,
            cards,
            targets,
            model: solver.model.clone(),
            job: self.clone(),
        };
        if self.layout == Layout::Hints && self.splits == Splits::default() {
            HINTS.clone_into(&mut request.job.splits.0[0].0);
        }
        request.check()?;
        if self.hold_out == HoldOut::Targets && self.splits.names().count() == 1 {
            let remedy = DatasetJob::SPLIT.to("train=0.9,test=0.1");
            observer.advise(&advice!["with one split, no target is held out; pass ", remedy]);
        }
        solver.refuse_ratings(request.rules.unrated_by(&request.targets))?;
        if request.is_rated() {
            let solver = solver.under(request.drawn_under());
            for section in &mut request.sections {
                section.thresholds = solver.thresholds(section.rules.cards, observer)?;
            }
        }
        request.check_tiers().map(|()| request)
    }
}

fn needless(cause: Mention, what: &str, setting: Setting) -> Error {
    unmet!(Problem::BadSetting, cause, format!(" has no {what}, so leave out "), setting)
}

/// The formats that the folder has this set in. They are written again, so that one card describes all.
fn earlier_formats(folder: &Folder) -> impl Iterator<Item = Format> {
    folder.earlier.iter().filter_map(|file| file.path.rsplit_once('.')?.1.parse().ok())
}

fn tables(request: &Request) -> Vec<Table> {
    request.job.splits.names().map(|name| Table::new(name, columns(request))).collect()
}

/// Each split's puzzles, and a remark if some large hands were passed over.
fn choose(
    spaces: &[Space<'_>],
    observer: &dyn Observer,
) -> Result<(Vec<Vec<Entry>>, Option<String>)> {
    let chosen = select(spaces, observer);
    let undecided =
        spaces.iter().filter_map(Space::undecided).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
    let redrawn = undecided.map(|(undecided, draws)| {
        format!(
            "{} of {} got neither a solution nor a proof that there is none, and were drawn again.",
            grouped(undecided),
            counted(draws, "draw")
        )
    });
    redrawn.iter().for_each(|remark| observer.notice(remark));
    chosen.map(|chosen| (chosen, redrawn))
}

fn job_record(recipe: &Recipe<'_>, prompt: &Prompt) -> JobRecord {
    let (request, inputs) = (recipe.request, recipe.inputs().collect_vec());
    let mut options =
        json!({"command": recipe::command(recipe), "prompt": prompt.text, "inputs": inputs});
    if !request.is_rated() {
        options["unrated"] = true.into();
    }
    // The record's rules and model are those of the largest hands.
    if request.is_mixed() {
        options["cards"] = request.cards.iter().collect();
    }
    if request.thresholds().is_none() {
        options["tiers"] =
            request.sections.iter().map(|it| it.thresholds.as_tiers().to_string()).collect();
    }
    let largest = request.sections.last().filter(|_| request.is_rated());
    let model = largest.map(|section| request.model.with_thresholds(section.thresholds));
    JobRecord::new("dataset", &request.drawn_under(), model.as_ref(), options)
}

/// The set's own copy of its model, if it needs one. A model that was loaded from such a copy is saved
/// again, since a rerun removes the files that it does not write.
fn model_to_save(model: &Model) -> Option<OwnCopy> {
    let copy = OwnCopy::new(MODEL, model.to_toml(&[]));
    let needed = model.file.as_ref().map_or(!model.is_built_in(), |file| {
        (&file.name, &file.sha256) == (&copy.record.name, &copy.record.sha256)
    });
    needed.then_some(copy)
}
