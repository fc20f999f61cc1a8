//! A `switch` that only returns integers becomes a table. It needs a module that has a memory anyway.

use jz_ir::cfg::Cfg;
use jz_ir::{Body, Const, Datum, Edge, Element, Field, FuncId, Function, Kind, Object, Op, Pos, Prim, Program};
use jz_ir::{Terminator, Ty};

const MIN_CASES: usize = 12;

/// Returns whether there was one.
pub fn tabulate(program: &mut Program, id: FuncId) -> bool {
    let mut found = false;
    for block in program.functions[id].blocks.keys() {
        let function = &mut program.functions[id];
        let Terminator::Switch(index, ref edges) = function.blocks[block].terminator else { continue };
        let results: Option<Vec<_>> = edges.iter().map(|edge| result(function, edge)).collect();
        let Some(results) = results.filter(|results| results.len() >= MIN_CASES) else { continue };
        let bytes: Vec<_> = results.iter().flat_map(|result| result.to_le_bytes()).collect();
        let (body, properties) = (Body::Buffer { length: bytes.len() as u32, bytes }, Default::default());
        let table = Object { kind: Kind::BUFFER, proto: None, intercepts: 0, properties, body, site: None };
        let table = Const::Datum(Datum::Object(program.heap.objects.push(table)));

        let mut add = |op, args: &[_], ty| function.append(block, op, args, ty, Pos::NONE);
        let table = add(Op::Const(table), &[], Ty::Ref);
        let default = add(Op::Const(Const::I32(results.len() as i32 - 1)), &[], Ty::I32);
        let is_listed = add(Op::Prim(Prim::I32LtU), &[index, default], Ty::I32);
        let place = [
            table,
            add(Op::Load(Field::Data), &[table], Ty::I32),
            add(Op::Select, &[is_listed, index, default], Ty::I32),
        ];
        let result = add(Op::LoadElement(Element::I32), &place, Ty::I32);
        function.blocks[block].terminator = Terminator::Return(Some(result));
        let cfg = Cfg::new(function);
        jz_ir::ssa::clear_unreachable(function, &cfg);
        found = true;
    }
    found
}

fn result(function: &Function, edge: &Edge) -> Option<i32> {
    let target = &function.blocks[edge.block];
    let Terminator::Return(Some(value)) = target.terminator else { return None };
    let value = target.params.iter().position(|&param| param == value).map_or(value, |index| edge.args[index]);
    match function.constant(value)? {
        Const::I32(result) if target.insts.iter().all(|&inst| function.constant(inst).is_some()) => Some(result),
        _ => None,
    }
}
