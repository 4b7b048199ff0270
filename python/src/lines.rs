//! Arrow's rows as JSON Lines.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, LargeBinaryArray, RecordBatch};
use arrow_json::writer::{
    Encoder, EncoderFactory, EncoderOptions, LineDelimited, NullableEncoder, WriterBuilder,
};
use arrow_schema::{ArrowError, DataType, FieldRef};

pub(crate) fn json_lines(batches: &[RecordBatch]) -> Result<Vec<u8>, ArrowError> {
    let builder =
        WriterBuilder::new().with_explicit_nulls(true).with_encoder_factory(Arc::new(BytesAsText));
    let mut writer = builder.build::<_, LineDelimited>(Vec::new());
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    Ok(writer.into_inner())
}

/// Bytes may be a reply, which would otherwise be written in hexadecimal.
#[derive(Debug)]
struct BytesAsText;

impl EncoderFactory for BytesAsText {
    fn make_default_encoder<'a>(
        &self,
        _: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        if !array.data_type().is_binary() {
            return Ok(None);
        }
        let bytes = arrow_cast::cast(array, &DataType::LargeBinary)?.as_binary().clone();
        Ok(Some(NullableEncoder::new(Box::new(Lossy(bytes)), array.nulls().cloned())))
    }
}

struct Lossy(LargeBinaryArray);

impl Encoder for Lossy {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        crate::json::write_text(&String::from_utf8_lossy(self.0.value(row)), out);
    }
}
