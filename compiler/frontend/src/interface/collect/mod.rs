//! Gathers [`Facts`] from a module whose identifiers are resolved.
//!
//! Every occurrence of a variable is recorded: one in a position that is not listed here escapes.

mod calls;
mod declarations;
mod patterns;

use super::Kinds;
use super::facts::{Callable, Facts, Parameter, Place, Role, Shape, Sort, Then, Use};
use crate::{Format, Module, ModuleId};
use jz_ir::OrderedMap;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::{BytePos, Spanned, SyntaxContext};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

/// How deep into an expression its shape is read. The limit keeps long chains linear.
const SHAPE_DEPTH: u32 = 3;
const UNKNOWN: Shape = Shape::Is(Sort::Unknown);
const NUMBER: Shape = Shape::Is(Sort::Number);

/// The globals through which code can read properties that it does not name.
const REFLECTORS: &[&str] = &["Object", "Reflect", "JSON", "Proxy", "console", "structuredClone", "globalThis"];
/// The properties through which a promise hands over what was thrown.
const REJECTIONS: &[&str] = &["then", "catch", "allSettled", "any"];
/// Built-ins call these while they hold state that an exception must undo.
const GUARDED_METHODS: &[&str] = &["return", "toString", "toLocaleString", "valueOf", "toPrimitive", "join"];

pub fn module(
    facts: &mut Facts,
    id: ModuleId,
    module: &Module,
    hosts: &OrderedMap<ModuleId, Vec<&str>>,
    unresolved: SyntaxContext,
) {
    for &required in module.requires.values().flatten() {
        facts.uses.entry(Place::Export(required, super::NAMESPACE.into())).or_default().push(Use::Escapes);
    }
    let (enclosing, homes, numeric) = (Vec::new(), FxHashMap::default(), calls::numeric_imports(module, hosts));
    let mut collector = Collector { facts, id, module, unresolved, statement: BytePos(0), enclosing, homes, numeric };
    for item in &module.body {
        collector.statement = item.span_lo();
        item.visit_with(&mut collector);
    }
}

/// What a function's syntax says beside its parameters and body.
struct Head {
    mark: BytePos,
    role: Role,
    suspends: bool,
}

struct Collector<'a> {
    facts: &'a mut Facts,
    id: ModuleId,
    module: &'a Module,
    unresolved: SyntaxContext,
    statement: BytePos,
    /// The functions around this point, and whether each is an arrow.
    enclosing: Vec<(usize, bool)>,
    /// The function in which each variable first occurred.
    homes: FxHashMap<Place, Option<usize>>,
    /// The imported functions that are like `Math`'s: a variable, and a property if it is a namespace.
    numeric: Vec<(Id, Option<Atom>)>,
}

impl Collector<'_> {
    fn variable(&self, name: &Ident) -> Place {
        Place::Variable(self.id, name.to_id())
    }

    fn global<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        expr.as_ident().filter(|name| name.ctxt == self.unresolved).map(|name| name.sym.as_str())
    }

    fn is_module_exports(&self, member: &MemberExpr) -> bool {
        self.module.format == Format::CommonJs
            && self.global(&member.obj) == Some("module")
            && member.prop.is_ident_with("exports")
    }

    fn member_place(&self, member: &MemberExpr, depth: u32) -> Option<Place> {
        match &member.prop {
            MemberProp::Ident(name) => Some(Place::Field(name.sym.clone())),
            MemberProp::PrivateName(name) => Some(Place::Field(name.name.clone())),
            MemberProp::Computed(_) => Some(Place::Element(self.place(&member.obj, depth.checked_sub(1)?)?.into())),
        }
    }

    fn place(&self, expr: &Expr, depth: u32) -> Option<Place> {
        match expr.unwrap_parens() {
            Expr::Ident(name) => Some(self.variable(name)),
            Expr::Member(member) => self.member_place(member, depth),
            _ => None,
        }
    }

    fn shape(&self, expr: &Expr, depth: u32) -> Shape {
        let inner = |expr| if depth == 0 { UNKNOWN } else { self.shape(expr, depth - 1) };
        Shape::Is(match expr.unwrap_parens() {
            _ if expr.is_null() || self.global(expr) == Some("undefined") => Sort::Nullish,
            Expr::Ident(name) => return Shape::Copy(self.variable(name)),
            Expr::Lit(Lit::Num(_)) | Expr::Update(_) => Sort::Number,
            Expr::Lit(Lit::BigInt(_)) => Sort::BigInt,
            Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) | Expr::Unary(UnaryExpr { op: op!("typeof"), .. }) => Sort::String,
            Expr::Array(_) => Sort::List,
            Expr::New(new) if self.global(&new.callee).is_some_and(|name| name.ends_with("Array")) => Sort::List,
            Expr::Member(member) if member.prop.is_ident_with("length") => Sort::LikelyNumber,
            Expr::Call(call) if call.callee.as_expr().is_some_and(|callee| self.is_math(callee)) => Sort::Number,
            Expr::Unary(unary) if matches!(unary.op, op!(unary, "-") | op!(unary, "+") | op!("~")) => {
                numeric_result(&[inner(&unary.arg)])
            }
            Expr::Bin(sum) if sum.op == op!(bin, "+") => {
                return Shape::Sum([inner(&sum.left), inner(&sum.right)].into());
            }
            Expr::Bin(binary) if is_arithmetic(binary.op) => {
                numeric_result(&[inner(&binary.left), inner(&binary.right)])
            }
            _ => Sort::Unknown,
        })
    }

    fn record(&mut self, place: Place, usage: Use) {
        if let Use::Checked(then) = usage {
            self.record(place.clone(), Use::Tested);
            return self.record(place, Use::clone(&then));
        }
        self.note(&place);
        if let Use::AllOf(uses) = &usage {
            return uses.iter().for_each(|usage| self.record(place.clone(), usage.clone()));
        }
        self.facts.uses.entry(place).or_default().push(usage);
    }

    /// Notes what an occurrence of a place here implies.
    fn note(&mut self, place: &Place) {
        let here = self.enclosing.last().map(|&(index, _)| index);
        let is_captured = match place {
            Place::Variable(..) => *self.homes.entry(place.clone()).or_insert(here) != here,
            Place::This(owner) => Some(*owner) != here,
            Place::Field(name) => {
                self.facts.catches |= GUARDED_METHODS.contains(&&**name);
                if REJECTIONS.contains(&&**name) {
                    self.facts.catches = true;
                    self.record(Place::Caught, Use::Escapes);
                }
                return;
            }
            _ => return,
        };
        if is_captured || here.is_none_or(|index| self.facts.callables[index].suspends) {
            self.facts.captured.insert(place.clone());
        }
    }

    fn define(&mut self, place: Place, shape: Shape) {
        self.note(&place);
        if let Shape::Callable(index) = shape {
            self.facts.callables[index].holders.push(place.clone());
        }
        // An undeclared variable is a property of the global object.
        if matches!(&place, Place::Variable(_, (_, context)) if *context == self.unresolved) {
            self.record(place.clone(), Use::Escapes);
        }
        self.facts.values.entry(place).or_default().push(shape);
    }

    /// Visits an expression whose value is stored in `places`, and returns its shape.
    fn assign(&mut self, places: &[Place], value: &Expr) -> Shape {
        let shape = match value.unwrap_parens() {
            Expr::Fn(FnExpr { ident, function }) => {
                let shape = self.function(function);
                ident.iter().for_each(|name| self.define(self.variable(name), shape.clone()));
                shape
            }
            Expr::Arrow(arrow) => {
                let head = Head { mark: arrow.span.lo, role: Role::Arrow, suspends: arrow.is_async };
                self.callable(head, arrow.params.iter(), &*arrow.body)
            }
            Expr::Class(class) => self.class(&class.class),
            _ => {
                self.used(value, places.first().cloned().map_or(Use::Escapes, Use::Copied));
                self.shape(value, SHAPE_DEPTH)
            }
        };
        places.iter().for_each(|place| self.define(place.clone(), shape.clone()));
        shape
    }

    fn function(&mut self, function: &Function) -> Shape {
        let suspends = function.is_async || function.is_generator;
        let head = Head { mark: function.span.hi, role: Role::Function, suspends };
        self.callable(head, function.params.iter().map(|param| &param.pat), &function.body)
    }

    /// Says what the `this` of a function that was just visited is.
    fn cast(&mut self, shape: &Shape, role: Role) {
        if let Shape::Callable(index) = *shape
            && self.facts.callables[index].role == Role::Function
        {
            self.facts.callables[index].role = role;
        }
    }

    fn class(&mut self, class: &Class) -> Shape {
        class.super_class.visit_with(self);
        let constructor = class.body.iter().find_map(ClassMember::as_constructor);
        let params = constructor.iter().flat_map(|one| &one.params).filter_map(|param| Some(&param.as_param()?.pat));
        let index = self.facts.callables.len();
        let head = Head { mark: class.span.hi, role: Role::Class, suspends: false };
        self.statement = constructor.map_or(self.statement, |constructor| constructor.span.lo);
        let shape = self.callable(head, params, constructor.map_or(&None, |constructor| &constructor.body));
        self.facts.callables[index].has_receiver = true;
        // An inherited constructor takes any arguments, and `this` in a field is not that of the function around it.
        self.facts.callables[index].sees_arguments |= constructor.is_none() && class.super_class.is_some();
        self.enclosing.push((index, false));
        class.body.iter().filter(|member| !member.is_constructor()).for_each(|member| member.visit_with(self));
        self.enclosing.pop();
        shape
    }

    fn callable<'p>(
        &mut self,
        Head { mark, role, suspends }: Head,
        params: impl Iterator<Item = &'p Pat> + Clone,
        body: &impl VisitWith<Self>,
    ) -> Shape {
        let parameter = |pattern: &Pat| {
            let target = match pattern {
                Pat::Assign(AssignPat { left: target, .. }) | Pat::Rest(RestPat { arg: target, .. }) => target,
                _ => pattern,
            };
            let variable = target.as_ident().map(|name| name.to_id());
            Parameter {
                variable,
                usage: self.pattern_use(pattern),
                start: target.span_lo(),
                is_rest: pattern.is_rest(),
            }
        };
        let (module, statement, parameters) = (self.id, self.statement, params.clone().map(parameter).collect());
        let index = self.facts.callables.len();
        self.facts.callables.push(Callable {
            module,
            statement,
            mark,
            role,
            suspends,
            holders: Vec::new(),
            parameters,
            has_receiver: false,
            sees_arguments: false,
        });
        self.facts.catches |= suspends;
        self.enclosing.push((index, role == Role::Arrow));
        params.for_each(|param| param.visit_with(self));
        body.visit_with(self);
        self.enclosing.pop();
        Shape::Callable(index)
    }

    /// The function whose `this` and `arguments` are in scope.
    fn owner(&self) -> Option<usize> {
        self.enclosing.iter().rfind(|(_, is_arrow)| !is_arrow).map(|&(index, _)| index)
    }

    fn returned(&mut self, result: &Expr) {
        self.used(result, self.enclosing.last().map_or(Use::Escapes, |&(index, _)| Use::Returned(index)));
    }

    fn used(&mut self, expr: &Expr, usage: Use) {
        match expr {
            Expr::Paren(inner) => self.used(&inner.expr, usage),
            Expr::Ident(name) => {
                match self.global(expr) {
                    Some("arguments") => {
                        self.owner().into_iter().for_each(|owner| self.facts.callables[owner].sees_arguments = true)
                    }
                    Some("eval" | "Function") => {
                        self.enclosing
                            .iter()
                            .for_each(|&(index, _)| self.facts.callables[index].sees_arguments |= name.sym == "eval");
                        (self.facts.evaluates, self.facts.reflects, self.facts.catches) = (true, true, true);
                    }
                    Some("Promise" | "DisposableStack" | "Iterator") => self.facts.catches = true,
                    Some(name) => self.facts.reflects |= REFLECTORS.contains(&name),
                    None => {}
                }
                self.record(self.variable(name), usage);
            }
            Expr::This(_) | Expr::MetaProp(_) => {
                if let Some(owner) = self.owner() {
                    self.facts.callables[owner].has_receiver = true;
                    self.record(Place::This(owner), usage);
                }
            }
            Expr::SuperProp(access) => {
                self.used(&ThisExpr { span: access.span }.into(), Use::Escapes);
                match &access.prop {
                    SuperProp::Ident(name) => self.record(Place::Field(name.sym.clone()), Use::Escapes),
                    SuperProp::Computed(_) => self.facts.reflects = true,
                }
                access.visit_children_with(self);
            }
            Expr::Yield(yielded) => {
                self.record(Place::Resumed, if yielded.delegate { Use::Escapes } else { usage });
                yielded.visit_children_with(self);
            }
            Expr::Member(member) => self.read(member, usage),
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Member(member) => self.read(member, usage),
                OptChainBase::Call(call) => self.call(&call.callee, &call.args, usage),
            },
            Expr::Cond(choice) => {
                self.used(&choice.test, Use::Tested);
                self.used(&choice.cons, usage.clone());
                self.used(&choice.alt, usage);
            }
            Expr::Unary(unary) => match unary.op {
                op!("!") | op!("void") => self.used(&unary.arg, Use::Tested),
                op!("typeof") => self.used(&unary.arg, Use::Typed),
                op!("delete") => {
                    self.used(unary.arg.as_member().map_or(&unary.arg, |member| &member.obj), Use::Inspected)
                }
                op!(unary, "+") => self.used(&unary.arg, Use::Arithmetic(NUMBER)),
                _ => self.used(&unary.arg, Use::Arithmetic(UNKNOWN)),
            },
            Expr::Update(update) => self.update(&update.arg, Use::Arithmetic(UNKNOWN), NUMBER),
            Expr::Bin(binary) => self.binary(binary, usage),
            Expr::Assign(assignment) => self.assignment(assignment, usage),
            Expr::Tpl(template) => template.exprs.iter().for_each(|part| self.used(part, Use::Printed)),
            Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) => self.call(callee, args, usage),
            Expr::Call(CallExpr { callee: Callee::Import(_), .. }) => {
                self.facts.evaluates = true;
                expr.visit_children_with(self);
            }
            Expr::New(new) => self.call(&new.callee, new.args.as_deref().unwrap_or_default(), usage),
            Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_) => _ = self.assign(&[], expr),
            _ => expr.visit_children_with(self),
        }
    }

    fn read(&mut self, member: &MemberExpr, usage: Use) {
        self.access(member, None, Some(usage.clone().then()));
        self.member_place(member, SHAPE_DEPTH).into_iter().for_each(|place| self.record(place, usage.clone()));
    }

    fn access(&mut self, member: &MemberExpr, stored: Option<Shape>, then: Option<Then>) {
        self.facts.extends_builtins |= member.prop.is_ident_with("prototype") && self.global(&member.obj).is_some();
        match (&member.prop, then) {
            (MemberProp::Ident(name), Some(then)) if stored.is_none() => {
                self.used(&member.obj, Use::Property(name.sym.clone(), then));
            }
            (MemberProp::Ident(name), then) => self.used(&member.obj, Use::Written(name.sym.clone(), then)),
            (MemberProp::Computed(computed), then) => {
                let key = self.shape(&computed.expr, SHAPE_DEPTH);
                self.facts.keys.push(key.clone());
                self.used(&computed.expr, Use::Key(self.shape(&member.obj, SHAPE_DEPTH)));
                self.used(&member.obj, Use::Indexed { key, stored, then });
            }
            _ => self.used(&member.obj, Use::Inspected),
        }
    }

    /// Visits a target that is read, used, and then given a value of that shape.
    fn update(&mut self, target: &Expr, usage: Use, result: Shape) {
        match target.unwrap_parens() {
            Expr::Member(member) => self.update_member(member, usage, result),
            Expr::Ident(name) => {
                self.record(self.variable(name), usage);
                self.define(self.variable(name), result);
            }
            other => other.visit_with(self),
        }
    }

    fn update_member(&mut self, member: &MemberExpr, usage: Use, result: Shape) {
        self.access(member, Some(result), Some(usage.clone().then()));
        self.member_place(member, SHAPE_DEPTH).into_iter().for_each(|place| self.record(place, usage.clone()));
    }

    fn operand_use(&self, op: BinaryOp, other: &Expr) -> Use {
        let shape = self.shape(other, SHAPE_DEPTH);
        let is_nullish = other.is_null() || self.global(other) == Some("undefined");
        match op {
            op!(bin, "+") => Use::Added(shape),
            op!("<") | op!("<=") | op!(">") | op!(">=") => Use::Ordered(shape),
            op!("===") | op!("!==") if other.is_null() => Use::Defaulted(Kinds::NULL),
            op!("===") | op!("!==") if is_nullish => Use::Defaulted(Kinds::UNDEFINED),
            op!("==") | op!("!=") if is_nullish => Use::Defaulted(Kinds::UNDEFINED | Kinds::NULL),
            op!("===") | op!("!==") | op!("==") | op!("!=") => Use::Equated(shape),
            op!("??") | op!("||") => Use::Defaulted(Kinds::UNDEFINED | Kinds::NULL),
            op!("&&") => Use::Tested,
            op!("instanceof") if self.global(other).is_some_and(|name| name.ends_with("Error")) => Use::Typed,
            op!("in") | op!("instanceof") => Use::Inspected,
            _ => Use::Arithmetic(shape),
        }
    }

    fn binary(&mut self, binary: &BinExpr, usage: Use) {
        if !binary.op.may_short_circuit() {
            self.used(&binary.left, self.operand_use(binary.op, &binary.right));
            return self.used(&binary.right, self.operand_use(binary.op, &binary.left));
        }
        if let Some(place) = self.place(&binary.left, SHAPE_DEPTH) {
            let is_test = matches!(usage, Use::Tested | Use::Discarded) && binary.op != op!("??");
            self.record(place, if is_test { Use::Tested } else { self.operand_use(binary.op, &binary.right) });
        }
        self.used(&binary.left, Use::Checked(usage.clone().then()));
        self.used(&binary.right, usage);
    }

    fn assignment(&mut self, assignment: &AssignExpr, usage: Use) {
        let (target, value) = (assignment.left.as_simple(), &*assignment.right);
        if let Some(place) = self.place(value, SHAPE_DEPTH).filter(|_| !matches!(usage, Use::Tested | Use::Discarded)) {
            self.record(place, usage.clone());
        }
        // The expression's value is the target's too.
        let place = match target.filter(|_| assignment.op == op!("=") && !matches!(usage, Use::Discarded)) {
            Some(SimpleAssignTarget::Ident(name)) => Some(self.variable(name)),
            Some(SimpleAssignTarget::Member(member)) => self.member_place(member, SHAPE_DEPTH),
            _ => None,
        };
        place.into_iter().for_each(|place| self.record(place, usage.clone()));
        match (assignment.op.to_update(), target) {
            (None, Some(SimpleAssignTarget::Ident(name))) => _ = self.assign(&[self.variable(name)], value),
            (None, Some(SimpleAssignTarget::Member(member))) => self.store(member, value),
            (Some(op), Some(SimpleAssignTarget::Ident(name))) if !op.may_short_circuit() => {
                let (before, operand) = (Expr::Ident(name.id.clone()), self.shape(value, SHAPE_DEPTH));
                let result = match op {
                    op!(bin, "+") => Shape::Sum([self.shape(&before, 0), operand].into()),
                    _ => Shape::Is(numeric_result(&[operand])),
                };
                self.update(&before, self.operand_use(op, value), result);
                self.used(value, self.operand_use(op, &before));
            }
            (Some(op), Some(SimpleAssignTarget::Member(member))) if !op.may_short_circuit() => {
                self.update_member(member, self.operand_use(op, value), UNKNOWN);
                self.used(value, self.operand_use(op, &Expr::default()));
            }
            (Some(op), Some(SimpleAssignTarget::Ident(name))) => {
                self.record(self.variable(name), self.operand_use(op, value));
                self.record(self.variable(name), Use::Escapes);
                self.assign(&[self.variable(name)], value);
            }
            _ => {
                assignment.left.visit_with(self);
                self.used(value, if target.is_none() { Use::Inspected } else { Use::Escapes });
            }
        }
    }

    fn store(&mut self, member: &MemberExpr, value: &Expr) {
        let id = self.id;
        let is_exports = self.module.format == Format::CommonJs && self.global(&member.obj) == Some("exports")
            || member.obj.as_member().is_some_and(|object| self.is_module_exports(object));
        let mut places = Vec::from_iter(self.member_place(member, SHAPE_DEPTH));
        match (&member.prop, value) {
            (_, Expr::Object(object)) if self.is_module_exports(member) => {
                return object.props.iter().for_each(|prop| self.property(prop, Some(id)));
            }
            _ if self.is_module_exports(member) => places.push(Place::Export(id, "default".into())),
            // Compilers to CommonJS first set each export to `void 0`.
            (_, Expr::Assign(_) | Expr::Unary(UnaryExpr { op: op!("void"), .. })) => {}
            (MemberProp::Ident(name), _) if is_exports => places.push(Place::Export(id, name.sym.clone())),
            _ => {}
        }
        let stored = self.assign(&places, value);
        let is_inherited = member.obj.as_member().is_some_and(|object| object.prop.is_ident_with("prototype"));
        self.cast(&stored, if is_inherited { Role::Method } else { Role::Property });
        self.access(member, Some(stored), None);
    }

    fn property(&mut self, property: &PropOrSpread, exported_by: Option<ModuleId>) {
        let places = |name: &Atom| {
            let export = exported_by.map(|module| Place::Export(module, name.clone()));
            Vec::from_iter([Place::Field(name.clone())].into_iter().chain(export))
        };
        match property.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(name)) => _ = self.assign(&places(&name.sym), &Expr::Ident(name.clone())),
            Some(Prop::KeyValue(KeyValueProp { key: PropName::Ident(name), value })) => {
                let shape = self.assign(&places(&name.sym), value);
                self.cast(&shape, Role::Property);
            }
            Some(Prop::Method(MethodProp { key: PropName::Ident(name), function })) => {
                self.statement = property.span_lo();
                let shape = self.function(function);
                self.cast(&shape, Role::Property);
                places(&name.sym).into_iter().for_each(|place| self.define(place, shape.clone()));
            }
            _ => {
                let first = self.facts.callables.len();
                self.facts.reflects |= property.is_spread();
                property.visit_children_with(self);
                if first < self.facts.callables.len() {
                    self.cast(&Shape::Callable(first), Role::Property);
                }
            }
        }
    }

    fn imported(&self, source: &Str, name: Atom) -> Shape {
        let module = self.module.imports.get(&*source.value.to_string_lossy()).copied().flatten();
        module.map_or(UNKNOWN, |module| Shape::Copy(Place::Export(module, name)))
    }

    fn export(&mut self, name: Atom, shape: Shape) {
        if let Shape::Copy(place) = &shape {
            self.record(place.clone(), Use::Exported(self.id, name.clone()));
        }
        self.define(Place::Export(self.id, name), shape);
    }
}

fn is_arithmetic(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Sub | Mul | Div | Mod | Exp | BitAnd | BitOr | BitXor | LShift | RShift | ZeroFillRShift)
}

fn numeric_result(operands: &[Shape]) -> Sort {
    if operands.iter().any(|operand| matches!(operand, Shape::Is(Sort::BigInt))) { Sort::BigInt } else { Sort::Number }
}
