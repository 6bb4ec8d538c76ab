//! The envelope of stored files: a signature, a format version, a checksum, then the content in postcard's encoding.

use serde::{Deserialize, Serialize};

use crate::Error;

/// One kind of stored file.
pub struct Format {
    /// What messages call it.
    pub kind: &'static str,
    /// The first bytes of the file.
    pub signature: &'static [u8],
    /// What is written, counted from 1.
    pub version: u32,
}

impl Format {
    /// The bytes of a file that holds `content`.
    pub fn seal(&self, content: &impl Serialize) -> Result<Vec<u8>, Error> {
        // The content may be of gigabytes, so it is written in its place and the checksum is filled in afterwards.
        let head = [self.signature, &self.version.to_le_bytes(), &[0; 4]].concat();
        let start = head.len();
        let mut bytes = postcard::to_extend(content, head)
            .map_err(|_| Error::Unusable(format!("this {} cannot be stored", self.kind)))?;
        let checksum = crc32fast::hash(&bytes[start..]);
        bytes[start - 4..start].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }

    /// The content of a file, unless it is damaged or newer.
    pub fn open<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T, Error> {
        let number = |bytes: &'a [u8]| {
            bytes.split_first_chunk().map(|(number, rest)| (u32::from_le_bytes(*number), rest))
        };
        let (found, rest) = bytes.strip_prefix(self.signature).and_then(number).ok_or(self.damaged())?;
        if found > self.version {
            return Err(Error::Newer { kind: self.kind, found, known: self.version });
        }
        let whole =
            number(rest).filter(|(checksum, content)| found > 0 && *checksum == crc32fast::hash(content));
        whole.and_then(|(_, content)| postcard::from_bytes(content).ok()).ok_or(self.damaged())
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self) -> Error {
        Error::Damaged(self.kind)
    }
}
