//! The modules that the host provides. Each is served as a source that reads its members from a hidden global.

use super::builder::Builder;
use jz_frontend::interface::{Interface, Yields};
use jz_frontend::{Format, Graph, Loader, ModuleId, Request, Source};
use jz_ir::{Datum, Flags, Generic, Intrinsic, Key, Op, OrderedMap, Program, Property, WellKnown};
use serde_json::json;

const MEMBERS: &str = "__jz_imports";
/// A call with up to so many numbers is a call of a WebAssembly import. `builtins/boundary/imports.js` has the same.
const MAX_NUMBERS: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct HostModule {
    /// What the program imports it as.
    pub specifier: String,
    pub members: Vec<(String, HostMember)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostMember {
    Function,
    /// A function that converts its arguments to numbers and returns one, as those of `Math` do.
    NumberFunction,
    /// A JavaScript expression, which is compiled in.
    Constant(String),
    /// Any other object. It passes by reference.
    Value,
}

/// A member that the program can reach.
pub struct Import {
    pub specifier: String,
    pub name: String,
    pub member: HostMember,
    pub yields: Yields,
    /// Its place among the members of all modules.
    position: usize,
}

impl HostModule {
    fn name(&self) -> String {
        format!("<{}>", self.specifier)
    }

    fn has_default(&self) -> bool {
        self.members.iter().any(|(name, _)| name == "default")
    }

    fn source(&self, first: usize) -> String {
        let (mut text, mut properties) = (String::new(), String::new());
        for ((name, member), position) in self.members.iter().zip(first..) {
            let (name, read) = (json!(name), format!("{MEMBERS}[{position}]"));
            let value = if let HostMember::Constant(expression) = member { expression } else { &read };
            text += &format!("const ${position} = ({value}\n);\nexport {{ ${position} as {name} }};\n");
            properties += &format!("[{name}]: ${position}, ");
        }
        if self.has_default() { text } else { format!("{text}export default {{ {properties}}};\n") }
    }
}

/// Serves the host's modules, and leaves the rest to another loader.
pub struct WithImports<'a>(pub &'a [HostModule], pub &'a dyn Loader);

impl Loader for WithImports<'_> {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        match self.0.iter().find(|module| importer.is_some() && module.specifier == specifier) {
            Some(module) => Ok(module.name()),
            None => self.1.resolve(specifier, importer, request),
        }
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        match with_positions(self.0).find(|(module, _)| module.name() == name) {
            Some((module, first)) => Ok(Source { text: module.source(first), format: Some(Format::EsModule) }),
            None => self.1.load(name),
        }
    }
}

fn with_positions(modules: &[HostModule]) -> impl Iterator<Item = (&HostModule, usize)> {
    modules.iter().scan(0, |next, module| Some((module, std::mem::replace(next, *next + module.members.len()))))
}

/// The host's modules that are in the graph, each with the position of its first member.
pub struct Hosts<'a>(Vec<(ModuleId, &'a HostModule, usize)>);

impl<'a> Hosts<'a> {
    pub fn find(modules: &'a [HostModule], graph: &Graph) -> Self {
        let locate = |(module, first): (&'a HostModule, usize)| {
            let name = module.name();
            Some((graph.modules.iter().find(|(_, loaded)| loaded.name == name)?.0, module, first))
        };
        Self(with_positions(modules).filter_map(locate).collect())
    }

    pub fn number_functions(&self) -> OrderedMap<ModuleId, Vec<&'a str>> {
        let name =
            |(name, member): &'a (String, HostMember)| (*member == HostMember::NumberFunction).then_some(&**name);
        self.0.iter().map(|&(id, module, _)| (id, module.members.iter().filter_map(name).collect())).collect()
    }

    pub fn reachable(&self, interface: &Interface) -> Vec<Import> {
        let mut imports = Vec::new();
        for &(id, module, first) in &self.0 {
            for ((name, member), position) in module.members.iter().zip(first..) {
                let yields = match (member, interface.import(id, name, module.has_default())) {
                    (HostMember::Constant(_), _) | (_, None) => continue,
                    (_, Some(yields)) => yields,
                };
                let (specifier, name, member) = (module.specifier.clone(), name.clone(), member.clone());
                imports.push(Import { specifier, name, member, yields, position });
            }
        }
        imports
    }

    /// Has the hidden global filled before the program runs.
    pub fn define(&self, program: &mut Program, imports: &[Import]) {
        if self.0.is_empty() {
            return;
        }
        let key = Key::String(program.heap.strings.intern(MEMBERS));
        let property = Property { value: Datum::Undefined, setter: Datum::Undefined, flags: Flags(Flags::WRITABLE) };
        program.heap.objects[WellKnown::Global.id()].properties.insert(key, property);

        let callers: Vec<_> = imports.iter().map(|import| import.add_caller(program)).collect();
        let mut builder = Builder::new(program, "imports", 0);
        let undefined = builder.constant(Datum::Undefined);
        let mut members = vec![undefined; imports.last().map_or(0, |last| last.position + 1)];
        for ((import, caller), index) in imports.iter().zip(callers).zip(0u32..) {
            let mut args = vec![builder.number(index), builder.number(import.yields as u8)];
            members[import.position] = if import.member == HostMember::Value {
                builder.call_helper("createHostObject", &args)
            } else {
                args.push(builder.number(import.result() as u8));
                args.push(builder.op(Op::Generic(Generic::NewClosure(caller)), &[undefined]));
                builder.call_helper("createImport", &args)
            };
        }
        let global = builder.constant(Datum::Object(WellKnown::Global.id()));
        let operands = [global, builder.string(MEMBERS), builder.op(Op::Generic(Generic::NewArray), &members)];
        builder.op(Op::Intrinsic(Intrinsic::Put), &operands);
        builder.give(undefined);
        let step = builder.finish();
        program.init.insert(0, step);
    }
}

impl Import {
    /// What calling it yields.
    pub fn result(&self) -> Yields {
        if self.member == HostMember::NumberFunction { Yields::Numbers } else { self.yields }
    }

    /// Adds the function `(count, numbers…)` that calls the WebAssembly import with so many.
    fn add_caller(&self, program: &mut Program) -> jz_ir::FuncId {
        let mut builder = Builder::new(program, &self.name, 1 + MAX_NUMBERS);
        let params = builder.params();
        let call = |builder: &mut Builder, count: usize| {
            let name = builder.string(&format!("{}{}{}", self.specifier, jz_ir::IMPORT_SEPARATOR, self.name));
            let result = builder.op(Op::Intrinsic(Intrinsic::Host), &[&[name], &params[1..=count]].concat());
            builder.give(result);
        };
        for count in 0..MAX_NUMBERS {
            builder.when(
                [count],
                |builder, count| builder.equals(params[0], count as u32),
                |builder| call(builder, count),
            );
        }
        call(&mut builder, MAX_NUMBERS);
        builder.finish()
    }
}
