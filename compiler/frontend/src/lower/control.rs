//! Leaving statements early: `break`, `continue`, `return` and exceptions, through `finally`, iterators and `using`.
//!
//! A `finally` block is lowered once and ends in a switch on how it was entered. An iterator is closed at each exit.

use super::Lowerer;
use super::iteration::OpenIterator;
use jz_ir::ssa::Variable;
use jz_ir::{Block, Edge, Terminator, Test, Value};
use swc_atoms::Atom;

pub type Labels = Vec<Atom>;

/// Something that the code being lowered is inside.
pub enum Control {
    Break {
        labels: Labels,
        target: Block,
        takes_unlabelled: bool,
    },
    Continue {
        labels: Labels,
        target: Block,
    },
    /// A `for…of`. `handler` is the one outside it.
    Iterator {
        open: OpenIterator,
        handler: Option<Block>,
    },
    /// An array pattern, which a `yield` in it can return from.
    Elements {
        is_plain: Value,
        record: Value,
        handler: Option<Block>,
    },
    /// `entry` takes an index into `exits`, counted from [`FIRST_EXIT`].
    Finally {
        entry: Block,
        returned: Variable,
        exits: Vec<Exit>,
    },
}

/// The ways into a `finally` block start with the end of the protected code and an exception.
const FIRST_EXIT: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// To the block of the control at this depth.
    Jump(usize, Block),
    Return,
}

impl Lowerer<'_> {
    pub fn with_control(&mut self, control: Control, body: impl FnOnce(&mut Self)) {
        self.frame.controls.push(control);
        body(self);
        self.frame.controls.pop();
    }

    pub fn break_or_continue(&mut self, label: Option<&Atom>, is_break: bool) {
        let exit = self.frame.controls.iter().enumerate().rev().find_map(|(depth, control)| {
            let (labels, target, takes_unlabelled) = match control {
                Control::Break { labels, target, takes_unlabelled } if is_break => (labels, target, *takes_unlabelled),
                Control::Continue { labels, target } if !is_break => (labels, target, true),
                _ => return None,
            };
            label.map_or(takes_unlabelled, |label| labels.contains(label)).then_some(Exit::Jump(depth, *target))
        });
        match exit {
            Some(exit) => self.leave(exit, self.undefined()),
            None => self.refuse("a jump without a target"),
        }
    }

    /// `value` is what an [`Exit::Return`] returns.
    pub fn leave(&mut self, exit: Exit, value: Value) {
        let inner_handler = self.frame.handler;
        let terminator = self.unwind(exit, value);
        self.terminate(terminator);
        self.frame.handler = inner_handler;
    }

    fn unwind(&mut self, exit: Exit, value: Value) -> Terminator {
        let floor = if let Exit::Jump(depth, _) = exit { depth } else { 0 };
        for depth in (floor..self.frame.controls.len()).rev() {
            match &mut self.frame.controls[depth] {
                Control::Break { .. } | Control::Continue { .. } => {}
                &mut Control::Iterator { open, handler } => {
                    self.frame.handler = handler;
                    self.close_iterator(open);
                }
                &mut Control::Elements { is_plain, record, handler } => {
                    self.frame.handler = handler;
                    self.finish_elements(is_plain, record);
                }
                Control::Finally { entry, returned, exits } => {
                    let index = exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
                        exits.push(exit);
                        exits.len() - 1
                    });
                    let entry = *entry;
                    if exit == Exit::Return {
                        self.frame.builder.write(*returned, value);
                    }
                    return Terminator::Jump(Edge::new(entry, &[self.number(FIRST_EXIT + index as u32)]));
                }
            }
        }
        match (exit, self.frame.exit) {
            (Exit::Jump(_, target), _) => Terminator::Jump(target.into()),
            (Exit::Return, Some(epilogue)) => Terminator::Jump(Edge::new(epilogue, &[value])),
            (Exit::Return, None) => Terminator::Return(Some(value)),
        }
    }

    /// `try { body } catch (exception) { handle }`
    pub fn catching(&mut self, body: impl FnOnce(&mut Self), handle: impl FnOnce(&mut Self, Value)) {
        let ((handler, exception), after) = (self.join_block(), self.block());
        let outer = self.frame.handler.replace(handler);
        body(self);
        self.frame.handler = outer;
        self.jump(after, &[], handler);
        self.frame.builder.mark_cold();
        handle(self, exception);
        self.enter(after, &[]);
    }

    /// `try { body } finally { finalizer }`
    pub fn finally(&mut self, body: impl FnOnce(&mut Self), finalizer: impl FnOnce(&mut Self)) {
        let (entry, way) = self.join_block();
        let (returned, thrown) = (self.frame.builder.variable(), self.frame.builder.variable());
        self.frame.controls.push(Control::Finally { entry, returned, exits: Vec::new() });
        self.catching(body, |this, exception| {
            this.frame.builder.write(thrown, exception);
            let way = this.number(1);
            this.terminate(Terminator::Jump(Edge::new(entry, &[way])));
        });
        let Some(Control::Finally { exits, .. }) = self.frame.controls.pop() else { unreachable!("controls nest") };
        let normally = self.number(0);
        self.enter(entry, &[normally]);
        finalizer(self);

        let targets: Vec<Block> = (0..FIRST_EXIT as usize + exits.len()).map(|_| self.block()).collect();
        let edges = targets.iter().map(|&target| target.into()).collect();
        self.frame.builder.terminate(Terminator::Switch(way, edges), targets[1]);
        let exception = self.frame.builder.read(thrown);
        self.rethrow(exception);
        for (exit, &target) in exits.into_iter().zip(&targets[FIRST_EXIT as usize..]) {
            self.switch_to(target);
            let value = if exit == Exit::Return { self.frame.builder.read(returned) } else { self.undefined() };
            self.leave(exit, value);
        }
        self.switch_to(targets[0]);
    }

    /// Lowers the code of a scope. If it has `using` declarations, `using` says whether any of them awaits.
    pub fn disposing(&mut self, using: Option<bool>, body: impl FnOnce(&mut Self)) {
        let Some(is_async) = using else { return body(self) };
        let resources = self.helper("createResources", &[]);
        let outer = self.frame.resources.replace(resources);
        let record = move |this: &mut Self, error| _ = this.helper("recordDisposalError", &[resources, error]);
        let dispose = |this: &mut Self| {
            if is_async {
                let (header, done) = (this.block(), this.block());
                this.enter(header, &[]);
                let pending = this.helper("disposeUntilAwait", &[resources]);
                let is_done = this.test(Test::Undefined, pending);
                this.leave_if(is_done, true, done);
                let value = this.get(pending, "value");
                this.catching(|this| _ = this.await_value(value), record);
                this.jump(header, &[], done);
            }
            this.helper("disposeResources", &[resources]);
        };
        self.finally(|this| this.catching(body, record), dispose);
        self.frame.resources = outer;
    }

    pub fn add_resource(&mut self, value: Value, is_async: bool) {
        let Some(resources) = self.frame.resources else { return self.refuse("`using` here") };
        let is_async = self.boolean(is_async);
        self.helper("addResource", &[resources, value, is_async]);
    }
}
