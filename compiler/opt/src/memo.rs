//! Remembers how the functions of core were simplified, for the later compiles of the same process.
//!
//! Nearly every module has the allocator and the collector, which are a tenth of a small compile. The key holds all that
//! simplifying can see of such a function, so the output never depends on what was compiled before.

use crate::Context;
use crate::calls::graph::callees;
use crate::rules::Rules;
use cranelift_entity::SecondaryMap;
use jz_ir::{Const, Datum, FuncId, Function, Op, Origin};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

const MAX_ENTRIES: usize = 4096;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    id: FuncId,
    level: u8,
    is_hot: bool,
    /// The numbers of their entries, which stand for their bodies and effects.
    callees: Vec<usize>,
}

struct Entry {
    number: usize,
    before: Function,
    after: Function,
}

static ENTRIES: LazyLock<Mutex<FxHashMap<Key, Entry>>> = LazyLock::new(Mutex::default);

/// The entries that this module's functions have.
#[derive(Default)]
pub struct Memo(SecondaryMap<FuncId, Option<usize>>);

impl Memo {
    pub fn simplify(&mut self, function: &mut Function, cx: &mut Context, simplify: fn(&mut Function, &mut Context)) {
        let Some(key) = self.key(function, cx) else { return simplify(function, cx) };
        let (id, entries) = (key.id, || ENTRIES.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(entry) = entries().get(&key).filter(|entry| entry.before == *function) {
            (*function, self.0[id]) = (entry.after.clone(), Some(entry.number));
            return;
        }
        let before = function.clone();
        simplify(function, cx);
        let mut entries = entries();
        let number = entries.len();
        if number < MAX_ENTRIES && !entries.contains_key(&key) {
            entries.insert(key, Entry { number, before, after: function.clone() });
            self.0[id] = Some(number);
        }
    }

    /// A member of a cycle has none, since one of its callees has no entry yet.
    fn key(&self, function: &Function, cx: &Context) -> Option<Key> {
        let is_own = function.traits.origin == Origin::Core && Rules::are_usual(cx.settings);
        let id = cx.current.filter(|_| is_own && !function.insts().any(|(_, inst)| depends_on_module(inst.op)))?;
        let callees = callees(function).map(|callee| self.0[callee]).collect::<Option<_>>()?;
        Some(Key { id, level: cx.settings.level as u8, is_hot: cx.inliner.usage[id].is_hot, callees })
    }
}

/// Whether passes may look it up in the module's heap or layouts.
fn depends_on_module(op: Op) -> bool {
    matches!(
        op,
        Op::Const(Const::Datum(Datum::Object(_) | Datum::String(_) | Datum::Env(_)))
            | Op::New(_)
            | Op::LayoutIndex(_)
            | Op::LoadKeyed(_)
            | Op::StoreKeyed(_)
            | Op::CallIndirect
    )
}
