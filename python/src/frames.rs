//! The library's frames as Arrow's batches, with no copy of any value.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, NullArray, RecordBatch,
    StringArray, StructArray,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use arrow_data::ArrayData;
use arrow_data::transform::MutableArrayData;
use arrow_schema::{ArrowError, Field, Fields, Schema};
use itertools::Itertools;
use make24::{Array, Frame, Items};
use rayon::prelude::*;

/// Smaller runs of rows are joined, since a reader pays for each batch.
const LEAST_ROWS: usize = 1024;

/// There is at least one.
pub(crate) fn batches(frame: Frame) -> Result<Vec<RecordBatch>, ArrowError> {
    let batch =
        |chunk: Vec<Array>| batch(&frame.columns, chunk.into_iter().map(array).try_collect()?);
    let batches: Vec<RecordBatch> =
        frame.chunks.into_par_iter().map(batch).collect::<Result<_, _>>()?;
    let mut rows: usize = 0;
    let runs = batches.chunk_by(|last, next| {
        rows += last.num_rows();
        let goes_on = rows + next.num_rows() <= LEAST_ROWS;
        rows *= usize::from(goes_on);
        goes_on
    });
    let join = |run: &[RecordBatch]| match run {
        [only] => Ok(only.clone()),
        _ => joined(run).map(|rows| StructArray::from(rows).into()),
    };
    runs.map(join).collect()
}

/// A copy of these batches' rows, as one array of records.
pub(crate) fn joined(batches: &[RecordBatch]) -> Result<ArrayData, ArrowError> {
    let parts =
        batches.iter().map(|batch| ArrayData::from(StructArray::from(batch.clone()))).collect_vec();
    let mut all = MutableArrayData::new(
        parts.iter().collect(),
        false,
        parts.iter().map(ArrayData::len).sum(),
    );
    parts.iter().enumerate().try_for_each(|(at, part)| all.try_extend(at, 0, part.len()))?;
    Ok(all.freeze())
}

fn fields(names: &[String], arrays: &[ArrayRef]) -> Fields {
    names
        .iter()
        .zip(arrays)
        .map(|(name, it)| Field::new(name, it.data_type().clone(), true))
        .collect()
}

fn batch(names: &[String], arrays: Vec<ArrayRef>) -> Result<RecordBatch, ArrowError> {
    RecordBatch::try_new(Schema::new(fields(names, &arrays)).into(), arrays)
}

fn array(array: Array) -> Result<ArrayRef, ArrowError> {
    let (count, Array { items, mut missing, .. }) = (array.count(), array);
    let nulls = (!missing.is_empty()).then(|| {
        missing.resize(count.div_ceil(8), 0);
        missing.iter_mut().for_each(|byte| *byte = !*byte);
        NullBuffer::new(BooleanBuffer::new(Buffer::from_vec(missing), 0, count))
    });
    Ok(match items {
        Items::Nothing(count) => Arc::new(NullArray::new(count)),
        Items::Bool(values) => {
            Arc::new(BooleanArray::new(BooleanBuffer::collect_bool(count, |at| values[at]), nulls))
        }
        Items::Integer(values) => Arc::new(Int64Array::try_new(values.into(), nulls)?),
        Items::Number(values) => Arc::new(Float64Array::try_new(values.into(), nulls)?),
        Items::Text { offsets, utf8 } => Arc::new(StringArray::try_new(
            OffsetBuffer::new(offsets.into()),
            Buffer::from_vec(utf8),
            nulls,
        )?),
        Items::List { offsets, items } => {
            let items = self::array(*items)?;
            let item = Field::new_list_field(items.data_type().clone(), true);
            Arc::new(ListArray::try_new(
                item.into(),
                OffsetBuffer::new(offsets.into()),
                items,
                nulls,
            )?)
        }
        Items::Record(members) => {
            let (names, members): (Vec<String>, Vec<Array>) = members.into_iter().unzip();
            let members: Vec<ArrayRef> = members.into_iter().map(self::array).try_collect()?;
            Arc::new(StructArray::try_new(fields(&names, &members), members, nulls)?)
        }
        _ => unreachable!("the library is built with this crate"),
    })
}

/// The same rows, with a last column that holds this text in each.
pub(crate) fn labelled(
    rows: &RecordBatch,
    name: &str,
    text: &str,
) -> Result<RecordBatch, ArrowError> {
    let names =
        rows.schema_ref().fields().iter().map(|it| it.name().clone()).chain([name.to_owned()]);
    let label: ArrayRef = Arc::new(StringArray::new_repeated(text, rows.num_rows()));
    batch(&names.collect_vec(), [rows.columns(), &[label]].concat())
}

/// Puts the caller's own columns in place of the blanks that start each of `ours`. The rows are the same.
pub(crate) fn filled(
    ours: &[RecordBatch],
    theirs: &[RecordBatch],
) -> Result<Vec<RecordBatch>, ArrowError> {
    let (own, mut fields) = (theirs[0].schema(), ours[0].schema_ref().fields().to_vec());
    for (field, own) in fields.iter_mut().zip(own.fields()) {
        *field = own.as_ref().clone().with_name(field.name()).into();
    }
    let schema = Arc::new(Schema::new(fields));
    let (mut theirs, mut batches) = (theirs.iter().rev().cloned().collect_vec(), Vec::new());
    for mut ours in ours.iter().cloned() {
        while ours.num_rows() > 0 {
            let next = theirs.pop().expect("each row is given back once");
            let rows = ours.num_rows().min(next.num_rows());
            let (left, right) = (next.slice(0, rows), ours.slice(0, rows));
            let columns = [left.columns(), &right.columns()[left.num_columns()..]].concat();
            batches.push(RecordBatch::try_new(Arc::clone(&schema), columns)?);
            theirs
                .extend((rows < next.num_rows()).then(|| next.slice(rows, next.num_rows() - rows)));
            ours = ours.slice(rows, ours.num_rows() - rows);
        }
    }
    Ok(batches)
}
