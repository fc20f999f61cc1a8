//! Unary and binary operators. Type tests and logic become tests and branches, which inference narrows on.

use super::Lowerer;
use super::scopes::Private;
use super::syntax::unparenthesized;
use jz_ir::{Binary, Block, Datum, Edge, Generic, Test, Unary, Value};
use swc_ecma_ast::*;

impl Lowerer<'_> {
    /// Branches on an expression. The caller switches to another block.
    pub fn condition(&mut self, expr: &Expr, if_true: Block, if_false: Block) {
        let (value, is_negated) = match unparenthesized(expr) {
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) => return self.condition(arg, if_false, if_true),
            Expr::Bin(BinExpr { op: op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right, .. }) => {
                let undecided = self.block();
                if *op == BinaryOp::LogicalAnd {
                    self.condition(left, undecided, if_false);
                } else {
                    self.condition(left, if_true, undecided);
                }
                self.switch_to(undecided);
                return self.condition(right, if_true, if_false);
            }
            Expr::Seq(sequence) if let Some((last, others)) = sequence.exprs.split_last() => {
                others.iter().for_each(|expr| self.effect(expr));
                return self.condition(last, if_true, if_false);
            }
            Expr::Bin(binary) => {
                self.at(crate::focus::of_binary(binary, self.source()), |this| this.comparison(binary))
            }
            other => (self.expr(other), false),
        };
        if is_negated {
            self.branch(value, if_false, if_true);
        } else {
            self.branch(value, if_true, if_false);
        }
    }

    /// `a && b` or `a || b` as a statement.
    pub fn logical_effect(&mut self, expr: &Expr) {
        let Expr::Bin(BinExpr { op, left, right, .. }) = expr else { return };
        let (undecided, after) = (self.block(), self.block());
        if *op == BinaryOp::LogicalAnd {
            self.condition(left, undecided, after);
        } else {
            self.condition(left, after, undecided);
        }
        self.switch_to(undecided);
        self.effect(right);
        self.enter(after, &[]);
    }

    pub fn unary_expr(&mut self, unary: &UnaryExpr) -> Value {
        let operator = match unary.op {
            UnaryOp::Delete => return self.delete_expr(&unary.arg),
            UnaryOp::Void => {
                self.effect(&unary.arg);
                return self.undefined();
            }
            UnaryOp::TypeOf => {
                let operand = self.typeof_operand(&unary.arg);
                return self.unary(Unary::TypeOf, operand);
            }
            UnaryOp::Minus => Unary::Negate,
            UnaryOp::Plus => Unary::ToNumber,
            UnaryOp::Bang => Unary::Not,
            UnaryOp::Tilde => Unary::BitNot,
        };
        let operand = self.expr(&unary.arg);
        match (operator, self.constant_of(operand)) {
            (Unary::Negate, Some(Datum::Number(number))) => self.number(-number.get()),
            (Unary::Not, Some(Datum::Number(number))) => self.boolean(number.get() == 0.0 || number.get().is_nan()),
            _ => self.unary(operator, operand),
        }
    }

    pub fn typeof_operand(&mut self, operand: &Expr) -> Value {
        let Expr::Ident(ident) = unparenthesized(operand) else { return self.expr(operand) };
        let reference = self.name_reference(ident);
        self.get_name(reference, true)
    }

    pub fn binary_expr(&mut self, binary: &BinExpr) -> Value {
        match self.comparison(binary) {
            (value, true) => self.unary(Unary::Not, value),
            (value, false) => value,
        }
    }

    /// Any binary expression: a value, and whether the result is its negation.
    fn comparison(&mut self, binary: &BinExpr) -> (Value, bool) {
        use BinaryOp::*;
        let BinExpr { op, left, right, .. } = binary;
        if let Some((operand, test, is_negated)) = type_test(binary) {
            let operand = self.typeof_operand(operand);
            return (self.test(test, operand), is_negated);
        }
        let value = match (op, &**left) {
            (LogicalAnd | LogicalOr, _) if is_boolean(left) => self.boolean_short_circuit(*op, left, right),
            (LogicalAnd | LogicalOr | NullishCoalescing, _) => {
                let left = self.expr(left);
                self.short_circuit(*op, left, |this| this.expr(right))
            }
            (In, Expr::PrivateName(name)) => {
                let (Private::Field { symbol }
                | Private::Method { brand: symbol, .. }
                | Private::Accessor { brand: symbol, .. }) = self.private(name);
                let args = [self.expr(right), self.load(symbol)];
                self.helper("hasPrivate", &args)
            }
            (In, _) => {
                let (key, object) = (self.key_operand(left), self.expr(right));
                self.generic(Generic::Has, &[object, key])
            }
            (_, _) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.arithmetic(*op, left, right)
            }
        };
        (value, matches!(op, NotEq | NotEqEq))
    }

    /// Gives `left` if it decides the operator, and otherwise what `right` lowers.
    pub fn short_circuit(&mut self, operator: BinaryOp, left: Value, right: impl FnOnce(&mut Self) -> Value) -> Value {
        let (after, result) = self.join_block();
        let condition = if operator == BinaryOp::NullishCoalescing { self.test(Test::Nullish, left) } else { left };
        self.leave_if(condition, operator == BinaryOp::LogicalOr, Edge::new(after, &[left]));
        let value = right(self);
        self.enter(after, &[value]);
        result
    }

    /// A left side that is known to be a boolean is lowered as a condition, so that the right side is narrowed.
    fn boolean_short_circuit(&mut self, operator: BinaryOp, left: &Expr, right: &Expr) -> Value {
        let (undecided, decided, (after, result)) = (self.block(), self.block(), self.join_block());
        let is_or = operator == BinaryOp::LogicalOr;
        let (if_true, if_false) = if is_or { (decided, undecided) } else { (undecided, decided) };
        self.condition(left, if_true, if_false);
        self.switch_to(undecided);
        let value = self.expr(right);
        self.jump(after, &[value], decided);
        let value = self.boolean(is_or);
        self.enter(after, &[value]);
        result
    }

    pub fn strict_equal(&mut self, left: Value, right: Value) -> Value {
        self.arithmetic(BinaryOp::EqEqEq, left, right)
    }

    /// An operator that evaluates both sides. For `!=` and `!==` this gives the equality.
    pub fn arithmetic(&mut self, operator: BinaryOp, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        for (operand, other) in [(left, right), (right, left)] {
            match (operator, self.constant_of(other)) {
                (EqEq | NotEq, Some(Datum::Undefined | Datum::Null)) => return self.test(Test::Nullish, operand),
                (EqEqEq | NotEqEq, Some(Datum::Undefined)) => return self.test(Test::Undefined, operand),
                (EqEqEq | NotEqEq, Some(Datum::Null)) => return self.test(Test::Null, operand),
                _ => {}
            }
        }
        let binary = match operator {
            EqEq | NotEq => Binary::LooseEqual,
            EqEqEq | NotEqEq => Binary::StrictEqual,
            Lt => Binary::Less,
            LtEq => Binary::LessOrEqual,
            Gt => Binary::Greater,
            GtEq => Binary::GreaterOrEqual,
            LShift => Binary::ShiftLeft,
            RShift => Binary::ShiftRight,
            ZeroFillRShift => Binary::ShiftRightUnsigned,
            Add => Binary::Add,
            Sub => Binary::Subtract,
            Mul => Binary::Multiply,
            Div => Binary::Divide,
            Mod => Binary::Remainder,
            Exp => Binary::Power,
            BitOr => Binary::BitOr,
            BitXor => Binary::BitXor,
            BitAnd => Binary::BitAnd,
            InstanceOf => Binary::InstanceOf,
            In | LogicalAnd | LogicalOr | NullishCoalescing => unreachable!("{operator} has a lowering of its own"),
        };
        self.binary(binary, left, right)
    }
}

/// Whether the value is sure to be a boolean. Only a few operands of a chain are looked at, to stay linear.
fn is_boolean(expr: &Expr) -> bool {
    fn within(expr: &Expr, depth: u32) -> bool {
        use BinaryOp::*;
        match unparenthesized(expr) {
            Expr::Unary(unary) => unary.op == UnaryOp::Bang,
            Expr::Bin(BinExpr { op: LogicalAnd | LogicalOr, left, right, .. }) => {
                depth > 0 && within(right, depth - 1) && within(left, depth - 1)
            }
            Expr::Bin(binary) => {
                matches!(binary.op, EqEq | NotEq | EqEqEq | NotEqEq | Lt | LtEq | Gt | GtEq | In | InstanceOf)
            }
            _ => false,
        }
    }
    within(expr, 8)
}

pub fn typeof_argument(expr: &Expr) -> Option<&Expr> {
    unparenthesized(expr).as_unary().filter(|unary| unary.op == UnaryOp::TypeOf).map(|unary| &*unary.arg)
}

/// The test that a result of `typeof` stands for.
pub fn named_type(literal: &Expr) -> Option<Test> {
    match &*crate::constant_string(literal)? {
        "undefined" => Some(Test::Undefined),
        "boolean" => Some(Test::Boolean),
        "number" => Some(Test::Number),
        "string" => Some(Test::String),
        "symbol" => Some(Test::Symbol),
        "bigint" => Some(Test::BigInt),
        "function" => Some(Test::Function),
        "object" => Some(Test::TypeofObject),
        _ => None,
    }
}

/// A comparison of `typeof` with a literal: the operand, the test and whether it is negated.
fn type_test(binary: &BinExpr) -> Option<(&Expr, Test, bool)> {
    use BinaryOp::*;
    let BinExpr { op, left, right, .. } = binary;
    match op {
        EqEq | NotEq | EqEqEq | NotEqEq => [(left, right), (right, left)].into_iter().find_map(|(tested, literal)| {
            Some((typeof_argument(tested)?, named_type(literal)?, matches!(op, NotEq | NotEqEq)))
        }),
        // Minifiers write `typeof x > "u"`, as only "undefined" comes after it.
        Lt | Gt => {
            let operand = typeof_argument(left)?;
            (crate::constant_string(right)? == "u").then_some((operand, Test::Undefined, *op == Lt))
        }
        _ => None,
    }
}
