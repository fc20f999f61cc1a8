//! JSON modules. JSON is JavaScript's literal syntax, apart from the key `__proto__`.

use super::{Result, javascript, run, syntax_error};
use jz_ir::SourceFile;
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{ComputedPropName, ExprStmt, ModuleItem, PropName};
use swc_ecma_visit::{VisitMut, VisitMutWith};

pub fn parse(source: &SourceFile) -> Result<Vec<ModuleItem>> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&source.text) {
        let line_start: usize = source.text.split_inclusive('\n').take(error.line().max(1) - 1).map(str::len).sum();
        let offset = source.text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let at = BytePos(source.start.0 + offset as u32);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        return Err(syntax_error(Span::new(at, at), format!("invalid JSON: {cause}")));
    }
    let mut expr = run(source, javascript(), None, |parser| parser.parse_expr())?;
    expr.visit_mut_with(&mut OwnProtoKeys);
    Ok(vec![ModuleItem::Stmt(ExprStmt { span: expr.span(), expr }.into())])
}

/// In a literal, only a computed `__proto__` defines a property.
struct OwnProtoKeys;

impl VisitMut for OwnProtoKeys {
    fn visit_mut_prop_name(&mut self, name: &mut PropName) {
        if let PropName::Str(key) = name
            && key.value == "__proto__"
        {
            *name = PropName::Computed(ComputedPropName { span: key.span, expr: key.clone().into() });
        }
    }
}
