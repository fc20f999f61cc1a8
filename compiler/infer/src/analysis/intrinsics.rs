//! The intrinsics, on abstract objects.

use super::Analysis;
use super::cells::Content;
use super::objects::{HOLEY, KeyClass, MAX_DENSE_LENGTH, Obj, Place, SHRINKS, SIZED, SPARSE};
use super::own::KeyCase;
use crate::types::*;
use jz_ir::{Flags, Intrinsic, Kind, Range, Value};

fn dense_lengths() -> Range {
    Range::integers(0.0, MAX_DENSE_LENGTH)
}

/// The kinds that an operand of `$create`, `$createView`, `$read` or `$write` can be.
pub fn possible_kinds(intrinsic: Intrinsic, operand: Type) -> impl Iterator<Item = Kind> {
    let last = operand.numbers.hi().min(127.0) as u8;
    (Kind::OBJECT.0..=last).map(Kind).filter(move |&kind| {
        let is_allowed = match intrinsic {
            Intrinsic::Create => kind == Kind::OBJECT || kind == Kind::EPHEMERON || kind >= Kind::FIRST_BRAND,
            Intrinsic::CreateView => kind.is_view(),
            _ => kind.element().is_some(),
        };
        is_allowed && operand.numbers.contains(kind.0.into())
    })
}

impl Analysis {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: Value, args: &[Type]) -> Type {
        use Intrinsic::*;
        let done = Type::of(UNDEFINED);
        let integers = |lo: i32, hi: i32| Type::numbers(Range::integers(lo.into(), hi.into()));
        let number = |index: usize| args[index].to_numbers();
        match intrinsic {
            Kind => {
                let kinds = self.kinds(args[0]).into_iter().map(|kind| Range::of(kind.0.into()));
                Type::numbers(kinds.fold(Range::empty(), Range::join))
            }
            IsConstructor => {
                let answers: Vec<_> = self.objects_of(args[0]).map(|object| self.is_constructor(object)).collect();
                let can_be = |answer: bool| answers.iter().any(|&known| known != Some(!answer));
                Type::booleans(can_be(true), can_be(false) || !args[0].without_objects().is_empty())
            }
            MayHaveElements => {
                let elements = Place::All(KeyClass::Number);
                let may = self.objects_of(args[0]).any(|object| self.peek_place(object, elements).exists());
                Type::booleans(may, true)
            }
            HasOnlyNames | HasEnumerable => self.summarize_properties(intrinsic, args[0]),
            OwnNames | OwnValues | DefineAll | DefineFrom => self.object_intrinsic(intrinsic, inst, args),
            AppendItems => {
                let items = self.read_all(args[1], Place::All(KeyClass::Number));
                let has_holes = self.objects_of(args[1]).any(|source| self.marks(source) & HOLEY != 0);
                let items = items.with(if has_holes { UNDEFINED } else { 0 });
                if items.is_empty() { done } else { self.array_intrinsic(Append, inst, &[args[0], items]) }
            }
            Create | GetProto | SetProto | Intercept | OwnFlags | OwnValue | OwnGetter | OwnSetter | OwnKeys | Put
            | Define | DefineAccessor | Remove => self.object_intrinsic(intrinsic, inst, args),
            CreateArray | ArrayLength | SetArrayLength | Shorten | DenseLength | Append | Item | SetItem
            | CopyItems => self.array_intrinsic(intrinsic, inst, args),
            CreateBuffer | BufferLength | ResizeBuffer | CreateView | ViewBuffer | ViewLength | Element | Read => {
                self.buffer_intrinsic(intrinsic, inst, args)
            }
            AdoptBuffer => self.buffer_intrinsic(CreateBuffer, inst, args),
            CopyBytes | FillBytes | SetElement | Write | CopyUnits | SetDigit => done,

            // A label that `console.log` gets has no `%`, so the code for format specifiers need not ship.
            IndexOfUnit
                if let Some(jz_ir::Datum::String(string)) = self.constant(args[0])
                    && let Some(unit) = args[1].numbers.constant()
                    && self.program.heap.strings.get(string).iter().all(|&other| f64::from(other) != unit) =>
            {
                Type::number(-1)
            }
            StringLength if let Some(jz_ir::Datum::String(string)) = self.constant(args[0]) => {
                Type::number(self.program.heap.strings.get(string).len() as u32)
            }
            ViewOffset | StringLength | DigitCount => Type::numbers(Range::size()),
            CharCode => integers(0, 0xffff),
            CharString => Type::of(CHARACTER),
            Concat => self.concatenation(args[0], args[1]),
            Slice | StringFromUnits => Type::of(ANY_STRING),
            IsWide | IsNegative => Type::of(BOOLEAN),
            StringHash => integers(0, (1 << 30) - 1),
            IndexOfUnit | IndexOfRange | IndexOfPair | LastIndexOfPair => integers(-1, i32::MAX - 1),
            IndexOfSet | MatchLength | OneOf => Type::numbers(Range::size()),
            CreateSymbol => Type::of(FRESH_SYMBOL),
            SymbolDescription => Type::of(ANY_STRING | UNDEFINED),
            SymbolTag => {
                let tags = self.sets.members(args[0].symbols).map(jz_ir::SymbolId::from_u32);
                let tags = tags.map(|symbol| Range::of(self.program.heap.symbols[symbol].tag.into()));
                if args[0].has(FRESH_SYMBOL) {
                    integers(0, 255)
                } else {
                    Type::numbers(tags.fold(Range::empty(), Range::join))
                }
            }
            CreateBigInt | FinishBigInt | WrapBigInt | JoinBigInt => Type::of(BIGINT),
            CopyDigits | MultiplyDigits | AddDigits | SubtractDigits | Interprets => done,
            BigIntHalf => Type::numbers(Range::int32()),
            Digit | MulHigh | Address => Type::numbers(Range::uint32()),

            Abs => Type::numbers(number(0).abs()),
            Floor => Type::numbers(number(0).floor()),
            Ceil => Type::numbers(number(0).ceil()),
            Trunc => Type::numbers(number(0).trunc()),
            Round => Type::numbers(number(0).round()),
            Nearest => Type::numbers(number(0).nearest()),
            Sqrt => Type::numbers(number(0).sqrt()),
            Fround => Type::numbers(number(0).fround()),
            Min => Type::numbers(number(0).minimum(number(1))),
            Max => Type::numbers(number(0).maximum(number(1))),
            CopySign => Type::numbers(number(0).join(number(0).negated())),
            Imul | HighWord | LowWord | Atomic => Type::numbers(Range::int32()),
            Clz32 => integers(0, 32),
            FromWords | Host => Type::numbers(Range::any()),
            AssumeSlot => self.assume_slot(args[0], args[1], args[2]),
            Replace => self.replace(args[0], args[2]),
            TakeException => self.thrown_type(),
        }
    }

    fn record_names(&mut self, records: Type) -> Type {
        let names = self.read_all(records, Place::Keys).only_strings();
        self.enumerable_keys(records, names)
    }

    fn summarize_properties(&mut self, intrinsic: Intrinsic, objects: Type) -> Type {
        let keys = self.read_all(objects, Place::Keys);
        let mut flags = Vec::new();
        for object in self.objects_of(objects) {
            for class in [KeyClass::String, KeyClass::Number] {
                flags.extend(self.peek_place(object, Place::All(class)).possible_flags());
            }
        }
        if intrinsic == Intrinsic::HasEnumerable {
            return Type::booleans(flags.iter().any(|flags| flags.has(Flags::ENUMERABLE)), true);
        }
        let is_unusual = |flags: &Flags| !flags.has(Flags::ENUMERABLE) || flags.has(Flags::ACCESSOR);
        Type::booleans(true, keys.has_number() || keys.has_symbol() || flags.iter().any(is_unusual))
    }

    /// Makes an object of each kind that the first operand can be, with the second as its prototype.
    fn create(&mut self, intrinsic: Intrinsic, inst: Value, args: &[Type]) -> Type {
        let made = possible_kinds(intrinsic, args[0]).map(|kind| self.new_object(inst, kind, Some(args[1])).as_u32());
        let made = made.collect();
        Type::objects(self.sets.collect(made))
    }

    fn each_object(&mut self, objects: Type, mut act: impl FnMut(&mut Self, Obj)) -> Type {
        self.objects_of(objects).for_each(|object| act(self, object));
        Type::of(UNDEFINED)
    }

    fn object_intrinsic(&mut self, intrinsic: Intrinsic, inst: Value, args: &[Type]) -> Type {
        use Intrinsic::*;
        match intrinsic {
            Create => {
                let made = self.create(intrinsic, inst, args);
                self.expect_clearing(made);
                made
            }
            GetProto => self.read_all(args[0], Place::Proto),
            SetProto => self.each_object(args[0], |this, object| this.store_value(object, Place::Proto, args[1])),
            Intercept => {
                let bits = args[1].numbers.constant().map_or(3, |bits| bits as u16);
                self.each_object(args[0], |this, object| this.mark(object, bits))
            }
            OwnFlags => {
                let own = self.own_of_all(args[0], args[1]);
                let flags = own.possible_flags().map(|flags| f64::from(flags.0)).chain(own.absent.then_some(-1.0));
                flags.map(Type::number).fold(Type::default(), |joined, flags| self.join(joined, flags))
            }
            OwnValue => {
                let own = self.own_of_all(args[0], args[1]);
                own.value.with(if own.absent { UNDEFINED } else { 0 })
            }
            OwnGetter | OwnSetter => {
                let own = self.own_of_all(args[0], args[1]);
                match intrinsic {
                    OwnGetter => Type::objects(own.getters).with(own.value.bits & UNDEFINED),
                    _ => Type::objects(own.setters).with(if own.may_lack_setter { UNDEFINED } else { 0 }),
                }
            }
            OwnKeys | OwnNames | OwnValues => {
                let list = self.new_object(inst, jz_ir::Kind::ARRAY, None);
                let records = Type::objects(self.objects_where(args[0], |kind| kind == jz_ir::Kind::OBJECT));
                let keys = match intrinsic {
                    OwnValues => {
                        self.read_all(records, Place::Keys);
                        self.read_all(records, Place::All(KeyClass::String))
                    }
                    OwnKeys => self.read_all(args[0], Place::Keys),
                    _ => self.record_names(records),
                };
                self.fill_array(list, &[], if keys.is_empty() { Range::of(0.0) } else { dense_lengths() });
                if !keys.is_empty() {
                    self.store(list, Place::Written(KeyClass::Number), Content::data(keys, Flags::PLAIN));
                }
                self.object_type(list)
            }
            Put => {
                self.note_assignment(args[0], args[1]);
                self.for_each_own(args[0], args[1], |this, object, case| this.put_own(object, case, args[2]))
            }
            Define => self.define(args[0], args[1], args[2], args[3]),
            DefineFrom => {
                // Each name gets its own value.
                let records = Type::objects(self.objects_where(args[1], |kind| kind == jz_ir::Kind::OBJECT));
                let names = self.record_names(records);
                self.for_each_own(args[0], names, |this, object, key| {
                    let value = this.read_all(records, key.read_place());
                    if !value.is_empty() {
                        this.store_own(object, key, Content::data(value, Flags::PLAIN));
                    }
                })
            }
            DefineAll => {
                let [keys, values] = [args[1], args[2]].map(|list| self.read_all(list, Place::All(KeyClass::Number)));
                let is_empty = keys.is_empty() || values.is_empty();
                if is_empty {
                    Type::of(UNDEFINED)
                } else {
                    self.define(args[0], keys, values, Type::number(Flags::PLAIN.0))
                }
            }
            DefineAccessor => self.define_accessor(args[0], args[1], [args[2], args[3]], args[4]),
            _ => {
                self.each_object(args[0], |this, object| this.mark(object, SHRINKS));
                self.remove(args[0], args[1])
            }
        }
    }

    fn lengths(&mut self, objects: Type) -> Range {
        self.objects_of(objects).fold(Range::empty(), |lengths, object| lengths.join(self.length_of(object, true)))
    }

    fn array_intrinsic(&mut self, intrinsic: Intrinsic, inst: Value, args: &[Type]) -> Type {
        use Intrinsic::*;
        let elements = Place::Written(KeyClass::Number);
        let arrays = Type::objects(self.objects_where(args[0], |kind| kind == jz_ir::Kind::ARRAY));
        match intrinsic {
            CreateArray => {
                let (array, length) =
                    (self.new_object(inst, jz_ir::Kind::ARRAY, None), as_length(args[0], Range::uint32()));
                self.fill_array(array, &[], length);
                self.extend_with_holes(array, length);
                self.object_type(array)
            }
            ArrayLength => Type::numbers(self.lengths(arrays)),
            DenseLength => {
                let is_sparse = self.objects_of(arrays).any(|array| self.marks(array) & SPARSE != 0);
                Type::numbers(if is_sparse { dense_lengths() } else { self.lengths(arrays).meet(dense_lengths()) })
            }
            SetArrayLength => self.each_object(arrays, |this, array| {
                let length = as_length(args[1], Range::uint32());
                this.store_value(array, Place::Length, Type::numbers(length));
                // Lengths are not related to each other, so shortening cannot be told from extending.
                this.mark(array, if length.hi() > 0.0 { HOLEY | SPARSE } else { 0 });
            }),
            Shorten => self.each_object(arrays, |this, array| {
                let longest = this.length_of(array, false).hi();
                this.store_value(
                    array,
                    Place::Length,
                    Type::numbers(as_length(args[1], Range::integers(0.0, longest))),
                );
            }),
            Append => self.each_object(arrays, |this, array| {
                this.store(array, elements, Content::data(args[1], Flags::PLAIN));
                this.mark(array, SIZED);
                let shortest = this.length_of(array, false).lo();
                let longest = if this.marks(array) & SPARSE != 0 { Range::uint32() } else { dense_lengths() }.hi();
                this.store_value(array, Place::Length, Type::numbers(Range::integers(shortest, longest)));
            }),
            Item => self.read_all(arrays, KeyCase::Numbers(args[1].numbers).read_place()),
            SetItem => self.each_object(arrays, |this, array| {
                this.store(
                    array,
                    KeyCase::Numbers(args[1].numbers).write_place(),
                    Content::data(args[2], Flags::PLAIN),
                );
            }),
            _ => {
                let items = self.read_all(args[2], Place::All(KeyClass::Number));
                let holes = self.objects_of(args[2]).fold(0, |holes, source| holes | self.marks(source) & HOLEY);
                self.each_object(arrays, |this, array| {
                    this.mark(array, holes);
                    if !items.is_empty() {
                        this.store(array, elements, Content::data(items, Flags::PLAIN));
                    }
                })
            }
        }
    }

    fn extend_with_holes(&mut self, array: Obj, length: Range) {
        let holey = if length.hi() > 0.0 { HOLEY | SIZED } else { 0 };
        self.mark(array, holey | if length.hi() > MAX_DENSE_LENGTH { SPARSE } else { 0 });
    }

    fn buffer_intrinsic(&mut self, intrinsic: Intrinsic, inst: Value, args: &[Type]) -> Type {
        use Intrinsic::*;
        let element_range = |kind: jz_ir::Kind| kind.element().map_or(Range::empty(), Range::of_element);
        match intrinsic {
            CreateBuffer => {
                let buffer = self.new_object(inst, jz_ir::Kind::BUFFER, Some(args[0]));
                self.store_value(buffer, Place::Length, Type::numbers(as_length(args[1], Range::size())));
                self.object_type(buffer)
            }
            BufferLength | ViewLength => Type::numbers(self.lengths(args[0])),
            ResizeBuffer => {
                self.allow_resizing();
                Type::of(UNDEFINED)
            }
            CreateView => {
                let views = self.create(intrinsic, inst, args);
                let length = if args[4].numbers.lo() < 0.0 { Range::size() } else { as_length(args[4], Range::size()) };
                self.each_object(views, |this, view| {
                    this.store_value(view, Place::Inner, args[2]);
                    this.store_value(view, Place::Length, Type::numbers(length));
                });
                views
            }
            ViewBuffer => {
                let views = Type::objects(self.objects_where(args[0], jz_ir::Kind::is_view));
                self.read_all(views, Place::Inner)
            }
            Element => {
                Type::numbers(self.kinds(args[0]).into_iter().map(element_range).fold(Range::empty(), Range::join))
            }
            _ => Type::numbers(possible_kinds(intrinsic, args[2]).map(element_range).fold(Range::empty(), Range::join)),
        }
    }
}

/// An operand that its caller has checked to be a length.
fn as_length(operand: Type, valid: Range) -> Range {
    operand.numbers.meet(valid)
}
