//! Intrinsics: typed operations for the hot ones, and calls of core for the rest.

use super::body::Operation;
use super::builder::Builder;
use super::operand::{Held, Operand, Repr};
use super::plans::Question;
use crate::analysis::intrinsics::possible_kinds;
use crate::analysis::objects::Place;
use crate::analysis::properties::Receiver;
use crate::types::*;
use jz_ir::{Const, Datum, Field, Intrinsic, Kind, Op, Prim, Ty, Value, Values};

/// A typed array that can be of more kinds than this is read by core.
const MAX_ELEMENT_KINDS: usize = 3;

fn has_effect(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        SetProto
            | Put
            | Define
            | DefineAll
            | DefineFrom
            | DefineAccessor
            | Remove
            | SetArrayLength
            | Shorten
            | Append
            | AppendItems
            | SetItem
            | CopyItems
            | ResizeBuffer
            | CopyBytes
            | FillBytes
            | SetElement
            | Write
            | Atomic
            | Replace
            | CopyUnits
            | CopyDigits
            | AddDigits
            | SubtractDigits
            | MultiplyDigits
            | Interprets
            | SetDigit
            | TakeException
    )
}

impl Builder<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, operation: &Operation) -> Option<Operand> {
        use Intrinsic::*;
        let Operation { inst, args, result, .. } = *operation;
        if intrinsic == Intercept && self.emitter.analysis.has_collapsed {
            return Some(self.call_core("intercept", args, result));
        }
        if result.is_empty() || !has_effect(intrinsic) && self.folded(result).is_some() {
            return self.folded(result);
        }
        let load = |this: &mut Self, field: Field| {
            let cell = this.get(args[0], Repr::Ref);
            let value = this.load(field, cell);
            if field.ty() == Ty::Ref { Operand::new(value, Repr::Ref, result) } else { this.word(value, result) }
        };
        let core_name = &intrinsic.name()[1..];
        Some(match intrinsic {
            _ if intrinsic.is_arithmetic() => self.arithmetic_intrinsic(intrinsic, args, result),
            Kind => Operand::int(self.kind(args[0])),
            Create | CreateView => return self.create(intrinsic, operation),

            GetProto => load(self, Field::Proto),
            SetProto => {
                let (analysis, layouts) = (&self.emitter.analysis, &self.emitter.layouts);
                if analysis.objects_of(args[0].ty).any(|object| layouts.is_needed(analysis, object, Place::Proto)) {
                    let [object, proto] = [args[0], args[1]].map(|operand| self.get(operand, Repr::Ref));
                    self.store(Field::Proto, object, proto);
                }
                Operand::undefined()
            }
            OwnFlags => return self.read_own(Question::OwnFlags, operation),
            OwnValue => return self.read_own(Question::OwnValue, operation),
            Put | Define => return self.write_own(args[0], args[1], args[2], args.get(3).copied()),
            OwnNames | OwnValues => return self.list(intrinsic, operation),
            OwnKeys | CreateArray => {
                let array = self.made(inst, jz_ir::Kind::ARRAY, None);
                let [layout, proto] = self.layout_and_proto(array, None);
                self.call_core(core_name, &[layout, proto, args[0]], result)
            }
            CreateBuffer | AdoptBuffer => {
                let buffer = self.made(inst, jz_ir::Kind::BUFFER, Some(args[0]));
                let [layout, proto] = self.layout_and_proto(buffer, Some(args[0]));
                self.call_core(core_name, &[layout, proto, args[1], args[2]], result)
            }
            ArrayLength => load(self, Field::Length),
            DenseLength => load(self, Field::Count),
            Shorten => return self.shorten(args),
            Append => return self.append(args),
            Item | SetItem => {
                let (array, index) = (self.get(args[0], Repr::Ref), self.get(args[1], Repr::Int));
                if intrinsic == SetItem {
                    self.store_item(array, index, args[2]);
                    return Some(Operand::undefined());
                }
                let storage = self.load(Field::Storage, array);
                Operand::new(self.emit(Op::LoadItem, &[storage, index], Ty::Any), Repr::Any, result)
            }
            BufferLength if !self.emitter.analysis.buffers_resize() => load(self, Field::Size),
            ViewLength => Operand::int(self.view_length(args[0])),
            ViewBuffer => load(self, Field::Buffer),
            Address => load(self, Field::Data),
            Element | SetElement => return self.element(intrinsic, operation),
            Read | Write => return self.raw_element(intrinsic, operation),
            StringLength => load(self, Field::StringLength),
            CharCode => {
                let operands = [self.get(args[0], Repr::Ref), self.get(args[1], Repr::Int)];
                Operand::int(self.emit(Op::CharCode, &operands, Ty::I32))
            }
            AssumeSlot => args[0].known(result),
            Replace => self.call_core("put", args, result),
            Host => {
                let Held::Constant(Datum::String(name)) = args[0].held else { panic!("`$host` takes a literal name") };
                let numbers: Values = args[1..].iter().map(|&operand| self.number_of(operand)).collect();
                Operand::float(self.emit(Op::CallHost(name), &numbers, Ty::F64))
            }
            _ => self.call_core(core_name, args, result),
        })
    }

    fn create(&mut self, intrinsic: Intrinsic, operation: &Operation) -> Option<Operand> {
        let Operation { inst, args, result, .. } = *operation;
        let mut join = self.join(result);
        for (kind, block) in self.dispatch_on_kind(args[0], &possible_kinds(intrinsic, args[0].ty).collect::<Vec<_>>())
        {
            self.block = block;
            let object = self.made(inst, kind, Some(args[1]));
            let made = if intrinsic == Intrinsic::Create {
                Operand::new(self.new_object(object, Some(args[1]), &[]), Repr::Ref, result)
            } else {
                let operands = [&self.layout_and_proto(object, Some(args[1])), &args[2..]].concat();
                let may_track = args[4].ty.numbers.lo() < 0.0;
                self.call_core(if may_track { "createViewOrTracker" } else { "createView" }, &operands, result)
            };
            self.arrive(&mut join, Some(made));
        }
        self.finish(join)
    }

    fn element(&mut self, intrinsic: Intrinsic, operation: &Operation) -> Option<Operand> {
        let Operation { args, result, .. } = *operation;
        let analysis = &self.emitter.analysis;
        if analysis.kinds(args[0].ty).into_iter().filter_map(Kind::element).count() > MAX_ELEMENT_KINDS {
            return Some(self.call_core(&intrinsic.name()[1..], args, result));
        }
        let case = |view| Some((Receiver::Object(view), analysis.objects[view].kind.element()?));
        let cases: Vec<_> = analysis.objects_of(args[0].ty).filter_map(case).collect();
        let mut join = self.join(result);
        for (element, block) in self.dispatch(args[0], &cases) {
            self.block = block;
            let view = self.get(args[0], Repr::Ref);
            let place = [view, self.load(Field::Data, view), self.get(args[1], Repr::Int)];
            let result = self.transfer(element, place, args.get(2).copied());
            self.arrive(&mut join, Some(result));
        }
        self.finish(join)
    }

    fn raw_element(&mut self, intrinsic: Intrinsic, operation: &Operation) -> Option<Operand> {
        let Operation { args, result, .. } = *operation;
        let view = self.get(args[0], Repr::Ref);
        let address = [self.load(Field::Data, view), self.get(args[1], Repr::Int)];
        let place = [view, self.prim(Prim::I32Add, &address), self.i32(0)];
        let mut join = self.join(result);
        for (kind, block) in self.dispatch_on_kind(args[2], &possible_kinds(intrinsic, args[2].ty).collect::<Vec<_>>())
        {
            self.block = block;
            let result = self.transfer(kind.element().expect("a kind of element"), place, args.get(3).copied());
            self.arrive(&mut join, Some(result));
        }
        self.finish(join)
    }

    fn transfer(&mut self, element: jz_ir::Element, place: [Value; 3], written: Option<Operand>) -> Operand {
        let Some(written) = written else { return self.load_element(element, place) };
        self.store_element(element, place, written);
        Operand::undefined()
    }

    fn arithmetic_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Operand], result: Type) -> Operand {
        use Intrinsic::*;
        if matches!(intrinsic, Floor | Ceil | Trunc | Round | Nearest)
            && args[0].ty.is_number()
            && !args[0].ty.numbers.fraction
        {
            return args[0];
        }
        let on_ints = matches!(intrinsic, Imul | MulHigh | Clz32 | FromWords);
        let convert = |&operand: &Operand| if on_ints { self.int32_of(operand) } else { self.number_of(operand) };
        let operands: Values = args.iter().map(convert).collect();
        let value = match intrinsic {
            Fround => {
                let single = self.prim(Prim::F32DemoteF64, &operands);
                self.prim(Prim::F64PromoteF32, &[single])
            }
            MulHigh | FromWords => {
                let [high, low] = [operands[0], operands[1]].map(|word| self.prim(Prim::I64ExtendI32U, &[word]));
                if intrinsic == MulHigh {
                    let product = self.prim(Prim::I64Mul, &[high, low]);
                    self.high_word(product)
                } else {
                    let high = self.shift_by_word(Prim::I64Shl, high);
                    let bits = self.prim(Prim::I64Or, &[high, low]);
                    self.prim(Prim::F64ReinterpretI64, &[bits])
                }
            }
            HighWord | LowWord => {
                let bits = self.prim(Prim::I64ReinterpretF64, &operands);
                if intrinsic == HighWord { self.high_word(bits) } else { self.prim(Prim::I32WrapI64, &[bits]) }
            }
            _ => self.prim(single_prim(intrinsic), &operands),
        };
        if self.function.ty(value) == Ty::I32 {
            self.word(value, result)
        } else {
            Operand::new(value, Repr::Float, result)
        }
    }

    fn shift_by_word(&mut self, shift: Prim, bits: Value) -> Value {
        let count = self.emit(Op::Const(Const::I64(32)), &[], Ty::I64);
        self.prim(shift, &[bits, count])
    }

    fn high_word(&mut self, bits: Value) -> Value {
        let high = self.shift_by_word(Prim::I64ShrU, bits);
        self.prim(Prim::I32WrapI64, &[high])
    }
}

fn single_prim(intrinsic: Intrinsic) -> Prim {
    match intrinsic {
        Intrinsic::Abs => Prim::F64Abs,
        Intrinsic::Floor => Prim::F64Floor,
        Intrinsic::Ceil => Prim::F64Ceil,
        Intrinsic::Trunc => Prim::F64Trunc,
        Intrinsic::Round => Prim::F64Round,
        Intrinsic::Nearest => Prim::F64Nearest,
        Intrinsic::Sqrt => Prim::F64Sqrt,
        Intrinsic::Min => Prim::F64Min,
        Intrinsic::Max => Prim::F64Max,
        Intrinsic::CopySign => Prim::F64Copysign,
        Intrinsic::Imul => Prim::I32Mul,
        Intrinsic::Clz32 => Prim::I32Clz,
        _ => unreachable!("{intrinsic:?} is not one primitive"),
    }
}
