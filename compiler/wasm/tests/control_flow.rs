//! Random graphs, most of them irreducible, give in wasmi what a direct walk of them gives. This covers scheduling,
//! coalescing, parallel moves and structuring, none of which need core.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use jz_ir::cfg::Cfg;
use jz_ir::ssa::remove_redundant_params;
use jz_ir::{
    Block, Const, Datum, Edge, Export, Function, Global, Heat, Module, Op, Pos, Prim, Program, Settings, Terminator,
    Ty, Value,
};

const VARIABLES: usize = 4;
const STEPS: i32 = 60;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn constant(function: &mut Function, block: Block, number: i32) -> Value {
    function.append(block, Op::Const(Const::I32(number)), &[], Ty::I32, Pos::NONE)
}

/// Each node takes the variables and a count of steps left, and leaves for the exit when that is spent.
fn generate(random: &mut Random, global: jz_ir::GlobalId) -> Function {
    let mut function = Function::new("f", &[Ty::I32], Ty::I32);
    let nodes: Vec<_> = (0..2 + random.below(12)).map(|_| function.add_block()).collect();
    let exit = function.add_block();
    let result = function.add_param(exit, Ty::I32);
    function.blocks[exit].terminator = Terminator::Return(Some(result));
    let mut args = vec![function.params()[0]; VARIABLES];
    args.push(constant(&mut function, Function::ENTRY, STEPS));
    function.blocks[Function::ENTRY].terminator = Terminator::Jump(Edge::new(nodes[0], &args));
    for &node in &nodes {
        let variables: Vec<_> = (0..VARIABLES).map(|_| function.add_param(node, Ty::I32)).collect();
        let (steps, body) = (function.add_param(node, Ty::I32), function.add_block());
        let sum = variables.iter().fold(steps, |sum, &next| {
            let square = function.append_prim(node, Prim::I32Mul, &[sum, sum]);
            function.append_prim(node, Prim::I32Sub, &[square, next])
        });
        function.blocks[node].terminator = Terminator::branch(steps, body, Edge::new(exit, &[sum]));
        function.blocks[node].heat = random.pick(&[Heat::Normal, Heat::Normal, Heat::Cold]);
        let mut values = variables.clone();
        let one = constant(&mut function, body, 1);
        let steps = function.append_prim(body, Prim::I32Sub, &[steps, one]);
        for _ in 0..random.below(10) {
            let operands = [random.pick(&values), random.pick(&values), random.pick(&values)];
            match random.below(7) {
                0 => values.push(constant(&mut function, body, random.below(9) as i32)),
                1 => values.push(function.append(body, Op::LoadGlobal(global), &[], Ty::I32, Pos::NONE)),
                2 => _ = function.append(body, Op::StoreGlobal(global), &operands[..1], Ty::Void, Pos::NONE),
                3 => values.push(function.append(body, Op::Select, &operands, Ty::I32, Pos::NONE)),
                _ => {
                    let prim = random.pick(&[Prim::I32Add, Prim::I32Sub, Prim::I32Xor, Prim::I32LtS, Prim::I32And]);
                    values.push(function.append_prim(body, prim, &operands[..2]));
                }
            }
        }
        let three = constant(&mut function, body, 3);
        let (test, shape) = (random.pick(&values), random.below(4));
        let index = function.append_prim(body, Prim::I32And, &[test, three]);
        let mut edge = || {
            let mut arg = |own: &Value| if random.below(2) == 0 { *own } else { random.pick(&values) };
            let args: Vec<_> = variables.iter().map(&mut arg).chain([steps]).collect();
            Edge::new(random.pick(&nodes), &args)
        };
        function.blocks[body].terminator = match shape {
            0 => Terminator::Jump(edge()),
            1 => Terminator::Switch(index, vec![edge(), edge(), edge()]),
            2 => Terminator::branch(index, edge(), edge()),
            _ => Terminator::branch(test, edge(), edge()),
        };
    }
    let cfg = Cfg::new(&function);
    jz_ir::ssa::clear_unreachable(&mut function, &cfg);
    remove_redundant_params(&mut function, &cfg);
    function
}

fn walk(function: &Function, input: i32, global: &mut i32) -> i32 {
    let mut values = SecondaryMap::<Value, i32>::new();
    let (mut block, mut args) = (Function::ENTRY, vec![input]);
    loop {
        let data = &function.blocks[block];
        data.params.iter().zip(args).for_each(|(&param, arg)| values[param] = arg);
        for &value in &data.insts {
            let inst = &function.values[value];
            let operands: Vec<_> = inst.args.iter().map(|&arg| values[arg]).collect();
            values[value] = match (inst.op, &operands[..]) {
                (Op::Const(Const::I32(number)), _) => number,
                (Op::LoadGlobal(_), _) => *global,
                (Op::StoreGlobal(_), &[a]) => std::mem::replace(global, a),
                (Op::Select, &[0, _, chosen] | &[_, chosen, _]) => chosen,
                (Op::Prim(Prim::I32Add), &[a, b]) => a.wrapping_add(b),
                (Op::Prim(Prim::I32Sub), &[a, b]) => a.wrapping_sub(b),
                (Op::Prim(Prim::I32Mul), &[a, b]) => a.wrapping_mul(b),
                (Op::Prim(Prim::I32Xor), &[a, b]) => a ^ b,
                (Op::Prim(Prim::I32And), &[a, b]) => a & b,
                (Op::Prim(Prim::I32LtS), &[a, b]) => (a < b).into(),
                other => unreachable!("{other:?}"),
            };
        }
        let edge = match &data.terminator {
            Terminator::Jump(edge) => edge,
            Terminator::Branch(test, edges) => &edges[usize::from(values[*test] == 0)],
            Terminator::Switch(index, edges) => &edges[(values[*index] as usize).min(edges.len() - 1)],
            other => return values[other.operand().expect("a return")],
        };
        (block, args) = (edge.block, edge.args.iter().map(|&arg| values[arg]).collect());
    }
}

fn encode(mut program: Program, function: Option<Function>) -> Vec<u8> {
    let export =
        |function| Export { name: "f".into(), function: program.functions.push(function), only_if_throwing: false };
    let exports = function.map(export).into_iter().collect();
    let module = Module { program, layouts: PrimaryMap::new(), layout_of: SecondaryMap::new(), exports, start: None };
    jz_wasm::encode(module, &Settings::default()).expect("within limits").bytes
}

#[test]
fn random_graphs() {
    let engine = wasmi::Engine::default();
    for seed in 0..2_000 {
        let mut program = Program::default();
        let global = program.globals.push(Global { name: "g".into(), ty: Ty::I32, value: Datum::number(5.0) });
        let function = generate(&mut Random(seed), global);
        let module = wasmi::Module::new(&engine, encode(program, Some(function.clone()))).expect("a valid module");
        let mut store = wasmi::Store::new(&engine, ());
        let instance = wasmi::Instance::new(&mut store, &module, &[]).expect("no imports");
        let compiled = instance.get_typed_func::<i32, i32>(&store, "f").expect("the export");
        let mut state = 5;
        for input in [0, 1, 6, -7, 1_234_567] {
            assert_eq!(compiled.call(&mut store, input).ok(), Some(walk(&function, input, &mut state)), "seed {seed}");
        }
    }
}

#[test]
fn an_empty_module_is_its_header() {
    assert_eq!(encode(Program::default(), None).len(), 8);
}

/// A test's thread has a small stack.
#[test]
fn a_long_chain_of_branches_needs_no_recursion() {
    let mut function = Function::new("f", &[Ty::I32], Ty::I32);
    let (input, exit) = (function.params()[0], function.add_block());
    let result = function.add_param(exit, Ty::I32);
    function.blocks[exit].terminator = Terminator::Return(Some(result));
    let mut block = Function::ENTRY;
    for case in 0..50_000 {
        let (number, next) = (constant(&mut function, block, case), function.add_block());
        let test = function.append_prim(block, Prim::I32Eq, &[input, number]);
        function.blocks[block].terminator = Terminator::branch(test, Edge::new(exit, &[number]), next);
        block = next;
    }
    wasmparser::validate(&encode(Program::default(), Some(function))).map(drop).expect("a valid module");
}
