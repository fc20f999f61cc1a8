//! Questions about syntax that both the scope analysis and the lowering ask.

use swc_ecma_ast::*;

/// What a function runs after binding its parameters.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
    /// The fields of a class, or its static fields and blocks.
    Fields(&'a Class, bool),
    /// That of a constructor which the class does not spell out.
    Implicit,
}

impl<'a> Body<'a> {
    pub fn of_arrow(arrow: &'a ArrowExpr) -> Self {
        match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Self::Statements(&body.stmts),
            ArrowFunctionBody::Expr(expr) => Self::Expression(expr),
        }
    }
}

pub fn unparenthesized(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(inner) = expr {
        expr = &inner.expr;
    }
    expr
}

/// The directive prologue, as it is spelled.
pub fn directives<'a>(body: impl IntoIterator<Item = &'a Stmt>) -> impl Iterator<Item = &'a str> {
    body.into_iter().map_while(|statement| {
        let raw = statement.as_expr()?.expr.as_lit()?.as_str()?.raw.as_ref()?;
        raw.get(1..raw.len() - 1)
    })
}

/// The function that a statement declares, under any labels.
pub fn declared_function(mut statement: &Stmt) -> Option<&FnDecl> {
    while let Stmt::Labeled(labeled) = statement {
        statement = &labeled.body;
    }
    statement.as_decl()?.as_fn_decl()
}

pub fn method_of(property: &Prop) -> Option<(&PropName, &Function, MethodKind)> {
    match property {
        Prop::Method(method) => Some((&method.key, &method.function, MethodKind::Method)),
        Prop::Getter(getter) => Some((&getter.key, &getter.function, MethodKind::Getter)),
        Prop::Setter(setter) => Some((&setter.key, &setter.function, MethodKind::Setter)),
        _ => None,
    }
}

pub fn constructor_of(class: &Class) -> Option<&Constructor> {
    class.body.iter().find_map(ClassMember::as_constructor)
}

pub fn constructor_parts(constructor: Option<&Constructor>) -> (Vec<&Pat>, Body<'_>) {
    let Some(Constructor { params, body: Some(body), .. }) = constructor else { return (Vec::new(), Body::Implicit) };
    (params.iter().filter_map(|param| Some(&param.as_param()?.pat)).collect(), Body::Statements(&body.stmts))
}

/// Calls `each` on the names that a binding pattern declares.
pub fn bound_names<'a>(pattern: &'a Pat, each: &mut impl FnMut(&'a Ident)) {
    match pattern {
        Pat::Ident(name) => each(&name.id),
        Pat::Array(array) => array.elems.iter().flatten().for_each(|element| bound_names(element, each)),
        Pat::Rest(RestPat { arg: inner, .. }) | Pat::Assign(AssignPat { left: inner, .. }) => bound_names(inner, each),
        Pat::Object(object) => object.props.iter().for_each(|property| match property {
            ObjectPatProp::KeyValue(property) => bound_names(&property.value, each),
            ObjectPatProp::Assign(property) => each(&property.key.id),
            ObjectPatProp::Rest(rest) => bound_names(&rest.arg, each),
        }),
        Pat::Expr(_) | Pat::Invalid(_) => {}
    }
}

/// Which argument is `arguments`, in `f.apply(receiver, arguments)` or `slice.call(arguments, start)`.
pub fn forwarded_arguments(call: &CallExpr) -> Option<usize> {
    let callee = call.callee.as_expr()?.as_member()?;
    let index = match (&*callee.prop.as_ident()?.sym, call.args.len()) {
        ("apply", 2) => 1,
        ("call", 1 | 2) => 0,
        _ => return None,
    };
    let spreads = call.args.iter().any(|arg| arg.spread.is_some());
    (!spreads && call.args[index].expr.is_ident_ref_to("arguments")).then_some(index)
}
