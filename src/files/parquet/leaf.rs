//! Rows as Parquet holds them: for each innermost field, its values and where they belong.
//!
//! Each entry has a *definition* level, which says how deep the row goes before something is null
//! or empty, and a *repetition* level, which says which list it continues; 0 starts a row. The
//! hands `[4, 6]`, `[]` and null are the values 4 and 6, with definitions 3 3 1 0 and repetitions
//! 0 1 0 0.

use parquet::basic::Type as Physical;
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};

#[derive(Clone)]
pub(super) enum Values {
    Bool(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Int96(Vec<Int96>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Bytes(Vec<ByteArray>),
    FixedBytes(Vec<FixedLenByteArray>),
}

/// Evaluates `$body` with the contents of some [`Values`] and of another enum that has a variant
/// for each physical type, named in the same order.
macro_rules! by_physical_type {
    ($values:expr, $other:expr, $enum:ident [$($variant:ident)+], |$a:ident, $b:ident| $body:expr) => {
        by_physical_type!(@ $values, $other, $enum, $a, $b, $body,
            [Bool Int32 Int64 Int96 Float Double Bytes FixedBytes] [$($variant)+])
    };
    (@ $values:expr, $other:expr, $enum:ident, $a:ident, $b:ident, $body:expr,
        [$($own:ident)+] [$($variant:ident)+]) => {
        match ($values, $other) {
            $((Values::$own($a), $enum::$variant($b)) => $body,)+
            _ => unreachable!("both were made for the same column"),
        }
    };
}

pub(super) use by_physical_type;

#[derive(Clone)]
pub(super) struct Leaf {
    pub(super) definitions: Vec<i16>,
    pub(super) repetitions: Vec<i16>,
    /// One for each entry that is defined in full.
    pub(super) values: Values,
}

/// A place in a leaf.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) entry: usize,
    pub(super) value: usize,
}

impl Leaf {
    pub(super) fn new(physical: Physical) -> Self {
        let values = match physical {
            Physical::BOOLEAN => Values::Bool(Vec::new()),
            Physical::INT32 => Values::Int32(Vec::new()),
            Physical::INT64 => Values::Int64(Vec::new()),
            Physical::INT96 => Values::Int96(Vec::new()),
            Physical::FLOAT => Values::Float(Vec::new()),
            Physical::DOUBLE => Values::Double(Vec::new()),
            Physical::BYTE_ARRAY => Values::Bytes(Vec::new()),
            Physical::FIXED_LEN_BYTE_ARRAY => Values::FixedBytes(Vec::new()),
        };
        Self { definitions: Vec::new(), repetitions: Vec::new(), values }
    }

    /// The place so many rows on. A value has the definition level `full`.
    pub(super) fn after(&self, from: Place, rows: usize, full: i16) -> Place {
        let mut starts =
            (from.entry..self.repetitions.len()).filter(|&at| self.repetitions[at] == 0);
        let entry = starts.nth(rows).unwrap_or(self.repetitions.len());
        let values = self.definitions[from.entry..entry].iter().filter(|&&level| level == full);
        Place { entry, value: from.value + values.count() }
    }

    /// Drops everything before `kept`, and adds the rows of another leaf of the same column.
    pub(super) fn refill(&mut self, kept: Place, mut more: Self) {
        fn refill<T>(items: &mut Vec<T>, kept: usize, more: &mut Vec<T>) {
            items.drain(..kept);
            items.append(more);
        }
        refill(&mut self.definitions, kept.entry, &mut more.definitions);
        refill(&mut self.repetitions, kept.entry, &mut more.repetitions);
        by_physical_type!(
            &mut self.values,
            &mut more.values,
            Values [Bool Int32 Int64 Int96 Float Double Bytes FixedBytes],
            |values, more| refill(values, kept.value, more)
        );
    }
}

/// Some rows of a table, leaf by leaf.
#[derive(Clone)]
pub(crate) struct Leaves {
    pub(super) rows: usize,
    pub(super) leaves: Vec<Leaf>,
}

impl Leaves {
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    /// What they take once they are assembled, roughly. Until then, equal texts may share their bytes.
    pub(crate) fn bytes(&self) -> usize {
        let texts = |leaf: &Leaf| match &leaf.values {
            Values::Bytes(texts) => texts.iter().map(ByteArray::len).sum(),
            Values::FixedBytes(texts) => texts.iter().map(|text| text.len()).sum(),
            _ => 0,
        };
        self.leaves.iter().map(|leaf| leaf.definitions.len() + texts(leaf)).sum()
    }

    /// The same rows, with more columns after their own.
    pub(crate) fn beside(mut self, more: Self) -> Self {
        self.leaves.extend(more.leaves);
        self
    }
}
