//! The command line, which scripts rely on.

mod compare;
mod errors;
mod listings;
mod output;
mod scenes;
mod settings_page;
mod statistics;
