//! What scheduling block by block cannot see: values that can wait on the stack across a construct, and arms of an `if`
//! that end alike.
//!
//! Each step looks a bounded way back from the end of the output, and never past the start of the innermost open arm.

use crate::code::{Body, Code, Instr, negate};
use jz_ir::{Op, Prim, Ty};

/// How many instructions a step may read or move.
const REACH: usize = 96;

struct Construct {
    opener: usize,
    otherwise: Option<usize>,
}

struct Tidier<'a> {
    body: &'a Body,
    is_for_size: bool,
    accesses: Vec<u32>,
    /// Whether the latest access to each variable is a `Set`.
    was_set: Vec<bool>,
    open: Vec<Construct>,
    out: Vec<Instr>,
}

pub fn tidy(body: &mut Body, is_for_size: bool) {
    let (accesses, was_set) = (body.accesses(), vec![false; body.variables.len()]);
    let out = Vec::with_capacity(body.instrs.len());
    let mut tidier = Tidier { body, is_for_size, accesses, was_set, open: Vec::new(), out };
    body.instrs.iter().for_each(|&instr| tidier.push(instr));
    tidier.finish();
    body.instrs = tidier.out;
}

/// It reads only variables, and cannot trap.
fn is_plain(code: Code) -> bool {
    match code {
        Code::Run(Op::Prim(prim), ..) => prim.is_speculatable(),
        _ => matches!(code, Code::Get(_) | Code::Const(_) | Code::Opposite(_) | Code::Run(Op::Select, ..)),
    }
}

impl Tidier<'_> {
    fn push(&mut self, instr: Instr) {
        match instr.code {
            Code::Get(variable)
                if std::mem::take(&mut self.was_set[variable as usize]) && self.leave_on_stack(variable) =>
            {
                return;
            }
            Code::Tee(variable) if self.accesses[variable as usize] == 1 => return,
            Code::Set(variable) => self.was_set[variable as usize] = true,
            Code::Block(_) | Code::Loop(_) | Code::If(_) => {
                self.open.push(Construct { opener: self.out.len(), otherwise: None });
            }
            Code::Else => self.open.last_mut().expect("an open `if`").otherwise = Some(self.out.len()),
            Code::End(Ty::Void) => return self.close(instr),
            Code::End(_) => _ = self.open.pop(),
            Code::Trap if self.out.last().is_some_and(|last| last.code == Code::Trap) => return,
            _ => {}
        }
        self.out.push(instr);
    }

    /// The lowest place that a step may touch.
    fn floor(&self) -> usize {
        let arm = self.open.last().map_or(0, |it| it.otherwise.unwrap_or(it.opener) + 1);
        arm.max(self.out.len().saturating_sub(REACH))
    }

    /// Where the code starts that makes the top of the stack at `end`.
    fn start_of_operand(&self, end: usize) -> Option<usize> {
        let (mut needed, mut nesting) = (1, 0);
        (self.floor()..end).rev().find(|&at| {
            let code = self.out[at].code;
            let (pops, pushes) = code.effect();
            needed -= if nesting == 0 { pushes } else { 0 };
            nesting -= code.nesting();
            needed += if nesting == 0 { pops } else { 0 };
            needed == 0 && nesting == 0
        })
    }

    /// Whether the plain code gives the same before `passed` as after it.
    fn can_pass(plain: &[Instr], passed: &[Instr]) -> bool {
        let is_read = |variable| plain.iter().any(|instr| instr.code == Code::Get(variable));
        plain.iter().all(|instr| is_plain(instr.code)) && !passed.iter().filter_map(|it| it.code.written()).any(is_read)
    }

    /// Serves a read from the value that was set. What lies under it by then is pushed before it instead.
    fn leave_on_stack(&mut self, variable: u32) -> bool {
        let Some(set) = (self.floor()..self.out.len()).rfind(|&at| self.out[at].code.variable() == Some(variable))
        else {
            return false;
        };
        let is_last_use = self.accesses[variable as usize] == 2;
        let (mut depth, mut nesting, mut operands) = (0, 0, set + 1);
        for (at, instr) in self.out.iter().enumerate().skip(set + 1) {
            let (pops, pushes) = instr.code.effect();
            depth -= if nesting == 0 { pops } else { 0 };
            if depth < 0 || nesting == 0 && matches!(instr.code, Code::Else | Code::End(_)) {
                return false;
            }
            nesting += instr.code.nesting();
            depth += if nesting == 0 { pushes } else { 0 };
            operands = if depth == 0 && nesting == 0 { at + 1 } else { operands };
        }
        // A value that waits takes a register, or room in the frame.
        let is_worthwhile = is_last_use || set + 1 == self.out.len() || self.is_for_size && !self.body.is_recursive;
        if self.out[set].code != Code::Set(variable) || !is_worthwhile {
            return false;
        }
        let lifted = self.out.len() - operands;
        if lifted > 0 {
            let start = self.start_of_operand(set);
            let Some(start) = start.filter(|&start| Self::can_pass(&self.out[operands..], &self.out[start..operands]))
            else {
                return false;
            };
            self.out[start..].rotate_right(lifted);
        }
        self.accesses[variable as usize] -= 1;
        if is_last_use {
            self.out.remove(set + lifted);
        } else {
            self.out[set + lifted].code = Code::Tee(variable);
        }
        true
    }

    fn close(&mut self, end: Instr) {
        let Construct { opener, otherwise } = self.open.pop().expect("an open construct");
        let Some(mut otherwise) = otherwise.filter(|&at| self.out.len() - at <= 4 * REACH) else {
            return self.close_lone_arm(opener, end);
        };
        let (length, result) = self.common_tail(opener, otherwise);
        let tail = self.out.split_off(self.out.len() - length);
        self.out.drain(otherwise - length..otherwise);
        otherwise -= length;
        tail.iter().filter_map(|instr| instr.code.variable()).for_each(|it| self.accesses[it as usize] -= 1);
        self.out[opener].code = Code::If(result);

        let is_for_size = self.is_for_size || self.out[opener].is_cold;
        let is_negated = opener > 0 && self.out[opener - 1].code == Code::Run(Op::Prim(Prim::I32Eqz), 1, Ty::I32);
        let is_short = self.out.len() - opener <= 8 * REACH;
        let mut opener = opener;
        if is_short && otherwise + 1 < self.out.len() && (otherwise == opener + 1 || is_negated && is_for_size) {
            (opener, otherwise) = self.swap_arms(opener, otherwise);
        }
        match self.out.len() - opener - 1 {
            1 => {
                self.out.truncate(opener);
                self.out.push(end.with(Code::Drop(Ty::I32)));
            }
            3 if result != Ty::Void && is_for_size && self.select(opener) => {}
            _ if otherwise + 1 == self.out.len() => self.out[otherwise] = end,
            _ => self.out.push(end.with(Code::End(result))),
        }
        tail.into_iter().for_each(|instr| self.push(instr));
    }

    fn close_lone_arm(&mut self, opener: usize, end: Instr) {
        match self.out[opener..] {
            [branch @ Instr { code: Code::If(_), .. }, Instr { code: Code::Return, .. }]
                if self.body.result.is_none() =>
            {
                self.out.truncate(opener);
                self.out.push(Instr { code: Code::BrIf(self.open.len() as u32), ..branch });
            }
            _ => self.out.push(end),
        }
    }

    /// How many last instructions the arms share, and the type of what those take from the rest of the arm.
    fn common_tail(&self, opener: usize, otherwise: usize) -> (usize, Ty) {
        let (first, second) = (&self.out[opener + 1..otherwise], &self.out[otherwise + 1..]);
        let (mut best, mut needed) = ((0, Ty::Void), 0);
        for (length, (a, b)) in (1..).zip(first.iter().rev().zip(second.iter().rev())) {
            let is_control = a.code.nesting() != 0 || a.code.is_final() || matches!(a.code, Code::BrIf(_));
            // Calls keep their places, for stack traces.
            if a.code != b.code || is_control || !self.is_for_size && a.code.callee().is_some() {
                break;
            }
            needed += a.code.effect().0 - a.code.effect().1;
            let top =
                |arm: &[Instr]| arm[..arm.len() - length].last().map_or(Ty::Void, |it| self.body.result_of(it.code));
            match needed {
                0 => best = (length, Ty::Void),
                1 if top(first) != Ty::Void && top(first) == top(second) => best = (length, top(first)),
                _ => {}
            }
        }
        best
    }

    /// Returns the new places of the `if` and the `else`.
    fn swap_arms(&mut self, opener: usize, otherwise: usize) -> (usize, usize) {
        let arms = self.out.split_off(opener);
        let (branch, (first, second)) = (arms[0], arms[1..].split_at(otherwise - opener - 1));
        negate(&mut self.out, branch);
        let opener = self.out.len();
        self.out.push(Instr { hint: branch.hint.map(|likely| !likely), ..branch });
        self.out.extend(second[1..].iter().chain(&second[..1]).chain(first));
        (opener, opener + second.len())
    }

    /// Turns an `if` between two variables or constants into a `select`.
    fn select(&mut self, opener: usize) -> bool {
        let [Instr { code: Code::If(ty), .. }, first, _, second] = self.out[opener..] else { return false };
        let start = self.start_of_operand(opener);
        let Some(start) = start.filter(|&start| Self::can_pass(&[first, second], &self.out[start..opener])) else {
            return false;
        };
        let select = self.out[opener].with(Code::Run(Op::Select, 3, ty));
        self.out.truncate(opener);
        self.out.splice(start..start, [first, second]);
        self.out.push(select);
        true
    }

    /// A function that ends in a loop gives that its result, and needs no trap after it.
    fn finish(&mut self) {
        let (Some(result), [.., last, end, trap]) = (self.body.result, &self.out[..]) else { return };
        if trap.code != Code::Trap || end.code != Code::End(Ty::Void) || !last.code.is_final() {
            return;
        }
        let mut nesting = 0;
        let opener = self.out.iter().rposition(|instr| {
            nesting += instr.code.nesting();
            nesting == 0 && instr.code.nesting() == 1
        });
        if let Some(opener) = opener.filter(|&opener| self.out[opener].code == Code::Loop(Ty::Void)) {
            let (end, returns) = (end.with(Code::End(result)), last.code == Code::Return);
            self.out[opener].code = Code::Loop(result);
            self.out.truncate(self.out.len() - 2 - usize::from(returns));
            self.out.push(end);
        }
    }
}
