//! The intrinsics of `runtime-js/intrinsics.d.ts`, with their conditions checked.

use crate::buffers::Window;
use crate::objects::{Site, VALUE_BYTES, data_property, index_key, own_property};
use crate::operators::int32;
use crate::store::{Outcome, Store, fault};
use jz_ir::{
    BigInt, BigIntId, Body, Datum, Element, Flags, Intrinsic, Key, Kind, ObjectId, Property, StrId, Symbol, js_round,
};

/// Operands, read as what they have to be.
#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [Datum]);

macro_rules! typed_arguments {
    ($($name:ident: $ty:ty = $pattern:pat => $value:expr;)*) => {$(
        pub fn $name(self, index: usize) -> Outcome<$ty> {
            match self.0.get(index).copied() {
                Some($pattern) => Ok($value),
                _ => self.wrong(index, stringify!($name)),
            }
        }
    )*};
}

impl Args<'_> {
    typed_arguments! {
        value: Datum = value => value;
        number: f64 = Datum::Number(number) => number.get();
        string: StrId = Datum::String(string) => string;
        object: ObjectId = Datum::Object(object) => object;
        symbol: jz_ir::SymbolId = Datum::Symbol(symbol) => symbol;
        bigint: BigIntId = Datum::BigInt(bigint) => bigint;
        boolean: bool = Datum::Bool(value) => value;
    }

    #[cold]
    pub fn wrong<T>(self, index: usize, expected: &str) -> Outcome<T> {
        let found = self.0.get(index).map_or("missing".into(), |value| format!("{value:?}"));
        fault(format!("argument {} is {found}; expected: {expected}", index + 1))
    }

    /// A whole number that is at most `limit`.
    pub fn up_to(self, index: usize, limit: usize) -> Outcome<usize> {
        let number = self.number(index)?;
        let whole = number as usize;
        if whole as f64 == number && whole <= limit { Ok(whole) } else { self.wrong(index, &format!("0 to {limit}")) }
    }

    pub fn below(self, index: usize, limit: usize) -> Outcome<usize> {
        match limit.checked_sub(1) {
            Some(last) => self.up_to(index, last),
            None => self.wrong(index, "an index, but there is nothing to index"),
        }
    }

    pub fn size(self, index: usize) -> Outcome<usize> {
        self.up_to(index, u32::MAX as usize)
    }

    fn byte(self, index: usize) -> Outcome<u8> {
        self.up_to(index, 255).map(|byte| byte as u8)
    }

    /// The start and end that are this argument and the next.
    fn range(self, index: usize, length: usize) -> Outcome<std::ops::Range<usize>> {
        let end = self.up_to(index + 1, length)?;
        Ok(self.up_to(index, end)?..end)
    }

    fn proto(self, index: usize) -> Outcome<Option<ObjectId>> {
        if self.value(index)? == Datum::Null { Ok(None) } else { self.object(index).map(Some) }
    }

    pub fn key(self, index: usize, store: &mut Store) -> Outcome<Key> {
        match store.canonical_key(self.value(index)?) {
            Some(Key::String(string)) if is_short_integer(store.units(string)) => self.wrong(index, "a canonical key"),
            Some(key) => Ok(key),
            None => self.wrong(index, "a key"),
        }
    }

    fn array<'s>(self, index: usize, store: &'s Store) -> Outcome<(&'s [Datum], u32)> {
        match &store.object(self.object(index)?).body {
            Body::Array { items, length } => Ok((items, *length)),
            _ => self.wrong(index, "an array"),
        }
    }

    pub fn items<'s>(self, index: usize, store: &'s Store) -> Outcome<&'s [Datum]> {
        Ok(self.array(index, store)?.0)
    }

    fn element(self, index: usize) -> Outcome<Element> {
        Kind(self.byte(index)?).element().map_or_else(|| self.wrong(index, "the kind of a numeric typed array"), Ok)
    }

    /// A Uint8Array or Uint16Array, and the size of its elements.
    fn units(self, index: usize, store: &Store) -> Outcome<(Window, usize)> {
        let window = store.window(self.object(index)?)?;
        match window.kind.element() {
            Some(Element::U8) => Ok((window, 1)),
            Some(Element::U16) => Ok((window, 2)),
            _ => self.wrong(index, "a Uint8Array or Uint16Array"),
        }
    }
}

fn is_short_integer(units: &[u16]) -> bool {
    matches!(units, [0x30] | [0x31..=0x39, ..])
        && units.len() < 16
        && units.iter().all(|unit| (0x30..=0x39).contains(unit))
}

pub fn count(count: usize) -> Datum {
    Datum::number(count as f64)
}

impl Store<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: Args, site: Site) -> Outcome<Datum> {
        use Intrinsic::*;
        match intrinsic {
            Kind | IsConstructor | Create | GetProto | SetProto | Intercept | OwnFlags | OwnValue | OwnGetter
            | OwnSetter | OwnKeys | MayHaveElements | Put | Define | DefineAccessor | Remove => {
                self.on_objects(intrinsic, args, site)
            }
            CreateArray | ArrayLength | SetArrayLength | Shorten | DenseLength | Append | Item | SetItem
            | CopyItems => self.on_arrays(intrinsic, args, site),
            CreateBuffer | BufferLength | ResizeBuffer | CopyBytes | FillBytes | CreateView | ViewBuffer
            | ViewOffset | ViewLength | Element | SetElement | Read | Write => self.on_buffers(intrinsic, args, site),
            StringLength | CharCode | CharString | Concat | Slice | StringFromUnits | CopyUnits | IsWide
            | StringHash | IndexOfUnit => self.on_strings(intrinsic, args),
            OwnNames | OwnValues | HasOnlyNames | HasEnumerable | DefineAll | DefineFrom | AppendItems => {
                self.on_all(intrinsic, args, site)
            }
            IndexOfRange | IndexOfSet | MatchLength => self.scan(intrinsic, args),
            IndexOfPair | LastIndexOfPair => self.find_pair(intrinsic, args),
            CopyDigits | AddDigits | SubtractDigits | MultiplyDigits => self.on_digits(intrinsic, args),
            WrapBigInt | JoinBigInt | BigIntHalf => self.on_words(intrinsic, args),
            Interprets => Ok(Datum::Undefined),
            OneOf => args.below(0, args.size(1)?).map(count),
            CreateSymbol | SymbolDescription | SymbolTag | CreateBigInt | FinishBigInt | DigitCount | IsNegative
            | Digit | SetDigit => self.on_symbols_and_bigints(intrinsic, args),
            _ => on_numbers(intrinsic, args).map(Datum::number),
        }
    }

    fn on_objects(&mut self, intrinsic: Intrinsic, args: Args, site: Site) -> Outcome<Datum> {
        match intrinsic {
            Intrinsic::Kind => return Ok(count(self.kind(args.value(0)?).0.into())),
            Intrinsic::IsConstructor => {
                return Ok(Datum::Bool(matches!(args.value(0)?, Datum::Object(object)
                    if matches!(self.object(object).body, Body::Function { code, .. }
                        if self.program.functions[code].traits.is_constructor))));
            }
            Intrinsic::Create => {
                let kind = Kind(args.byte(0)?);
                if kind != Kind::OBJECT && kind != Kind::EPHEMERON && kind < Kind::FIRST_BRAND {
                    return args.wrong(0, "the kind of an ordinary object");
                }
                return self.create(kind, args.proto(1)?, Body::Ordinary, site);
            }
            _ => {}
        }
        let object = args.object(0)?;
        let (proto, intercepts) = (self.object(object).proto, self.object(object).intercepts);
        match intrinsic {
            Intrinsic::GetProto => return Ok(proto.map_or(Datum::Null, Datum::Object)),
            Intrinsic::SetProto => self.set_header(object, args.proto(1)?, intercepts),
            Intrinsic::Intercept => self.set_header(object, proto, intercepts | args.up_to(1, 3)? as u8),
            Intrinsic::MayHaveElements => {
                return Ok(Datum::Bool(self.own_keys(object).iter().any(|key| matches!(key, Datum::Number(_)))));
            }
            Intrinsic::OwnKeys => return self.create_array(self.own_keys(object), site),
            _ => {
                let key = args.key(1, self)?;
                return self.on_property(intrinsic, object, key, args);
            }
        }
        Ok(Datum::Undefined)
    }

    fn on_property(&mut self, intrinsic: Intrinsic, object: ObjectId, key: Key, args: Args) -> Outcome<Datum> {
        let own = own_property(self.object(object), key);
        let is_accessor = own.is_some_and(|own| own.flags.has(Flags::ACCESSOR));
        match intrinsic {
            Intrinsic::OwnFlags => return Ok(Datum::number(own.map_or(-1.0, |own| own.flags.0.into()))),
            Intrinsic::OwnValue | Intrinsic::Put if is_accessor => return fault("the property is an accessor"),
            Intrinsic::OwnGetter | Intrinsic::OwnSetter if !is_accessor => {
                return fault("the property is not an accessor");
            }
            Intrinsic::OwnValue | Intrinsic::OwnGetter => return Ok(own.map_or(Datum::Undefined, |own| own.value)),
            Intrinsic::OwnSetter => return Ok(own.map_or(Datum::Undefined, |own| own.setter)),
            Intrinsic::Remove => self.remove(object, key),
            _ if key == self.length_key && self.object(object).kind == Kind::ARRAY => {
                return fault("an array's length is not stored");
            }
            Intrinsic::Put => self.put(object, key, args.value(2)?)?,
            Intrinsic::Define => {
                self.define(object, key, data_property(args.value(2)?, Flags(args.up_to(3, 7)? as u8)))?
            }
            _ => {
                let flags = Flags((args.byte(4)? & !Flags::WRITABLE) | Flags::ACCESSOR);
                self.define(object, key, Property { value: args.value(2)?, setter: args.value(3)?, flags })?;
            }
        }
        Ok(Datum::Undefined)
    }

    fn on_arrays(&mut self, intrinsic: Intrinsic, args: Args, site: Site) -> Outcome<Datum> {
        if intrinsic == Intrinsic::CreateArray {
            let length = args.size(0)?;
            let dense = if length <= jz_ir::MAX_DENSE_LENGTH as usize { length } else { 0 };
            if VALUE_BYTES * dense as u64 > self.max_weight.saturating_mul(4) {
                return Err(crate::store::OUT_OF_MEMORY);
            }
            let array = self.create_array(Vec::new(), site)?;
            self.resize_array(Args(&[array]).object(0)?, dense, length as u32)?;
            return Ok(array);
        }
        let (array, (items, length)) = (args.object(0)?, args.array(0, self)?);
        match intrinsic {
            Intrinsic::ArrayLength => return Ok(count(length as usize)),
            Intrinsic::DenseLength => return Ok(count(items.len())),
            Intrinsic::Item => {
                return match items[args.below(1, items.len())?] {
                    Datum::Hole => args.wrong(1, "an index that is not a hole's"),
                    item => Ok(item),
                };
            }
            Intrinsic::SetArrayLength | Intrinsic::Shorten => self.set_array_length(array, args.size(1)? as u32)?,
            Intrinsic::Append => {
                self.define(array, index_key(length as usize), data_property(args.value(1)?, Flags::PLAIN))?
            }
            Intrinsic::SetItem => self.set_item(array, args.below(1, items.len())?, args.value(2)?),
            _ => {
                let source = args.items(2, self)?;
                let (to, from) = (args.up_to(1, items.len())?, args.up_to(3, source.len())?);
                let copied = source[from..][..args.up_to(4, (items.len() - to).min(source.len() - from))?].to_vec();
                self.charge(copied.len());
                copied.into_iter().enumerate().for_each(|(index, item)| self.set_item(array, to + index, item));
            }
        }
        Ok(Datum::Undefined)
    }

    fn on_buffers(&mut self, intrinsic: Intrinsic, args: Args, site: Site) -> Outcome<Datum> {
        match intrinsic {
            Intrinsic::CreateBuffer => return self.create_buffer(args.proto(0)?, args.size(1)?, args.size(2)?, site),
            Intrinsic::BufferLength => return Ok(count(self.bytes(args.object(0)?)?.len())),
            Intrinsic::ResizeBuffer => self.resize_buffer(args.object(0)?, args.size(1)?)?,
            Intrinsic::CopyBytes => {
                self.charge_bytes(args.size(4)?)?;
                let copied = self.byte_range(args.object(2)?, args.size(3)?, args.size(4)?)?.to_vec();
                self.write_bytes(args.object(0)?, args.size(1)?, &copied)?;
            }
            Intrinsic::FillBytes => {
                self.charge_bytes(args.size(2)?)?;
                self.write_bytes(args.object(0)?, args.size(1)?, &vec![int32(args.number(3)?) as u8; args.size(2)?])?;
            }
            Intrinsic::CreateView => {
                let (kind, buffer) = (Kind(args.byte(0)?), args.object(2)?);
                self.bytes(buffer)?;
                if !kind.is_view() {
                    return args.wrong(0, "the kind of a view");
                }
                let length = if args.number(4)? == -1.0 { None } else { Some(args.size(4)? as u32) };
                return self.create(
                    kind,
                    args.proto(1)?,
                    Body::View { buffer, offset: args.size(3)? as u32, length },
                    site,
                );
            }
            _ => return self.on_views(intrinsic, args),
        }
        Ok(Datum::Undefined)
    }

    fn on_views(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        let window = self.window(args.object(0)?)?;
        let (element, position) = match intrinsic {
            Intrinsic::ViewBuffer => return Ok(Datum::Object(window.buffer)),
            Intrinsic::ViewOffset => return Ok(count(window.offset)),
            Intrinsic::ViewLength => return Ok(count(window.length)),
            Intrinsic::Element | Intrinsic::SetElement => {
                let Some(element) = window.kind.element() else { return args.wrong(0, "a numeric typed array") };
                (element, args.below(1, window.length)? << element.shift())
            }
            _ => {
                let element = args.element(2)?;
                let starts = ((window.length << window.kind.view_shift()) + 1).saturating_sub(1 << element.shift());
                (element, args.below(1, starts)?)
            }
        };
        let value = match intrinsic {
            Intrinsic::SetElement => args.number(2)?,
            Intrinsic::Write => args.number(3)?,
            _ => return self.load(window.buffer, window.offset + position, element),
        };
        self.store(window.buffer, window.offset + position, element, value).map(|()| Datum::Undefined)
    }

    fn on_strings(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        match intrinsic {
            Intrinsic::CharString => return self.create_string(&[args.up_to(0, 0xffff)? as u16]),
            Intrinsic::StringFromUnits => {
                let (window, size) = args.units(0, self)?;
                let range = args.range(1, window.length)?;
                let bytes = self.byte_range(window.buffer, window.offset + range.start * size, range.len() * size)?;
                let unit = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes.get(1).copied().unwrap_or(0)]);
                return self.create_string(&bytes.chunks(size).map(unit).collect::<Vec<_>>());
            }
            Intrinsic::CopyUnits => {
                let ((window, size), units) = (args.units(0, self)?, self.units(args.string(2)?));
                let units = &units[args.range(3, units.len())?];
                if size == 1 && units.iter().any(|&unit| unit > 0xff) {
                    return args.wrong(2, "a string that is not wide");
                }
                let to = args.below(1, (window.length + 1).saturating_sub(units.len()))?;
                let bytes: Vec<_> = units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(size)).collect();
                self.charge(bytes.len() / 4);
                return self.write_bytes(window.buffer, window.offset + to * size, &bytes).map(|()| Datum::Undefined);
            }
            _ => {}
        }
        let string = args.string(0)?;
        let units = self.units(string);
        Ok(match intrinsic {
            Intrinsic::StringLength => count(units.len()),
            Intrinsic::CharCode => count(units[args.below(1, units.len())?].into()),
            Intrinsic::Concat => self.concat(string, args.string(1)?)?,
            Intrinsic::Slice => {
                let range = args.range(1, units.len())?;
                self.weight += 16 + range.len() as u64;
                Datum::String(self.program.heap.strings.slice(string, range.start as u32, range.end as u32))
            }
            Intrinsic::IsWide => Datum::Bool(self.summary(string).1),
            Intrinsic::StringHash => count(self.summary(string).0 as usize),
            _ => {
                let (wanted, start) = (args.up_to(1, 0xffff)? as u16, args.up_to(2, units.len())?);
                let found = units[start..].iter().position(|&unit| unit == wanted);
                self.charge(found.unwrap_or(units.len() - start) / 8);
                found.map_or(Datum::number(-1.0), |found| count(start + found))
            }
        })
    }

    fn on_symbols_and_bigints(&mut self, intrinsic: Intrinsic, args: Args) -> Outcome<Datum> {
        match intrinsic {
            Intrinsic::CreateSymbol => self.grow(16)?,
            Intrinsic::CreateBigInt => self.grow(64 + 4 * args.size(0)? as u64)?,
            _ => {}
        }
        let heap = &mut self.program.heap;
        Ok(match intrinsic {
            Intrinsic::CreateSymbol => {
                Datum::Symbol(heap.symbols.push(Symbol { description: args.value(0)?, tag: args.byte(1)? }))
            }
            Intrinsic::SymbolDescription => heap.symbols[args.symbol(0)?].description,
            Intrinsic::SymbolTag => count(heap.symbols[args.symbol(0)?].tag.into()),
            Intrinsic::CreateBigInt => {
                Datum::BigInt(heap.bigints.push(BigInt { negative: false, digits: vec![0; args.size(0)?] }))
            }
            // A BigInt is finished in the step that created it, so nothing here needs undoing.
            _ => {
                let BigInt { negative, digits } = &mut heap.bigints[args.bigint(0)?];
                match intrinsic {
                    Intrinsic::DigitCount => count(digits.len()),
                    Intrinsic::IsNegative => Datum::Bool(*negative),
                    Intrinsic::Digit => count(digits[args.below(1, digits.len())?] as usize),
                    Intrinsic::SetDigit => {
                        let index = args.below(1, digits.len())?;
                        digits[index] = int32(args.number(2)?) as u32;
                        Datum::Undefined
                    }
                    _ => {
                        digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1));
                        *negative = args.boolean(1)? && !digits.is_empty();
                        args.value(0)?
                    }
                }
            }
        })
    }
}

fn on_numbers(intrinsic: Intrinsic, args: Args) -> Outcome<f64> {
    let (x, y) = (args.number(0)?, || args.number(1));
    let unsigned = |value| u64::from(int32(value) as u32);
    Ok(match intrinsic {
        Intrinsic::Abs => x.abs(),
        Intrinsic::Floor => x.floor(),
        Intrinsic::Ceil => x.ceil(),
        Intrinsic::Trunc => x.trunc(),
        Intrinsic::Round => js_round(x),
        Intrinsic::Nearest => x.round_ties_even(),
        Intrinsic::Sqrt => x.sqrt(),
        Intrinsic::Fround => f64::from(x as f32),
        Intrinsic::Min | Intrinsic::Max if x.is_nan() || y()?.is_nan() => f64::NAN,
        Intrinsic::Min => std::cmp::min_by(x, y()?, f64::total_cmp),
        Intrinsic::Max => std::cmp::max_by(x, y()?, f64::total_cmp),
        Intrinsic::CopySign => x.copysign(y()?),
        Intrinsic::Imul => f64::from(int32(x).wrapping_mul(int32(y()?))),
        Intrinsic::MulHigh => ((unsigned(x) * unsigned(y()?)) >> 32) as f64,
        Intrinsic::Clz32 => f64::from(int32(x).leading_zeros()),
        Intrinsic::HighWord => f64::from((x.to_bits() >> 32) as i32),
        Intrinsic::LowWord => f64::from(x.to_bits() as i32),
        Intrinsic::FromWords => f64::from_bits(unsigned(x) << 32 | unsigned(y()?)),
        _ => unreachable!("{intrinsic:?} is not arithmetic"),
    })
}
