//! The intermediate representation that every stage of jz shares.
//!
//! One SSA form holds three kinds of function:
//!
//! - **generic**: lowered JavaScript. Every value is [`Ty::Any`] and every operation is a [`Generic`] or an
//!   [`Intrinsic`]. A [`Program`] holds these, with the [`Heap`] that module initialization left.
//! - **typed**: what specialization makes of them. Values have a representation, and the heap is abstract: allocate
//!   this layout, load this field. A [`Module`] holds these.
//! - **core**: `runtime-js/core`, typed at lowering, which may also touch raw memory.
//!
//! This crate knows neither JavaScript syntax nor addresses and tag bits.

pub mod cfg;
mod datum;
mod diagnostic;
mod dominance;
mod effects;
mod fold;
mod function;
mod generic;
mod heap;
mod intrinsic;
pub mod loops;
mod module;
mod op;
mod options;
mod prim;
mod program;
mod range;
mod raw;
mod signature;
pub mod ssa;
mod stored;
mod strings;
pub mod tables;
pub mod text;
mod trace;
pub mod vector;
pub mod verify;

pub use datum::*;
pub use diagnostic::*;
pub use fold::*;
pub use function::*;
pub use generic::*;
pub use heap::*;
pub use intrinsic::*;
pub use module::*;
pub use op::*;
pub use options::*;
pub use prim::*;
pub use program::*;
pub use range::*;
pub use raw::*;
pub use signature::*;
pub use strings::*;
pub use trace::*;

/// A hash map that iterates in insertion order, so that no hash decides the compiler's output.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// The set that goes with [`OrderedMap`].
pub type OrderedSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// Declares a typed index into a flat table.
#[macro_export]
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    };
}

/// An [`entity!`] that is stored in the runtime image.
macro_rules! stored_entity {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $crate::entity!($(#[$doc])* #[derive(serde::Serialize, serde::Deserialize)] $name, $prefix);
    };
}
pub(crate) use stored_entity;

/// Declares a plain enum whose variants each have a name in the text form.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use named_enum;
