//! A whole program: the runtime's functions and heap, and then the user's.

use crate::{Datum, FuncId, Function, Heap, ObjectId, OrderedMap, SourceFile, Ty, stored, stored_entity};
use cranelift_entity::PrimaryMap;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

stored_entity!(GlobalId, "g");

/// A module-level binding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    pub name: String,
    /// `any` until specialization. Core's globals are typed from the start.
    pub ty: Ty,
    /// Its value at start-up. A number, if the type is numeric.
    pub value: Datum,
}

/// A function that the host calls. It is generic, and takes and returns numbers only.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub function: FuncId,
    /// Export it only if an exception can leave the module.
    pub only_if_throwing: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    #[serde(skip)]
    pub functions: Functions,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub heap: Heap,
    /// How many of the heap's objects, from the first on, the runtime made.
    pub runtime_objects: usize,
    /// The exports of `runtime-js/builtins/helpers.js`.
    pub helpers: OrderedMap<String, GlobalId>,
    /// The functions that `runtime-js/core` exports.
    pub core_functions: OrderedMap<String, FuncId>,
    /// The constants that `runtime-js/core` exports, which tell the back end how cells are laid out.
    pub core_constants: OrderedMap<String, i64>,
    /// The variables that `runtime-js/core` exports.
    pub core_globals: OrderedMap<String, GlobalId>,
    /// Module initialization that has not run yet, in order. Each step is a generic function of no arguments.
    pub init: Vec<FuncId>,
    /// Objects that `init` puts values in, be their properties read-only or not.
    #[serde(skip)]
    pub unfinished_objects: Vec<ObjectId>,
    #[serde(skip)]
    pub entries: Vec<Entry>,
    #[serde(skip)]
    pub sources: Vec<SourceFile>,
    /// Which of them was asked for, and imports the others.
    #[serde(skip)]
    pub main_source: usize,
    /// Only a command has one.
    #[serde(skip)]
    pub trace: Option<crate::Trace>,
}

impl Program {
    /// The runtime image: this program, with each function encoded on its own.
    pub fn to_image(&self) -> Vec<u8> {
        let functions: Vec<_> = self.functions.keys().map(|id| stored::encode(self.functions[id].clone())).collect();
        let functions: Vec<_> = functions.iter().map(|bytes| Encoded(bytes)).collect();
        postcard::to_allocvec(&(self, functions)).expect("programs serialize")
    }

    /// Opens an image from [`Self::to_image`]. A function is decoded when it is first used.
    pub fn from_image(image: &'static [u8]) -> Self {
        let (mut program, functions): (Self, Vec<Encoded>) = postcard::from_bytes(image).expect("a valid image");
        program.functions.0 = functions.into_iter().map(|encoded| (encoded.0, OnceCell::new())).collect();
        program
    }

    /// Whether it runs to its end by itself, and is not a library.
    pub fn is_command(&self) -> bool {
        self.trace.is_some()
    }

    /// Whether the function is written in the main source.
    pub fn is_main(&self, function: FuncId) -> bool {
        let Some(SourceFile { start, text, .. }) = self.sources.get(self.main_source) else { return true };
        self.functions[function]
            .values
            .values()
            .any(|inst| (start.0..=start.0 + text.len() as u32).contains(&inst.pos.0))
    }

    pub fn helper(&self, name: &str) -> GlobalId {
        *self.helpers.get(name).unwrap_or_else(|| panic!("the runtime has no helper `{name}`"))
    }

    pub fn core_function(&self, name: &str) -> FuncId {
        *self.core_functions.get(name).unwrap_or_else(|| panic!("core has no function `{name}`"))
    }
}

#[derive(Serialize, Deserialize)]
struct Encoded<'a>(&'a [u8]);

/// The table of functions.
#[derive(Clone, Default)]
pub struct Functions(PrimaryMap<FuncId, (&'static [u8], OnceCell<Box<Function>>)>);

impl Functions {
    pub fn push(&mut self, function: Function) -> FuncId {
        self.0.push((&[], OnceCell::from(Box::new(function))))
    }

    /// An identifier for a function that is assigned later.
    pub fn reserve(&mut self) -> FuncId {
        self.push(Function::new("", &[], Ty::Void))
    }

    pub fn keys(&self) -> cranelift_entity::Keys<FuncId> {
        self.0.keys()
    }

    /// Where in its image the function is, unless it has been changed or has no image.
    pub fn address(&self, id: FuncId) -> Option<usize> {
        Some(self.0[id].0).filter(|encoded| !encoded.is_empty()).map(|encoded| encoded.as_ptr().addr())
    }
}

impl std::ops::Index<FuncId> for Functions {
    type Output = Function;

    fn index(&self, id: FuncId) -> &Function {
        let (encoded, decoded) = &self.0[id];
        decoded.get_or_init(|| Box::new(stored::decode(encoded)))
    }
}

impl std::ops::IndexMut<FuncId> for Functions {
    fn index_mut(&mut self, id: FuncId) -> &mut Function {
        let _ = &self[id];
        self.0[id].0 = &[];
        self.0[id].1.get_mut().expect("just decoded")
    }
}
