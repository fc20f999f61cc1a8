//! What the boundary reads from the runtime's heap, and writes to it, before the program runs.

use cranelift_entity::EntitySet;
use jz_ir::{Body, Datum, Flags, Key, ObjectId, OrderedSet, Program, Property};

/// Sets a variable that `builtins/boundary/helpers.js` exports. Inference then takes it for a constant.
pub fn set(program: &mut Program, name: &str, value: Datum) {
    let global = program.helper(name);
    program.globals[global].value = value;
}

fn helper_object(program: &Program, name: &str) -> ObjectId {
    let Datum::Object(object) = program.globals[program.helper(name)].value else { panic!("`{name}` is an object") };
    object
}

pub fn number_keys(program: &mut Program, keys: &[String]) {
    let table = helper_object(program, "keyNumbers");
    for (key, number) in keys.iter().zip(0u32..) {
        let property = Property { value: Datum::number(number.into()), setter: Datum::Undefined, flags: Flags::PLAIN };
        program.heap.objects[table].properties.insert(Key::String(program.heap.strings.intern(key)), property);
    }
}

type Names = OrderedSet<Vec<u16>>;

pub struct BuiltinNames {
    members: Names,
    all: Names,
}

impl BuiltinNames {
    pub fn new(program: &Program) -> Self {
        let heap = &program.heap;
        let names = |objects: &mut dyn Iterator<Item = ObjectId>| {
            let (mut seen, mut names) = (EntitySet::new(), Names::default());
            objects.flat_map(|object| heap.objects[object].properties.keys()).for_each(|key| match *key {
                Key::String(name) if seen.insert(name) => _ = names.insert(heap.strings.get(name).into()),
                _ => {}
            });
            names
        };
        let Body::Array { items, .. } = &heap.objects[helper_object(program, "copiedPrototypes")].body else {
            panic!("`copiedPrototypes` is an array")
        };
        let copied =
            items.iter().filter_map(|item| if let Datum::Object(object) = *item { Some(object) } else { None });
        let mut inherited = copied.flat_map(|first| std::iter::successors(Some(first), |&one| heap.objects[one].proto));
        Self { members: names(&mut inherited), all: names(&mut heap.objects.keys().take(program.runtime_objects)) }
    }

    pub fn is_member(&self, name: &str) -> bool {
        self.members.contains(&Vec::from_iter(name.encode_utf16()))
    }

    pub fn is_builtin(&self, name: &str) -> bool {
        self.all.contains(&Vec::from_iter(name.encode_utf16()))
    }
}
