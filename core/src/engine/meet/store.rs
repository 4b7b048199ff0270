//! Tables that threads share, within a limit on their bytes. One that was dropped is built again.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::error::Result;
use crate::parallel::{Apart, lock};

/// What keeping a table takes beside its entries.
pub(super) const BYTES_PER_TABLE: usize = 300;
const SHELVES_PER_THREAD: usize = 4;

type Shelf<K, T> = IndexMap<K, (Arc<T>, usize), FxBuildHasher>;

pub(super) struct Store<K, T> {
    /// Each has its own lock and its own cache lines.
    shelves: Vec<Apart<Mutex<Shelf<K, T>>>>,
    bytes: AtomicUsize,
    most_bytes: usize,
}

impl<K: Copy + Eq + Hash, T> Store<K, T> {
    pub(super) fn new(most_bytes: f64, threads: usize) -> Self {
        let shelves =
            if threads > 1 { (SHELVES_PER_THREAD * threads).next_power_of_two() } else { 1 };
        let shelves = (0..shelves).map(|_| Apart::default()).collect();
        Self { shelves, bytes: AtomicUsize::new(0), most_bytes: most_bytes as usize }
    }

    pub(super) fn allow(&mut self, most_bytes: f64) {
        self.most_bytes = most_bytes as usize;
    }

    pub(super) fn clear(&mut self) {
        if std::mem::take(self.bytes.get_mut()) > 0 {
            self.shelves.iter().for_each(|shelf| lock(&shelf.0).clear());
        }
    }

    /// `build` also gives the table's bytes. Where there is no room for it, tables are dropped at random,
    /// which suits both a run of hands that share cards and a search that goes round all its groups.
    #[inline]
    pub(super) fn get(&self, key: K, build: impl FnOnce() -> Result<(usize, T)>) -> Result<Arc<T>> {
        let mut random = FxBuildHasher.hash_one(key) as usize;
        let shelf = &self.shelves[(random >> 16) & (self.shelves.len() - 1)].0;
        if let Some((table, _)) = lock(shelf).get(&key) {
            return Ok(Arc::clone(table));
        }
        let (bytes, table) = build()?;
        let (table, bytes, mut shelf) = (Arc::new(table), bytes + BYTES_PER_TABLE, lock(shelf));
        let has_room = || self.bytes.load(Relaxed) + bytes <= self.most_bytes;
        while !has_room() && !shelf.is_empty() {
            random = FxBuildHasher.hash_one(random) as usize;
            let at = random % shelf.len();
            let (_, (_, freed)) = shelf.swap_remove_index(at).expect("it is in the shelf");
            self.bytes.fetch_sub(freed, Relaxed);
        }
        if has_room() && shelf.insert(key, (Arc::clone(&table), bytes)).is_none() {
            self.bytes.fetch_add(bytes, Relaxed);
        }
        Ok(table)
    }
}
