//! A file's bytes to UTF-8 text.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::source::{BUFFER, Source, Stream, peek};
use crate::error::{Result, invalid};
use crate::observer::Observer;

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
    name: &'a str,
    observer: &'a dyn Observer,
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
            let encoding = guess(&peek(&mut self.bytes, 2 * BUFFER)?.0);
            if encoding != UTF_8 {
                self.observer.notice(&format!(
                    "{}: not UTF-8, so read as {}",
                    self.name,
                    encoding.name()
                ));
            }
            self.choose(encoding);
        }
        let len = self.bytes.read(buffer)?;
        if self.is_chosen
            && !self.has_warned
            && memchr::memmem::find(&buffer[..len], "\u{fffd}".as_bytes()).is_some()
        {
            self.has_warned = true;
            self.observer.notice(&format!(
                "{}: some characters are damaged, and are read as \u{fffd}; check how the file was saved",
                self.name
            ));
        }
        Ok(len)
    }
}

fn guess(sample: &[u8]) -> &'static Encoding {
    // A log whose replies were cut off in the middle of a character is still UTF-8.
    let wide = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    let lead = |part: std::str::Utf8Chunk<'_>| {
        wide(part.valid()) as i64 - i64::from(!part.invalid().is_empty())
    };
    if sample.utf8_chunks().map(lead).sum::<i64>() > 0 {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // With a Western domain as its hint, it takes Windows-1252 where a few symbols are all there is.
    detector.guess(Some(b"uk"), Utf8Detection::Deny)
}

/// The text of a source's bytes.
pub(super) fn decoded<'a>(
    source: &'a Source,
    mut bytes: Stream<'a>,
    observer: &'a dyn Observer,
) -> Result<Stream<'a>> {
    let (start, _) = peek(&mut bytes, 4096).map_err(|cause| source.failed(&cause))?;
    if let Some((_, what)) = NOT_READ.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(invalid!("it is {what}"));
    }
    // Neither library knows UTF-16 without a byte-order mark.
    let zeros =
        |offset: usize| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    let known = match (Encoding::for_bom(&start), zeros(0), zeros(1)) {
        (Some((encoding, _)), ..) => Some(encoding),
        (None, even, odd) if odd > start.len() / 4 && even <= odd / 16 => Some(UTF_16LE),
        (None, even, odd) if even > start.len() / 4 && odd <= even / 16 => Some(UTF_16BE),
        // A stray zero byte in text spoils only its own row.
        (None, even, odd) if even + odd < 3 => None,
        _ => {
            return Err(invalid!(
                "it is not text; give CSV, TSV, JSON, Parquet, .xlsx or plain text"
            ));
        }
    };
    let mut decoder =
        Decoder { bytes, is_chosen: false, has_warned: false, name: &source.name, observer };
    known.into_iter().for_each(|encoding| decoder.choose(encoding));
    Ok(Box::new(BufReader::with_capacity(BUFFER, decoder)))
}

/// A small text file, such as a game or a model, in any encoding that rows may have.
pub(crate) fn read_text(source: &Source) -> Result<String> {
    const MOST: u64 = 1 << 20;
    let read = || -> Result<String> {
        let mut text: Vec<u8> = Vec::new();
        decoded(source, source.open()?, &())?
            .take(MOST)
            .read_to_end(&mut text)
            .map_err(|cause| source.failed(&cause))?;
        match text.len() as u64 {
            MOST => Err(invalid!(
                "it is over 1 MiB, too large for a game, model or template; check the path"
            )),
            _ => Ok(String::from_utf8_lossy(&text).replace("\r\n", "\n").replace('\r', "\n")),
        }
    };
    read().map_err(|error| source.locate(error))
}
