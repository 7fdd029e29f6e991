//! Proofs, through the public library. Each compares the renderer with an answer that was found without its shaders.

mod clusters;
mod lighting;
mod support;
