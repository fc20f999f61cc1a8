//! The place that stands for an expression in the IR: its operator or its property, so that the operations of
//! `a.b.c + d` each have their own.

use jz_ir::SourceFile;
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{AssignExpr, AssignTarget, BinExpr, Callee, Expr, OptChainBase, SimpleAssignTarget};

pub fn of(expr: &Expr, source: &SourceFile) -> Span {
    let property = |target: &Expr| Some(target.as_member()?.prop.span());
    let inner = match expr {
        Expr::Member(_) => property(expr),
        Expr::OptChain(chain) if let OptChainBase::Member(member) = &*chain.base => Some(member.prop.span()),
        Expr::Call(call) if let Callee::Expr(callee) = &call.callee => property(callee),
        Expr::Update(update) => property(&update.arg),
        Expr::Assign(AssignExpr { left: AssignTarget::Simple(SimpleAssignTarget::Member(member)), .. }) => {
            Some(member.prop.span())
        }
        Expr::Bin(binary) => Some(of_binary(binary, source)),
        _ => None,
    };
    inner.filter(|span| !span.is_dummy()).unwrap_or_else(|| expr.span())
}

pub fn of_binary(binary: &BinExpr, source: &SourceFile) -> Span {
    find(binary.op.as_str(), binary.left.span(), binary.right.span(), source).unwrap_or(binary.span)
}

/// Of the arithmetic in `+=` and its kin.
pub fn of_compound(assignment: &AssignExpr, source: &SourceFile) -> Span {
    find(assignment.op.as_str(), assignment.left.span(), assignment.right.span(), source).unwrap_or(assignment.span)
}

fn find(operator: &str, left: Span, right: Span, source: &SourceFile) -> Option<Span> {
    let offset = |position: BytePos| Some(position.0.checked_sub(source.start.0)? as usize);
    let start = left.hi + BytePos(source.text.get(offset(left.hi)?..offset(right.lo)?)?.find(operator)? as u32);
    Some(Span::new(start, start + BytePos(operator.len() as u32)))
}
