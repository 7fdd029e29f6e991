//! The command line, which scripts rely on.

pub mod check;
mod compare;
mod errors;
mod gallery;
mod info;
mod layers;
mod listings;
mod output;
mod reading;
mod replacing;
mod scene_errors;
mod scenes;
mod sequences;
mod settings_page;
mod statistics;
