//! Benchmark sets: puzzles drawn at random, in splits that share no hand, with checked solutions.

mod card;
mod divide;
mod draw;
mod request;
mod rows;
mod select;
mod shuffle;

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub(crate) use request::{Layout, Portion, Request, Size, Splits};

use self::draw::{DRAWS_PER_CHUNK, Space};
use self::rows::{Prompt, RowMaker};
use super::analyze::other_puzzles;
use crate::engine::Memory;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::files::read::{Source, read_text};
use crate::files::write::{Batch, Folder, JobRecord, Package, TableSet, refuse_same_file};
use crate::game::{Deals, Puzzle};
use crate::jobs::table::Table;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::{Rater, Tag, Tier};
use crate::text::SourceFile;
use crate::text::{Word, counted};

/// The files that a set depends on.
pub(crate) struct Inputs<'a> {
    pub(crate) exclude: &'a [PathBuf],
    pub(crate) template: Option<&'a Path>,
    /// The model's file, unless it is built in.
    pub(crate) model: Option<&'a Path>,
}

/// Those files as the outputs record them.
struct Sources {
    excluded: Vec<SourceFile>,
    template: Option<SourceFile>,
    model: Option<SourceFile>,
}

impl Sources {
    fn all(&self) -> impl Iterator<Item = &SourceFile> {
        self.excluded.iter().chain(&self.template).chain(&self.model)
    }
}

/// What one split holds.
#[derive(Clone, Default)]
pub(crate) struct SplitContents {
    pub(crate) rows: u64,
    pub(crate) tiers: [u64; Tier::ALL.len()],
    tags: [u64; Tag::ALL.len()],
}

impl SplitContents {
    pub(crate) fn unsolvable(&self) -> u64 {
        self.rows - self.tiers.iter().sum::<u64>()
    }
}

/// Writes the set, and returns each split's name and contents.
pub(crate) fn write(
    request: &Request,
    inputs: &Inputs<'_>,
    out: &Path,
    memory: Memory,
    observer: &dyn Observer,
) -> Result<Vec<(String, SplitContents)>> {
    request.check()?;
    let template = inputs.template.map(Source::recorded).transpose()?;
    let prompt = Prompt::new(
        request,
        template.as_ref().map(|(source, _)| read_text(source)).transpose()?.as_deref(),
    )?;
    let mut sources = Sources {
        excluded: Vec::new(),
        template: template.map(|(_, record)| record),
        model: inputs.model.map(Source::recorded).transpose()?.map(|(_, record)| record),
    };
    let deals = Deals::new(&request.rules.deck, request.rules.cards)?;
    let mut space = Space::new(request, &deals, memory)?;
    let split_names = request.splits.0.iter().map(|(name, _)| name.clone()).collect_vec();
    let tables = TableSet::new(
        split_names.iter().map(|name| Table::new(name, rows::columns(request.layout))).collect(),
        &request.formats,
    )?;
    let names = tables.file_names().chain([card::CARD.to_owned()]).collect_vec();
    for path in inputs.exclude {
        // A rerun replaces or removes the folder's earlier files, so none of them may be an input.
        let earlier = Package::read(&out.join(crate::files::write::PACKAGE))
            .ok()
            .flatten()
            .into_iter()
            .flat_map(|package| package.resources);
        earlier
            .into_iter()
            .try_for_each(|resource| refuse_same_file(&out.join(resource.path), path))?;
        let (source, record) = Source::recorded(path)?;
        let mut inside: u64 = 0;
        other_puzzles(&source, request.faces_ten, &request.rules, observer, |puzzle| {
            inside += u64::from(space.exclude(&puzzle));
        })?;
        observer.notice(&format!(
            "{}: {} could have been drawn, and will not be",
            path.display(),
            counted(inside, "row")
        ));
        sources.excluded.push(record);
    }
    let folder = Folder::open(out, &names)?;
    let splits = select::select(&space, observer)?;

    let options = serde_json::json!({"command": card::command(request, &sources), "prompt": prompt.0, "inputs": sources.all().collect_vec()});
    let job = JobRecord::new(
        "dataset",
        &crate::game::Rules {
            targets: request.targets.clone(),
            target: None,
            ..request.rules.clone()
        },
        Some(&request.model),
        options,
    );
    let mut writers = tables.open(&folder, &job)?;
    let tallies = write_rows(
        &space,
        &splits,
        &RowMaker::new(request, &prompt),
        &tables,
        observer,
        |batch| writers.write(batch),
    )?;
    let mut resources = writers.finish()?;
    resources
        .push(folder.put(card::CARD, card::card(request, &sources, &prompt, &tallies).as_bytes())?);
    folder.publish(&Package::new(job, None, resources))?;
    Ok(split_names.into_iter().zip(tallies).collect())
}

fn write_rows(
    space: &Space<'_>,
    splits: &[Vec<u128>],
    rows: &RowMaker<'_>,
    tables: &TableSet,
    observer: &dyn Observer,
    mut write: impl FnMut(Batch) -> Result<()>,
) -> Result<Vec<SplitContents>> {
    let (request, step) = (space.request, DRAWS_PER_CHUNK[space.deals.size()]);
    let jobs = splits.iter().enumerate().flat_map(|(split, numbers)| {
        numbers.chunks(step).enumerate().map(move |(chunk, numbers)| (split, chunk * step, numbers))
    });
    let work =
        |rater: &mut Rater<'_>, (split, first, numbers): (usize, usize, &[u128])| -> Result<_> {
            let (mut batch, mut ratings) = (tables.batch(0), Vec::new());
            for (index, &number) in (first..).zip(numbers) {
                let (deal, target) = space.puzzle(number);
                let puzzle = Puzzle { hand: deal.hand, target };
                let rated = rater.rate(&puzzle, Detail::Easiest)?;
                let place = (request.splits.0[split].0.as_str(), index);
                rows.row(&puzzle, rated, space.shuffle.noise(number, 2), place, |cells| {
                    tables.push(split, cells, &mut batch)
                });
                ratings.push(rated.rating);
            }
            Ok((split, batch, ratings))
        };
    let mut tallies = vec![SplitContents::default(); splits.len()];
    observer.begin(Some(splits.iter().map(|numbers| numbers.len() as u64).sum()), "rows");
    in_order(
        jobs,
        || Rater::new(request.rules.moves, &request.model),
        work,
        |done| {
            let (split, batch, ratings) = done?;
            let tally = &mut tallies[split];
            tally.rows += ratings.len() as u64;
            for rating in ratings.iter().flatten() {
                tally.tiers[request.model.tier(rating.difficulty) as usize] += 1;
                rating.tags.iter().for_each(|tag| tally.tags[tag as usize] += 1);
            }
            observer.step(ratings.len() as u64)?;
            write(batch).map(|()| true)
        },
    )?;
    Ok(tallies)
}
