//! Gathers [`Facts`] from a module whose identifiers are resolved.
//!
//! Every occurrence of a variable is recorded: one in a position that is not listed here escapes.

mod declarations;

use super::Kinds;
use super::facts::{Callable, Facts, Parameter, Place, Shape, Sort, Use};
use crate::{Format, Module, ModuleId};
use swc_atoms::Atom;
use swc_common::{BytePos, Spanned, SyntaxContext};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

/// How deep into an expression its shape is read. The limit keeps long chains linear.
const SHAPE_DEPTH: u32 = 3;
const UNKNOWN: Shape = Shape::Is(Sort::Unknown);
const NUMBER: Shape = Shape::Is(Sort::Number);

pub fn module(facts: &mut Facts, id: ModuleId, module: &Module, unresolved: SyntaxContext) {
    let mut collector = Collector { facts, id, module, unresolved, statement: BytePos(0), enclosing: Vec::new() };
    for item in &module.body {
        collector.statement = item.span_lo();
        item.visit_with(&mut collector);
    }
}

struct Collector<'a> {
    facts: &'a mut Facts,
    id: ModuleId,
    module: &'a Module,
    unresolved: SyntaxContext,
    statement: BytePos,
    /// The functions around this point, and whether each is an arrow.
    enclosing: Vec<(usize, bool)>,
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

    fn is_math(&self, callee: &Expr) -> bool {
        let is_method = |member: &MemberExpr| member.prop.is_ident() && !member.prop.is_ident_with("sumPrecise");
        callee.as_member().is_some_and(|member| self.global(&member.obj) == Some("Math") && is_method(member))
    }

    fn record(&mut self, place: Place, usage: Use) {
        self.facts.uses.entry(place).or_default().push(usage);
    }

    fn define(&mut self, place: Place, shape: Shape) {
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
            Expr::Arrow(arrow) => self.callable(arrow.params.iter(), true, &*arrow.body),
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
        self.callable(function.params.iter().map(|param| &param.pat), false, &function.body)
    }

    fn class(&mut self, class: &Class) -> Shape {
        class.super_class.visit_with(self);
        let constructor = class.body.iter().find_map(ClassMember::as_constructor);
        let params = constructor.iter().flat_map(|one| &one.params).filter_map(|param| Some(&param.as_param()?.pat));
        let index = self.facts.callables.len();
        let shape = self.callable(params, false, constructor.map_or(&None, |constructor| &constructor.body));
        self.facts.callables[index].has_receiver = true;
        // An inherited constructor takes any arguments, and `this` in a field is not that of the function around it.
        self.facts.callables[index].sees_arguments |= constructor.is_none();
        self.enclosing.push((index, false));
        class.body.iter().filter(|member| !member.is_constructor()).for_each(|member| member.visit_with(self));
        self.enclosing.pop();
        shape
    }

    fn callable<'p>(
        &mut self,
        params: impl Iterator<Item = &'p Pat> + Clone,
        is_arrow: bool,
        body: &impl VisitWith<Self>,
    ) -> Shape {
        let parameter = |pattern: &Pat| {
            let target = match pattern {
                Pat::Assign(AssignPat { left: target, .. }) | Pat::Rest(RestPat { arg: target, .. }) => target,
                _ => pattern,
            };
            let variable = target.as_ident().map(|name| name.to_id());
            Parameter { variable, start: target.span_lo(), is_rest: pattern.is_rest() }
        };
        let (module, statement, parameters) = (self.id, self.statement, params.clone().map(parameter).collect());
        let index = self.facts.callables.len();
        self.facts.callables.push(Callable {
            module,
            statement,
            parameters,
            has_receiver: false,
            sees_arguments: false,
        });
        self.enclosing.push((index, is_arrow));
        params.for_each(|param| param.visit_with(self));
        body.visit_with(self);
        self.enclosing.pop();
        Shape::Callable(index)
    }

    /// The function whose `this` and `arguments` are in scope.
    fn owner(&mut self) -> Option<&mut Callable> {
        self.enclosing.iter().rfind(|(_, is_arrow)| !is_arrow).map(|&(index, _)| &mut self.facts.callables[index])
    }

    fn used(&mut self, expr: &Expr, usage: Use) {
        match expr {
            Expr::Paren(inner) => self.used(&inner.expr, usage),
            Expr::Ident(name) => {
                match self.global(expr) {
                    Some("arguments") => self.owner().into_iter().for_each(|owner| owner.sees_arguments = true),
                    Some("eval") => self.enclosing.iter().for_each(|&(index, _)| {
                        self.facts.callables[index].sees_arguments = true;
                    }),
                    _ => {}
                }
                self.record(self.variable(name), usage);
            }
            Expr::This(_) | Expr::MetaProp(_) => self.owner().into_iter().for_each(|owner| owner.has_receiver = true),
            Expr::Member(member) => self.read(member, usage),
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Member(member) => self.read(member, usage),
                OptChainBase::Call(call) => self.call(&call.callee, &call.args),
            },
            Expr::Cond(choice) => {
                self.used(&choice.test, Use::Tested);
                self.used(&choice.cons, usage.clone());
                self.used(&choice.alt, usage);
            }
            Expr::Unary(unary) => match unary.op {
                op!("!") | op!("void") => self.used(&unary.arg, Use::Tested),
                op!("typeof") => self.used(&unary.arg, Use::Inspected),
                op!("delete") => {
                    self.used(unary.arg.as_member().map_or(&unary.arg, |member| &member.obj), Use::Inspected)
                }
                _ => self.used(&unary.arg, Use::Arithmetic(UNKNOWN)),
            },
            Expr::Update(update) => self.update(&update.arg, Use::Arithmetic(UNKNOWN), NUMBER),
            Expr::Bin(binary) => self.binary(binary, usage),
            Expr::Assign(assignment) => self.assignment(assignment, usage),
            Expr::Tpl(template) => template.exprs.iter().for_each(|part| self.used(part, Use::Printed)),
            Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. }) => self.call(callee, args),
            Expr::New(new) => self.call(&new.callee, new.args.as_deref().unwrap_or_default()),
            Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_) => _ = self.assign(&[], expr),
            _ => expr.visit_children_with(self),
        }
    }

    fn read(&mut self, member: &MemberExpr, usage: Use) {
        self.access(member, None);
        self.member_place(member, SHAPE_DEPTH).into_iter().for_each(|place| self.record(place, usage.clone()));
    }

    fn access(&mut self, member: &MemberExpr, stored: Option<Shape>) {
        match &member.prop {
            MemberProp::Ident(name) if stored.is_none() => self.used(&member.obj, Use::Property(name.sym.clone())),
            MemberProp::Computed(key) => {
                self.used(&key.expr, Use::Key(self.shape(&member.obj, SHAPE_DEPTH)));
                self.used(&member.obj, Use::Indexed { key: self.shape(&key.expr, SHAPE_DEPTH), stored });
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
        self.access(member, Some(result));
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
            let is_test = matches!(usage, Use::Tested) && binary.op != op!("??");
            self.record(place, if is_test { Use::Tested } else { self.operand_use(binary.op, &binary.right) });
        }
        self.used(&binary.left, usage.clone());
        self.used(&binary.right, usage);
    }

    fn assignment(&mut self, assignment: &AssignExpr, usage: Use) {
        let (target, value) = (assignment.left.as_simple(), &*assignment.right);
        if let Some(place) = self.place(value, SHAPE_DEPTH).filter(|_| !matches!(usage, Use::Tested)) {
            self.record(place, usage);
        }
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
        self.access(member, Some(stored));
    }

    fn property(&mut self, property: &PropOrSpread, exported_by: Option<ModuleId>) {
        let places = |name: &Atom| {
            let export = exported_by.map(|module| Place::Export(module, name.clone()));
            Vec::from_iter([Place::Field(name.clone())].into_iter().chain(export))
        };
        match property.as_prop().map(|property| &**property) {
            Some(Prop::Shorthand(name)) => _ = self.assign(&places(&name.sym), &Expr::Ident(name.clone())),
            Some(Prop::KeyValue(KeyValueProp { key: PropName::Ident(name), value })) => {
                self.assign(&places(&name.sym), value);
            }
            Some(Prop::Method(MethodProp { key: PropName::Ident(name), function })) => {
                let shape = self.function(function);
                places(&name.sym).into_iter().for_each(|place| self.define(place, shape.clone()));
            }
            _ => property.visit_children_with(self),
        }
    }

    fn call(&mut self, callee: &Expr, args: &[ExprOrSpread]) {
        self.used(callee, Use::Inspected);
        let holder = callee.as_member().and_then(|member| self.global(&member.obj));
        let builtin = match self.global(callee) {
            _ if self.is_math(callee) => Some(Use::Arithmetic(UNKNOWN)),
            Some("Number" | "isNaN" | "isFinite") => Some(Use::Arithmetic(UNKNOWN)),
            Some("String" | "parseInt" | "parseFloat") => Some(Use::Printed),
            Some(name) if name.ends_with("Array") || name == "ArrayBuffer" => Some(Use::Size),
            _ if matches!(holder, Some("Array" | "Object" | "Reflect" | "ArrayBuffer")) => Some(Use::Inspected),
            _ => None,
        };
        let callee = self.place(callee, 0).filter(|_| args.iter().all(|arg| arg.spread.is_none()));
        for (index, arg) in args.iter().enumerate() {
            let passed = || callee.clone().map(|callee| Use::Passed { callee, index });
            let usage = arg.spread.map(|_| Use::Inspected).or_else(|| builtin.clone()).or_else(passed);
            self.used(&arg.expr, usage.unwrap_or(Use::Escapes));
        }
    }

    fn imported(&self, source: &Str, name: Atom) -> Shape {
        let module = self.module.imports.get(&*source.value.to_string_lossy()).copied().flatten();
        module.map_or(UNKNOWN, |module| Shape::Copy(Place::Export(module, name)))
    }

    fn export(&mut self, name: Atom, shape: Shape) {
        // Importers read the variable under other names.
        if let Shape::Copy(place @ Place::Variable(..)) = &shape {
            self.record(place.clone(), Use::Escapes);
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
