//! Light that has met another surface: `gi`, and `reflections=rays`. All ends in what `lib/indirect.glsl` reads.

mod gather;
mod grid;
mod probes;
mod tracer;

pub use gather::{Gather, none};
pub use probes::Probes;
pub use tracer::Tracer;
