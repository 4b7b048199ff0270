//! Takes typed cells apart into leaves. Every column, item and member may be null.

use std::io;

use bytes::BytesMut;
use parquet::basic::Type as Physical;
use parquet::data_type::ByteArray;

use super::leaf::{Leaf, Leaves, Values};
use crate::files::typed::Typed;
use crate::jobs::table::{Cell, Column, ColumnType};

/// Texts share blocks of about this size, so that each needs no allocation of its own.
const TEXT_BLOCK: usize = 8 << 10;

/// How a column that is no list or record is stored.
pub(super) fn physical(kind: &ColumnType) -> Physical {
    match kind {
        ColumnType::Bool => Physical::BOOLEAN,
        ColumnType::Integer => Physical::INT64,
        ColumnType::Number => Physical::DOUBLE,
        _ => Physical::BYTE_ARRAY,
    }
}

/// Visits the type of each leaf of a column.
fn for_each_leaf(kind: &ColumnType, visit: &mut dyn FnMut(&ColumnType)) {
    match kind {
        ColumnType::List(item) => for_each_leaf(item, visit),
        ColumnType::Record(members) => {
            members.iter().for_each(|(_, kind)| for_each_leaf(kind, visit))
        }
        _ => visit(kind),
    }
}

/// A copy of some text, in a block that it shares with others.
fn share(text: &[u8], block: &mut BytesMut) -> ByteArray {
    if block.capacity() < text.len() {
        *block = BytesMut::with_capacity(text.len().max(TEXT_BLOCK));
    }
    block.extend_from_slice(text);
    block.split().freeze().into()
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct Slot {
    /// Its first leaf.
    leaf: usize,
    /// The definition level that it has if it is null.
    definition: i16,
    repetition: i16,
    /// The number of lists around it.
    lists: i16,
}

/// Rows on their way into leaves.
pub(crate) struct Shredder {
    rows: Leaves,
    text: BytesMut,
    scratch: Vec<u8>,
    /// Whether some value was not of its column's type.
    mismatch: bool,
}

impl Shredder {
    pub(crate) fn new(columns: &[Column]) -> Self {
        let mut leaves: Vec<Leaf> = Vec::new();
        for column in columns {
            for_each_leaf(&column.kind, &mut |kind| leaves.push(Leaf::new(physical(kind))));
        }
        Self {
            rows: Leaves { rows: 0, leaves },
            text: BytesMut::new(),
            scratch: Vec::new(),
            mismatch: false,
        }
    }

    pub(crate) fn push<'a>(&mut self, columns: &[Column], cells: impl Iterator<Item = Cell<'a>>) {
        let mut slot = Slot { leaf: 0, definition: 0, repetition: 0, lists: 0 };
        for (column, cell) in columns.iter().zip(cells) {
            slot.leaf = self.put(&column.kind, cell, slot);
        }
        self.rows.rows += 1;
    }

    pub(crate) fn finish(self) -> io::Result<Leaves> {
        match self.mismatch {
            true => Err(io::Error::other("the input changed while it was being read")),
            false => Ok(self.rows),
        }
    }

    /// Stores a cell, and returns the leaf after its last.
    fn put(&mut self, kind: &ColumnType, cell: Cell<'_>, slot: Slot) -> usize {
        let stored = match (kind, cell) {
            (_, Cell::Null | Cell::Json("null")) => Some(self.put_nothing(kind, slot)),
            (_, Cell::Json(json)) => self.put_json(kind, json, slot),
            (ColumnType::List(item), Cell::Cards(cards)) => Some(self.put_list(
                item,
                &mut cards.iter().map(|&card| Cell::Count(card.into())),
                slot,
            )),
            (ColumnType::List(item), Cell::Tags(tags)) => Some(self.put_list(
                item,
                &mut tags.iter().map(|tag| Cell::Plain(tag.as_str())),
                slot,
            )),
            (ColumnType::List(item), Cell::Lines(lines) | Cell::Words(lines)) => {
                Some(self.put_list(item, &mut lines.iter().map(|line| Cell::Text(line)), slot))
            }
            (ColumnType::List(item), Cell::List(items)) => {
                Some(self.put_list(item, &mut items.iter().copied(), slot))
            }
            (ColumnType::Record(kinds), Cell::Record(members)) => {
                Some(self.put_record(kinds, &|at| members[at].1, slot))
            }
            _ => self.put_scalar(cell, slot),
        };
        stored.unwrap_or_else(|| {
            self.mismatch = true;
            self.put_nothing(kind, slot)
        })
    }

    /// Stores a null or an empty list, as the slot's definition level says.
    fn put_nothing(&mut self, kind: &ColumnType, mut slot: Slot) -> usize {
        for_each_leaf(kind, &mut |_| {
            let leaf = &mut self.rows.leaves[slot.leaf];
            leaf.definitions.push(slot.definition);
            leaf.repetitions.push(slot.repetition);
            slot.leaf += 1;
        });
        slot.leaf
    }

    fn put_list(
        &mut self,
        item: &ColumnType,
        items: &mut dyn Iterator<Item = Cell<'_>>,
        slot: Slot,
    ) -> usize {
        // One level says that the list is there, and another that it has an item.
        let mut inner = Slot { definition: slot.definition + 2, lists: slot.lists + 1, ..slot };
        let mut next: Option<usize> = None;
        for cell in items {
            next = Some(self.put(item, cell, inner));
            inner.repetition = inner.lists;
        }
        next.unwrap_or_else(|| {
            self.put_nothing(item, Slot { definition: slot.definition + 1, ..slot })
        })
    }

    fn put_record<'a>(
        &mut self,
        kinds: &[(String, ColumnType)],
        member: &dyn Fn(usize) -> Cell<'a>,
        slot: Slot,
    ) -> usize {
        let mut inner = Slot { definition: slot.definition + 1, ..slot };
        for (at, (_, kind)) in kinds.iter().enumerate() {
            inner.leaf = self.put(kind, member(at), inner);
        }
        inner.leaf
    }

    fn put_scalar(&mut self, cell: Cell<'_>, slot: Slot) -> Option<usize> {
        match (&mut self.rows.leaves[slot.leaf].values, cell) {
            (Values::Bool(values), Cell::Bool(value)) => values.push(value),
            (Values::Int64(values), Cell::Count(count)) => values.push(count.try_into().ok()?),
            (Values::Double(values), Cell::Milli(value)) => values.push(value.to_f64()),
            (Values::Double(values), Cell::Count(count)) => {
                values.push(u32::try_from(count).ok()?.into())
            }
            (Values::Double(values), Cell::Float(value)) => values.push(value),
            (Values::Bytes(values), Cell::Plain(text) | Cell::Text(text)) => {
                values.push(share(text.as_bytes(), &mut self.text));
            }
            (Values::Bytes(values), Cell::Solution(solution)) => {
                self.scratch.clear();
                solution.write(&mut self.scratch);
                values.push(share(&self.scratch, &mut self.text));
            }
            _ => return None,
        }
        Some(self.mark_value(slot))
    }

    fn mark_value(&mut self, slot: Slot) -> usize {
        let leaf = &mut self.rows.leaves[slot.leaf];
        leaf.definitions.push(slot.definition + 1);
        leaf.repetitions.push(slot.repetition);
        slot.leaf + 1
    }

    /// Stores a value from someone's JSON file.
    fn put_json(&mut self, kind: &ColumnType, json: &str, slot: Slot) -> Option<usize> {
        match (Typed::read(kind, json)?, kind, &mut self.rows.leaves[slot.leaf].values) {
            (Typed::List(items), ColumnType::List(item), _) => {
                Some(self.put_list(item, &mut items.into_iter().map(Cell::Json), slot))
            }
            (Typed::Record(members), ColumnType::Record(kinds), _) => {
                Some(self.put_record(kinds, &|at| Cell::Json(members[at]), slot))
            }
            (Typed::Integer(value), _, Values::Int64(values)) => {
                values.push(value);
                Some(self.mark_value(slot))
            }
            (Typed::Bool(value), ..) => self.put_scalar(Cell::Bool(value), slot),
            (Typed::Number(value), ..) => self.put_scalar(Cell::Float(value), slot),
            (Typed::Text(text), ..) => self.put_scalar(Cell::Text(&text), slot),
            _ => None,
        }
    }
}
