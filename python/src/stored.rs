//! Arrow's arrays as plain values, which is how a table is pickled.

use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType};
use itertools::Itertools;
use pyo3::prelude::*;

/// An array's type as JSON, its length and offset, the bits of its values that are present, its buffers
/// and its children.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct Stored(String, usize, usize, Option<Vec<u8>>, Vec<Vec<u8>>, Vec<Stored>);

impl Stored {
    pub(crate) fn of(array: &ArrayData) -> Self {
        let bits = array.nulls().map(|present| {
            let before = std::iter::repeat_n(false, array.offset());
            Buffer::from_iter(before.chain(present)).to_vec()
        });
        Self(
            serde_json::to_string(array.data_type()).expect("a type is plain data"),
            array.len(),
            array.offset(),
            bits,
            array.buffers().iter().map(|buffer| buffer.to_vec()).collect(),
            array.child_data().iter().map(Self::of).collect(),
        )
    }

    pub(crate) fn array(&self) -> Result<ArrayData, ArrowError> {
        let Self(kind, len, offset, bits, buffers, children) = self;
        let kind: DataType = serde_json::from_str(kind)
            .map_err(|cause| ArrowError::SchemaError(cause.to_string()))?;
        let (bits, buffers) =
            (bits.as_deref().map(Buffer::from), buffers.iter().map(Buffer::from_slice_ref));
        ArrayData::try_new(
            kind,
            *len,
            bits,
            *offset,
            buffers.collect(),
            children.iter().map(Self::array).try_collect()?,
        )
    }
}
