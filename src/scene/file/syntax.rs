//! The dialect of RON that scene files are in.

use ron::extensions::Extensions;
use serde::Deserialize;

/// How deep `children` may nest.
pub const DEEPEST_CHILD: usize = 64;

/// Of the parser's own levels, which is enough for that.
pub const DEEPEST_VALUE: usize = 512;

pub fn from_ron<'a, T: Deserialize<'a>>(text: &'a str) -> ron::error::SpannedResult<T> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.with_recursion_limit(DEEPEST_VALUE).from_str(text)
}
