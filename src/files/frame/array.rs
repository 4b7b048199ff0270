//! One column of some rows, laid out as Arrow lays it out, so that it can be handed over with no copy.

use crate::files::typed::Typed;
use crate::jobs::table::{Cell, ColumnType};

/// The values of one column, or of one part of a nested column. Any may be missing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Array {
    /// A missing value has a place here too.
    pub items: Items,
    /// A bit for each value, from the lowest, that is set if it is missing. It ends with the last such byte.
    pub missing: Vec<u8>,
}

/// An [`Array`]'s values. Value `i` of a text or a list runs from `offsets[i]` to `offsets[i + 1]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Items {
    /// So many, all missing.
    Nothing(usize),
    Bool(Vec<bool>),
    Integer(Vec<i64>),
    Number(Vec<f64>),
    Text {
        offsets: Vec<i32>,
        utf8: Vec<u8>,
    },
    List {
        offsets: Vec<i32>,
        items: Box<Array>,
    },
    /// At least one member, each with its name.
    Record(Vec<(String, Array)>),
}

/// Ends a text or a list.
#[inline(always)]
fn close(offsets: &mut Vec<i32>, end: usize) -> Option<()> {
    end.try_into().ok().map(|end| offsets.push(end))
}

impl Array {
    /// With room for so many values.
    pub(super) fn new(kind: &ColumnType, room: usize) -> Self {
        let offsets = || {
            let mut offsets: Vec<i32> = Vec::with_capacity(room + 1);
            offsets.push(0);
            offsets
        };
        let items = match kind {
            ColumnType::Null => Items::Nothing(0),
            ColumnType::Bool => Items::Bool(Vec::with_capacity(room)),
            ColumnType::Integer => Items::Integer(Vec::with_capacity(room)),
            ColumnType::Number => Items::Number(Vec::with_capacity(room)),
            ColumnType::Text | ColumnType::Mixed => {
                Items::Text { offsets: offsets(), utf8: Vec::new() }
            }
            ColumnType::List(item) => {
                Items::List { offsets: offsets(), items: Box::new(Self::new(item, 0)) }
            }
            ColumnType::Record(members) => Items::Record(
                members.iter().map(|(name, kind)| (name.clone(), Self::new(kind, room))).collect(),
            ),
        };
        Self { items, missing: Vec::new() }
    }

    /// The number of its values, missing or not.
    pub fn count(&self) -> usize {
        match &self.items {
            Items::Nothing(count) => *count,
            Items::Bool(values) => values.len(),
            Items::Integer(values) => values.len(),
            Items::Number(values) => values.len(),
            Items::Text { offsets, .. } | Items::List { offsets, .. } => offsets.len() - 1,
            Items::Record(members) => members[0].1.count(),
        }
    }

    /// Gives back its spare room, and returns the bytes that it still takes.
    pub(super) fn shrink(&mut self) -> usize {
        fn shrink<T>(values: &mut Vec<T>) -> usize {
            values.shrink_to_fit();
            size_of_val(&values[..])
        }
        self.missing.len()
            + match &mut self.items {
                Items::Nothing(_) => 0,
                Items::Bool(values) => shrink(values),
                Items::Integer(values) => shrink(values),
                Items::Number(values) => shrink(values),
                Items::Text { offsets, utf8 } => shrink(offsets) + shrink(utf8),
                Items::List { offsets, items } => shrink(offsets) + items.shrink(),
                Items::Record(members) => members.iter_mut().map(|(_, it)| it.shrink()).sum(),
            }
    }

    /// Adds a cell, unless it does not fit the column. The cells of a census are handled in line.
    #[inline(always)]
    pub(super) fn push(&mut self, kind: &ColumnType, cell: Cell<'_>) -> Option<()> {
        match (&mut self.items, cell) {
            (_, Cell::Null) => self.push_missing(),
            (Items::Bool(values), Cell::Bool(value)) => values.push(value),
            (Items::Integer(values), Cell::Count(count)) => values.push(count.try_into().ok()?),
            (Items::Number(values), Cell::Milli(value)) => values.push(value.to_f64()),
            (Items::Text { offsets, utf8 }, Cell::Plain(text) | Cell::Text(text)) => {
                utf8.extend_from_slice(text.as_bytes());
                close(offsets, utf8.len())?;
            }
            (Items::Text { offsets, utf8 }, Cell::Solution(solution)) => {
                solution.write(utf8);
                close(offsets, utf8.len())?;
            }
            (Items::List { offsets, items }, Cell::Cards(cards)) => {
                let Items::Integer(values) = &mut items.items else { return None };
                values.extend(cards.iter().map(|&card| i64::from(card)));
                close(offsets, values.len())?;
            }
            (Items::List { offsets, .. }, Cell::Tags(tags)) if tags.is_empty() => {
                offsets.push(offsets[offsets.len() - 1]);
            }
            _ => self.push_other(kind, cell)?,
        }
        Some(())
    }

    fn push_other(&mut self, kind: &ColumnType, cell: Cell<'_>) -> Option<()> {
        match (&mut self.items, cell) {
            (Items::Nothing(_), _) | (_, Cell::Json("null")) => self.push_missing(),
            (Items::Number(values), Cell::Float(value)) => values.push(value),
            (Items::Number(values), Cell::Count(count)) => {
                values.push(u32::try_from(count).ok()?.into())
            }
            (_, Cell::Tags(tags)) => {
                self.push_parts(kind, &mut tags.iter().map(|tag| Cell::Plain(tag.as_str())))?
            }
            (_, Cell::Lines(lines) | Cell::Words(lines)) => {
                self.push_parts(kind, &mut lines.iter().map(|line| Cell::Text(line)))?
            }
            (_, Cell::List(items)) => self.push_parts(kind, &mut items.iter().copied())?,
            (_, Cell::Record(members)) => {
                self.push_parts(kind, &mut members.iter().map(|it| it.1))?
            }
            (items, Cell::Json(json)) => match (items, Typed::read(kind, json)?) {
                (Items::Bool(values), Typed::Bool(value)) => values.push(value),
                (Items::Integer(values), Typed::Integer(value)) => values.push(value),
                (Items::Number(values), Typed::Number(value)) => values.push(value),
                (_, Typed::Text(text)) => self.push(kind, Cell::Text(&text))?,
                (_, Typed::List(parts) | Typed::Record(parts)) => {
                    self.push_parts(kind, &mut parts.into_iter().map(Cell::Json))?
                }
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    /// Adds a list of these items, or a record of these members.
    fn push_parts(
        &mut self,
        kind: &ColumnType,
        parts: &mut dyn Iterator<Item = Cell<'_>>,
    ) -> Option<()> {
        match (&mut self.items, kind) {
            (Items::List { offsets, items }, ColumnType::List(item)) => {
                for cell in parts {
                    items.push(item, cell)?;
                }
                close(offsets, items.count())
            }
            (Items::Record(members), ColumnType::Record(kinds)) => {
                itertools::izip!(members, kinds, parts)
                    .try_for_each(|((_, member), (_, kind), cell)| member.push(kind, cell))
            }
            _ => None,
        }
    }

    #[inline]
    fn push_missing(&mut self) {
        let at = self.count();
        if self.missing.len() <= at / 8 {
            self.missing.resize(at / 8 + 1, 0);
        }
        self.missing[at / 8] |= 1 << (at % 8);
        match &mut self.items {
            Items::Nothing(count) => *count += 1,
            Items::Bool(values) => values.push(false),
            Items::Integer(values) => values.push(0),
            Items::Number(values) => values.push(0.0),
            Items::Text { offsets, .. } | Items::List { offsets, .. } => offsets.push(offsets[at]),
            Items::Record(members) => members.iter_mut().for_each(|(_, it)| it.push_missing()),
        }
    }
}
