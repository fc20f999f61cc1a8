//! What is fixed about a cell that the function allocates, or that exists at start-up.

use jz_ir::{Body, Const, Datum, Field, Function, Kind, LayoutId, Module, Op, Value};

/// What an immutable load gives, as far as its operand's definition says.
pub enum Known {
    Constant(Const),
    Value(Value),
}

pub fn layout_of(module: &Module, function: &Function, cell: Value) -> Option<LayoutId> {
    match function.values[cell].op {
        Op::New(layout) => Some(layout),
        Op::Const(Const::Datum(Datum::Object(object))) => module.layout_of[object],
        Op::Const(_) => Some(LayoutId::from_u32(0)),
        _ => None,
    }
}

/// `layout` is the cell's, if that is known.
pub fn field(
    module: &Module,
    function: &Function,
    cell: Value,
    layout: Option<LayoutId>,
    field: Field,
) -> Option<Known> {
    let integer = |value: usize| Some(Known::Constant(Const::I32(value as i32)));
    let (inst, heap) = (&function.values[cell], &module.program.heap);
    match (field, inst.op, layout) {
        (Field::Layout, _, Some(layout)) => integer(layout.as_u32() as usize),
        (Field::Kind, _, Some(layout)) if layout.as_u32() != 0 => integer(module.layouts[layout].kind.0.into()),
        (Field::Kind, Op::Const(Const::Datum(datum)), _) => integer(primitive_kind(datum)?.0.into()),
        (Field::Capacity, Op::NewStorage, _) => integer(inst.args.len()),
        (Field::Env, Op::New(layout), _) if module.layouts[layout].kind == Kind::FUNCTION => {
            Some(Known::Value(inst.args[1]))
        }
        (Field::StringLength, Op::Const(Const::Datum(Datum::String(string))), _) => {
            integer(heap.strings.get(string).len())
        }
        (_, Op::Const(Const::Datum(Datum::Object(object))), _) => match (field, &heap.objects[object].body) {
            (Field::Env, &Body::Function { env, .. }) => Some(Known::Constant(Const::Datum(env))),
            (Field::Buffer, &Body::View { buffer, .. }) => Some(Known::Constant(Const::Datum(Datum::Object(buffer)))),
            (Field::Size, &(Body::View { length: Some(length), .. } | Body::Buffer { length, .. })) => {
                integer(length as usize)
            }
            _ => None,
        },
        _ => None,
    }
}

pub fn char_code(module: &Module, string: Option<Const>, index: Option<Const>) -> Option<Known> {
    let (Const::Datum(Datum::String(string)), Const::I32(index)) = (string?, index?) else { return None };
    let unit = *module.program.heap.strings.get(string).get(index as usize)?;
    Some(Known::Constant(Const::I32(unit.into())))
}

fn primitive_kind(datum: Datum) -> Option<Kind> {
    Some(match datum {
        Datum::Undefined => Kind::UNDEFINED,
        Datum::Null => Kind::NULL,
        Datum::Bool(_) => Kind::BOOLEAN,
        Datum::String(_) => Kind::STRING,
        Datum::Symbol(_) => Kind::SYMBOL,
        Datum::BigInt(_) => Kind::BIGINT,
        _ => return None,
    })
}
