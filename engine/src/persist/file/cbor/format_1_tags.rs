//! The tag types of the crate `ciborium`, which a save of format 1 may hold.
//!
//! That format is ciborium's mapping, in which an enum of a special name stands for a CBOR tag and its value.

use serde::de::value::{StrDeserializer, U64Deserializer};
use serde::de::{DeserializeSeed, EnumAccess, Error, SeqAccess, VariantAccess, Visitor};

use super::reader::CborReader;
use crate::base::error::FileError;

pub(super) const TAG_ENUM: &str = "@@TAG@@";

/// A value that is next in `reader`, and the tag that stood before it, until that has been read.
pub(super) struct TaggedValue<'r, 'de> {
    pub(super) reader: &'r mut CborReader<'de>,
    pub(super) tag: Option<u64>,
}

impl<'de> EnumAccess<'de> for TaggedValue<'_, 'de> {
    type Error = FileError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), FileError> {
        let name = if self.tag.is_some() { "@@TAGGED@@" } else { "@@UNTAGGED@@" };
        Ok((seed.deserialize(StrDeserializer::<FileError>::new(name))?, self))
    }
}

impl<'de> VariantAccess<'de> for TaggedValue<'_, 'de> {
    type Error = FileError;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, FileError> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, FileError> {
        visitor.visit_seq(self)
    }

    fn unit_variant(self) -> Result<(), FileError> {
        Err(FileError::custom("expected a tag"))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, FileError> {
        Err(FileError::custom("expected a tag"))
    }
}

impl<'de> SeqAccess<'de> for TaggedValue<'_, 'de> {
    type Error = FileError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, FileError> {
        match self.tag.take() {
            Some(tag) => seed.deserialize(U64Deserializer::new(tag)).map(Some),
            None => seed.deserialize(&mut *self.reader).map(Some),
        }
    }
}
