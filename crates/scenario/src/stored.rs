//! The envelope of stored files: a signature, a format version, a checksum, then the content in postcard's encoding.
//!
//! Content is never a working struct. It is a type named after the version that introduced it, such as [`SchemaV1`],
//! and that type never changes. To store something else, add a type, raise the version, and convert the old type
//! where [`Sealed::version`] asks for it.

mod v1;

use serde::{Deserialize, Serialize};

pub use self::v1::{ObjectiveV1, SchemaV1, SlotV1};
use crate::Error;

/// One kind of stored file.
pub struct Envelope {
    /// What messages call it.
    pub kind: &'static str,
    /// The first bytes of the file.
    pub signature: &'static [u8],
    /// What is written, counted from 1.
    pub version: u32,
}

/// The content of a stored file, or a part of it, yet to be decoded.
#[derive(Clone, Copy)]
pub struct Sealed<'a> {
    /// The version that wrote it: from 1 to that of its [`Envelope`].
    pub version: u32,
    kind: &'static str,
    bytes: &'a [u8],
}

impl Envelope {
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
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Sealed<'a>, Error> {
        let (version, rest) =
            file.strip_prefix(self.signature).and_then(split_number).ok_or(self.damaged())?;
        if version > self.version {
            return Err(Error::Newer { kind: self.kind, found: version, known: self.version });
        }
        let (checksum, bytes) = split_number(rest).ok_or(self.damaged())?;
        if version == 0 || checksum != crc32fast::hash(bytes) {
            return Err(self.damaged());
        }
        Ok(Sealed { version, kind: self.kind, bytes })
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self) -> Error {
        Error::Damaged(self.kind)
    }
}

fn split_number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (u32::from_le_bytes(*number), rest))
}

impl<'a> Sealed<'a> {
    /// All of it, as the type that its version wrote.
    pub fn decode<T: Deserialize<'a>>(self) -> Result<T, Error> {
        match postcard::take_from_bytes(self.bytes) {
            Ok((content, [])) => Ok(content),
            _ => Err(Error::Damaged(self.kind)),
        }
    }

    /// A part that the content holds as `bytes`, because its type depends on the rest.
    pub fn part(self, bytes: &'a [u8]) -> Self {
        Self { bytes, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: Envelope = Envelope { kind: "note", signature: b"note\n", version: 1 };
    const NEW: Envelope = Envelope { version: 2, ..OLD };

    #[test]
    fn content_tells_its_version_and_is_never_decoded_in_part() {
        let file = OLD.seal(&(7u8, "seven")).unwrap();
        let content = NEW.open(&file).unwrap();
        assert_eq!(content.version, 1);
        assert_eq!(content.decode::<(u8, &str)>().unwrap(), (7, "seven"));
        assert!(matches!(content.decode::<u8>(), Err(Error::Damaged("note"))));
        assert!(matches!(OLD.open(&NEW.seal(&7u8).unwrap()), Err(Error::Newer { found: 2, known: 1, .. })));
    }
}
