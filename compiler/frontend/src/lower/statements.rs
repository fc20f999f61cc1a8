//! Statements and declarations.

use super::Lowerer;
use super::control::{Control, Exit, Labels};
use super::functions::Name;
use super::operators::{named_type, typeof_argument};
use super::patterns::Binder;
use super::scopes::Node;
use super::syntax::declared_function;
use jz_ir::{Block, Value};
use swc_common::Spanned;
use swc_ecma_ast::*;

/// Whether any of the statements is a `using` declaration, and if so, whether any of those awaits.
pub fn using_in<'s>(statements: impl IntoIterator<Item = &'s Stmt>) -> Option<bool> {
    statements.into_iter().filter_map(|statement| Some(statement.as_decl()?.as_using()?.is_await)).max()
}

impl Lowerer<'_> {
    /// The statements of the current scope, whose functions have been hoisted.
    pub fn statements(&mut self, statements: &[Stmt]) {
        self.disposing(using_in(statements), |this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    pub fn scoped_statements(&mut self, node: Node, statements: &[Stmt]) {
        self.in_scope(node, |this| {
            this.hoist(statements);
            this.statements(statements);
        });
    }

    fn block_statement(&mut self, block: &BlockStmt) {
        self.scoped_statements(Node::of(block), &block.stmts);
    }

    pub fn statement(&mut self, statement: &Stmt) {
        self.at(statement.span(), |this| this.labelled(statement, Labels::new()));
    }

    fn labelled(&mut self, statement: &Stmt, mut labels: Labels) {
        use Stmt::*;
        if matches!(
            statement,
            If(_) | Switch(_) | Try(_) | With(_) | While(_) | DoWhile(_) | For(_) | ForIn(_) | ForOf(_)
        ) {
            self.complete_with(self.undefined());
        }
        match statement {
            Labeled(inner) => {
                labels.push(inner.label.sym.clone());
                self.labelled(&inner.body, labels);
            }
            While(statement) => self.repeat(Some(&statement.test), &statement.body, labels, |_| {}),
            DoWhile(statement) => self.do_while(statement, labels),
            For(statement) => self.in_scope(Node::of(statement), |this| this.for_loop(statement, labels)),
            ForIn(statement) => self.for_in(statement, labels),
            ForOf(statement) => self.for_of(statement, labels),
            _ if labels.is_empty() => self.unlabelled(statement),
            _ => self.breakable(labels, false, |this, _| this.unlabelled(statement)),
        }
    }

    fn unlabelled(&mut self, statement: &Stmt) {
        match statement {
            // In the runtime, a string by itself is a directive and stays out of the heap.
            Stmt::Expr(statement) if self.is_runtime() && statement.expr.is_lit() => {}
            Stmt::Expr(statement) if self.frame.completion.is_none() => self.effect(&statement.expr),
            Stmt::Expr(statement) => {
                let value = self.expr(&statement.expr);
                self.complete_with(value);
            }
            Stmt::Block(block) => self.block_statement(block),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::If(statement) => self.if_statement(statement),
            Stmt::Switch(statement) => self.switch(statement),
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::Break(statement) => self.break_or_continue(statement.label.as_ref().map(|label| &label.sym), true),
            Stmt::Continue(statement) => {
                self.break_or_continue(statement.label.as_ref().map(|label| &label.sym), false);
            }
            Stmt::Return(statement) => {
                let value = statement.arg.as_ref().map(|arg| self.expr(arg));
                let value = value.map_or(self.undefined(), |value| self.await_in_async_generator(value));
                self.leave(Exit::Return, value);
            }
            Stmt::Throw(statement) => {
                let exception = self.expr(&statement.arg);
                self.throw(exception);
            }
            Stmt::With(statement) => {
                let value = self.expr(&statement.obj);
                let object = self.helper("toObject", &[value]);
                self.in_scope(Node::of(statement), |this| {
                    this.store(this.scopes.scopes[this.frame.scope].bindings[0], object);
                    this.statement(&statement.body);
                });
            }
            _ => {}
        }
    }

    /// Sets the value of the `eval` being lowered.
    fn complete_with(&mut self, value: Value) {
        if let Some(completion) = self.frame.completion {
            self.frame.builder.write(completion, value);
        }
    }

    pub fn declaration(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Fn(declaration) => self.promote(declaration),
            Decl::Var(declaration) => self.variable_declaration(declaration),
            Decl::Class(declaration) => {
                let class = self.class(&declaration.class, Name::Text(&declaration.ident.sym));
                self.initialize(&declaration.ident.sym, class);
            }
            Decl::Using(declaration) => {
                for declarator in &declaration.decls {
                    self.bind(&declarator.name, Binder::Initialize, |this| {
                        let value = this.initial_value(declarator);
                        this.add_resource(value, declaration.is_await);
                        value
                    });
                }
            }
            _ => self.refuse("this declaration"),
        }
    }

    pub fn variable_declaration(&mut self, declaration: &VarDecl) {
        for declarator in &declaration.decls {
            if declarator.init.is_some() || declaration.kind != VarDeclKind::Var {
                self.bind(&declarator.name, Binder::of(declaration.kind), |this| this.initial_value(declarator));
            }
        }
    }

    fn initial_value(&mut self, declarator: &VarDeclarator) -> Value {
        match (&declarator.init, &declarator.name) {
            (Some(init), Pat::Ident(name)) => self.named(init, Name::Text(&name.sym)),
            (Some(init), _) => self.expr(init),
            (None, _) => self.undefined(),
        }
    }

    fn if_statement(&mut self, mut statement: &IfStmt) {
        let after = self.block();
        loop {
            let (then, otherwise) = (self.block(), self.block());
            self.condition(&statement.test, then, otherwise);
            self.switch_to(then);
            self.if_arm(&statement.cons);
            self.jump(after, &[], otherwise);
            match statement.alt.as_deref() {
                Some(Stmt::If(next)) => statement = next,
                Some(arm) => break self.if_arm(arm),
                None => break,
            }
        }
        self.enter(after, &[]);
    }

    fn if_arm(&mut self, arm: &Stmt) {
        match declared_function(arm) {
            Some(function) => self.scoped_statements(Node::of(function), std::slice::from_ref(arm)),
            None => self.statement(arm),
        }
    }

    /// Lowers something that `break` can leave. `body` gets the block after it.
    fn breakable(&mut self, labels: Labels, takes_unlabelled: bool, body: impl FnOnce(&mut Self, Block)) {
        let target = self.block();
        self.with_control(Control::Break { labels, target, takes_unlabelled }, |this| body(this, target));
        self.enter(target, &[]);
    }

    fn loop_body(&mut self, body: &Stmt, labels: Labels) {
        let target = self.block();
        self.with_control(Control::Continue { labels, target }, |this| this.statement(body));
        self.enter(target, &[]);
    }

    fn repeat(&mut self, test: Option<&Expr>, body: &Stmt, labels: Labels, step: impl FnOnce(&mut Self)) {
        self.breakable(labels.clone(), true, |this, done| {
            let header = this.block();
            this.enter(header, &[]);
            if let Some(test) = test {
                let inside = this.block();
                this.condition(test, inside, done);
                this.switch_to(inside);
            }
            this.loop_body(body, labels);
            step(this);
            this.terminate(jz_ir::Terminator::Jump(header.into()));
        });
    }

    fn do_while(&mut self, statement: &DoWhileStmt, labels: Labels) {
        self.breakable(labels.clone(), true, |this, _| {
            let (header, done) = (this.block(), this.block());
            this.enter(header, &[]);
            this.loop_body(&statement.body, labels);
            this.condition(&statement.test, header, done);
            this.switch_to(done);
        });
    }

    fn for_loop(&mut self, statement: &ForStmt, labels: Labels) {
        let mut is_per_iteration = false;
        match &statement.init {
            Some(VarDeclOrExpr::VarDecl(declaration)) => {
                self.variable_declaration(declaration);
                is_per_iteration = declaration.kind == VarDeclKind::Let;
            }
            Some(VarDeclOrExpr::Expr(init)) => self.effect(init),
            None => {}
        }
        if is_per_iteration {
            self.copy_env();
        }
        self.repeat(statement.test.as_deref(), &statement.body, labels, |this| {
            if is_per_iteration {
                this.copy_env();
            }
            statement.update.iter().for_each(|update| this.effect(update));
        });
    }

    fn switch(&mut self, statement: &SwitchStmt) {
        let tests = || statement.cases.iter().filter_map(|case| case.test.as_deref());
        let by_type =
            typeof_argument(&statement.discriminant).filter(|_| tests().all(|test| named_type(test).is_some()));
        let subject = match by_type {
            Some(operand) => self.typeof_operand(operand),
            None => self.expr(&statement.discriminant),
        };
        self.breakable(Labels::new(), true, |this, done| {
            this.in_scope(Node::of(statement), |this| {
                this.hoist(statement.cases.iter().flat_map(|case| &case.cons));
                let bodies: Vec<Block> = statement.cases.iter().map(|_| this.block()).collect();
                let mut default = done;
                for (case, &body) in statement.cases.iter().zip(&bodies) {
                    let Some(test) = &case.test else {
                        default = body;
                        continue;
                    };
                    let matches = match by_type.and_then(|_| named_type(test)) {
                        Some(test) => this.test(test, subject),
                        None => {
                            let value = this.expr(test);
                            this.strict_equal(subject, value)
                        }
                    };
                    this.leave_if(matches, true, body);
                }
                this.terminate(jz_ir::Terminator::Jump(default.into()));
                for (case, body) in statement.cases.iter().zip(bodies) {
                    this.enter(body, &[]);
                    case.cons.iter().for_each(|statement| this.statement(statement));
                }
            });
        });
    }

    fn try_statement(&mut self, statement: &TryStmt) {
        let protected = |this: &mut Self| match &statement.handler {
            Some(clause) => this.catching(
                |this| this.block_statement(&statement.block),
                |this, exception| this.catch_clause(clause, exception),
            ),
            None => this.block_statement(&statement.block),
        };
        let Some(finalizer) = &statement.finalizer else { return protected(self) };
        self.finally(protected, |this| {
            // The block gives an `eval` its value only by jumping out.
            let before = this.frame.completion.map(|completion| this.frame.builder.read(completion));
            this.complete_with(this.undefined());
            this.block_statement(finalizer);
            before.into_iter().for_each(|value| this.complete_with(value));
        });
    }

    fn catch_clause(&mut self, clause: &CatchClause, exception: Value) {
        self.complete_with(self.undefined());
        self.in_scope(Node::of(clause), |this| {
            if let Some(param) = &clause.param {
                this.bind(param, Binder::Initialize, |_| exception);
            }
            this.block_statement(&clause.body);
        });
    }
}
