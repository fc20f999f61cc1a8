//! What the program most likely does, for when inference ends up able to prove little.
//!
//! The fixpoint is reached in two phases. The first is *hopeful*: it assumes that no unknown key is an inherited name
//! such as `__proto__`. The second drops the assumption, which can make nearly every value anything. What the first
//! saw is kept here. It only chooses between correct ways to compile.

use super::Analysis;
use super::cells::CellId;
use super::objects::Obj;
use crate::types::*;
use jz_ir::{Datum, FuncId, Generic, Key, Kind, ObjectId, Op, Origin, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const MAX_LIKELY_CALLEES: usize = 2;
const MAX_LIKELY_SEQUENCES: usize = 3;

pub struct Predictions {
    /// Undefined in the second phase, and empty in the first.
    doubt: CellId,
    /// The functions that the first phase reached.
    reached: FxHashSet<FuncId>,
    /// Whether it ended with types that still tell something.
    are_complete: bool,
    /// One more than the most means too many.
    callees: FxHashMap<(FuncId, Value), SmallVec<[Obj; 3]>>,
    /// The kinds of sequence that each access has indexed by a number. One more than the most means too many.
    sequences: FxHashMap<(FuncId, Value), SmallVec<[Kind; 4]>>,
    /// The operators that met a string or a BigInt.
    non_numeric: FxHashSet<(FuncId, Value)>,
    /// The functions that start-up objects have under each name.
    methods: FxHashMap<Key, SmallVec<[ObjectId; 2]>>,
}

impl Predictions {
    pub fn new(doubt: CellId) -> Self {
        let (reached, callees, sequences, non_numeric, methods) = Default::default();
        Self { doubt, reached, are_complete: false, callees, sequences, non_numeric, methods }
    }
}

impl Analysis {
    pub fn is_hopeful(&self) -> bool {
        self.cells[self.predictions.doubt].content.value.is_empty()
    }

    /// The key, as far as this phase believes it.
    pub fn believed_key(&mut self, key: Type) -> Type {
        let is_doubted = key.has(INHERITED) && self.peek(self.predictions.doubt).value.is_empty();
        if is_doubted { key.without(INHERITED) } else { key }
    }

    pub fn end_hope(&mut self) {
        self.predictions.are_complete = !self.has_collapsed;
        if !self.has_collapsed {
            self.note_reached();
        }
        self.write(self.predictions.doubt, Type::of(UNDEFINED));
    }

    /// From now on, some values can be nearly anything.
    pub fn collapse(&mut self) {
        if std::mem::replace(&mut self.has_collapsed, true) {
            return;
        }
        if self.is_hopeful() {
            self.note_reached();
        }
        let objects = &self.program.heap.objects;
        for (&name, property) in objects.values().flat_map(|object| &object.properties) {
            if let Datum::Object(method) = property.value
                && objects[method].kind == Kind::FUNCTION
            {
                let methods = self.predictions.methods.entry(name).or_default();
                if methods.len() <= MAX_LIKELY_CALLEES && !methods.contains(&method) {
                    methods.push(method);
                }
            }
        }
    }

    fn note_reached(&mut self) {
        self.predictions.reached = self.instances.values().map(|instance| instance.function).collect();
    }

    fn prediction_key(&self, inst: Value) -> (FuncId, Value) {
        (self.instances[self.current().instance].function, inst)
    }

    pub fn note_callees(&mut self, call: Value, callee: Type) {
        if self.is_hopeful() && !self.is_saturated(callee) {
            let functions = self.objects_of(callee).filter(|&object| self.objects[object].kind == Kind::FUNCTION);
            let functions: SmallVec<[_; 4]> = functions.take(MAX_LIKELY_CALLEES + 1).collect();
            let known = self.predictions.callees.entry(self.prediction_key(call)).or_default();
            for function in functions {
                if known.len() <= MAX_LIKELY_CALLEES && !known.contains(&function) {
                    known.push(function);
                }
            }
        }
    }

    pub fn note_indexed(&mut self, access: Value, receivers: Type, key: Type) {
        if self.is_hopeful() && key.has_number() {
            let kinds = self.kinds(receivers).into_iter();
            let known = self.predictions.sequences.entry(self.prediction_key(access)).or_default();
            for kind in kinds.filter(|&kind| matches!(kind, Kind::ARRAY | Kind::STRING) || kind.element().is_some()) {
                if known.len() <= MAX_LIKELY_SEQUENCES && !known.contains(&kind) {
                    known.push(kind);
                }
            }
        }
    }

    pub fn likely_sequences(&self, access: Value) -> SmallVec<[Kind; 4]> {
        let seen = self.predictions.sequences.get(&self.prediction_key(access));
        seen.filter(|kinds| kinds.len() <= MAX_LIKELY_SEQUENCES).cloned().unwrap_or_default()
    }

    pub fn note_operands(&mut self, operator: Value, operands: [Type; 2]) {
        let is_non_numeric = |&ty: &Type| !self.is_saturated(ty) && (ty.has_string() || ty.has(BIGINT));
        if self.is_hopeful() && operands.iter().any(is_non_numeric) {
            self.predictions.non_numeric.insert(self.prediction_key(operator));
        }
    }

    /// Later, an assignment to one of several objects is likely not to the others.
    pub fn note_assignment(&mut self, objects: Type, key: Type) {
        let Some(name) = self.constant(key).and_then(|key| match key {
            Datum::String(name) => Some(Key::String(name)),
            Datum::Symbol(name) => Some(Key::Symbol(name)),
            _ => None,
        }) else {
            return;
        };
        if self.is_hopeful() || self.sets.only(objects.objects).is_some() {
            for object in self.objects_of(objects) {
                let base = self.objects.base(object);
                self.objects.all[base].assigned.insert(name);
            }
        }
    }

    pub fn likely_callees(&self, call: Value) -> SmallVec<[Obj; 3]> {
        let seen = self.predictions.callees.get(&self.prediction_key(call));
        let is_telling = |callees: &&SmallVec<[Obj; 3]>| {
            (1..=MAX_LIKELY_CALLEES).contains(&callees.len()) && callees.iter().all(|&f| self.objects[f].code.is_some())
        };
        seen.filter(is_telling).cloned().or_else(|| self.methods_by_name(call)).unwrap_or_default()
    }

    pub fn is_method_name(&self, name: Key) -> bool {
        self.predictions.methods.contains_key(&name)
    }

    /// A name that few methods have tells which one is called.
    fn methods_by_name(&self, call: Value) -> Option<SmallVec<[Obj; 3]>> {
        let function = &self.instances[self.current().instance].body.function;
        let read = Some(&function.values[function.values[call].args[0]])
            .filter(|read| read.op == Op::Generic(Generic::Get))?;
        let methods = self.predictions.methods.get(&crate::prepare::constant_key(function, read)?)?;
        let known =
            methods.iter().filter_map(|&method| self.objects.statics.known.get(&Datum::Object(method)).copied());
        (methods.len() <= MAX_LIKELY_CALLEES).then(|| known.collect())
    }

    /// Whether the operator meets only numbers, as far as the first phase saw all of the function.
    pub fn is_likely_numeric(&self, operator: Value) -> Option<bool> {
        let is_mixed = self.predictions.non_numeric.contains(&self.prediction_key(operator));
        (is_mixed || self.predictions.are_complete).then_some(!is_mixed)
    }

    /// Whether only an inherited name leads to the function.
    pub fn is_dormant_callee(&self, callee: Obj) -> bool {
        self.predictions.are_complete
            && self.objects[callee].code.is_some_and(|code| !self.predictions.reached.contains(&code))
    }

    /// Whether the function is in the module only because a value can be anything.
    pub fn is_dormant(&self, function: FuncId) -> bool {
        let is_builtin = self.program.functions[function].traits.origin != Origin::User;
        self.has_collapsed
            && (is_builtin || self.predictions.are_complete)
            && !self.predictions.reached.contains(&function)
    }
}
