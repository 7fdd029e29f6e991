//! The scene's tables: what they receive, how draws merge over them, and what a shader can rebuild from them.

mod edits;
mod hits;
mod tables;
