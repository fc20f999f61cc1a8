//! A typed function comes back the same from its text.

use jz::rules::Samples;
use jz_ir::text::{parse, print};
use jz_ir::{Block, Const, Datum, Edge, Element, Field, Function, Heat, Key, Op, Pos, Prim, Program, Range};
use jz_ir::{Terminator, Ty, Value};

const TYPES: [Ty; 6] = [Ty::I32, Ty::I64, Ty::F32, Ty::F64, Ty::Ref, Ty::Any];
const STRINGS: [&str; 7] = ["", "x", "a, (b) ;; c", "\"quoted\"", "\\", "line\n\t\0", "é😀\u{2028}"];

struct Generator {
    samples: Samples,
    program: Program,
    function: Function,
}

impl Generator {
    fn string(&mut self) -> jz_ir::StrId {
        self.program.heap.strings.intern(self.samples.pick(&STRINGS))
    }

    fn operand(&mut self, ty: Ty) -> Value {
        let values = self.function.values.iter().filter(|(_, inst)| inst.ty == ty).map(|(value, _)| value);
        let values: Vec<_> = values.collect();
        if !values.is_empty() && self.samples.bits().is_multiple_of(2) {
            return self.samples.pick(&values);
        }
        let constant = match self.samples.constant(ty) {
            Const::Datum(Datum::Object(_)) => Const::Datum(Datum::String(self.string())),
            constant => constant,
        };
        self.function.append(Function::ENTRY, Op::Const(constant), &[], ty, Pos::NONE)
    }

    fn inst(&mut self, block: Block) {
        let (ty, key) = (self.samples.pick(&TYPES), Key::String(self.string()));
        let field = self.samples.pick(&[Field::Slot { index: 3, key }, Field::Var(2), Field::Length, Field::Proto]);
        let range = Range::of(self.samples.double()).join(Range::of(self.samples.double()));
        let (prim, element) = (Op::Prim(self.samples.pick(Prim::ALL)), self.samples.pick(Element::ALL));
        let accesses = [Op::Load(field), Op::Store(field), Op::LoadKeyed(key), Op::LoadElement(element), Op::StoreItem];
        let access = self.samples.pick(&accesses);
        let op = self.samples.pick(&[prim, prim, prim, access, access, Op::Select, Op::Assume(range)]);
        let (operands, result) = match op.signature(&self.program) {
            Some(signature) => (signature.operands.to_vec(), signature.result),
            None if op == Op::Select => (vec![Ty::I32, ty, ty], ty),
            None => (vec![Ty::F64], Ty::F64),
        };
        let args: Vec<_> = operands.into_iter().map(|ty| self.operand(ty)).collect();
        self.function.append(block, op, &args, result, Pos::NONE);
    }

    fn edge(&mut self, block: Block) -> Edge {
        let types: Vec<_> = self.function.blocks[block].params.iter().map(|&param| self.function.ty(param)).collect();
        Edge { block, args: types.into_iter().map(|ty| self.operand(ty)).collect() }
    }

    /// Each block goes on to the next, and may go back to any.
    fn fill(&mut self) {
        let (mut block, mut targets) = (Function::ENTRY, Vec::new());
        for _ in 0..self.samples.bits() % 5 {
            (0..self.samples.bits() % 8).for_each(|_| self.inst(block));
            let (next, selector) = (self.function.add_block(), self.operand(Ty::I32));
            let types: Vec<_> = (0..self.samples.bits() % 3).map(|_| self.samples.pick(&TYPES)).collect();
            let onward = Edge { block: next, args: types.iter().map(|&ty| self.operand(ty)).collect() };
            let back = (!targets.is_empty()).then(|| self.samples.pick(&targets)).map(|target| self.edge(target));
            self.function.blocks[block].terminator = match back {
                Some(back) if self.samples.bits().is_multiple_of(2) => Terminator::branch(selector, onward, back),
                Some(back) => Terminator::Switch(selector, vec![back.clone(), onward, back]),
                None => Terminator::Jump(onward),
            };
            types.into_iter().for_each(|ty| _ = self.function.add_param(next, ty));
            self.function.blocks[next].heat = self.samples.pick(&[Heat::Normal, Heat::Cold, Heat::Unexpected]);
            targets.push(next);
            block = next;
        }
        self.function.blocks[block].terminator = Terminator::Return(Some(self.operand(Ty::F64)));
    }
}

#[test]
fn functions_survive_their_text() {
    for seed in 0..1000 {
        let function = Function::new("f", &TYPES, Ty::F64);
        let mut generator = Generator { samples: Samples(seed), program: Program::default(), function };
        generator.fill();
        let text = print(&generator.program, &generator.function);
        let parsed = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let (program, function) = (&parsed.module.program, &parsed.module.program.functions[parsed.functions["f"]]);
        assert_eq!(print(program, function), text);

        // The text could hide what the printer drops, so the numbers and types are compared too.
        let essence = |function: &Function| -> Vec<_> {
            let number =
                |&arg: &Value| function.constant(arg).filter(|it| !matches!(it, Const::Datum(Datum::String(_))));
            let range = |op| if let Op::Assume(range) = op { Some(range) } else { None };
            let insts = function.insts().filter(|(value, _)| function.constant(*value).is_none());
            let operands = |args: &[Value]| args.iter().map(|arg| (number(arg), function.ty(*arg))).collect::<Vec<_>>();
            insts.map(|(_, inst)| (inst.ty, range(inst.op), operands(&inst.args))).collect()
        };
        assert_eq!(essence(function), essence(&generator.function), "{text}");
    }
}
