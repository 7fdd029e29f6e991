//! A user's own `surface()` or `deform()`.
//!
//! Every name that a snippet declares gets a prefix, so that it can never clash with one of the renderer's, today's or
//! a later one.

use std::collections::BTreeSet;

use crate::compile::Text;

const PREFIXES: [&str; 2] = ["own_surface_", "own_deform_"];

/// Outside a function or its parameters, these would change how the program is bound.
const INTERFACE_WORDS: [&str; 6] = ["layout", "uniform", "buffer", "in", "out", "shared"];

const ALLOWED_DIRECTIVES: [&str; 9] = ["define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seam {
    Surface,
    Deform,
}

impl Seam {
    /// Also the name by which `snippet/` includes the user's text.
    pub fn function(self) -> &'static str {
        ["surface", "deform"][self as usize]
    }

    fn argument(self) -> &'static str {
        ["Surface", "Vertex"][self as usize]
    }

    pub(crate) fn caller(self) -> &'static str {
        ["lib/surface.glsl", "lib/placed_vertex.glsl"][self as usize]
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Snippet {
    pub seam: Seam,
    pub(crate) text: Text,
    globals: BTreeSet<String>,
    macros: BTreeSet<String>,
}

impl std::fmt::Debug for Snippet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.text.path)
    }
}

impl Snippet {
    /// Finds its names, and refuses what a snippet cannot do. It is not compiled yet.
    pub fn new(seam: Seam, path: &str, glsl: &str) -> Result<Self, String> {
        // Line directives quote the path, and have no escapes.
        let path = path.replace('\\', "/").replace(|letter: char| letter == '"' || letter.is_control(), "?");
        let glsl = without_comments(glsl) + "\n";
        let refusal = |line: usize, word: &str| format!("{path}:{}: error: a snippet cannot use `{word}`", line + 1);
        let (mut macros, mut outermost, mut depth, mut continues) = (BTreeSet::new(), Vec::new(), 0, false);
        for (number, line) in glsl.lines().enumerate() {
            let tokens = tokens(line);
            let is_directive = continues || tokens.first() == Some(&"#");
            match tokens[..] {
                _ if continues => {}
                ["#", "define", name, ..] => drop(macros.insert(name.to_owned())),
                ["#", word, ..] if !ALLOWED_DIRECTIVES.contains(&word) => {
                    return Err(refusal(number, &format!("#{word}")));
                }
                _ => {}
            }
            continues = is_directive && line.ends_with('\\');
            for token in tokens.into_iter().filter(|_| !is_directive) {
                if depth == 0 && INTERFACE_WORDS.contains(&token) {
                    return Err(refusal(number, token));
                }
                outermost.extend((depth == 0 && token != "[").then_some(token));
                depth += i32::from(["(", "[", "{"].contains(&token)) - i32::from([")", "]", "}"].contains(&token));
            }
        }
        let mut globals: BTreeSet<_> = outermost.windows(3).filter_map(declared_name).map(String::from).collect();
        if !globals.contains(seam.function()) {
            return Err(format!("{path}: there is no function `{}`", seam.function()));
        }
        globals.insert(seam.argument().into());
        globals.retain(|name| !macros.contains(name));
        Ok(Self { seam, text: Text { path, glsl }, globals, macros })
    }

    /// What goes before a program's own source.
    pub(crate) fn preamble(&self) -> String {
        let prefix = PREFIXES[self.seam as usize];
        let renames: String = self.globals.iter().map(|name| format!("#define {name} {prefix}{name}\n")).collect();
        let ends: String = self.globals.iter().chain(&self.macros).map(|name| format!("#undef {name}\n")).collect();
        format!("{renames}#include \"snippet/{}.glsl\"\n{ends}", self.seam.function())
    }

    /// A compiler's message, without the prefixes.
    pub(crate) fn in_own_words(message: &str) -> String {
        PREFIXES.iter().fold(message.to_owned(), |message, prefix| message.replace(prefix, ""))
    }
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Words, and each other letter by itself.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let length = if is_word(first) { line.find(|it| !is_word(it)).unwrap_or(line.len()) } else { first.len_utf8() };
        let token;
        (token, line) = line.split_at(length);
        tokens.extend((!first.is_whitespace()).then_some(token));
    }
    tokens
}

/// The middle one of three outermost tokens, if it is being declared. Names such as `r` and `xy` are also swizzles, and
/// the renderer has no such globals.
fn declared_name<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let &[before, name, after] = tokens else { return None };
    let is_swizzle =
        ["xyzw", "rgba", "stpq"].iter().any(|set| name.len() <= 4 && name.chars().all(|it| set.contains(it)));
    let is_declared = (before.starts_with(is_word) || before == ",") && ["(", "=", ";", ",", "{"].contains(&after);
    (is_declared && name.starts_with(is_word) && !is_swizzle).then_some(name)
}

/// Lines keep their numbers.
fn without_comments(mut glsl: &str) -> String {
    let mut code = String::new();
    while let Some(start) = glsl.as_bytes().windows(2).position(|pair| pair == b"//" || pair == b"/*") {
        let (before, rest) = glsl.split_at(start);
        let end = if rest.starts_with("//") { rest.find('\n') } else { rest[2..].find("*/").map(|end| end + 4) };
        let comment;
        (comment, glsl) = rest.split_at(end.unwrap_or(rest.len()));
        code.extend([before, " "].into_iter().chain(comment.matches('\n')));
    }
    code + glsl
}
