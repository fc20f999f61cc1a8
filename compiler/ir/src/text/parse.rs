//! Text to typed functions. Values and blocks keep the numbers that the text gives them.

use super::{PLAIN_FIELDS, PLAIN_OPS, named_in};
use crate::vector::Vector;
use crate::{
    Block, Const, Datum, Edge, Element, Field, Flags, Float, FuncId, Function, Global, GlobalId, Heat, Inst, Key, Kind,
    Layout, LayoutId, Module, Op, OrderedMap, Pos, Prim, Range, Raw, Slot, Terminator, Ty, Value, Values,
};

type Result<T> = std::result::Result<T, String>;

pub struct Parsed {
    pub module: Module,
    /// By name, in the order of the text.
    pub functions: OrderedMap<String, FuncId>,
}

pub fn parse(text: &str) -> Result<Parsed> {
    let (program, layouts, layout_of, exports) = Default::default();
    let mut module = Module { program, layouts, layout_of, exports, start: None };
    module.layouts.push(Layout { kind: Kind::UNDEFINED, slots: Vec::new(), entry: None, is_constructor: false });
    let (functions, globals, layouts) = Default::default();
    let function = Function::new("", &[], Ty::Void);
    let (tokens, block) = (tokenize(text), Function::ENTRY);
    let mut parser = Parser { tokens, next: 0, module, functions, globals, layouts, function, block };
    match parser.file() {
        Ok(()) => Ok(Parsed { module: parser.module, functions: parser.functions }),
        Err(error) => Err(format!("line {}: {error}", parser.tokens[parser.next.saturating_sub(1)].1)),
    }
}

/// A literal of type `i32`, `i64`, `f32` or `f64`.
pub fn parse_number(text: &str) -> Option<Const> {
    let integer = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|value| value as i64),
        None => text.parse().ok(),
    };
    if let Some(value) = integer(text) {
        (i64::from(i32::MIN)..=u32::MAX.into()).contains(&value).then_some(Const::I32(value as i32))
    } else if let Some(digits) = text.strip_suffix("i64") {
        integer(digits).map(Const::I64)
    } else if let Some(digits) = text.strip_suffix("f32") {
        digits.parse().ok().map(|value: f32| Const::F32(value.to_bits()))
    } else {
        text.parse().ok().map(|value| Const::F64(Float::new(value)))
    }
}

const END_OF_LINE: &str = "\n";

/// Each token with its line number. Blank lines and comments leave none.
fn tokenize(text: &str) -> Vec<(&str, usize)> {
    let is_mark = |c: char| "()[]{},:@".contains(c);
    let mut tokens = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let (mut rest, before) = (line.trim(), tokens.len());
        while !rest.is_empty() && !rest.starts_with(";;") {
            let length = match rest.strip_prefix('"') {
                Some(string) => closing_quote(string).map_or(rest.len(), |end| end + 2),
                None => rest.find(|c: char| is_mark(c) || c.is_whitespace()).unwrap_or(rest.len()).max(1),
            };
            tokens.push((&rest[..length], number));
            rest = rest[length..].trim_start();
        }
        if tokens.len() > before {
            tokens.push((END_OF_LINE, number));
        }
    }
    tokens
}

fn closing_quote(string: &str) -> Option<usize> {
    let mut is_escaped = false;
    string.find(|c| {
        let closes = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })
}

/// The text of a string token, whose escapes are Rust's.
fn unquote(token: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), token.strip_prefix('"')?.strip_suffix('"')?.chars());
    while let Some(next) = chars.next() {
        text.push(match (next == '\\').then(|| chars.next()).flatten() {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('0') => '\0',
            Some('u') => {
                let digits: String = chars.by_ref().skip(1).take_while(|&c| c != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            escaped => escaped.unwrap_or(next),
        });
    }
    Some(text)
}

fn numbered(token: &str, prefix: char) -> Option<u32> {
    token.strip_prefix(prefix)?.parse().ok()
}

struct Parser<'a> {
    tokens: Vec<(&'a str, usize)>,
    next: usize,
    module: Module,
    functions: OrderedMap<String, FuncId>,
    globals: OrderedMap<&'a str, GlobalId>,
    layouts: OrderedMap<&'a str, LayoutId>,
    function: Function,
    block: Block,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |token| token.0)
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    /// Reads one token, which `convert` must recognize.
    fn read<T>(&mut self, what: &str, convert: impl FnOnce(&Self, &'a str) -> Option<T>) -> Result<T> {
        let token = self.tokens.get(self.next).ok_or_else(|| format!("expected {what}, found the end"))?.0;
        self.next += 1;
        convert(self, token).ok_or_else(|| format!("expected {what}, found {token:?}"))
    }

    fn word(&mut self) -> Result<&'a str> {
        self.read("a word", |_, token| Some(token))
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        self.read(&format!("{wanted:?}"), |_, token| (token == wanted).then_some(()))
    }

    fn ty(&mut self) -> Result<Ty> {
        self.read("a type", |_, token| Ty::from_name(token))
    }

    fn index(&mut self) -> Result<u32> {
        self.read("an index", |_, token| token.parse().ok())
    }

    /// Items between commas, up to but not including a `)` or the end of the line.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while ![")", END_OF_LINE].contains(&self.peek()) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn file(&mut self) -> Result<()> {
        // Headers first, so that a call can come before its callee.
        for at in 0..self.tokens.len() {
            self.next = at;
            if self.eat("func") {
                self.header()?;
                let id = self.module.program.functions.push(self.function.clone());
                self.functions.insert(self.function.name.clone(), id);
            }
        }
        self.next = 0;
        while self.next < self.tokens.len() {
            match self.word()? {
                "global" => self.global()?,
                "layout" => self.layout()?,
                "func" => self.body()?,
                other => return Err(format!("expected a declaration, found {other:?}")),
            }
            self.expect(END_OF_LINE)?;
        }
        Ok(())
    }

    fn global(&mut self) -> Result<()> {
        let name = self.word()?;
        self.expect(":")?;
        let ty = self.ty()?;
        let value = if self.eat("=") { self.datum()? } else { Datum::Undefined };
        self.globals.insert(name, self.module.program.globals.push(Global { name: name.into(), ty, value }));
        Ok(())
    }

    fn layout(&mut self) -> Result<()> {
        let name = self.word()?;
        self.expect(":")?;
        let kind = Kind(self.index()? as u8);
        let mut slots = Vec::new();
        while self.peek() != END_OF_LINE {
            slots.push(Slot { key: self.key()?, flags: Flags::PLAIN });
        }
        self.layouts.insert(name, self.module.layouts.push(Layout { kind, slots, entry: None, is_constructor: false }));
        Ok(())
    }

    fn header(&mut self) -> Result<()> {
        self.function = Function::new(self.word()?, &[], Ty::Void);
        self.block = Function::ENTRY;
        let tokens = self.tokens[self.next..].iter().map(|token| token.0).take_while(|&token| token != "}");
        let last = |prefix| tokens.clone().filter_map(|token| numbered(token, prefix)).max();
        let (values, blocks) = (last('v').map_or(0, |last| last + 1), last('b').unwrap_or(0));
        for _ in 0..values {
            self.function.make(Op::Param, &[], Ty::Void, Pos::NONE);
        }
        for _ in 0..blocks {
            self.function.add_block();
        }
        self.params()?;
        self.expect("->")?;
        self.function.result = self.ty()?;
        self.function.traits.inline = self.eat("inline");
        self.function.traits.cold = self.eat("cold");
        self.function.traits.quiet = self.eat("quiet");
        self.expect("{")
    }

    fn params(&mut self) -> Result<()> {
        if !self.eat("(") {
            return Ok(());
        }
        self.list(|this| {
            let (value, block) = (this.value()?, this.block);
            this.expect(":")?;
            let ty = this.ty()?;
            this.function.values[value].ty = ty;
            if this.eat("in") {
                let (op, param) = (Op::Assume(this.range()?), this.function.add_param(block, ty));
                this.define(value, Inst { op, args: [param][..].into(), ty, pos: Pos::NONE });
            } else {
                this.function.blocks[block].params.push(value);
            }
            Ok(())
        })?;
        self.expect(")")
    }

    fn define(&mut self, value: Value, inst: Inst) {
        self.function.values[value] = inst;
        self.function.blocks[self.block].insts.push(value);
    }

    fn body(&mut self) -> Result<()> {
        self.header()?;
        loop {
            self.expect(END_OF_LINE)?;
            if self.eat("}") {
                self.module.program.functions[self.functions[&self.function.name]] = self.function.clone();
                return Ok(());
            } else if numbered(self.peek(), 'b').is_some() {
                self.label()?;
            } else if numbered(self.peek(), 'v').is_some() {
                let value = self.value()?;
                self.expect("=")?;
                let inst = self.inst()?;
                self.define(value, inst);
            } else if let Some(terminator) = self.terminator()? {
                self.function.blocks[self.block].terminator = terminator;
            } else {
                self.anonymous_inst()?;
            }
        }
    }

    fn label(&mut self) -> Result<()> {
        self.block = self.block_name()?;
        self.params()?;
        self.expect(":")?;
        for (name, heat) in [("cold", Heat::Cold), ("unexpected", Heat::Unexpected)] {
            if self.eat(name) {
                self.function.blocks[self.block].heat = heat;
            }
        }
        Ok(())
    }

    fn terminator(&mut self) -> Result<Option<Terminator>> {
        let pair = |edges: Vec<Edge>| Box::<[Edge; 2]>::try_from(edges).map_err(|_| "expected two edges");
        let name = self.word()?;
        Ok(Some(match name {
            "jump" => Terminator::Jump(self.edge()?),
            "branch" | "switch" => {
                let operand = self.operand()?;
                self.expect(",")?;
                let edges = self.list(Self::edge)?;
                if name == "switch" {
                    Terminator::Switch(operand, edges)
                } else {
                    Terminator::Branch(operand, pair(edges)?)
                }
            }
            "check" => Terminator::Check(pair(self.list(Self::edge)?)?),
            "return" => Terminator::Return(self.list(Self::operand)?.pop()),
            "unreachable" => Terminator::Unreachable,
            _ => {
                self.next -= 1;
                return Ok(None);
            }
        }))
    }

    fn edge(&mut self) -> Result<Edge> {
        let mut edge = Edge::from(self.block_name()?);
        if self.eat("(") {
            edge.args = self.list(Self::operand)?.into();
            self.expect(")")?;
        }
        Ok(edge)
    }

    fn block_name(&mut self) -> Result<Block> {
        self.read("a block", |_, token| numbered(token, 'b').map(Block::from_u32))
    }

    fn value(&mut self) -> Result<Value> {
        self.read("a value", |_, token| numbered(token, 'v').map(Value::from_u32))
    }

    fn operand(&mut self) -> Result<Value> {
        if numbered(self.peek(), 'v').is_some() {
            return self.value();
        }
        if self.eat("(") {
            let value = self.anonymous_inst()?;
            return self.expect(")").map(|()| value);
        }
        let boxed = self.eat("@") || self.peek() == "hole";
        let constant = match parse_number(self.peek()).filter(|_| !boxed) {
            Some(number) => self.word().map(|_| number)?,
            None => Const::Datum(self.datum()?),
        };
        let ty = if boxed { Ty::Any } else { constant.ty() };
        let value = self.function.make(Op::Const(constant), &[], ty, Pos::NONE);
        self.function.blocks[Function::ENTRY].insts.insert(0, value);
        Ok(value)
    }

    fn datum(&mut self) -> Result<Datum> {
        Ok(match self.word()? {
            "undefined" => Datum::Undefined,
            "null" => Datum::Null,
            "hole" => Datum::Hole,
            "true" => Datum::Bool(true),
            "false" => Datum::Bool(false),
            token if let Some(text) = unquote(token) => Datum::String(self.module.program.heap.strings.intern(&text)),
            text => Datum::number(text.parse().map_err(|_| format!("expected an operand, found {text:?}"))?),
        })
    }

    fn key(&mut self) -> Result<Key> {
        if self.peek().starts_with('$') {
            let name = self.word()?;
            return Ok(Key::Internal(self.module.program.heap.strings.intern(name)));
        }
        match self.datum()? {
            Datum::String(string) => Ok(Key::String(string)),
            Datum::Number(number) => Ok(Key::Number(number)),
            other => Err(format!("{other:?} is not a key")),
        }
    }

    fn range(&mut self) -> Result<Range> {
        let (lo, hi) = self.read("a range", |_, token| {
            let (lo, hi) = token.split_once("..=")?;
            lo.parse().ok().zip(hi.parse().ok())
        })?;
        Ok(Range::new(lo, hi, self.eat("fraction"), self.eat("nan"), self.eat("-0")))
    }

    fn field(&mut self) -> Result<Field> {
        if self.eat("slot") {
            Ok(Field::Slot { index: self.index()?, key: self.key()? })
        } else if self.eat("var") {
            self.index().map(Field::Var)
        } else {
            self.read("a field", |_, token| named_in(&PLAIN_FIELDS, token))
        }
    }

    fn anonymous_inst(&mut self) -> Result<Value> {
        let Inst { op, args, ty, pos } = self.inst()?;
        Ok(self.function.append(self.block, op, &args, ty, pos))
    }

    fn inst(&mut self) -> Result<Inst> {
        let op = self.op()?;
        let args: Values = self.list(Self::operand)?.into();
        let passed = || args.last().map(|&arg| self.function.ty(arg));
        let ty = op.signature(&self.module.program).map(|signature| signature.result).or_else(passed);
        Ok(Inst { op, ty: ty.unwrap_or(Ty::Void), args, pos: Pos::NONE })
    }

    fn op(&mut self) -> Result<Op> {
        let name = self.word()?;
        if !self.eat("[") {
            let op = Prim::from_name(name).map(Op::Prim).or_else(|| named_in(&PLAIN_OPS, name));
            let op =
                op.or_else(|| Vector::from_name(name).map(Op::Vector)).or_else(|| Raw::from_name(name).map(Op::Raw));
            return op.ok_or_else(|| format!("no operation is called {name:?}"));
        }
        let global = |this: &mut Self| this.read("a global", |this, name| this.globals.get(name).copied());
        let layout = |this: &mut Self| this.read("a layout", |this, name| this.layouts.get(name).copied());
        let element = |this: &mut Self| this.read("an element type", |_, name| Element::from_name(name));
        let op = match name {
            "load_global" => Op::LoadGlobal(global(self)?),
            "store_global" => Op::StoreGlobal(global(self)?),
            "assume" => Op::Assume(self.range()?),
            "call" => Op::Call(self.read("a function", |this, name| this.functions.get(name).copied())?),
            "call_host" => match self.datum()? {
                Datum::String(import) => Op::CallHost(import),
                _ => return Err("expected the name of an import".into()),
            },
            "new" => Op::New(layout(self)?),
            "layout_index" => Op::LayoutIndex(layout(self)?),
            "load" => Op::Load(self.field()?),
            "store" => Op::Store(self.field()?),
            "load_keyed" => Op::LoadKeyed(self.key()?),
            "store_keyed" => Op::StoreKeyed(self.key()?),
            "load_element" => Op::LoadElement(element(self)?),
            "store_element" => Op::StoreElement(element(self)?),
            "checkpoint" => Op::Checkpoint(self.index()?),
            _ => return Err(format!("no operation with immediates is called {name:?}")),
        };
        self.expect("]").map(|()| op)
    }
}
