//! Puts users' snippets before a program's own source.
//!
//! Every name that a snippet declares gets a prefix, so that it can never clash with one of the renderer's, today's or
//! a later one, or with another snippet's.

use std::fmt::Write;

use crate::compile::Text;
use crate::snippet::{Seam, Snippet};

/// Before and after a snippet's number.
const PREFIX: [&str; 2] = ["own_snippet_", "_"];

/// Each snippet's function is called through `run_SEAM_snippet_N`. The macro `EACH_SEAM_SNIPPET(X)` has an `X(N)` for
/// each, and is defined only if there is one. N counts from 0 for each seam.
pub fn of(snippets: &[&Snippet]) -> String {
    let mut glsl = String::from_iter((!snippets.is_empty()).then_some("float ashlight_user_value(uint slot);\n"));
    for seam in [Seam::Surface, Seam::Deform, Seam::Effect] {
        let (function, mut each) = (seam.function(), String::new());
        let own = snippets.iter().enumerate().filter(|(_, snippet)| snippet.seam == seam);
        for (number, (index, snippet)) in own.enumerate() {
            let ([start, end], runner) = (PREFIX, format!("run_{function}_snippet"));
            glsl.extend((seam == Seam::Surface).then_some("#include \"snippet/any_stage.glsl\"\n"));
            glsl.extend(snippet.globals.iter().map(|name| format!("#define {name} {start}{index}{end}{name}\n")));
            _ = writeln!(glsl, "#include \"snippet/{function}_fields.glsl\"\n#include \"{start}{index}\"");
            _ = writeln!(glsl, "#define {runner} {runner}_{number}\n#include \"snippet/{function}_call.glsl\"");
            let names = snippet.globals.iter().chain(&snippet.macros).chain([&runner]);
            glsl.extend(names.map(|name| format!("#undef {name}\n")));
            _ = write!(each, " X({number})");
        }
        if !each.is_empty() {
            _ = writeln!(glsl, "#define EACH_{}_SNIPPET(X){each}", function.to_uppercase());
        }
    }
    glsl
}

/// The user's text, if that is what `of` includes by this name.
pub fn own_text(snippets: &[&Snippet], name: &str) -> Option<Text> {
    Some(snippets.get(name.strip_prefix(PREFIX[0])?.parse::<usize>().ok()?)?.text.clone())
}

/// A compiler's message, without the prefixes.
pub fn in_own_words(message: &str) -> String {
    let mut parts = message.split(PREFIX[0]);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |message, part| message + part.split_once(PREFIX[1]).map_or(part, |(_, name)| name))
}
