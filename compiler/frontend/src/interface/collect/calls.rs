//! The facts that calls give.

use super::{Collector, NUMBER, UNKNOWN};
use crate::interface::facts::Use;
use crate::{Module, ModuleId};
use jz_ir::OrderedMap;
use swc_atoms::Atom;
use swc_ecma_ast::*;

/// Imports are hoisted, so they are found before the rest is visited.
pub fn numeric_imports(module: &Module, hosts: &OrderedMap<ModuleId, Vec<&str>>) -> Vec<(Id, Option<Atom>)> {
    let mut found = Vec::new();
    for import in module.body.iter().filter_map(|item| item.as_module_decl()?.as_import()) {
        let target = module.imports.get(&*import.src.value.to_string_lossy()).copied().flatten();
        let Some(names) = target.and_then(|target| hosts.get(&target)) else { continue };
        for specifier in &import.specifiers {
            let local = specifier.local();
            if let ImportSpecifier::Named(named) = specifier {
                let name = named.imported.as_ref().map_or(local.sym.clone(), |name| name.atom().into_owned());
                found.extend(names.contains(&&*name).then(|| (local.to_id(), None)));
            } else {
                found.extend(names.iter().map(|&name| (local.to_id(), Some(name.into()))));
            }
        }
    }
    found
}

impl Collector<'_> {
    /// Whether it converts each argument to a number, and returns one.
    pub(super) fn is_math(&self, callee: &Expr) -> bool {
        let (holder, name) = match callee {
            Expr::Member(MemberExpr { obj, prop: MemberProp::Ident(name), .. }) => (&**obj, Some(&name.sym)),
            _ => (callee, None),
        };
        let is_imported = |variable: &Ident| {
            self.numeric.iter().any(|(id, member)| member.as_ref() == name && *id == variable.to_id())
        };
        self.global(holder) == Some("Math") && name.is_some_and(|name| name != "sumPrecise")
            || holder.as_ident().is_some_and(is_imported)
    }

    pub(super) fn call(&mut self, callee: &Expr, args: &[ExprOrSpread], usage: Use) {
        self.used(callee, Use::Called(usage.then()));
        let member = callee.as_member().or_else(|| callee.as_opt_chain()?.base.as_member());
        if let Some(MemberExpr { obj, prop: MemberProp::Ident(name), .. }) = member
            && obj.is_this()
        {
            self.facts.own_calls.insert(name.sym.clone());
        }
        let holder = member.and_then(|member| self.global(&member.obj));
        let builtin = match self.global(callee) {
            _ if self.is_math(callee) => Some(Use::Arithmetic(NUMBER)),
            Some("Number" | "isNaN" | "isFinite") => Some(Use::Arithmetic(UNKNOWN)),
            Some("parseInt" | "parseFloat") if args.len() == 1 => Some(Use::Printed),
            // These take a symbol, or a radix, so they do more than print.
            Some("String" | "parseInt" | "parseFloat") => Some(Use::Checked(Use::Printed.then())),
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
}
