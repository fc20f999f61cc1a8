//! What remarks need of the syntax: the extent of the expression at each position, its operands, and the loops.

use crate::{Format, Graph, focus, pos};
use jz_ir::{Pos, SourceFile};
use rustc_hash::FxHashMap;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

pub type Extent = (Pos, Pos);

/// Nodes of different sorts can share a position, as a method's call and the read of it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    /// The object and the key.
    Access,
    /// The arguments. `new` is one too.
    Call,
    /// The one or two operands.
    Operator,
    /// The value.
    Store,
    /// The parameters.
    Function,
    /// An object, an array, a template or a regular expression.
    Literal,
}

pub struct Node {
    pub extent: Extent,
    pub operands: Vec<Extent>,
}

pub struct Loop {
    pub extent: Extent,
    /// All of it but the body.
    pub head: Extent,
    /// Whether its head decides when it ends.
    pub is_tested: bool,
}

#[derive(Default)]
pub struct Outline {
    nodes: FxHashMap<(Pos, Sort), Node>,
    /// In order of their starts.
    pub loops: Vec<Loop>,
    /// The string literals, by their values.
    pub strings: FxHashMap<String, Vec<Extent>>,
    /// Where each variable or property of a name is given a value.
    pub stores: FxHashMap<String, Vec<Pos>>,
}

impl Outline {
    pub fn new(graph: &Graph) -> Self {
        let mut outline = Self::default();
        for module in graph.modules.values().filter(|module| module.format != Format::Json) {
            module.body.visit_with(&mut Outliner { outline: &mut outline, source: &module.source });
        }
        outline.loops.sort_by_key(|found| found.extent.0);
        outline
    }

    pub fn node(&self, at: Pos, sort: Sort) -> Option<&Node> {
        self.nodes.get(&(at, sort))
    }
}

fn extent(span: Span) -> Extent {
    (pos(span.lo), pos(span.hi))
}

struct Outliner<'a> {
    outline: &'a mut Outline,
    source: &'a SourceFile,
}

impl Outliner<'_> {
    fn add(&mut self, at: Span, sort: Sort, whole: Span, operands: impl IntoIterator<Item = Span>) {
        let node = Node { extent: extent(whole), operands: operands.into_iter().map(extent).collect() };
        self.outline.nodes.insert((pos(at.lo), sort), node);
    }

    fn add_store(&mut self, at: Span, name: Option<&str>, whole: Span, value: &Expr) {
        self.add(at, Sort::Store, whole, [value.span()]);
        name.into_iter().for_each(|name| self.outline.stores.entry(name.into()).or_default().push(pos(at.lo)));
    }
}

impl Visit for Outliner<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let (at, whole) = (focus::of(expr, self.source), expr.span());
        match expr {
            Expr::Call(call) => self.add(at, Sort::Call, whole, call.args.iter().map(Spanned::span)),
            Expr::New(new) => self.add(at, Sort::Call, whole, new.args.iter().flatten().map(Spanned::span)),
            Expr::Bin(binary) => self.add(at, Sort::Operator, whole, [binary.left.span(), binary.right.span()]),
            Expr::Unary(UnaryExpr { arg, .. }) | Expr::Update(UpdateExpr { arg, .. }) => {
                self.add(at, Sort::Operator, whole, [arg.span()]);
            }
            Expr::Assign(assignment) => {
                let name = match assignment.left.as_simple() {
                    Some(SimpleAssignTarget::Ident(name)) => Some(name.sym.as_str()),
                    Some(SimpleAssignTarget::Member(member)) => member.prop.as_ident().map(|name| name.sym.as_str()),
                    _ => None,
                };
                self.add_store(at, name, whole, &assignment.right);
                let operands = [assignment.left.span(), assignment.right.span()];
                self.add(focus::of_compound(assignment, self.source), Sort::Operator, whole, operands);
            }
            Expr::Arrow(arrow) => self.add(at, Sort::Function, whole, arrow.params.iter().map(Spanned::span)),
            Expr::Object(_) | Expr::Array(_) | Expr::Tpl(_) | Expr::Lit(Lit::Regex(_)) => {
                self.add(at, Sort::Literal, whole, []);
            }
            Expr::Lit(Lit::Str(string)) if let Some(text) = string.value.as_str() => {
                self.outline.strings.entry(text.into()).or_default().push(extent(whole));
            }
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        let key = member.prop.as_computed().map_or(member.prop.span(), |key| key.expr.span());
        self.add(member.prop.span(), Sort::Access, member.span, [member.obj.span(), key]);
        member.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.add(function.span, Sort::Function, function.span, function.params.iter().map(Spanned::span));
        function.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        if let (Pat::Ident(name), Some(value)) = (&declarator.name, &declarator.init) {
            self.add_store(name.span, Some(&name.sym), declarator.span, value);
        }
        declarator.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, property: &KeyValueProp) {
        let name = property.key.as_ident().map(|name| name.sym.as_str());
        self.add_store(property.span(), name, property.span(), &property.value);
        property.visit_children_with(self);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let found = match statement {
            Stmt::For(head) => Some((&head.body, head.test.is_some())),
            Stmt::While(head) => Some((&head.body, !head.test.is_lit())),
            Stmt::DoWhile(head) => Some((&head.body, false)),
            Stmt::ForIn(ForInStmt { body, .. }) | Stmt::ForOf(ForOfStmt { body, .. }) => Some((body, true)),
            _ => None,
        };
        if let Some((body, is_tested)) = found {
            let extent = extent(statement.span());
            self.outline.loops.push(Loop { extent, head: (extent.0, pos(body.span_lo())), is_tested });
        }
        statement.visit_children_with(self);
    }
}
