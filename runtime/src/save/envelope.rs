//! What surrounds every save: its format version and a checksum.
//!
//! Each version is the one before with one more field at the end. So a binary format, which has no field names, can
//! tell from the version whether to read it.

use super::digest::{Digest, checksum};
use core::{fmt, marker::PhantomData};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

const VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Envelope<T, A, E> {
    /// It comes first, so that a newer save is refused before its contents are misread.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub contents: T,
    checksum: u32,
    /// What version 2 adds.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub additions: Option<A>,
    /// What version 3 adds.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub extensions: Option<E>,
}

fn known_version<'de, F: Deserializer<'de>>(format: F) -> Result<u32, F::Error> {
    check_version(u32::deserialize(format)?)
}

fn check_version<E: Error>(version: u32) -> Result<u32, E> {
    match version {
        1..=VERSION => Ok(version),
        _ => Err(E::custom(format_args!(
            "the save has format version {version}, and this bitplan reads versions 1 to {VERSION}; \
             load it with the release that wrote it"
        ))),
    }
}

impl<T: Digest, A: Digest, E: Digest> Envelope<T, A, E> {
    pub fn seal(contents: T, additions: A, extensions: E) -> Self {
        let checksum = checksum([&contents, &additions, &extensions]);
        Self {
            version: VERSION,
            checksum,
            contents,
            additions: Some(additions),
            extensions: Some(extensions),
        }
    }

    pub fn open<'de, F: Deserializer<'de>>(format: F) -> Result<Self, F::Error>
    where
        T: Deserialize<'de>,
        A: Deserialize<'de>,
        E: Deserialize<'de>,
    {
        let fields = &["version", "contents", "checksum", "additions", "extensions"];
        let envelope: Self = format.deserialize_struct("Envelope", fields, Opener(PhantomData))?;
        let Self { version, contents, additions, extensions, .. } = &envelope;
        let additions_digest = additions.as_ref().map_or(&() as &dyn Digest, |additions| additions);
        let sum =
            checksum([contents, additions_digest, extensions.as_ref().map_or(&(), |extensions| extensions)]);
        if envelope.checksum != sum
            || additions.is_some() != (*version > 1)
            || extensions.is_some() != (*version > 2)
        {
            return Err(F::Error::custom("the save is damaged: its checksum does not match; load another"));
        }
        Ok(envelope)
    }
}

struct Opener<T, A, E>(PhantomData<(T, A, E)>);

impl<'de, T: Deserialize<'de>, A: Deserialize<'de>, E: Deserialize<'de>> Visitor<'de> for Opener<T, A, E> {
    type Value = Envelope<T, A, E>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a bitplan save")
    }

    fn visit_map<M: MapAccess<'de>>(self, fields: M) -> Result<Self::Value, M::Error> {
        Envelope::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut fields: S) -> Result<Self::Value, S::Error> {
        let missing = |index| S::Error::invalid_length(index, &self);
        let version = check_version(fields.next_element()?.ok_or_else(|| missing(0))?)?;
        let contents = fields.next_element()?.ok_or_else(|| missing(1))?;
        let checksum = fields.next_element()?.ok_or_else(|| missing(2))?;
        let additions = if version > 1 { fields.next_element()?.ok_or_else(|| missing(3))? } else { None };
        let extensions = if version > 2 { fields.next_element()?.ok_or_else(|| missing(4))? } else { None };
        Ok(Envelope { version, contents, checksum, additions, extensions })
    }
}
