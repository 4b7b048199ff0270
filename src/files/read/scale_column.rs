//! The scale that each row of a set gives for its tier, so that an audit gives the same tier.

use super::selector::{Selector, plain};
use super::{Outline, PuzzleColumns, Row};
use crate::advice::advice;
use crate::error::Result;
use crate::jobs::tiering::TierScale;
use crate::observer::Observer;
use crate::rating::{Model, Thresholds};
use crate::request::FileOptions;
use crate::solver::{Setup, Solver};
use crate::text::quoted;

pub(crate) struct ScaleColumn {
    /// Nothing if there is none, or if the caller has chosen the tiers.
    column: Option<Selector>,
    /// The built-in model that the first rows name, if it is to take the solver's place.
    pub(crate) model: Option<Model>,
    /// The id of the model that the rows are rated by.
    id: String,
}

impl ScaleColumn {
    /// Finds the column, and says if it is not followed.
    pub(crate) fn find(
        (outline, puzzles): (&Outline, &PuzzleColumns),
        options: &FileOptions,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Self {
        let [has_tiers, has_model] = solver.choices();
        let places = outline.near(puzzles.name(), options, |name| name == plain(TierScale::COLUMN));
        let column = places.first().map(|&(_, place)| place.clone()).filter(|_| !has_tiers);
        let named =
            |row: &Row| Some(TierScale::read(&column.as_ref()?.get(row)?).ok()?.model.to_owned());
        let other = outline.sample.iter().find_map(named).filter(|id| id != solver.model.id());
        let model = other.as_ref().filter(|_| !has_model).and_then(|id| Model::built_in(id).ok());
        match other.filter(|_| !has_model).map(|id| quoted(&id)) {
            Some(id) if model.is_some() => {
                observer.notice(&format!("{}: the rows name the model {id}, so that rates them", outline.name));
            }
            Some(id) => observer.advise(&advice![
                format!("{}: its tiers are by the model {id}; for the same ones, give that model's file with ", outline.name),
                Setup::MODEL
            ]),
            None => {}
        }
        let id = model.as_ref().unwrap_or(&solver.model).id().to_owned();
        Self { column, model, id }
    }

    /// Nothing unless the row has a scale, by the model that rates it.
    pub(crate) fn read(&self, row: &Row) -> Result<Option<Thresholds>> {
        let Some(column) = &self.column else { return Ok(None) };
        let Some(text) = column.get(row).filter(|text| !text.trim().is_empty()) else {
            return Ok(None);
        };
        let scale = TierScale::read(&text)
            .map_err(|error| error.at(format_args!("in {}", quoted(&column.name))))?;
        Ok((scale.model == self.id).then_some(scale.thresholds))
    }
}
