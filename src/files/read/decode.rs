//! Bytes to UTF-8, from UTF-8, UTF-16 or Windows-1252.
//!
//! A byte-order mark or a pattern of zero bytes tells UTF-16. Otherwise the choice waits for the
//! first bytes that are not ASCII, since until then it makes no difference.

use std::io::{self, BufRead, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::source::Source;
use crate::error::{Result, invalid};
use crate::observer::Observer;

pub(super) struct Decoder<'a> {
    bytes: Box<dyn BufRead + Send + 'a>,
    /// Nothing while all has been ASCII.
    decoder: Option<encoding_rs::Decoder>,
    text: String,
    /// How much of `text` has been read.
    position: usize,
    ended: bool,
    warned: bool,
    name: &'a str,
    observer: &'a dyn Observer,
}

impl<'a> Decoder<'a> {
    /// `start` is the first few thousand of the bytes.
    fn new(
        bytes: Box<dyn BufRead + Send + 'a>,
        start: &[u8],
        name: &'a str,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let known: [(&[u8], &str); 6] = [
            (b"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save it as CSV"),
            (b"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"),
            (b"\x1f\x8b", "compressed with gzip; unpack it, or pipe it in with zcat"),
            (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or pipe it in with zstdcat"),
            (b"SQLite format", "an SQLite database; export the table as CSV"),
            (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
        ];
        if let Some((_, what)) = known.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(invalid!("it is {what}"));
        }
        let zeros =
            |offset: usize| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
        let encoding = match (Encoding::for_bom(start), zeros(0), zeros(1)) {
            (Some((encoding, _)), ..) => Some(encoding),
            (None, 0, 0) => None,
            (None, even, odd) if odd > start.len() / 4 && even <= odd / 16 => Some(UTF_16LE),
            (None, even, odd) if even > start.len() / 4 && odd <= even / 16 => Some(UTF_16BE),
            // A stray zero byte in text spoils only its own row.
            (None, even, odd) if even + odd < 3 && str::from_utf8(start).is_ok() => None,
            _ => {
                return Err(invalid!("it is not text; give CSV, TSV, JSON, Parquet or plain text"));
            }
        };
        let decoder = encoding.map(Encoding::new_decoder_with_bom_removal);
        Ok(Self {
            bytes,
            decoder,
            text: String::new(),
            position: 0,
            ended: false,
            warned: false,
            name,
            observer,
        })
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let mut bytes: Vec<u8> = Vec::with_capacity(1 << 16);
        self.ended = self.bytes.by_ref().take(1 << 16).read_to_end(&mut bytes)? == 0;
        if self.decoder.is_none() && !bytes.is_ascii() {
            // Read on to an ASCII byte, so that the judgement is not made on half a character.
            let mut byte = [0];
            for _ in 0..4 {
                if bytes.last().is_some_and(|last| !last.is_ascii())
                    && self.bytes.read(&mut byte)? == 1
                {
                    bytes.push(byte[0]);
                }
            }
            let is_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
            if !is_utf8 {
                self.observer.notice(&format!("{}: not UTF-8, so read as Windows-1252", self.name));
            }
            self.decoder =
                Some(if is_utf8 { UTF_8 } else { WINDOWS_1252 }.new_decoder_without_bom_handling());
        }
        self.position = 0;
        let Some(decoder) = &mut self.decoder else {
            self.text = String::from_utf8(bytes).map_err(io::Error::other)?;
            return Ok(());
        };
        self.text.clear();
        self.text.reserve(3 * bytes.len() + 16);
        let (_, _, replaced) = decoder.decode_to_string(&bytes, &mut self.text, self.ended);
        if replaced && !std::mem::replace(&mut self.warned, true) {
            let encoding = decoder.encoding().name();
            self.observer.notice(&format!("{}: some bytes are not valid {encoding}, and are read as \u{fffd}; save the file again as UTF-8", self.name));
        }
        Ok(())
    }
}

impl BufRead for Decoder<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.text.len() && !self.ended {
            self.decode_more()?;
        }
        Ok(&self.text.as_bytes()[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

/// The text of a source's bytes.
pub(super) fn decoded<'a>(
    source: &'a Source,
    mut bytes: Box<dyn BufRead + Send + 'a>,
    observer: &'a dyn Observer,
) -> Result<Decoder<'a>> {
    let (start, _) = peek(&mut bytes, 4096).map_err(|cause| source.failed(&cause))?;
    Decoder::new(bytes, &start, &source.name, observer)
}

/// The first bytes of a stream, which stay in it, and whether they are all of it.
pub(super) fn peek<'a>(
    stream: &mut Box<dyn BufRead + Send + 'a>,
    most: u64,
) -> io::Result<(Vec<u8>, bool)> {
    let mut start: Vec<u8> = Vec::new();
    stream.take(most).read_to_end(&mut start)?;
    let rest = std::mem::replace(stream, Box::new(io::empty()));
    *stream = Box::new(io::Cursor::new(start.clone()).chain(rest));
    let whole = (start.len() as u64) < most;
    Ok((start, whole))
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
