//! `for…of`, `for…in` and array patterns.
//!
//! Each iteration asks once whether it is *plain*: over an array or a typed array, with the built-in iterator
//! untouched. It then steps by index and has nothing to close. Inference usually knows the answer, and drops the
//! other side of each branch on it.

use super::Lowerer;
use super::control::{Control, Labels};
use super::patterns::Binder;
use super::scopes::Node;
use jz_ir::{Binary, Block, Generic, Intrinsic, Test, Unary, Value};
use swc_ecma_ast::*;

/// What has to be closed when an iteration is left early.
#[derive(Clone, Copy)]
pub struct OpenIterator {
    is_plain: Value,
    iterator: Value,
    is_async: bool,
}

impl Lowerer<'_> {
    /// Whether the iteration is plain, and if not, what the helper makes of the iterable and its method.
    fn begin_iteration(&mut self, iterable: Value, open: &str) -> (Value, Value) {
        // This also tells inference that it is neither of the two from here on.
        let is_nullish = self.test(Test::Nullish, iterable);
        self.fail_if(is_nullish, "throwTypeError", "Value is not iterable");
        let symbol = self.helper_value("symbolIterator");
        let method = self.generic(Generic::Get, &[iterable, symbol]);
        let is_plain = self.helper("isPlainIteration", &[iterable, method]);
        (is_plain, self.choose(is_plain, |this| this.undefined(), |this| this.helper(open, &[iterable, method])))
    }

    /// Goes to `done` unless the index is in a plain iterable.
    fn plain_item(&mut self, iterable: Value, index: Value, done: Block) -> Value {
        let length = self.helper("plainLength", &[iterable]);
        let has_more = self.binary(Binary::Less, index, length);
        self.leave_if(has_more, false, done);
        self.generic(Generic::Get, &[iterable, index])
    }

    pub fn for_of(&mut self, statement: &ForOfStmt, labels: Labels) {
        let is_async = statement.is_await;
        let iterable = self.loop_subject(&statement.left, &statement.right);
        let (is_plain, iterator) = match is_async {
            true => (self.boolean(false), self.helper("openAsyncIterator", &[iterable])),
            false => self.begin_iteration(iterable, "openIterator"),
        };
        let next = self.choose(is_plain, |this| this.undefined(), |this| this.get(iterator, "next"));
        let open = OpenIterator { is_plain, iterator, is_async };
        let (done, (header, index), zero) = (self.block(), self.join_block(), self.number(0));
        self.enter(header, &[zero]);
        let by_protocol = |this: &mut Self| {
            let mut result = this.call(next, iterator, &[]);
            if is_async {
                result = this.await_value(result);
            }
            this.require_iterator_result(result);
            let is_done = this.get(result, "done");
            this.leave_if(is_done, true, done);
            this.get(result, "value")
        };
        let value = self.choose(is_plain, |this| this.plain_item(iterable, index, done), by_protocol);
        self.with_control(Control::Break { labels: labels.clone(), target: done, takes_unlabelled: true }, |this| {
            this.closing(open, |this| this.loop_iteration(&statement.left, value, &statement.body, labels));
        });
        let following = self.choose(is_plain, |this| this.unary(Unary::Increment, index), |_| index);
        self.jump(header, &[following], done);
    }

    fn require_iterator_result(&mut self, result: Value) {
        let is_object = self.test(Test::Object, result);
        self.fail_unless(is_object, "throwTypeError", "Iterator result is not an object");
    }

    /// Lowers `body` so that every way out of it but its end closes the iterator.
    fn closing(&mut self, open: OpenIterator, body: impl FnOnce(&mut Self)) {
        let control = Control::Iterator { open, handler: self.frame.handler };
        self.catching(
            |this| this.with_control(control, body),
            |this, exception| {
                this.unless(open.is_plain, |this| match open.is_async {
                    true => this.catching(|this| this.close_iterator(open), |_, _| {}),
                    false => _ = this.helper("closeIteratorOnThrow", &[open.iterator]),
                });
                this.rethrow(exception);
            },
        );
    }

    pub fn close_iterator(&mut self, OpenIterator { is_plain, iterator, is_async }: OpenIterator) {
        if !is_async {
            return self.unless(is_plain, |this| _ = this.helper("closeIterator", &[iterator]));
        }
        let method = self.get(iterator, "return");
        let is_missing = self.test(Test::Nullish, method);
        self.unless(is_missing, |this| {
            let result = this.call(method, iterator, &[]);
            let result = this.await_value(result);
            this.require_iterator_result(result);
        });
    }

    pub fn for_in(&mut self, statement: &ForInStmt, labels: Labels) {
        // Annex B allows `for (var name = value in object)`.
        if let ForHead::VarDecl(declaration) = &statement.left
            && declaration.decls[0].init.is_some()
        {
            self.variable_declaration(declaration);
        }
        let subject = self.loop_subject(&statement.left, &statement.right);
        let keys = self.helper("enumerableKeys", &[subject]);
        let count = self.intrinsic(Intrinsic::ArrayLength, &[keys]);
        let (done, (header, index), zero) = (self.block(), self.join_block(), self.number(0));
        self.enter(header, &[zero]);
        let has_more = self.binary(Binary::Less, index, count);
        self.leave_if(has_more, false, done);
        let key = self.intrinsic(Intrinsic::Item, &[keys, index]);
        let is_there = self.helper("isStillThere", &[subject, key]);
        self.when(is_there, |this| {
            let name = this.unary(Unary::ToString, key);
            this.with_control(
                Control::Break { labels: labels.clone(), target: done, takes_unlabelled: true },
                |this| {
                    this.loop_iteration(&statement.left, name, &statement.body, labels);
                },
            );
        });
        let following = self.unary(Unary::Increment, index);
        self.jump(header, &[following], done);
    }

    /// What the loop goes over. It sees the loop's own bindings, uninitialized.
    fn loop_subject(&mut self, head: &ForHead, subject: &Expr) -> Value {
        let (outer, scope) = (self.frame.scope, self.scopes.scope_of[&Node::of(head)]);
        let bindings = &self.scopes.scopes[scope].bindings;
        if bindings.iter().any(|&binding| self.scopes.bindings[binding].is_used_early) {
            self.enter_scope(scope);
        }
        self.frame.scope = scope;
        let value = self.expr(subject);
        self.frame.scope = outer;
        value
    }

    fn loop_iteration(&mut self, head: &ForHead, value: Value, body: &Stmt, labels: Labels) {
        let next = self.block();
        self.with_control(Control::Continue { labels, target: next }, |this| {
            this.in_scope(Node::of(head), |this| {
                let (pattern, binder) = match head {
                    ForHead::VarDecl(declaration) => (&declaration.decls[0].name, Binder::of(declaration.kind)),
                    ForHead::UsingDecl(declaration) => (&declaration.decls[0].name, Binder::Initialize),
                    ForHead::Pat(pattern) => (&**pattern, Binder::Assign),
                };
                let using = head.as_using_decl().map(|declaration| declaration.is_await);
                this.disposing(using, |this| {
                    using.into_iter().for_each(|is_async| this.add_resource(value, is_async));
                    this.bind(pattern, binder, |_| value);
                    this.statement(body);
                });
            });
        });
        self.enter(next, &[]);
    }

    pub fn array_pattern(&mut self, pattern: &ArrayPat, iterable: Value, binder: Binder) {
        let (is_plain, record) = self.begin_iteration(iterable, "getIteratorFromMethod");
        // An array that has run out stays so, even if the pattern's own code then makes it longer.
        let runs_code = pattern.elems.iter().flatten().any(|element| !element.is_ident());
        let has_ended = self.frame.builder.variable();
        let not_yet = self.boolean(false);
        self.frame.builder.write(has_ended, not_yet);
        let by_index = |this: &mut Self, index: u32, is_rest: bool| {
            let (ended, (after, result), index) = (this.block(), this.join_block(), this.number(index));
            if runs_code {
                let has_ended = this.frame.builder.read(has_ended);
                this.leave_if(has_ended, true, ended);
            }
            let value = match is_rest {
                true => this.helper("plainRest", &[iterable, index]),
                false => this.plain_item(iterable, index, ended),
            };
            this.jump(after, &[value], ended);
            let now = this.boolean(true);
            this.frame.builder.write(has_ended, now);
            let nothing = if is_rest { this.generic(Generic::NewArray, &[]) } else { this.undefined() };
            this.enter(after, &[nothing]);
            result
        };
        let elements = |this: &mut Self| {
            for (index, element) in (0..).zip(&pattern.elems) {
                let is_rest = element.as_ref().is_some_and(Pat::is_rest);
                let step = |this: &mut Self, helper| {
                    this.choose(is_plain, |this| by_index(this, index, is_rest), |this| this.helper(helper, &[record]))
                };
                match element {
                    Some(element) => {
                        this.bind(element, binder, |this| step(this, if is_rest { "takeRest" } else { "takeElement" }));
                    }
                    None => _ = step(this, "skipElement"),
                }
            }
        };
        // Only an error of the pattern's own closes the iterator, and initializing a name raises none.
        if runs_code || binder == Binder::Assign {
            let control = Control::Elements { is_plain, record, handler: self.frame.handler };
            self.catching(
                |this| this.with_control(control, elements),
                |this, exception| {
                    this.unless(is_plain, |this| _ = this.helper("abandonElements", &[record]));
                    this.rethrow(exception);
                },
            );
        } else {
            elements(self);
        }
        self.finish_elements(is_plain, record);
    }

    pub fn finish_elements(&mut self, is_plain: Value, record: Value) {
        self.unless(is_plain, |this| _ = this.helper("finishElements", &[record]));
    }
}
