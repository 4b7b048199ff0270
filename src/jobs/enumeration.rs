//! What `census` and `sweep` share: a range of a deck's hands in, a folder of results out.

use std::ops::{AddAssign, Range};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::advice::{Mention, Setting};
use crate::engine::{Memory, Scope};
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::files::page::{Figure, PAGE, Page};
use crate::files::write::{Batch, Folder, JobRecord, Package, Resource, Shard, TableSet};
use crate::game::{Deals, Rules};
use crate::observer::Observer;
use crate::text::{counted, grouped, rough_bytes};

/// The most hands that one process takes.
const MAX_HANDS: u128 = 10_000_000_000;
/// A shard's statistics, which `merge` adds up.
pub(super) const STATISTICS: &str = "shard.json";

/// A number of hands, and of the deals that give them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub(crate) hands: u128,
    pub(crate) deals: u128,
}

impl AddAssign for Count {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.hands += other.hands;
        self.deals += other.deals;
    }
}

impl Count {
    #[inline(always)]
    pub(super) fn one(deals: u128) -> Self {
        Self { hands: 1, deals }
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self { hands: self.hands - other.hands, deals: self.deals - other.deals }
    }
}

/// The hands that this process takes.
pub(crate) struct Share<'a> {
    pub(super) ranks: Range<u128>,
    pub(super) scope: Scope<'a>,
}

impl<'a> Share<'a> {
    pub(crate) fn new(
        deals: &'a Deals,
        rules: &Rules,
        shard: Option<Shard>,
        memory: Memory,
    ) -> Result<Self> {
        let ranks = shard.map_or(0..deals.count(), |shard| shard.of(deals.count()));
        let hands = ranks.end - ranks.start;
        if hands > MAX_HANDS {
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "this {} has {} hands, and one process takes at most {}; split the job with ",
                    if shard.is_some() { "shard" } else { "job" },
                    grouped(hands),
                    grouped(MAX_HANDS)
                ),
                Setting::Shard.to("I/N"),
                format!(
                    " where N is at least {}, or draw a sample with ",
                    deals.count().div_ceil(MAX_HANDS)
                ),
                Mention::Job("dataset")
            ));
        }
        Ok(Self { ranks, scope: Scope { deals, hands: hands as f64, moves: rules.moves, memory } })
    }

    pub(super) fn len(&self) -> u64 {
        (self.ranks.end - self.ranks.start) as u64
    }
}

/// What a finished job tells its user.
pub(crate) struct Outcome {
    pub(crate) title: String,
    pub(crate) rules: String,
    pub(crate) caution: Option<String>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) folder: PathBuf,
}

/// A job that visits every hand of a deck.
pub(crate) trait Enumeration {
    /// Sums over hands, which merge exactly in any order.
    type Statistics: Serialize + DeserializeOwned;
    type Plan;

    /// The small CSV tables that [`Self::summarise`] writes.
    const SUMMARIES: &'static [&'static str];

    fn rules(&self) -> &Rules;

    fn job(&self) -> JobRecord;

    /// The tables that have rows for each hand.
    fn tables(&self, deals: &Deals) -> Result<TableSet>;

    /// Checks that the work can be done, and does none.
    fn plan(&self, share: &Share<'_>) -> Result<Self::Plan>;

    /// The bytes that a hand's rows take, roughly; nothing if the job is small.
    fn bytes_per_hand(&self, share: &Share<'_>, tables: &TableSet) -> Option<f64>;

    /// Gives `write` each batch of rows in order, with the number of hands in it.
    fn run(
        &self,
        share: &Share<'_>,
        plan: Self::Plan,
        tables: &TableSet,
        write: &mut dyn FnMut(Batch, u64) -> Result<()>,
    ) -> Result<Self::Statistics>;

    fn merge(total: &mut Self::Statistics, part: Self::Statistics);

    fn summarise(
        &self,
        statistics: &Self::Statistics,
        deals: &Deals,
        folder: &Folder,
    ) -> Result<(Vec<Resource>, Page)>;

    /// Runs the job, or one shard of it, into a folder.
    fn write(
        &self,
        out: &Path,
        shard: Option<Shard>,
        memory: Memory,
        observer: &dyn Observer,
    ) -> Result<Outcome> {
        let deals = Deals::new(&self.rules().deck, self.rules().cards)?;
        let share = Share::new(&deals, self.rules(), shard, memory)?;
        let (tables, plan) = (self.tables(&deals)?, self.plan(&share)?);
        let folder = Folder::open(out, &file_names::<Self>(&tables, shard))?;
        if let Some(bytes) = self.bytes_per_hand(&share, &tables) {
            let disk = rough_bytes(1e5 + bytes * share.scope.hands);
            observer.notice(&format!(
                "{}; the results will take roughly {disk} of disk",
                counted(share.len(), "hand")
            ));
        }
        observer.begin(Some(share.len()), "hands");
        let mut writers = tables.open(&folder, &self.job())?;
        let statistics = self.run(&share, plan, &tables, &mut |batch, hands| {
            observer.step(hands)?;
            writers.write(batch)
        })?;
        let resources = writers.finish()?;
        publish(self, &statistics, &deals, (folder, out), resources, shard)
    }

    /// Joins checked shards, given in order, into what a single run writes.
    fn join(&self, shards: &[&Path], out: &Path, observer: &dyn Observer) -> Result<Outcome> {
        let deals = Deals::new(&self.rules().deck, self.rules().cards)?;
        let tables = self.tables(&deals)?;
        let folder = Folder::open(out, &file_names::<Self>(&tables, None))?;
        let mut writers = tables.open(&folder, &self.job())?;
        let mut total: Option<Self::Statistics> = None;
        observer.begin(Some(shards.len() as u64), "shards");
        for shard in shards {
            let path = shard.join(STATISTICS);
            let bytes = std::fs::read(&path).map_err(|cause| Error::reading(&path, &cause))?;
            let part = serde_json::from_slice(&bytes).map_err(|cause| {
                invalid!(
                    "{} is damaged ({cause}); delete that shard and run it again",
                    path.display()
                )
            })?;
            match &mut total {
                Some(total) => Self::merge(total, part),
                None => total = Some(part),
            }
            writers.append(shard)?;
            observer.step(1)?;
        }
        let resources = writers.finish()?;
        publish(
            self,
            &total.expect("a job has at least one shard"),
            &deals,
            (folder, out),
            resources,
            None,
        )
    }
}

/// The files of a job's folder, apart from the data package.
pub(super) fn file_names<E: Enumeration + ?Sized>(
    tables: &TableSet,
    shard: Option<Shard>,
) -> Vec<String> {
    let others = E::SUMMARIES.iter().copied().chain([PAGE]).chain(shard.map(|_| STATISTICS));
    tables.file_names().chain(others.map(str::to_owned)).collect()
}

fn publish<E: Enumeration + ?Sized>(
    job: &E,
    statistics: &E::Statistics,
    deals: &Deals,
    (folder, out): (Folder, &Path),
    mut resources: Vec<Resource>,
    shard: Option<Shard>,
) -> Result<Outcome> {
    let (summaries, mut page) = job.summarise(statistics, deals, &folder)?;
    page.caution = shard.map(|shard| {
        format!("Shard {shard} only. `make24 merge` joins the shards into the whole result.")
    });
    resources.extend(summaries);
    resources.push(folder.put(PAGE, page.to_html().as_bytes())?);
    if shard.is_some() {
        resources.push(folder.put(
            STATISTICS,
            &serde_json::to_vec(statistics).expect("statistics are plain data"),
        )?);
    }
    folder.publish(&Package::new(job.job(), shard, resources))?;
    Ok(Outcome {
        title: page.title,
        rules: page.rules,
        caution: page.caution,
        figures: page.figures,
        folder: out.to_owned(),
    })
}

/// The few first of everything offered, by the order of a key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Leaders<Key, Value>(pub(super) Vec<(Key, Value)>);

impl<Key, Value> Default for Leaders<Key, Value> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: Ord, Value> Leaders<Key, Value> {
    const KEPT: usize = 10;

    /// The key to beat, once there is no more room.
    #[inline]
    pub(super) fn bar(&self) -> Option<&Key> {
        self.0.get(Self::KEPT - 1).map(|(key, _)| key)
    }

    #[inline]
    pub(super) fn offer(&mut self, key: Key, value: impl FnOnce() -> Value) {
        if self.bar().is_none_or(|bar| key < *bar) {
            self.0.insert(self.0.partition_point(|(other, _)| *other < key), (key, value()));
            self.0.truncate(Self::KEPT);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, value)| self.offer(key, || value));
    }
}

/// What the page says of hands and deals.
pub(super) fn deals_note(rules: &Rules) -> String {
    let deal = if rules.deck.is_finite() {
        "a combination of the deck's physical cards"
    } else {
        "an ordered draw"
    };
    format!(
        "A hand is a set of cards in any order. A deal is {deal}, so a share of deals is the chance in play."
    )
}
