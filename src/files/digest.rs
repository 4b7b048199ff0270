//! A file's size and SHA-256.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

pub(super) fn digest_of(path: &Path) -> io::Result<(u64, Sha256)> {
    let (mut file, mut digest, mut bytes) = (File::open(path)?, Sha256::new(), 0_u64);
    let mut buffer: Vec<u8> = vec![0; 1 << 16];
    while let read @ 1.. = file.read(&mut buffer)? {
        digest.update(&buffer[..read]);
        bytes += read as u64;
    }
    Ok((bytes, digest))
}
