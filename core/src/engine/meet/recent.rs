//! The small tables that one thread has used lately. Most hands use those of the hand before, and this
//! finds them with no lock, and no write to memory that other threads read.

use std::sync::Arc;

use super::groups::Key;
use super::table::Table;
use crate::error::Result;

const PLACE_BITS: u32 = 11;
/// So that it holds no more than two megabytes which the shared store has dropped.
const MOST_ENTRIES: usize = 64;

pub(super) struct Recent {
    small: Vec<Option<(Key, Arc<Table>)>>,
    large: Option<(Key, Arc<Table>)>,
}

impl Default for Recent {
    fn default() -> Self {
        Self { small: vec![None; 1 << PLACE_BITS], large: None }
    }
}

impl Recent {
    #[inline]
    pub(super) fn get(
        &mut self,
        key: Key,
        fetch: impl FnOnce() -> Result<Arc<Table>>,
    ) -> Result<&Table> {
        let small = &mut self.small[(key.hash >> (u64::BITS - PLACE_BITS)) as usize];
        let holds =
            |place: &Option<(Key, Arc<Table>)>| place.as_ref().is_some_and(|it| it.0 == key);
        let place = if holds(small) {
            small
        } else if holds(&self.large) {
            &mut self.large
        } else {
            let table = fetch()?;
            let place = if table.len() <= MOST_ENTRIES { small } else { &mut self.large };
            *place = Some((key, table));
            place
        };
        Ok(&place.as_ref().expect("it holds the table").1)
    }
}
