//! What instructions and functions may do to memory and to control.
//!
//! A set of locations is a fixed number of bits, so that joining two takes constant time. Locations that share a bit
//! are taken to alias, which costs speed only.

use crate::makers::{Maker, Makers};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Field, FuncId, Function, GlobalId, Inst, Key, Module, Op, Origin, Terminator, Ty};

/// A part of memory that only accesses of the same location touch, apart from core's raw ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Global(GlobalId),
    /// The slots of every layout that hold this key.
    Property(Key),
    /// Any field but a slot.
    Field(Field),
    Items,
    /// The bytes of all buffers.
    Elements,
}

impl Location {
    pub fn of_field(field: Field) -> Self {
        match field {
            Field::Slot { key, .. } => Self::Property(key),
            _ => Self::Field(field),
        }
    }

    /// What a load reads, unless that never changes.
    pub fn read_by(op: Op) -> Option<Self> {
        match op {
            Op::LoadGlobal(global) => Some(Self::Global(global)),
            Op::Load(field) if !field.is_immutable() => Some(Self::of_field(field)),
            Op::LoadKeyed(key) => Some(Self::Property(key)),
            Op::LoadItem => Some(Self::Items),
            Op::LoadElement(_) => Some(Self::Elements),
            _ => None,
        }
    }

    pub fn written_by(op: Op) -> Option<Self> {
        match op {
            Op::StoreGlobal(global) => Some(Self::Global(global)),
            Op::Store(field) => Some(Self::of_field(field)),
            Op::StoreKeyed(key) => Some(Self::Property(key)),
            Op::StoreItem => Some(Self::Items),
            Op::StoreElement(_) => Some(Self::Elements),
            _ => None,
        }
    }

    /// The first word is for fields, items and elements, the second for globals, and the rest for properties.
    fn bit(self) -> u32 {
        let property = |index: u32| 128 + index % (WORDS as u32 * 64 - 128);
        match self {
            Self::Items => 0,
            Self::Elements => 1,
            Self::Field(Field::Proto) => 2,
            Self::Field(Field::Table) => 3,
            Self::Field(Field::Storage) => 4,
            Self::Field(Field::Count) => 5,
            Self::Field(Field::Length) => 6,
            Self::Field(Field::Var(index)) => 8 + index % 56,
            Self::Field(_) => 7,
            Self::Global(global) => 64 + global.as_u32() % 64,
            Self::Property(Key::String(name) | Key::Internal(name)) => property(name.as_u32()),
            Self::Property(Key::Symbol(symbol)) => property(symbol.as_u32()),
            Self::Property(Key::Number(number)) => property(number.get() as u32),
        }
    }
}

const WORDS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locations([u64; WORDS]);

impl Locations {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);
    /// What core's raw accesses may reach: all but globals and the variables of environments.
    const RAW: Self = {
        let mut words = [u64::MAX; WORDS];
        (words[0], words[1]) = (0xff, 0);
        Self(words)
    };

    pub fn insert(&mut self, location: Location) {
        let bit = location.bit();
        self.0[bit as usize / 64] |= 1 << (bit % 64);
    }

    pub fn contains(&self, location: Location) -> bool {
        let bit = location.bit();
        self.0[bit as usize / 64] >> (bit % 64) & 1 != 0
    }

    pub fn join(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, more)| *word |= more);
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(word, more)| word & more != 0)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub reads: Locations,
    /// Core's own globals are left out: no pass forwards their values.
    pub writes: Locations,
    /// It changes something that is no location: the host, or core's own memory. Or it may never end.
    pub acts: bool,
    /// Running out of memory or stack counts.
    pub throws: bool,
    pub allocates: bool,
    pub returns: bool,
}

impl Effect {
    pub const NONE: Self = Self {
        reads: Locations::NONE,
        writes: Locations::NONE,
        acts: false,
        throws: false,
        allocates: false,
        returns: true,
    };
    pub const ALL: Self = Self {
        reads: Locations::ALL,
        writes: Locations::ALL,
        acts: true,
        throws: true,
        allocates: true,
        returns: true,
    };

    /// Whether it may be dropped when nothing uses its result.
    pub fn is_removable(&self) -> bool {
        self.returns && !self.acts && !self.throws && self.writes.is_empty()
    }

    /// Whether its result depends on its operands alone.
    pub fn is_pure(&self) -> bool {
        self.is_removable() && !self.allocates && self.reads.is_empty()
    }

    pub fn join(&mut self, other: &Self) {
        self.reads.join(&other.reads);
        self.writes.join(&other.writes);
        self.acts |= other.acts;
        self.throws |= other.throws;
        self.allocates |= other.allocates;
    }
}

/// A summary of each function. One that has none yet may do anything.
pub struct Effects {
    summaries: SecondaryMap<FuncId, Option<Box<Effect>>>,
    makers: Makers,
}

impl Effects {
    pub(crate) fn new(module: &Module) -> Self {
        Self { summaries: SecondaryMap::new(), makers: Makers::new(module) }
    }

    pub(crate) fn maker(&self, op: Op) -> Option<Maker> {
        self.makers.of(op)
    }

    /// Whether a call's result depends on its operands alone, so that it can be merged or dropped.
    pub(crate) fn is_pure_call(&self, op: Op) -> bool {
        matches!(op, Op::Call(callee) if self.of_function(callee).is_pure())
            || self.maker(op) == Some(Maker::CharString)
    }
    pub fn of_function(&self, id: FuncId) -> &Effect {
        self.summaries[id].as_deref().unwrap_or(&Effect::ALL)
    }

    pub fn of(&self, inst: &Inst) -> Effect {
        let mut effect = Effect::NONE;
        self.add(inst.op, &mut effect);
        effect
    }

    /// Joins the operation's effect into `effect`.
    pub fn add(&self, op: Op, effect: &mut Effect) {
        match op {
            Op::Const(_) | Op::Prim(_) => {}
            Op::Call(callee) => effect.join(self.of_function(callee)),
            Op::CallIndirect | Op::CallHost(_) | Op::Generic(_) | Op::Intrinsic(_) => effect.join(&Effect::ALL),
            Op::Throw => effect.throws = true,
            Op::New(_) | Op::NewEnv | Op::NewStorage => (effect.throws, effect.allocates) = (true, true),
            Op::Raw(raw) if raw.is_removable() => effect.reads.join(&Locations::RAW),
            Op::Raw(_) => {
                effect.join(&Effect { reads: Locations::RAW, writes: Locations::RAW, acts: true, ..Effect::NONE })
            }
            Op::Vector(vector) if vector.is_pure() => {}
            // Vectors also move items.
            Op::Vector(vector) => {
                let set = if vector.is_removable() { &mut effect.reads } else { &mut effect.writes };
                set.insert(Location::Elements);
                set.insert(Location::Items);
            }
            _ => {
                Location::read_by(op).inspect(|&location| effect.reads.insert(location));
                Location::written_by(op).inspect(|&location| effect.writes.insert(location));
            }
        }
    }

    pub fn may_throw(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => self.of_function(callee).throws,
            _ => op.may_throw(),
        }
    }

    pub fn is_removable(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => self.of_function(callee).is_removable() || self.is_pure_call(op),
            _ => op.is_removable(),
        }
    }

    /// Summarizes a function from the summaries of its callees.
    pub(crate) fn update(&mut self, id: FuncId, function: &Function) {
        self.summaries[id] = Some(Box::new(self.of_body(function)));
    }

    /// Gives `to` the summary of `from`.
    pub(crate) fn share(&mut self, from: FuncId, to: FuncId) {
        self.summaries[to] = self.summaries[from].clone();
    }

    /// Gives functions that call each other one summary. Recursion may exhaust the stack, or never end.
    pub(crate) fn update_cycle(&mut self, members: &[(FuncId, &Function)]) {
        let mut shared = Effect { throws: true, acts: true, ..Effect::NONE };
        members.iter().for_each(|&(id, _)| self.summaries[id] = Some(Box::new(shared)));
        members.iter().for_each(|(_, function)| shared.join(&self.of_body(function)));
        members.iter().for_each(|&(id, _)| self.summaries[id] = Some(Box::new(shared)));
    }

    fn of_body(&self, function: &Function) -> Effect {
        let mut effect = Effect { returns: false, ..Effect::NONE };
        let is_core = function.traits.origin == Origin::Core;
        let (cfg, mut loops) = (Cfg::new(function), false);
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for &inst in &data.insts {
                match function.values[inst].op {
                    Op::StoreGlobal(_) if is_core => effect.acts = true,
                    Op::LoadGlobal(_) if is_core => effect.reads.join(&Locations::RAW),
                    op => self.add(op, &mut effect),
                }
            }
            effect.returns |= matches!(data.terminator, Terminator::Return(_));
            let goes_back = data.terminator.edges().iter().any(|edge| cfg.position(edge.block) <= cfg.position(block));
            loops |= goes_back;
        }
        // The loops of core end, and so do those of a built-in that only computes, such as `Math.sin`.
        effect.acts |=
            loops && !is_core && !(function.traits.origin == Origin::Builtin && takes_only_numbers(function));
        if function.traits.quiet {
            effect.acts |= !std::mem::take(&mut effect.writes).is_empty();
        }
        effect
    }
}

fn takes_only_numbers(function: &Function) -> bool {
    function.result == Ty::F64 && function.params().iter().all(|&param| matches!(function.ty(param), Ty::F64 | Ty::I32))
}
