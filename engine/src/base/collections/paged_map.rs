//! An ordered map whose copies share the entries that neither has changed.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Column;
use crate::base::cloning::clone_in_place;

/// A leaf is split when it has more entries.
const MAX_LEAF_LEN: usize = 64;

type MapLeaf<K, V> = Arc<Vec<(K, V)>>;

/// A tree of two levels. A leaf is copied when it is first changed after a snapshot.
pub(crate) struct PagedMap<K, V> {
    /// In order. Each has a key that is above those of the leaves before it, and unless it is the first, not above its own.
    /// Only a lone leaf may be empty, which keeps its memory for the next entry.
    leaves: Column<(K, MapLeaf<K, V>)>,
}

clone_in_place!(PagedMap < K, V > { leaves });

impl<K, V> Default for PagedMap<K, V> {
    fn default() -> Self {
        Self { leaves: Column::default() }
    }
}

impl<K: Ord + Copy, V: Clone> PagedMap<K, V> {
    pub(crate) fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    #[inline]
    pub(crate) fn get(&self, key: &K) -> Option<&V> {
        let (leaf, place) = self.locate(key);
        Some(&self.leaves.get(leaf)?.1[place.ok()?].1)
    }

    pub(crate) fn contains_key(&self, key: &K) -> bool {
        self.locate(key).1.is_ok()
    }

    pub(crate) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let (leaf, place) = self.locate(key);
        place.ok().map(|place| &mut self.leaf_mut(leaf)[place].1)
    }

    pub(crate) fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (leaf, place) = match self.locate(&key) {
            (leaf, Ok(place)) => (leaf, place),
            (leaf, Err(place)) => self.insert_at(leaf, place, (key, make())),
        };
        &mut self.leaf_mut(leaf)[place].1
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        match self.locate(&key) {
            (leaf, Ok(place)) => self.leaf_mut(leaf)[place].1 = value,
            (leaf, Err(place)) => _ = self.insert_at(leaf, place, (key, value)),
        }
    }

    pub(crate) fn remove(&mut self, key: &K) -> Option<V> {
        let (leaf, place) = self.locate(key);
        let (_, value) = place.ok().map(|place| self.leaf_mut(leaf).remove(place))?;
        if self.leaves[leaf].1.is_empty() && self.leaves.len() > 1 {
            self.leaves.remove(leaf);
        }
        Some(value)
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<(&K, &V)> {
        self.leaves.first()?.1.first().map(|(key, value)| (key, value))
    }

    /// In order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.leaves.iter().flat_map(|(_, leaf)| leaf.iter()).map(|(key, value)| (key, value))
    }

    /// The entries whose keys are at least `key`, in order.
    pub(crate) fn iter_from(&self, key: &K) -> impl Iterator<Item = (&K, &V)> + use<'_, K, V> {
        let (leaf, Ok(place) | Err(place)) = self.locate(key);
        let starts = std::iter::once(place).chain(std::iter::repeat(0));
        let leaves = self.leaves[leaf..].iter().zip(starts);
        leaves.flat_map(|((_, leaf), start)| &leaf[start..]).map(|(key, value)| (key, value))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The leaf that `key` belongs in, and its place there.
    #[inline]
    fn locate(&self, key: &K) -> (usize, Result<usize, usize>) {
        let Some((_, later)) = self.leaves.split_first() else { return (0, Err(0)) };
        let leaf = later.partition_point(|(least, _)| least <= key);
        (leaf, self.leaves[leaf].1.binary_search_by(|(own, _)| own.cmp(key)))
    }

    /// Returns the leaf and the place at which the entry ends.
    fn insert_at(&mut self, leaf: usize, place: usize, entry: (K, V)) -> (usize, usize) {
        if self.leaves.is_empty() {
            self.leaves.push((entry.0, Arc::default()));
        }
        let entries = self.leaf_mut(leaf);
        entries.insert(place, entry);
        if entries.len() <= MAX_LEAF_LEN {
            return (leaf, place);
        }
        let (half, upper) = (MAX_LEAF_LEN / 2, entries.split_off(MAX_LEAF_LEN / 2));
        self.leaves.insert(leaf + 1, (upper[0].0, Arc::new(upper)));
        if place < half { (leaf, place) } else { (leaf + 1, place - half) }
    }

    fn leaf_mut(&mut self, leaf: usize) -> &mut Vec<(K, V)> {
        Arc::make_mut(&mut self.leaves[leaf].1)
    }
}

impl<K: Ord + Copy, V: Clone> Index<&K> for PagedMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the caller knows that the key is there")
    }
}

impl<K: Ord + Copy, V: Clone> Extend<(K, V)> for PagedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

/// It is stored as any map is.
impl<K: Ord + Copy + Serialize, V: Clone + Serialize> Serialize for PagedMap<K, V> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<BTreeMap<_, _>>().serialize(to)
    }
}

impl<'de, K, V> Deserialize<'de> for PagedMap<K, V>
where
    K: Ord + Copy + Deserialize<'de>,
    V: Clone + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut map = Self::default();
        map.extend(BTreeMap::deserialize(from)?);
        Ok(map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Rng;

    #[test]
    fn it_and_its_copy_behave_as_the_librarys_maps() {
        let mut rng = Rng::new(1);
        let [mut own, mut copy] = [(); 2].map(|()| (PagedMap::default(), BTreeMap::new()));
        for value in 0..30_000 {
            let ((map, plain), key) = (&mut own, rng.below(900));
            let is_growing = value / 5000 % 2 == 0;
            match rng.below(4) {
                0 if is_growing => _ = (map.insert(key, value), plain.insert(key, value)),
                1 if is_growing => {
                    assert_eq!(
                        map.get_or_insert_with(key, || value),
                        plain.entry(key).or_insert(value)
                    );
                }
                2 => assert!(map.iter_from(&key).take(70).eq(plain.range(key..).take(70))),
                _ => assert_eq!(map.remove(&key), plain.remove(&key)),
            }
            assert_eq!((map.get(&key), map.first()), (plain.get(&key), plain.first_key_value()));
            if value % 500 == 0 {
                assert!([&own, &copy].iter().all(|(map, plain)| map.iter().eq(plain.iter())));
                copy.0.clone_from(&own.0);
                copy.1.clone_from(&own.1);
            }
        }
    }
}
