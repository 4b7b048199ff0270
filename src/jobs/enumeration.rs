//! What `census` and `sweep` share: a range of a deck's hands in; rows and statistics out.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::table::{Encode, Summaries, Table};
use super::{Share, Solver};
use crate::error::Result;
use crate::game::Deals;
use crate::observer::Observer;

/// A job that visits every hand of a deck.
pub(crate) trait Enumeration {
    /// Sums over hands, which merge exactly in any order.
    type Statistics: Serialize + DeserializeOwned;
    type Plan<'p>
    where
        Self: 'p;

    fn solver(&self) -> &Solver;

    fn deals(&self) -> Result<Deals> {
        Deals::new(&self.solver().rules.deck, self.solver().rules.cards)
    }

    /// The tables that have rows for each hand.
    fn tables(&self) -> Vec<Table>;

    /// Checks that the work can be done, and does none.
    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<Self::Plan<'p>>;

    /// Gives `write` each batch of the tables' rows, in order.
    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: Self::Plan<'_>,
        encode: &E,
        observer: &dyn Observer,
        write: impl FnMut(E::Batch) -> Result<()>,
    ) -> Result<Self::Statistics>;

    fn merge(total: &mut Self::Statistics, part: Self::Statistics);

    /// Gives `out` the small tables that describe all the hands.
    fn summarise(&self, statistics: &Self::Statistics, out: &mut impl Summaries) -> Result<()>;
}
