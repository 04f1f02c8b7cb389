//! From the CBOR of either format to serde's data model.
//!
//! A world has hundreds of types, and what is inlined here is copied for each of their fields. So `#[inline(never)]` is much used.

use ciborium_ll::{Decoder, Header, simple, tag};
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Error, Expected, Unexpected, Visitor};

use super::format_1_tags::{TAG_ENUM, TaggedValue};
use super::nesting::Nesting;
use super::{F32_PREFIX, FORMAT_2_TAG, SOME_TAG};
use crate::base::error::FileError;

type Decoded<T> = Result<T, FileError>;

pub(super) struct CborReader<'de> {
    /// What has not been read.
    bytes: &'de [u8],
    nesting: Nesting,
    /// Format 1 holds the compact form of a type that has two, and format 2 the readable one.
    is_format_2: bool,
}

impl<'de> CborReader<'de> {
    /// Begins the value at the front of `bytes`.
    pub(super) fn begin(bytes: &'de [u8]) -> Decoded<Self> {
        let mut reader = Self { bytes, nesting: Nesting::default(), is_format_2: false };
        reader.is_format_2 = reader.take_if(Header::Tag(FORMAT_2_TAG))?;
        Ok(reader)
    }

    pub(super) fn rest(&self) -> &'de [u8] {
        self.bytes
    }

    /// The next header, and what follows it.
    #[inline(always)]
    fn peek(&self) -> Decoded<(Header, &'de [u8])> {
        // Most headers are one byte, with a length under 24. The general decoder is much slower for those.
        match *self.bytes {
            [byte @ 0x00..0x18, ref rest @ ..] => Ok((Header::Positive(byte.into()), rest)),
            [byte @ 0x60..0x78, ref rest @ ..] => {
                Ok((Header::Text(Some(usize::from(byte - 0x60))), rest))
            }
            [byte @ 0x80..0x98, ref rest @ ..] => {
                Ok((Header::Array(Some(usize::from(byte - 0x80))), rest))
            }
            [byte @ 0xa0..0xb8, ref rest @ ..] => {
                Ok((Header::Map(Some(usize::from(byte - 0xa0))), rest))
            }
            _ => self.peek_any(),
        }
    }

    #[inline(never)]
    fn peek_any(&self) -> Decoded<(Header, &'de [u8])> {
        let mut decoder = Decoder::from(self.bytes);
        match decoder.pull() {
            Ok(header) => Ok((header, &self.bytes[decoder.offset()..])),
            Err(ciborium_ll::Error::Io(_)) => Err(cut_short()),
            Err(ciborium_ll::Error::Syntax(_)) => Err(malformed()),
        }
    }

    #[inline(never)]
    fn take_if(&mut self, wanted: Header) -> Decoded<bool> {
        let (header, rest) = self.peek()?;
        if header == wanted {
            self.bytes = rest;
        }
        Ok(header == wanted)
    }

    /// The header of a value that is not an option. It may have been one when it was written.
    #[inline(never)]
    fn take_header(&mut self) -> Decoded<Header> {
        loop {
            let (header, rest) = self.peek()?;
            self.bytes = rest;
            if header != Header::Tag(SOME_TAG) {
                return Ok(header);
            }
        }
    }

    /// Neither format writes a string in pieces, so it always has a length.
    #[inline]
    fn take_bytes(&mut self, length: Option<usize>) -> Decoded<&'de [u8]> {
        self.bytes.split_off(..length.ok_or_else(malformed)?).ok_or_else(cut_short)
    }

    #[inline]
    fn take_text(&mut self, length: Option<usize>) -> Decoded<&'de str> {
        str::from_utf8(self.take_bytes(length)?).map_err(|_| malformed())
    }

    #[inline(never)]
    fn text(&mut self, expected: &dyn Expected) -> Decoded<&'de str> {
        match self.take_header()? {
            Header::Text(length) => self.take_text(length),
            other => Err(wrong_type(other, expected)),
        }
    }

    #[inline(never)]
    fn float(&mut self, expected: &dyn Expected) -> Decoded<f64> {
        match self.take_header()? {
            Header::Float(value) => Ok(value),
            other => Err(wrong_type(other, expected)),
        }
    }

    #[inline(never)]
    fn integer<T: TryFrom<u128> + TryFrom<i128>>(&mut self, expected: &dyn Expected) -> Decoded<T> {
        let (is_negative, bits) = match self.take_header()? {
            Header::Positive(bits) => (false, bits.into()),
            Header::Negative(bits) => (true, bits.into()),
            Header::Tag(sign @ (tag::BIGPOS | tag::BIGNEG)) => {
                let Header::Bytes(length @ Some(..=16)) = self.take_header()? else {
                    return Err(malformed());
                };
                let digits = self.take_bytes(length)?.iter();
                (sign == tag::BIGNEG, digits.fold(0, |high, &low| high << 8 | u128::from(low)))
            }
            other => return Err(wrong_type(other, expected)),
        };
        let value = match is_negative {
            true => i128::try_from(bits).ok().and_then(|bits| T::try_from(!bits).ok()),
            false => T::try_from(bits).ok(),
        };
        value.ok_or_else(|| {
            FileError::invalid_value(Unexpected::Other("an integer out of range"), expected)
        })
    }

    fn read_wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        let outer = self.nesting;
        self.nesting = outer.in_wrapper()?;
        let value = read(self);
        self.nesting = outer;
        value
    }

    fn read_format_1_tag<V: Visitor<'de>>(&mut self, visitor: V) -> Decoded<V::Value> {
        let mut tag = None;
        if let (Header::Tag(number), rest) = self.peek()? {
            (tag, self.bytes) = (Some(number), rest);
        }
        self.read_wrapped(|reader| visitor.visit_enum(TaggedValue { reader, tag }))
    }

    /// Has `read` take the items of an array or a map, and fails if it leaves any.
    fn read_items<T>(
        &mut self,
        length: Option<usize>,
        read: impl FnOnce(&mut CborItems<'_, 'de>) -> Decoded<T>,
    ) -> Decoded<T> {
        let outer = self.nesting;
        self.nesting = outer.in_collection()?;
        let mut items = CborItems { reader: self, left: length };
        let value = read(&mut items)?;
        items.close(outer).map(|()| value)
    }
}

/// The items of an array, or the entries of a map.
struct CborItems<'r, 'de> {
    reader: &'r mut CborReader<'de>,
    /// `None` if they go on until a break, as they may in format 1.
    left: Option<usize>,
}

impl CborItems<'_, '_> {
    /// Whether there is another.
    #[inline]
    fn advance(&mut self) -> Decoded<bool> {
        match self.left {
            Some(0) => return Ok(false),
            Some(left) => self.left = Some(left - 1),
            None if self.reader.take_if(Header::Break)? => {
                self.left = Some(0);
                return Ok(false);
            }
            None => {}
        }
        Ok(true)
    }

    #[inline(never)]
    fn close(mut self, outer: Nesting) -> Decoded<()> {
        if self.advance()? {
            return Err(FileError::mismatch("a list or a map in it has more items than its type"));
        }
        self.reader.nesting = outer;
        Ok(())
    }
}

/// The entries of a struct or an enum. Their keys are names, so a type needs no code to read any other kind of key.
struct CborFields<'i, 'r, 'de>(&'i mut CborItems<'r, 'de>);

impl<'de> CborFields<'_, '_, 'de> {
    #[inline(never)]
    fn next_name(&mut self) -> Decoded<Option<&'de str>> {
        self.0.advance()?.then(|| self.0.reader.text(&"a name")).transpose()
    }
}

impl<'de> de::MapAccess<'de> for CborFields<'_, '_, 'de> {
    type Error = FileError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        let name = self.next_name()?.map(BorrowedStrDeserializer::new);
        name.map(|name| seed.deserialize(name)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<S::Value> {
        self.0.next_value_seed(seed)
    }
}

impl<'de> de::SeqAccess<'de> for CborItems<'_, 'de> {
    type Error = FileError;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        if self.advance()? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    /// An item takes a byte at least, so a wrong length cannot make a type reserve more than that.
    fn size_hint(&self) -> Option<usize> {
        self.left.map(|left| left.min(self.reader.bytes.len()))
    }
}

impl<'de> de::MapAccess<'de> for CborItems<'_, 'de> {
    type Error = FileError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<S::Value> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        de::SeqAccess::size_hint(self)
    }
}

macro_rules! deserialize_with {
    ($read:ident: $($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
            let value = self.$read(&visitor)?;
            visitor.$visit(value)
        }
    )*};
}

macro_rules! deserialize_as {
    ($other:ident: $($method:ident($($unused:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Decoded<V::Value> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut CborReader<'de> {
    type Error = FileError;

    fn is_human_readable(&self) -> bool {
        self.is_format_2
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.peek()?.0 {
            Header::Positive(_) => self.deserialize_u64(visitor),
            Header::Negative(bits) if i64::try_from(bits).is_ok() => self.deserialize_i64(visitor),
            Header::Negative(_) | Header::Tag(tag::BIGNEG) => self.deserialize_i128(visitor),
            Header::Tag(tag::BIGPOS) => self.deserialize_u128(visitor),
            Header::Float(_) => self.deserialize_f64(visitor),
            Header::Simple(simple::FALSE | simple::TRUE) => self.deserialize_bool(visitor),
            Header::Simple(simple::NULL) | Header::Tag(SOME_TAG) => {
                self.deserialize_option(visitor)
            }
            Header::Simple(simple::UNDEFINED) => self.deserialize_unit(visitor),
            Header::Bytes(_) => self.deserialize_bytes(visitor),
            Header::Text(_) => self.deserialize_str(visitor),
            Header::Array(_) => self.deserialize_seq(visitor),
            Header::Map(_) => self.deserialize_map(visitor),
            Header::Tag(_) if !self.is_format_2 => self.read_format_1_tag(visitor),
            Header::Simple(_) | Header::Tag(_) | Header::Break => Err(malformed()),
        }
    }

    deserialize_with!(integer:
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128);
    deserialize_with!(float: deserialize_f64 => visit_f64);
    deserialize_with!(text: deserialize_str => visit_borrowed_str);
    deserialize_as!(deserialize_any: deserialize_identifier(), deserialize_ignored_any());
    deserialize_as!(deserialize_unit: deserialize_unit_struct(&'static str));
    deserialize_as!(deserialize_seq:
        deserialize_tuple(usize), deserialize_tuple_struct(&'static str, usize));

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Simple(simple::FALSE) => visitor.visit_bool(false),
            Header::Simple(simple::TRUE) => visitor.visit_bool(true),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        let value = match *self.bytes {
            [F32_PREFIX, a, b, c, d, ..] => {
                self.bytes = &self.bytes[5..];
                f32::from_be_bytes([a, b, c, d])
            }
            _ => self.float(&visitor)? as f32,
        };
        visitor.visit_f32(value)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        let text = self.text(&visitor)?;
        match text.parse() {
            Ok(letter) => visitor.visit_char(letter),
            Err(_) => Err(FileError::invalid_value(Unexpected::Str(text), &visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        let text = self.text(&visitor)?;
        visitor.visit_string(text.to_owned())
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Bytes(length) => visitor.visit_borrowed_bytes(self.take_bytes(length)?),
            Header::Array(length) => self.read_items(length, |items| visitor.visit_seq(items)),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Bytes(length) => visitor.visit_byte_buf(self.take_bytes(length)?.to_vec()),
            Header::Array(length) => self.read_items(length, |items| visitor.visit_seq(items)),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    /// A value with no tag is a `Some` too: it is of format 1, or its field has since become an option.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        let (header, rest) = self.peek()?;
        match header {
            Header::Simple(simple::NULL | simple::UNDEFINED) => {
                self.bytes = rest;
                return visitor.visit_none();
            }
            Header::Tag(SOME_TAG) => self.bytes = rest,
            _ => {}
        }
        self.read_wrapped(|reader| visitor.visit_some(reader))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Simple(simple::NULL | simple::UNDEFINED) => visitor.visit_unit(),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Decoded<V::Value> {
        self.read_wrapped(|reader| visitor.visit_newtype_struct(reader))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Array(length) => self.read_items(length, |items| visitor.visit_seq(items)),
            Header::Bytes(length) => SeqDeserializer::new(self.take_bytes(length)?.iter().copied())
                .deserialize_any(visitor),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Map(length) => self.read_items(length, |entries| visitor.visit_map(entries)),
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Decoded<V::Value> {
        match self.take_header()? {
            Header::Map(length) => {
                self.read_items(length, |entries| visitor.visit_map(CborFields(entries)))
            }
            other => Err(wrong_type(other, &visitor)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Decoded<V::Value> {
        if name == TAG_ENUM && !self.is_format_2 {
            return self.read_format_1_tag(visitor);
        }
        match self.take_header()? {
            Header::Text(length) => {
                visitor.visit_enum(BorrowedStrDeserializer::new(self.take_text(length)?))
            }
            Header::Map(length) => self.read_items(length, |entry| {
                visitor.visit_enum(MapAccessDeserializer::new(CborFields(entry)))
            }),
            other => Err(wrong_type(other, &visitor)),
        }
    }
}

#[cold]
fn wrong_type(found: Header, expected: &dyn Expected) -> FileError {
    let found = match found {
        Header::Positive(value) => Unexpected::Unsigned(value),
        Header::Negative(_) | Header::Tag(tag::BIGPOS | tag::BIGNEG) => {
            Unexpected::Other("integer")
        }
        Header::Float(value) => Unexpected::Float(value),
        Header::Simple(simple::FALSE) => Unexpected::Bool(false),
        Header::Simple(simple::TRUE) => Unexpected::Bool(true),
        Header::Simple(simple::NULL) => Unexpected::Other("null"),
        Header::Simple(simple::UNDEFINED) => Unexpected::Unit,
        Header::Bytes(_) => Unexpected::Other("bytes"),
        Header::Text(_) => Unexpected::Other("string"),
        Header::Array(_) => Unexpected::Seq,
        Header::Map(_) => Unexpected::Map,
        Header::Simple(_) | Header::Tag(_) | Header::Break => return malformed(),
    };
    FileError::invalid_type(found, expected)
}

fn cut_short() -> FileError {
    FileError::damaged("it ends within a value")
}

fn malformed() -> FileError {
    FileError::damaged("it is not the CBOR that the engine writes")
}
