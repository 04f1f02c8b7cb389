//! Hashing the game's own values through serde.

use std::any::type_name;

use serde::{Serialize, ser};

use crate::base::error::FileError;
use crate::base::hash::StableHasher;

/// The order of a map's entries and of a hash set's members does not count, since it differs from run to run.
/// A value that refuses to be serialised counts as far as it got.
pub(in crate::persist) fn hash_value(value: &(impl Serialize + ?Sized), hasher: &mut StableHasher) {
    _ = value.serialize(ValueHasher(hasher));
}

struct ValueHasher<'a>(&'a mut StableHasher);

type Hashed<T = ()> = Result<T, FileError>;

impl ValueHasher<'_> {
    fn word(self, word: u64) -> Hashed {
        self.0.write_u64(word);
        Ok(())
    }

    fn tagged(self, tag: u32) -> Hashed<Self> {
        self.0.write_u64(tag.into());
        Ok(self)
    }
}

macro_rules! hash_as_words {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Hashed {
            self.word(value as u64)
        }
    )*};
}

impl<'a> ser::Serializer for ValueHasher<'a> {
    type Ok = ();
    type Error = FileError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    hash_as_words!(
        serialize_bool: bool, serialize_char: char, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32,
        serialize_i64: i64, serialize_u8: u8, serialize_u16: u16, serialize_u32: u32
    );

    fn serialize_u64(self, value: u64) -> Hashed {
        self.word(value)
    }

    fn serialize_i128(self, value: i128) -> Hashed {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> Hashed {
        self.0.write_u64((value >> 64) as u64);
        self.word(value as u64)
    }

    fn serialize_f32(self, value: f32) -> Hashed {
        self.serialize_f64(value.into())
    }

    /// A NaN's bits depend on the platform.
    fn serialize_f64(self, value: f64) -> Hashed {
        self.word(if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    fn serialize_str(self, value: &str) -> Hashed {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Hashed {
        for chunk in bytes.chunks(8) {
            self.0.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        self.word(bytes.len() as u64)
    }

    fn serialize_none(self) -> Hashed {
        self.word(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Hashed {
        value.serialize(self.tagged(1)?)
    }

    fn serialize_unit(self) -> Hashed {
        self.word(0)
    }

    fn serialize_unit_struct(self, _: &str) -> Hashed {
        self.word(0)
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Hashed {
        self.word(index.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Hashed {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Hashed {
        value.serialize(self.tagged(index)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Hashed<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Hashed<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Hashed<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Hashed<Self> {
        self.tagged(index)
    }

    fn serialize_map(self, _: Option<usize>) -> Hashed<MapHasher<'a>> {
        Ok(MapHasher { outer: self, entry: StableHasher::SEEDED, sum: 0 })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Hashed<Self> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Hashed<Self> {
        self.tagged(index)
    }

    /// To serde a set is a sequence. Only the type that it hands to this method tells the two apart.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(mut self, items: I) -> Hashed {
        if type_name::<I>().split('<').next().is_some_and(|name| name.ends_with("HashSet")) {
            return self.collect_map(items.into_iter().map(|item| (item, ())));
        }
        items
            .into_iter()
            .try_for_each(|item| ser::SerializeSeq::serialize_element(&mut self, &item))?;
        ser::SerializeSeq::end(self)
    }
}

/// Each ends with a word, so that `[[1], []]` is not `[[], [1]]`.
macro_rules! hash_in_order {
    ($($trait:ident::$method:ident($($name:ty)?)),*) => {$(
        impl ser::$trait for ValueHasher<'_> {
            type Ok = ();
            type Error = FileError;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Hashed {
                value.serialize(ValueHasher(self.0))
            }

            fn end(self) -> Hashed {
                self.word(1 << 63 | 1)
            }
        }
    )*};
}

hash_in_order!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&'static str),
    SerializeStructVariant::serialize_field(&'static str)
);

struct MapHasher<'a> {
    outer: ValueHasher<'a>,
    entry: StableHasher,
    /// Of the entries' own hashes.
    sum: u64,
}

impl ser::SerializeMap for MapHasher<'_> {
    type Ok = ();
    type Error = FileError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Hashed {
        self.entry = StableHasher::SEEDED;
        key.serialize(ValueHasher(&mut self.entry))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed {
        value.serialize(ValueHasher(&mut self.entry))?;
        self.sum = self.sum.wrapping_add(self.entry.finish());
        Ok(())
    }

    fn end(self) -> Hashed {
        self.outer.word(self.sum)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    fn hash(value: &impl Serialize) -> u64 {
        let mut hasher = StableHasher::SEEDED;
        hash_value(value, &mut hasher);
        hasher.finish()
    }

    #[test]
    fn the_order_of_a_hash_map_or_set_does_not_count_and_that_of_a_list_does() {
        let unordered = |count| {
            let set: HashSet<u32> = (0..count).collect();
            hash(&vec![(set.iter().map(|&key| (key, key * 2)).collect::<HashMap<_, _>>(), set)])
        };
        assert_eq!(unordered(50), unordered(50));
        assert_ne!(unordered(50), unordered(51));
        assert_ne!(hash(&vec![1, 2]), hash(&vec![2, 1]));
        assert_ne!(hash(&[vec![1], vec![]]), hash(&[vec![], vec![1]]));
        assert_ne!(hash(&Some(None::<u8>)), hash(&None::<Option<u8>>));
        assert_eq!(hash(&f32::NAN), hash(&-f32::NAN));
    }
}
