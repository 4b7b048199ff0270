//! The scale that each row of a set gives for its tier, so that an audit gives the same tier.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::selector::{Selector, plain};
use super::{Outline, Row};
use crate::advice::advice;
use crate::error::Result;
use crate::jobs::tiering::TierScale;
use crate::observer::Observer;
use crate::rating::{Model, Thresholds};
use crate::request::FileOptions;
use crate::solver::{Setup, Solver};
use crate::text::{counted, quoted};

pub(crate) struct ScaleColumn {
    /// Nothing if there is none, or if the caller has chosen the tiers.
    column: Option<Selector>,
    /// The built-in model that the first rows name, if it is to take the solver's place.
    pub(crate) model: Option<Model>,
    /// The id of the model that the rows are rated by.
    id: String,
    /// The rows so far that name another, unless the caller has been told or has chosen.
    of_others: Option<AtomicU64>,
}

impl ScaleColumn {
    /// Finds the column nearest to the hand's, and says if it is not followed.
    pub(crate) fn find(
        (outline, hand): (&Outline, &str),
        options: &FileOptions,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Self {
        let [has_tiers, has_model] = solver.choices();
        let places = outline.near(hand, options, |name| name == plain(TierScale::COLUMN));
        let column = places.first().map(|&(_, place)| place.clone()).filter(|_| !has_tiers);
        let named =
            |row: &Row| Some(TierScale::read(&column.as_ref()?.get(row)?).ok()?.model.to_owned());
        let other = outline.sample.iter().find_map(named).filter(|id| id != solver.model.id());
        let model = other.as_ref().filter(|_| !has_model).and_then(|id| Model::built_in(id).ok());
        let of_others = (!has_model && other.is_some() == model.is_some()).then(AtomicU64::default);
        match other.filter(|_| !has_model).map(|id| quoted(&id)) {
            Some(id) if model.is_some() => {
                observer.notice(&format!("{}: the first rows name the model {id}, so that is used", outline.name));
            }
            Some(id) => observer.advise(&advice![
                format!("{}: its tiers are by the model {id}; for the same ones, give that model's file with ", outline.name),
                Setup::MODEL
            ]),
            None => {}
        }
        let id = model.as_ref().unwrap_or(&solver.model).id().to_owned();
        Self { column, model, id, of_others }
    }

    /// Nothing unless the row has a scale, by the model that rates it.
    pub(crate) fn read(&self, row: &Row) -> Result<Option<Thresholds>> {
        let Some(column) = &self.column else { return Ok(None) };
        let Some(text) = column.get(row).filter(|text| !text.trim().is_empty()) else {
            return Ok(None);
        };
        let scale = TierScale::read(&text)
            .map_err(|error| error.at(format_args!("in {}", quoted(&column.name))))?;
        if let Some(rows) = self.of_others.as_ref().filter(|_| scale.model != self.id) {
            rows.fetch_add(1, Relaxed);
        }
        Ok((scale.model == self.id).then_some(scale.thresholds))
    }

    /// Says how many rows did not get their own scale.
    pub(crate) fn finish(&self, observer: &dyn Observer) {
        if let Some(rows @ 1..) = self.of_others.as_ref().map(|rows| rows.load(Relaxed)) {
            let (rows, id) = (counted(rows, "row"), quoted(&self.id));
            observer.notice(&format!(
                "{rows} had tiers by another model than {id}, and may get others here; audit each model's rows on their own"
            ));
        }
    }
}
