//! Instances: the clones of a function, and which call gets which.
//!
//! Calls with the same signature share an instance, within a budget that shrinks with the function's size. Past it
//! they get the function's one *shared* instance, as indirect calls do. Arguments grow as the analysis goes on, so an
//! instance that only one call uses is filed under the new signature rather than left behind.
//!
//! A built-in's objects are told apart by *context*: the user's call that led to it, and the first few calls below.
//! A small function that is given an object and a name, like a transpiler's `defineProperty`, is treated as one.

use super::calls::Arguments;
use super::cells::{Cell, CellId, Dependencies};
use super::objects::Obj;
use super::{Analysis, Site};
use crate::prepare::{Body, Position};
use crate::types::*;
use cranelift_entity::SecondaryMap;
use jz_ir::{Datum, FuncId, IMPLICIT_PARAMS, Origin, Range, Value, entity};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::rc::Rc;

entity!(InstanceId, "instance");

const MAX_CONTEXT_DEPTH: u8 = 4;
const LARGE_BODY: usize = 100;
const KEYED_BODY: usize = 160;

/// Stands in a signature for any argument that can be very many things. No argument is the hole.
fn vast() -> Type {
    Type::of(HOLE)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Context {
    id: u32,
    depth: u8,
}

/// Which of the calls that one instruction can make this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Callee(Obj),
    /// A getter, on the numeric or the other route of a property access.
    Getter(Obj, u8),
    /// The operation's helper, likewise.
    Helper(u8),
    ToKey,
    /// The helper, for a receiver that can be nearly anything.
    Anything,
    /// The helper again, for operands that make it throw.
    Failure,
}

pub struct Instance {
    pub callee: Obj,
    pub function: FuncId,
    pub body: Rc<Body>,
    pub context: Context,
    pub types: SecondaryMap<Value, Type>,
    pub argument_count: CellId,
    pub result: CellId,
    pub live: Vec<bool>,
    pub dirty: BTreeSet<Position>,
    pub dependencies: FxHashMap<Position, Dependencies>,
    /// How often it has been given arguments.
    pub entries: u32,
    pub is_queued: bool,
    pub calls: FxHashMap<(Position, Role), InstanceId>,
    /// Whether it, or a callee in its context, makes an object that the context tells apart.
    pub allocates: bool,
    /// How many calls use it. It is not analysed while none does.
    pub users: u32,
    signature: Option<Signature>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    callee: Obj,
    arguments: SmallVec<[Type; 4]>,
}

/// What tells two calls apart.
#[derive(Clone, Copy, PartialEq)]
enum Exactness {
    Kinds,
    Names,
    /// They prune most of a built-in.
    Constants,
}

#[derive(Default)]
pub struct Clones {
    by_signature: FxHashMap<Signature, SmallVec<[InstanceId; 2]>>,
    shared: FxHashMap<Obj, InstanceId>,
    counts: FxHashMap<FuncId, usize>,
    contexts: FxHashMap<(Context, FuncId, Position), Context>,
}

impl Analysis {
    pub fn shared_instance(&mut self, callee: Obj) -> InstanceId {
        self.clones.shared.get(&callee).copied().unwrap_or_else(|| {
            let instance = self.add_instance(callee, Context::default(), None);
            // Nothing counts its users, so it is never dropped.
            self.instances[instance].users = u32::MAX / 2;
            self.clones.shared.insert(callee, instance);
            instance
        })
    }

    /// The instance for a direct call from the current instruction.
    pub fn choose_instance(&mut self, site: Site, role: Role, callee: Obj, arguments: &Arguments) -> InstanceId {
        let previous = self.instances[site.instance].calls.get(&(site.position, role)).copied();
        let chosen = self.instance_for(site, callee, arguments, previous);
        self.record_call(site, role, chosen)
    }

    /// The instance for an indirect call.
    pub fn choose_shared_instance(&mut self, site: Site, role: Role, callee: Obj) -> InstanceId {
        let shared = self.shared_instance(callee);
        self.record_call(site, role, shared)
    }

    fn record_call(&mut self, site: Site, role: Role, chosen: InstanceId) -> InstanceId {
        self.instances[chosen].users += 1;
        if let Some(previous) = self.instances[site.instance].calls.insert((site.position, role), chosen) {
            self.instances[previous].users -= 1;
        }
        chosen
    }

    fn instance_for(
        &mut self,
        site: Site,
        callee: Obj,
        arguments: &Arguments,
        previous: Option<InstanceId>,
    ) -> InstanceId {
        let function = self.objects[callee].code.expect("only functions are called");
        let body = self.body(function);
        let traits = body.function.traits;
        let mut given = arguments.fixed.iter().chain([&arguments.this]);
        if traits.shared || given.any(|&ty| self.is_saturated(ty)) {
            return self.shared_instance(callee);
        }
        let is_builtin = traits.origin != Origin::User;
        let is_keyed = !is_builtin && body.steps.len() <= KEYED_BODY && self.passes_key(site, arguments);
        let exactness = match is_builtin {
            true if !traits.cold => Exactness::Constants,
            false if is_keyed => Exactness::Names,
            _ => Exactness::Kinds,
        };
        let signature = self.signature(callee, &body, arguments, exactness);
        // All that throw an error with a message share the code that makes it.
        let is_thrower = traits.cold && !signature.arguments.iter().any(|ty| ty.has_object());
        let has_context = is_keyed || is_builtin && !is_thrower && !signature.arguments.contains(&vast());
        let context = if has_context { self.context_below(site) } else { Context::default() };
        let candidates = self.clones.by_signature.get(&signature).map_or(&[][..], |candidates| candidates);
        let in_context = candidates.iter().find(|&&id| self.instances[id].context == context);
        let in_use = candidates.iter().find(|&&id| Some(id) == previous);
        let without_objects = candidates.iter().find(|&&id| !self.instances[id].allocates);
        if let Some(&instance) = in_use.or(in_context).or(without_objects) {
            return instance;
        }
        if let Some(instance) = previous.filter(|&id| self.instances[id].users == 1 && id != site.instance) {
            self.refile(instance, signature);
            return instance;
        }
        let budget = match is_builtin || is_keyed {
            true => (200_000 / body.steps.len()).clamp(8, 4000),
            false => (2400 / body.steps.len()).clamp(2, 48),
        };
        let is_late = self.steps > self.cloning_steps();
        let count = self.clones.counts.entry(function).or_default();
        // Closures of one function are told apart by their shared instances, whatever the budget.
        if *count >= budget || is_late {
            return self.shared_instance(callee);
        }
        *count += 1;
        self.add_instance(callee, context, Some(signature))
    }

    /// Whether the call passes an object and then a constant name, or hands on a name that its caller got so.
    fn passes_key(&self, site: Site, arguments: &Arguments) -> bool {
        let is_name = |&ty: &Type| matches!(self.constant(ty), Some(Datum::String(_)));
        let is_object = |&ty: &Type| ty.has_object() && !ty.has_string();
        let Instance { context, body, .. } = &self.instances[site.instance];
        let is_in_keyed = !context.is_none() && body.function.traits.origin == Origin::User;
        match is_in_keyed {
            true => context.depth < MAX_CONTEXT_DEPTH && arguments.fixed.iter().any(is_name),
            false => arguments.fixed.windows(2).any(|pair| is_object(&pair[0]) && is_name(&pair[1])),
        }
    }

    /// What a call's instance is chosen by.
    fn signature(&mut self, callee: Obj, body: &Body, arguments: &Arguments, exactness: Exactness) -> Signature {
        let function = &body.function;
        let named = function.params().len() - usize::from(function.traits.has_rest);
        let mut types = SmallVec::<[Type; 4]>::new();
        for (index, &param) in function.params()[..named].iter().enumerate().skip(1) {
            if body.is_used(param) {
                types.push(self.argument(arguments, index));
            }
        }
        if function.traits.has_rest {
            types.extend(arguments.fixed.iter().skip(named - IMPLICIT_PARAMS).copied().chain([arguments.more]));
        }
        for ty in &mut types {
            if self.is_vast(*ty) {
                *ty = vast();
            }

            if ty.has_number()
                && !(exactness == Exactness::Constants && ty.numbers.constant().is_some() && ty.is_number())
            {
                (ty.numbers, ty.gaps) = (Range::any(), 0);
            }
            if exactness == Exactness::Kinds {
                *ty = ty.without_strings().with(if ty.has_string() { ANY_NAME } else { 0 });
                *ty = ty.with(if ty.has(BOOLEAN) { BOOLEAN } else { 0 });
                // A flag or a missing argument is not worth a copy of much code, unless it would box a number.
                if body.steps.len() > LARGE_BODY && !ty.has_number() {
                    *ty = ty.with(ODDBALL);
                }
            }
        }
        if function.traits.has_rest || body.counts_arguments {
            types.push(Type::numbers(arguments.count));
        }
        Signature { callee, arguments: types }
    }

    /// After this many evaluations no function is cloned any more. Once a value can be anything, clones gain little.
    fn cloning_steps(&self) -> usize {
        match (self.has_collapsed, self.is_hopeful()) {
            (false, _) => 1_500_000,
            (true, true) => 300_000,
            (true, false) => 0,
        }
    }

    fn context_below(&mut self, site: Site) -> Context {
        let Instance { context, function, .. } = self.instances[site.instance];
        if context.depth == MAX_CONTEXT_DEPTH {
            return context;
        }
        let fresh = Context { id: self.clones.contexts.len() as u32 + 1, depth: context.depth + 1 };
        *self.clones.contexts.entry((context, function, site.position)).or_insert(fresh)
    }

    fn refile(&mut self, instance: InstanceId, signature: Signature) {
        let old = self.instances[instance].signature.replace(signature.clone());
        if let Some(filed) = old.and_then(|old| self.clones.by_signature.get_mut(&old)) {
            filed.retain(|other| *other != instance);
        }
        self.clones.by_signature.entry(signature).or_default().push(instance);
    }

    fn add_instance(&mut self, callee: Obj, context: Context, signature: Option<Signature>) -> InstanceId {
        let function = self.objects[callee].code.expect("only functions are called");
        let body = self.body(function);
        let instance = self.instances.push(Instance {
            callee,
            function,
            context,
            types: SecondaryMap::new(),
            argument_count: self.cells.push(Cell::default()),
            result: self.cells.push(Cell::default()),
            live: vec![false; body.steps.len()],
            dirty: BTreeSet::new(),
            dependencies: FxHashMap::default(),
            entries: 0,
            is_queued: false,
            calls: FxHashMap::default(),
            allocates: false,
            users: 0,
            signature: None,
            body,
        });
        if let Some(signature) = signature {
            self.refile(instance, signature);
        }
        instance
    }
}

impl Context {
    pub fn is_none(self) -> bool {
        self.depth == 0
    }
}
