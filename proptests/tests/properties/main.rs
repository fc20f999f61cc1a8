//! Properties of the compiler's parts, on seeded values.

mod inference;
mod lattices;
mod rules;
mod text;
