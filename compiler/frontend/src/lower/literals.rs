//! Literals, templates and property keys.

use super::Lowerer;
use super::functions::Name;
use super::scopes::Node;
use super::syntax::method_of;
use jz_ir::{Binary, Datum, Flags, Generic, Intrinsic, StrId, Test, Unary, Value, Values, WellKnown};
use rustc_hash::FxHashMap;
use swc_atoms::Wtf8Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

/// An object that a literal or a class is adding members to.
pub struct Members {
    pub object: Value,
    /// Of its methods.
    flags: Flags,
    /// The getter and setter of each accessor so far. It is unknown once a key has been computed.
    accessors: Option<FxHashMap<Datum, [Value; 2]>>,
}

impl Members {
    pub fn new(object: Value, flags: Flags) -> Self {
        Self { object, flags, accessors: Some(FxHashMap::default()) }
    }
}

/// JavaScript's `ToString` of a number.
pub fn number_text(number: f64) -> String {
    dragonbox_ecma::Buffer::new().format(number).to_owned()
}

impl Lowerer<'_> {
    pub fn literal(&mut self, literal: &Lit) -> Value {
        match literal {
            Lit::Str(string) => self.source_string(&string.value),
            Lit::Bool(boolean) => self.boolean(boolean.value),
            Lit::Null(_) => self.constant(Datum::Null),
            Lit::Num(number) => self.number(number.value),
            Lit::BigInt(bigint) => {
                let digits = bigint.value.magnitude().to_u32_digits();
                let bigint = self.program.heap.bigints.push(jz_ir::BigInt { negative: false, digits });
                self.constant(Datum::BigInt(bigint))
            }
            Lit::Regex(regex) => {
                let key = (regex.exp.clone(), regex.flags.clone());
                let known = self.regexes.get(&key).copied();
                let global = known.unwrap_or_else(|| self.add_global("regex", Datum::Hole));
                self.regexes.insert(key, global);
                let compiled = self.load_global(global);
                self.helper("createRegExpLiteral", &[compiled])
            }
            Lit::JSXText(_) => self.unsupported("JSX"),
        }
    }

    pub fn compile_regex(&mut self, index: usize) {
        let ((source, flags), &global) = self.regexes.get_index(index).expect("a recorded literal");
        let (source, flags) = (source.clone(), flags.clone());
        let args = [self.string(&source), self.string(&flags)];
        let compiled = self.helper("compileRegExpLiteral", &args);
        self.store_global(global, compiled);
    }

    fn source_string(&mut self, text: &Wtf8Atom) -> Value {
        let string = self.program.heap.strings.intern_units(&text.to_ill_formed_utf16().collect::<Vec<_>>());
        self.constant(Datum::String(string))
    }

    pub fn name_key(&mut self, name: &str) -> Value {
        let string = self.program.heap.strings.intern(name);
        self.string_key(string)
    }

    /// The canonical key of a string: a number if that prints as the string.
    pub fn string_key(&mut self, string: StrId) -> Value {
        let strings = &self.program.heap.strings;
        let text = jz_ir::starts_like_number(strings.get(string)).then(|| strings.text(string));
        let number = text.and_then(|text| text.parse().ok().filter(|&number| number_text(number) == text));
        self.constant(number.map_or(Datum::String(string), Datum::number))
    }

    /// A canonical key.
    pub fn property_key(&mut self, name: &PropName) -> Value {
        let value = match name {
            PropName::Ident(name) => return self.name_key(&name.sym),
            PropName::BigInt(bigint) => return self.name_key(&bigint.value.to_string()),
            PropName::Str(string) => self.source_string(&string.value),
            PropName::Num(number) => self.number(number.value),
            PropName::Computed(key) => self.expr(&key.expr),
        };
        self.canonical_constant(value).unwrap_or_else(|| self.unary(Unary::ToKey, value))
    }

    pub fn array_literal(&mut self, array: &ArrayLit) -> Value {
        self.list(array.elems.iter().map(Option::as_ref))
    }

    /// An array of elements, spreads and holes.
    pub fn list<'e>(&mut self, elements: impl Iterator<Item = Option<&'e ExprOrSpread>>) -> Value {
        let mut elements = elements.peekable();
        let mut items = Values::new();
        while let Some(element) = elements.next_if(|element| element.is_none_or(|element| element.spread.is_none())) {
            items.push(match element {
                Some(element) => self.expr(&element.expr),
                None => self.constant(Datum::Hole),
            });
        }
        let array = self.generic(Generic::NewArray, &items);
        for element in elements {
            match element.map(|element| (element.spread, self.expr(&element.expr))) {
                Some((Some(_), iterable)) => self.helper("appendSpread", &[array, iterable]),
                Some((None, value)) => self.intrinsic(Intrinsic::Append, &[array, value]),
                None => self.helper("appendHole", &[array]),
            };
        }
        array
    }

    pub fn object_literal(&mut self, literal: &ObjectLit) -> Value {
        let is_null = |property: &PropOrSpread| {
            prototype_of(property).is_some_and(|prototype| matches!(prototype, Expr::Lit(Lit::Null(_))))
        };
        let is_bare = literal.props.iter().any(is_null);
        let prototype = if is_bare { self.constant(Datum::Null) } else { self.well_known(WellKnown::ObjectPrototype) };
        let object = self.create_object(prototype);
        let outer = self.frame.scope;
        if let Some(&scope) = self.scopes.scope_of.get(&Node::of(literal)) {
            self.enter_scope(scope);
            self.store(self.scopes.scopes[scope].bindings[0], object);
        }
        let mut members = Members::new(object, Flags::PLAIN);
        for property in literal.props.iter().filter(|property| !is_null(property)) {
            self.at(property.span(), |this| this.object_member(&mut members, property));
        }
        self.frame.scope = outer;
        object
    }

    fn object_member(&mut self, members: &mut Members, property: &PropOrSpread) {
        if let Some(prototype) = prototype_of(property) {
            let prototype = self.expr(prototype);
            self.helper("setLiteralPrototype", &[members.object, prototype]);
            return;
        }
        let property = match property {
            PropOrSpread::Prop(property) => &**property,
            PropOrSpread::Spread(spread) => {
                let source = self.expr(&spread.expr);
                members.accessors = None;
                self.helper("copyDataProperties", &[members.object, source]);
                return;
            }
        };
        let (key, value) = match (property, method_of(property)) {
            (_, Some((key, function, kind))) => {
                let key = self.property_key(key);
                return self.define_method(members, key, function, kind, property.span());
            }
            (Prop::Shorthand(name), _) => {
                let reference = self.name_reference(name);
                (self.name_key(&name.sym), self.get_value(reference))
            }
            (Prop::KeyValue(property), _) => {
                let key = self.property_key(&property.key);
                (key, self.named(&property.value, Name::Key(key, "")))
            }
            _ => return self.refuse("this property"),
        };
        self.define_member(members, key, value);
    }

    fn define_member(&mut self, members: &mut Members, key: Value, value: Value) {
        match (self.constant_of(key), &mut members.accessors) {
            (Some(key), Some(accessors)) => _ = accessors.remove(&key),
            _ => members.accessors = None,
        }
        self.generic(Generic::Define(members.flags), &[members.object, key, value]);
    }

    /// `source` spans the whole definition.
    pub fn define_method(
        &mut self,
        members: &mut Members,
        key: Value,
        code: &Function,
        kind: MethodKind,
        source: Span,
    ) {
        let function = self.method(code, Name::Key(key, accessor_prefix(kind)), source);
        if kind == MethodKind::Method {
            return self.define_member(members, key, function);
        }
        let flags = self.number(members.flags.0 & !Flags::WRITABLE);
        let (Some(constant), Some(accessors)) = (self.constant_of(key), &mut members.accessors) else {
            members.accessors = None;
            let helper = if kind == MethodKind::Getter { "addGetter" } else { "addSetter" };
            self.helper(helper, &[members.object, key, function, flags]);
            return;
        };
        let pair = accessors.entry(constant).or_insert([self.undefined(); 2]);
        pair[usize::from(kind == MethodKind::Setter)] = function;
        self.intrinsic(Intrinsic::DefineAccessor, &[members.object, key, pair[0], pair[1], flags]);
    }

    pub fn template(&mut self, template: &Tpl) -> Value {
        let mut result = None;
        let mut append = |this: &mut Self, piece| {
            result = Some(result.map_or(piece, |before| this.binary(Binary::Add, before, piece)));
        };
        for (index, quasi) in template.quasis.iter().enumerate() {
            if let Some(text) = quasi.cooked.as_ref().filter(|text| !text.is_empty()) {
                let piece = self.source_string(text);
                append(self, piece);
            }
            if let Some(expr) = template.exprs.get(index) {
                let value = self.expr(expr);
                let piece = self.unary(Unary::ToString, value);
                append(self, piece);
            }
        }
        result.unwrap_or_else(|| self.string(""))
    }

    pub fn tagged_template(&mut self, tagged: &TaggedTpl) -> Value {
        let (tag, this) = self.callee(&tagged.tag);
        // Each evaluation of a text is a new parse of it, with template objects of its own.
        let strings = if self.frame.completion.is_some() {
            self.template_object(&tagged.tpl)
        } else {
            let global = self.add_global("template", Datum::Hole);
            let cached = self.load_global(global);
            let is_missing = self.test(Test::Hole, cached);
            let create = |this: &mut Self| {
                this.frame.builder.mark_cold();
                let created = this.template_object(&tagged.tpl);
                this.store_global(global, created);
                created
            };
            self.choose(is_missing, create, |_| cached)
        };
        let mut args = vec![strings];
        args.extend(tagged.tpl.exprs.iter().map(|expr| self.expr(expr)));
        self.call(tag, this, &args)
    }

    fn template_object(&mut self, template: &Tpl) -> Value {
        let (mut cooked, mut raw) = (Vec::new(), Vec::new());
        for quasi in &template.quasis {
            cooked.push(quasi.cooked.as_ref().map_or(self.undefined(), |text| self.source_string(text)));
            raw.push(self.string(&quasi.raw.replace("\r\n", "\n").replace('\r', "\n")));
        }
        let arrays = [self.generic(Generic::NewArray, &cooked), self.generic(Generic::NewArray, &raw)];
        self.helper("createTemplateObject", &arrays)
    }
}

pub fn accessor_prefix(kind: MethodKind) -> &'static str {
    match kind {
        MethodKind::Method => "",
        MethodKind::Getter => "get ",
        MethodKind::Setter => "set ",
    }
}

/// The value in `__proto__: value`.
fn prototype_of(property: &PropOrSpread) -> Option<&Expr> {
    let KeyValueProp { key, value } = property.as_prop()?.as_key_value()?;
    let is_prototype = match key {
        PropName::Ident(name) => name.sym == "__proto__",
        PropName::Str(string) => string.value.as_str() == Some("__proto__"),
        _ => false,
    };
    is_prototype.then_some(value)
}
