//! Cloning into memory that is already there, which a derived `Clone` never does. It is what makes
//! a snapshot copy only the pages of its columns that have changed. And cloning what is boxed.

use dyn_clone::DynClone;

/// Implements `Clone` field by field. `scratch` fields hold nothing from one use to the next, so a
/// clone starts without them, and what is cloned into keeps its own. Leaving a field out is an error.
macro_rules! clone_in_place {
    ($type:ident $(<$($item:ident),+>)? { $($field:ident),* } $(scratch { $($scratch:ident),* })?) => {
        impl $(<$($item: Clone),+>)? Clone for $type $(<$($item),+>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($scratch: Default::default(),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;

/// Whatever is `Clone`. As a bound on a trait, it lets that trait's boxes be cloned.
pub trait AnyClone: DynClone {}

impl<T: Clone> AnyClone for T {}
