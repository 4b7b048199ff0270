//! A file's bytes to UTF-8 text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::part::Reading;
use super::source::{BUFFER, Stream, peek};
use crate::error::{Result, invalid};
use crate::load::encoding_of;

/// Files that are sometimes given as tables, by their first bytes.
const NOT_READ: &[(&[u8], &str)] = &[
    (b"\xd0\xcf\x11\xe0", "an old or locked Excel workbook; save it as .xlsx or CSV"),
    (b"SQLite format", "an SQLite database; export the table as CSV"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
];

/// ASCII passes as it is, so the encoding is chosen at the first other byte, however late that is.
struct Decoder<'a> {
    bytes: Stream<'a>,
    is_chosen: bool,
    has_warned: bool,
    reading: Reading<'a>,
}

impl Decoder<'_> {
    fn choose(&mut self, encoding: &'static Encoding) {
        let bytes = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_sniffing(false)
            .build(bytes);
        (self.bytes, self.is_chosen) = (Box::new(BufReader::with_capacity(BUFFER, text)), true);
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_chosen && !self.bytes.fill_buf()?.is_ascii() {
            let encoding = encoding_of(&peek(&mut self.bytes, 2 * BUFFER)?);
            if encoding != UTF_8 {
                self.reading.notice(format!("not UTF-8, so read as {}", encoding.name()));
            }
            self.choose(encoding);
        }
        let len = self.bytes.read(buffer)?;
        if self.is_chosen
            && !self.has_warned
            && memchr::memmem::find(&buffer[..len], "\u{fffd}".as_bytes()).is_some()
        {
            self.has_warned = true;
            self.reading.notice("some characters are damaged, and are read as \u{fffd}; check how the file was saved");
        }
        Ok(len)
    }
}

/// The text of a source's bytes.
pub(super) fn decoded<'a>(reading: Reading<'a>, mut bytes: Stream<'a>) -> Result<Stream<'a>> {
    let start = reading.source.peek(&mut bytes, 4096)?;
    if let Some((_, what)) = NOT_READ.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(invalid!("it is {what}"));
    }
    let known = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
    // A stray zero byte in text spoils only its own row.
    if known.is_none() && start.iter().filter(|&&byte| byte == 0).count() >= 3 {
        return Err(invalid!(
            "it is not text, or is UTF-16 with no byte-order mark; give CSV, TSV, JSON or plain text in UTF-8, or Parquet or .xlsx"
        ));
    }
    let mut decoder = Decoder { bytes, is_chosen: false, has_warned: false, reading };
    known.into_iter().for_each(|encoding| decoder.choose(encoding));
    Ok(Box::new(BufReader::with_capacity(BUFFER, decoder)))
}
