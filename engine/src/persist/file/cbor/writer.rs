//! From serde's data model to the CBOR of format 2. As in the reader, little is inlined, to keep games small.

use std::ops::Range;

use ciborium_ll::{Encoder, Header, simple, tag};
use serde::{Serialize, ser};
use smallvec::SmallVec;

use super::nesting::Nesting;
use super::{F32_PREFIX, FORMAT_2_TAG, SOME_TAG, decode};
use crate::base::error::FileError;

type Written<T = ()> = Result<T, FileError>;

pub(super) struct CborWriter<'a> {
    bytes: &'a mut Vec<u8>,
    nesting: Nesting,
    /// Where the keys of the open maps lie in `bytes`, with those of the innermost map last.
    keys: SmallVec<[Range<usize>; 64]>,
}

impl<'a> CborWriter<'a> {
    /// Begins a value at the end of `bytes`.
    pub(super) fn begin(bytes: &'a mut Vec<u8>) -> Self {
        let mut writer = Self { bytes, nesting: Nesting::default(), keys: SmallVec::new() };
        writer.push(Header::Tag(FORMAT_2_TAG));
        writer
    }

    #[inline]
    fn push(&mut self, header: Header) {
        // Most headers are one byte, with a length under 24. The general encoder is much slower for those.
        match header {
            Header::Text(Some(length @ ..24)) => self.bytes.push(0x60 + length as u8),
            Header::Array(Some(length @ ..24)) => self.bytes.push(0x80 + length as u8),
            Header::Map(Some(length @ ..24)) => self.bytes.push(0xa0 + length as u8),
            _ => with_bytes_of(header, |bytes| self.bytes.extend_from_slice(bytes)),
        }
    }

    #[inline]
    fn write(&mut self, header: Header, contents: &[u8]) -> Written {
        self.push(header);
        self.bytes.extend_from_slice(contents);
        Ok(())
    }

    /// A negative integer is given with its bits inverted.
    fn write_integer(&mut self, is_negative: bool, bits: u128) -> Written {
        match u64::try_from(bits) {
            Ok(bits) if is_negative => self.write(Header::Negative(bits), &[]),
            Ok(bits) => self.write(Header::Positive(bits), &[]),
            Err(_) => {
                self.push(Header::Tag(if is_negative { tag::BIGNEG } else { tag::BIGPOS }));
                let digits = &bits.to_be_bytes()[bits.leading_zeros() as usize / 8..];
                self.write(Header::Bytes(Some(digits.len())), digits)
            }
        }
    }

    #[inline]
    fn write_text(&mut self, text: &str) -> Written {
        self.write(Header::Text(Some(text.len())), text.as_bytes())
    }

    fn write_wrapped(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        let outer = self.nesting;
        self.nesting = outer.in_wrapper()?;
        value.serialize(&mut *self)?;
        self.nesting = outer;
        Ok(())
    }

    /// Begins the map from a variant's name to its contents, and returns the nesting outside it.
    fn open_variant(&mut self, name: &str) -> Written<Nesting> {
        let outer = self.nesting;
        self.nesting = outer.in_collection()?;
        self.push(Header::Map(Some(1)));
        self.write_text(name).map(|()| outer)
    }

    /// Begins an array or a map, by itself or as the contents of a variant.
    #[inline(never)]
    fn open<'w>(
        &'w mut self,
        variant: Option<&str>,
        header: fn(Option<usize>) -> Header,
        expected: usize,
    ) -> Written<OpenCollection<'w, 'a>> {
        let outer = variant.map_or(Ok(self.nesting), |name| self.open_variant(name))?;
        self.nesting = self.nesting.in_collection()?;
        let (start, first_key) = (self.bytes.len(), self.keys.len());
        self.push(header(Some(expected)));
        let header_place = start..self.bytes.len();
        Ok(OpenCollection {
            writer: self,
            outer,
            header,
            header_place,
            expected,
            count: 0,
            first_key,
        })
    }
}

fn with_bytes_of(header: Header, take: impl FnOnce(&[u8])) {
    let mut buffer = [0; 9];
    let mut free = &mut buffer[..];
    // The longest header fits, so this cannot fail.
    _ = Encoder::from(&mut free).push(header);
    let free = free.len();
    take(&buffer[..buffer.len() - free]);
}

/// An array or a map that is being written.
pub(super) struct OpenCollection<'w, 'a> {
    writer: &'w mut CborWriter<'a>,
    outer: Nesting,
    header: fn(Option<usize>) -> Header,
    header_place: Range<usize>,
    /// The length in the header. It is put right at the end, since a type may not know it or may be wrong.
    expected: usize,
    count: usize,
    /// Its first place in the writer's `keys`.
    first_key: usize,
}

impl OpenCollection<'_, '_> {
    #[inline(never)]
    fn key(&mut self, key: &(impl Serialize + ?Sized)) -> Written {
        let start = self.writer.bytes.len();
        key.serialize(&mut *self.writer)?;
        self.writer.keys.push(start..self.writer.bytes.len());
        Ok(())
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        self.count += 1;
        value.serialize(&mut *self.writer)
    }

    #[inline(never)]
    fn close(self) -> Written {
        let CborWriter { bytes, nesting, keys } = self.writer;
        check_distinct(bytes, &mut keys[self.first_key..])?;
        keys.truncate(self.first_key);
        if self.count != self.expected {
            with_bytes_of((self.header)(Some(self.count)), |header| {
                bytes.splice(self.header_place, header.iter().copied());
            });
        }
        *nesting = self.outer;
        Ok(())
    }
}

/// Serde writes a key twice if a flattened type or an enum's tag uses a field's name, and cannot read that.
fn check_distinct(bytes: &[u8], keys: &mut [Range<usize>]) -> Written {
    let key = |place: &Range<usize>| &bytes[place.clone()];
    keys.sort_unstable_by_key(|place| (place.len(), key(place)));
    let Some(pair) = keys.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) else {
        return Ok(());
    };
    let name = decode::<String>(key(&pair[0]));
    let name = name.map_or_else(|_| "a key".to_owned(), |name| format!("the key {name:?}"));
    Err(FileError::invalid(format!(
        "a struct or a map in it has {name} twice; rename the field or the tag that clashes"
    )))
}

macro_rules! serialize_as {
    ($wider:ident: $($method:ident($narrow:ty)),*) => {$(
        fn $method(self, value: $narrow) -> Written {
            self.$wider(value.into())
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut CborWriter<'a> {
    type Ok = ();
    type Error = FileError;
    type SerializeSeq = OpenCollection<'w, 'a>;
    type SerializeTuple = OpenCollection<'w, 'a>;
    type SerializeTupleStruct = OpenCollection<'w, 'a>;
    type SerializeTupleVariant = OpenCollection<'w, 'a>;
    type SerializeMap = OpenCollection<'w, 'a>;
    type SerializeStruct = OpenCollection<'w, 'a>;
    type SerializeStructVariant = OpenCollection<'w, 'a>;

    /// Within untagged, internally tagged and flattened types, serde always reads the readable form of a type
    /// that has two, such as an `IpAddr`.
    fn is_human_readable(&self) -> bool {
        true
    }

    serialize_as!(serialize_i128:
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    serialize_as!(serialize_u128:
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));

    fn serialize_i128(self, value: i128) -> Written {
        self.write_integer(value < 0, if value < 0 { !value } else { value } as u128)
    }

    fn serialize_u128(self, value: u128) -> Written {
        self.write_integer(false, value)
    }

    fn serialize_bool(self, value: bool) -> Written {
        self.write(Header::Simple(if value { simple::TRUE } else { simple::FALSE }), &[])
    }

    fn serialize_f32(self, value: f32) -> Written {
        if !value.is_nan() {
            return self.serialize_f64(value.into());
        }
        self.bytes.push(F32_PREFIX);
        self.bytes.extend(value.to_be_bytes());
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> Written {
        self.write(Header::Float(value), &[])
    }

    fn serialize_char(self, value: char) -> Written {
        self.write_text(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Written {
        self.write_text(value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Written {
        self.write(Header::Bytes(Some(value.len())), value)
    }

    fn serialize_none(self) -> Written {
        self.write(Header::Simple(simple::NULL), &[])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.push(Header::Tag(SOME_TAG));
        self.write_wrapped(value)
    }

    fn serialize_unit(self) -> Written {
        self.write(Header::Simple(simple::UNDEFINED), &[])
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.write_text(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Written {
        self.write_wrapped(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        let outer = self.open_variant(variant)?;
        value.serialize(&mut *self)?;
        self.nesting = outer;
        Ok(())
    }

    fn serialize_seq(self, length: Option<usize>) -> Written<Self::SerializeSeq> {
        self.open(None, Header::Array, length.unwrap_or(0))
    }

    fn serialize_tuple(self, length: usize) -> Written<Self::SerializeTuple> {
        self.open(None, Header::Array, length)
    }

    fn serialize_tuple_struct(
        self,
        _: &'static str,
        length: usize,
    ) -> Written<Self::SerializeTupleStruct> {
        self.open(None, Header::Array, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Written<Self::SerializeTupleVariant> {
        self.open(Some(variant), Header::Array, length)
    }

    fn serialize_map(self, length: Option<usize>) -> Written<Self::SerializeMap> {
        self.open(None, Header::Map, length.unwrap_or(0))
    }

    /// A collection that comes whole has no fields to clash with, and may be a multimap. Its keys are not checked.
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Written {
        let entries = entries.into_iter();
        let mut map = self.open(None, Header::Map, entries.size_hint().0)?;
        for (key, value) in entries {
            key.serialize(&mut *map.writer)?;
            map.value(&value)?;
        }
        map.close()
    }

    fn serialize_struct(self, _: &'static str, length: usize) -> Written<Self::SerializeStruct> {
        self.open(None, Header::Map, length)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Written<Self::SerializeStructVariant> {
        self.open(Some(variant), Header::Map, length)
    }
}

macro_rules! serialize_items {
    ($($collection:ident::$method:ident($($key:ident)?)),*) => {$(
        impl ser::$collection for OpenCollection<'_, '_> {
            type Ok = ();
            type Error = FileError;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: &'static str,)?
                value: &T,
            ) -> Written {
                $(self.key($key)?;)?
                self.value(value)
            }

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

serialize_items!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name)
);

impl ser::SerializeMap for OpenCollection<'_, '_> {
    type Ok = ();
    type Error = FileError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.key(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.value(value)
    }

    fn end(self) -> Written {
        self.close()
    }
}
