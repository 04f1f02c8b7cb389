//! Whatever is saved or recorded comes back equal, over the whole of serde's data model.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::net::IpAddr;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use quadrille::ErrorKind;
use quadrille::prelude::*;
use serde::de::DeserializeOwned;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;
use tempfile::tempdir;

use super::files::{fixture, sealed_as_format_1};
use super::{assert_refused, game_in};
use crate::support::seeded;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wrapper<T>(T);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pair(Value, Value);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fields {
    value: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maybe: Option<Option<()>>,
}

/// Every part of the data model but 128-bit integers, which serde cannot read within the last four variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Value {
    Bare,
    Unit(()),
    Marker(Marker),
    Bool(bool),
    Signed(i8, i16, i32, i64),
    Unsigned(u8, u16, u32, u64),
    Floats {
        single: f32,
        double: f64,
    },
    Char(char),
    Text(String),
    Bytes(ByteBuf),
    /// It has a readable form and a compact one.
    Address(IpAddr),
    Empties(Option<()>, Option<Marker>, Option<Option<Option<u8>>>, Option<Wrapper<Option<()>>>),
    NoItems([u8; 0]),
    NoFields {},
    Maybe(Option<Option<Box<Value>>>),
    Newtype(Wrapper<Box<Value>>),
    List(Vec<Value>),
    Tuple(Box<(Value, Value)>),
    Pair(Box<Pair>),
    Map(BTreeMap<Option<Option<(i8, String)>>, Value>),
    Struct(Box<Fields>),
    Untagged(Box<Untagged>),
    Internal(Box<Internal>),
    Adjacent(Box<Adjacent>),
    Flattened(Box<Flattened>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Unit(()),
    Number(u8),
    Pair(Value, Value),
    Named { named: Value },
    Maybe(Option<Option<u8>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Bare,
    Marker(Marker),
    Struct(Fields),
    Map(BTreeMap<String, Value>),
    Named { named: Value, unit: () },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "with")]
enum Adjacent {
    Bare,
    Maybe(Option<Option<Value>>),
    Pair(Value, Value),
    Named { named: Value },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    own: Value,
    #[serde(flatten)]
    fields: Fields,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Whole(Value, i128, u128);

impl Behaviour for Whole {
    fn update(&mut self, _: ObjectId, _: &mut GameManager) {}
}

/// One strategy that gives any of these, each as likely as the others.
macro_rules! one_of {
    ($($strategy:expr),* $(,)?) => {
        proptest::strategy::Union::new([$($strategy.boxed()),*])
    };
}

fn leaves() -> impl Strategy<Value = Value> {
    let unit = || option::of(Just(()));
    let empties = (
        unit(),
        option::of(Just(Marker)),
        any::<Option<Option<Option<u8>>>>(),
        option::of(unit().prop_map(Wrapper)),
    );
    let constants = vec![
        Value::Bare,
        Value::Unit(()),
        Value::Marker(Marker),
        Value::NoItems([]),
        Value::NoFields {},
    ];
    one_of![
        proptest::sample::select(constants),
        any::<bool>().prop_map(Value::Bool),
        any::<(i8, i16, i32, i64)>().prop_map(|(a, b, c, d)| Value::Signed(a, b, c, d)),
        any::<(u8, u16, u32, u64)>().prop_map(|(a, b, c, d)| Value::Unsigned(a, b, c, d)),
        any::<(f32, f64)>().prop_map(|(single, double)| Value::Floats { single, double }),
        any::<char>().prop_map(Value::Char),
        any::<String>().prop_map(Value::Text),
        any::<Vec<u8>>().prop_map(|bytes| Value::Bytes(bytes.into())),
        any::<IpAddr>().prop_map(Value::Address),
        empties.prop_map(|(a, b, c, d)| Value::Empties(a, b, c, d)),
    ]
}

fn branches(inner: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
    let one = || inner.clone();
    let two = || (one(), one());
    let maybe = || option::of(option::of(one()));
    let by_name = || btree_map("[A-Z]{0,3}", one(), 0..3);
    let fields = || {
        (option::of(one()), option::of(option::of(Just(()))))
            .prop_map(|(value, maybe)| Fields { value, maybe })
    };
    let untagged = one_of![
        Just(Untagged::Unit(())),
        any::<u8>().prop_map(Untagged::Number),
        two().prop_map(|(a, b)| Untagged::Pair(a, b)),
        one().prop_map(|named| Untagged::Named { named }),
        any::<Option<Option<u8>>>().prop_map(Untagged::Maybe),
    ];
    let internal = one_of![
        Just(Internal::Bare),
        Just(Internal::Marker(Marker)),
        fields().prop_map(Internal::Struct),
        by_name().prop_map(Internal::Map),
        one().prop_map(|named| Internal::Named { named, unit: () }),
    ];
    let adjacent = one_of![
        Just(Adjacent::Bare),
        maybe().prop_map(Adjacent::Maybe),
        two().prop_map(|(a, b)| Adjacent::Pair(a, b)),
        one().prop_map(|named| Adjacent::Named { named }),
    ];
    one_of![
        maybe().prop_map(|value| Value::Maybe(value.map(|value| value.map(Box::new)))),
        one().prop_map(|value| Value::Newtype(Wrapper(value.into()))),
        vec(one(), 0..4).prop_map(Value::List),
        two().prop_map(|both| Value::Tuple(both.into())),
        two().prop_map(|(a, b)| Value::Pair(Pair(a, b).into())),
        btree_map(any::<Option<Option<(i8, String)>>>(), one(), 0..4).prop_map(Value::Map),
        fields().prop_map(|fields| Value::Struct(fields.into())),
        untagged.prop_map(|value| Value::Untagged(value.into())),
        internal.prop_map(|value| Value::Internal(value.into())),
        adjacent.prop_map(|value| Value::Adjacent(value.into())),
        (one(), fields(), by_name()).prop_map(|(own, fields, others)| {
            Value::Flattened(Flattened { own, fields, others }.into())
        }),
    ]
}

fn wholes() -> impl Strategy<Value = Whole> {
    let values = leaves().prop_recursive(4, 48, 3, branches);
    (values, any::<(i128, u128)>(), 0..128_u32).prop_map(|(value, (signed, unsigned), shift)| {
        Whole(value, signed >> shift, unsigned >> shift)
    })
}

fn game_in_memory() -> GameManager {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    game
}

fn saved_and_loaded<T: DeserializeOwned + 'static>(value: &impl Serialize) -> Result<T> {
    let mut game = game_in_memory();
    game.save("slot", value).unwrap();
    game.load_save("slot").map(Option::unwrap)
}

#[track_caller]
fn assert_comes_back<T: Debug + PartialEq + Serialize + DeserializeOwned + 'static>(value: T) {
    assert_eq!(saved_and_loaded::<T>(&value).unwrap(), value);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_value_loads_as_it_was_saved(whole in wholes()) {
        assert_comes_back(whole);
    }

    #[test]
    fn a_float_keeps_every_bit(single: u32, double: u64, is_nan: bool) {
        let exponent = if is_nan { (0xff << 23, 0x7ff << 52) } else { (0, 0) };
        let bits = (single | exponent.0, double | exponent.1);
        let (single, double): (f32, f64) =
            saved_and_loaded(&(f32::from_bits(bits.0), f64::from_bits(bits.1))).unwrap();
        prop_assert_eq!((single.to_bits(), double.to_bits()), bits);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_component_behaviour_or_state_loads_as_it_was_saved(wholes in vec(wholes(), 3)) {
        let mut game = game_in_memory();
        let format = SaveFormat::new("Test").component::<Whole>("whole");
        game.set_save_format(format.behaviour::<Whole>("whole").state::<Whole>("whole"));
        let id = game.spawn(Object::new().with(wholes[0].clone()).behaviour(wholes[1].clone()));
        game.set_state(wholes[2].clone());
        game.save_world("slot").unwrap();
        game.destroy(id);
        game.remove_state::<Whole>();
        game.load_world("slot").unwrap();
        let loaded = [game.get::<Whole>(id), game.behaviour::<Whole>(id), game.state::<Whole>()];
        prop_assert_eq!(loaded, [0, 1, 2].map(|index| wholes.get(index)));
    }

    #[test]
    fn any_answer_is_replayed_as_it_was_given(wholes in vec(wholes(), 3)) {
        let folder = tempdir().unwrap();
        let (path, mut game) = (folder.path().join("run"), GameManager::new());
        game.record(&path, "Test").unwrap();
        game.ask_outside(|| wholes.clone()).unwrap();
        let mut game = GameManager::new();
        game.replay(&path, "Test").unwrap();
        prop_assert_eq!(game.ask_outside(Vec::<Whole>::new).unwrap(), wholes);
    }

    #[test]
    fn a_value_whose_bytes_are_wrong_is_refused_or_read(
        whole in wholes(),
        edits in vec(any::<(proptest::sample::Index, u8)>(), 20),
    ) {
        let (folder, mut good) = (tempdir().unwrap(), Vec::new());
        ciborium::into_writer(&whole, &mut good).unwrap();
        let mut game = game_in(folder.path());
        for (place, byte) in edits {
            let mut bytes = good.clone();
            *place.get_mut(&mut bytes) = byte;
            fs::write(folder.path().join("slot.save"), sealed_as_format_1(&bytes)).unwrap();
            let kind = game.load_save::<Whole>("slot").err().map(|error| error.kind());
            prop_assert!(matches!(kind, None | Some(ErrorKind::Mismatch)));
        }
    }
}

#[test]
fn values_at_the_edges_come_back() {
    assert_comes_back((Some(None::<u32>), Some(()), Some(Marker), Some(Some(Wrapper(())))));
    assert_comes_back(Some(None::<u8>));
    assert_comes_back([i128::MIN, -(1 << 64) - 1, -(1 << 64), i64::MIN.into(), -1, i128::MAX]);
    assert_comes_back([0, u64::MAX.into(), 1 << 64, u128::MAX]);
    assert_comes_back([f32::INFINITY, f32::NEG_INFINITY, f32::MIN_POSITIVE, f32::MAX]);
    let long = "é".repeat(5000);
    let others = (0..300).map(|number| (format!("{long}{number}"), Value::Bare)).collect();
    let fields = Fields { value: Some(Value::Text(long)), maybe: Some(None) };
    assert_comes_back(Flattened { own: Value::Bytes(vec![7; 70_000].into()), fields, others });
}

#[test]
fn a_list_that_is_wrong_about_its_length_comes_back_whole() {
    struct Claims(Option<usize>);
    impl Serialize for Claims {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut list = serializer.serialize_seq(self.0)?;
            (0..30).try_for_each(|item| list.serialize_element(&item))?;
            list.end()
        }
    }
    let lists = [None, Some(0), Some(29), Some(100_000)].map(Claims);
    assert_eq!(saved_and_loaded::<Vec<Vec<u8>>>(&lists).unwrap(), vec![Vec::from_iter(0..30); 4]);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Chain {
    next: Option<Box<Chain>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Onion(Option<Box<Onion>>);

fn chain(links: usize) -> Chain {
    (1..links).fold(Chain { next: None }, |next, _| Chain { next: Some(next.into()) })
}

#[test]
fn the_deepest_value_that_saves_loads_and_a_deeper_one_leaves_the_old_save() {
    fn check<T: Debug + PartialEq + Serialize + DeserializeOwned + 'static>(
        deepest: usize,
        nested: impl Fn(usize) -> T,
    ) {
        let mut game = game_in_memory();
        game.save("slot", &nested(deepest)).unwrap();
        let error = game.save("slot", &nested(deepest + 1)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_eq!(game.load_save("slot").unwrap(), Some(nested(deepest)));
    }
    let values = |wrap: fn(Value) -> Value| {
        move |levels| (0..levels).fold(Value::Bare, |inner, _| wrap(inner))
    };
    check(256, chain);
    check(512, |skins| (1..skins).fold(Onion(None), |inner, _| Onion(Some(inner.into()))));
    check(256, values(|inner| Value::Maybe(Some(Some(inner.into())))));
    check(128, values(|inner| Value::List(vec![inner])));
    check(128, values(|named| Value::Untagged(Untagged::Named { named }.into())));
    check(85, values(|inner| Value::Adjacent(Adjacent::Pair(inner, Value::Bare).into())));
}

#[test]
fn a_type_that_would_recurse_without_end_is_a_mismatch() {
    assert_refused(saved_and_loaded::<Onion>(&5), "nest past the limit");
}

#[test]
fn a_name_that_is_used_twice_is_refused() {
    let mut game = game_in_memory();
    game.save("slot", &1).unwrap();
    let named = |name: &str| BTreeMap::from([(name.to_owned(), Value::Bare)]);
    let fields = Fields { value: None, maybe: None };
    let flattened = Flattened { own: Value::Bare, fields, others: named("own") };
    assert_refused(game.save("slot", &flattened), "the key \"own\" twice");
    assert_refused(game.save("slot", &Internal::Map(named("kind"))), "the key \"kind\" twice");
    assert_eq!(game.load_save("slot").unwrap(), Some(1));
}

#[test]
fn data_that_would_not_load_is_refused() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Bag {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        items: Vec<u32>,
    }
    let mut game = game_in_memory();
    assert_eq!(game.load_save::<Bag>("slot").unwrap(), None);
    game.save("slot", &Bag { items: vec![1] }).unwrap();
    assert_refused(game.save("slot", &Bag { items: Vec::new() }), "missing field `items`");
    assert_eq!(game.load_save("slot").unwrap(), Some(Bag { items: vec![1] }));
}

#[test]
fn a_world_or_an_answer_that_would_not_load_is_refused() {
    /// Serde cannot read this.
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Purse {
        Gold { coins: u128 },
    }
    let mut game = game_in_memory();
    let format = SaveFormat::new("Test").component::<Chain>("chain").state::<Purse>("purse");
    game.set_save_format(format);
    let id = game.spawn(Object::new().with(chain(256)));
    game.save_world("slot").unwrap();
    game.set_state(Purse::Gold { coins: 1 });
    assert_refused(game.save_world("slot"), "Purse cannot read what it writes");
    game.remove_state::<Purse>();
    game.insert(id, chain(257));
    assert_refused(
        game.save_world("slot"),
        "\"chain\": its lists, maps, structs and variants nest",
    );
    game.load_world("slot").unwrap();
    assert_eq!(game.get(id), Some(&chain(256)));

    let folder = tempdir().unwrap();
    let recording = || {
        let mut game = GameManager::new();
        game.record(folder.path().join("run"), "Test").map(|()| game).unwrap()
    };
    assert_refused(recording().ask_outside(|| chain(257)), "nest past the limit of 256");
    assert_refused(recording().ask_outside(|| Purse::Gold { coins: 1 }), "cannot read what it");
}

#[test]
fn a_field_can_become_an_option_or_stop_being_one_but_keeps_its_shape() {
    let loaded: (Option<u8>, u8, Wrapper<u8>) = saved_and_loaded(&(1, Some(2), 3)).unwrap();
    assert_eq!(loaded, (Some(1), 2, Wrapper(3)));
    assert_refused(saved_and_loaded::<(u8, u8)>(&(1, 2, 3)), "more items than its type");
    assert_refused(saved_and_loaded::<Fields>(&[None::<u8>; 2]), "invalid type: sequence");
    assert_refused(saved_and_loaded::<u8>(&256), "out of range");
}

/// One of each part of the data model that format 1 could hold.
fn sampler() -> Vec<Value> {
    let text = || Value::Text("Zoë".into());
    let fields = || Fields { value: Some(text()), maybe: None };
    let others = || BTreeMap::from([("other".to_owned(), Value::Bool(true))]);
    vec![
        Value::Unit(()),
        Value::Marker(Marker),
        Value::Signed(i8::MIN, 300, -70_000, i64::MIN),
        Value::Unsigned(0, 300, 70_000, u64::MAX),
        Value::Floats { single: 0.1, double: 1.5 },
        Value::Char('狐'),
        Value::Bytes(vec![1, 2].into()),
        Value::Address([192, 0, 2, 1].into()),
        Value::Empties(None, None, Some(Some(Some(4))), None),
        Value::NoItems([]),
        Value::NoFields {},
        Value::Newtype(Wrapper(text().into())),
        Value::Pair(Pair(Value::Bare, text()).into()),
        Value::Map([(None, text()), (Some(Some((-1, "key".into()))), Value::Bare)].into()),
        Value::Untagged(Untagged::Named { named: text() }.into()),
        Value::Internal(Internal::Struct(fields()).into()),
        Value::Adjacent(Adjacent::Pair(text(), Value::Bare).into()),
        Value::Flattened(Flattened { own: text(), fields: fields(), others: others() }.into()),
    ]
}

#[test]
fn every_kind_of_value_that_format_1_held_still_loads() {
    let (folder, mut bytes) = (tempdir().unwrap(), Vec::new());
    let whole = (Whole(Value::List(sampler()), i128::MIN, u128::MAX), chain(255));
    // Format 1 is the mapping of this crate.
    ciborium::into_writer(&whole, &mut bytes).unwrap();
    fs::write(folder.path().join("slot.save"), sealed_as_format_1(&bytes)).unwrap();
    assert_eq!(game_in(folder.path()).load_save("slot").unwrap(), Some(whole));
}

#[test]
fn every_kind_of_value_in_a_file_of_format_2_loads() {
    let folder = tempdir().unwrap();
    let (mut game, mut values) = (game_in(folder.path()), sampler());
    values.push(Value::Empties(Some(()), Some(Marker), Some(Some(None)), Some(Wrapper(None))));
    let whole = Whole(Value::List(values), i128::MIN, u128::MAX);
    game.save("new", &whole).unwrap();
    let kept = fixture("format-2-values.save", &folder.path().join("new.save"));
    fs::copy(kept, folder.path().join("kept.save")).unwrap();
    assert_eq!(game.load_save("kept").unwrap(), Some(whole));
}

#[test]
fn the_cbor_tags_that_format_1_held_still_load() {
    use ciborium::tag::{Accepted, Captured, Required};
    let (folder, mut bytes) = (tempdir().unwrap(), Vec::new());
    let tagged = (
        Required::<u32, 1>(5),
        Accepted::<String, 32>("a".into()),
        [Captured(Some(7), 1_u8), Captured(None, 2)],
        ciborium::Value::Tag(99, Box::new(true.into())),
    );
    ciborium::into_writer(&tagged, &mut bytes).unwrap();
    fs::write(folder.path().join("slot.save"), sealed_as_format_1(&bytes)).unwrap();
    let mut game = game_in(folder.path());
    assert_eq!(game.load_save("slot").unwrap().as_ref(), Some(&tagged));
}
