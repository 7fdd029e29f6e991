//! The command line, which scripts rely on.

mod compare;
mod errors;
mod gallery;
mod listings;
mod output;
mod scenes;
mod sequences;
mod settings_page;
mod statistics;
