//! A user's own `surface()`, `deform()` or `effect()`.

use std::collections::BTreeSet;

use crate::compile::Text;
use crate::tokens::{is_word, line_of, offset_in, tokens};
use crate::uniforms::{self, Uniform};

/// Outside a function or its parameters, these would change how the program is bound.
const INTERFACE_WORDS: [&str; 5] = ["layout", "buffer", "in", "out", "shared"];

const ALLOWED_DIRECTIVES: [&str; 9] = ["define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seam {
    Surface,
    Deform,
    Effect,
}

impl Seam {
    pub fn function(self) -> &'static str {
        ["surface", "deform", "effect"][self as usize]
    }

    fn argument(self) -> &'static str {
        ["Surface", "Vertex", "Pixel"][self as usize]
    }

    fn signature(self) -> &'static str {
        ["void surface(inout Surface s)", "vec3 deform(Vertex v)", "vec3 effect(Pixel p)"][self as usize]
    }

    pub(crate) fn caller(self) -> &'static str {
        ["lib/surface.glsl", "lib/placed_vertex.glsl", "post/user_effect.frag"][self as usize]
    }
}

#[derive(Clone, PartialEq)]
pub struct Snippet {
    pub seam: Seam,
    /// It may make holes, so shadows have to run it too.
    pub discards: bool,
    /// In the order of their places in the list of values.
    pub uniforms: Vec<Uniform>,
    pub(crate) text: Text,
    pub(crate) globals: BTreeSet<String>,
    pub(crate) macros: BTreeSet<String>,
}

impl std::fmt::Debug for Snippet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.text.path)
    }
}

impl Snippet {
    /// Finds its names, and refuses what a snippet cannot do. It is not compiled yet. Its uniforms read the list of
    /// values from `first_slot` on.
    pub fn new(seam: Seam, path: &str, glsl: &str, first_slot: usize) -> Result<Self, String> {
        // Line directives quote the path, and have no escapes.
        let path = path.replace('\\', "/").replace(|letter: char| letter == '"' || letter.is_control(), "?");
        let glsl = with_inout(seam, &without_precisions(&without_comments(glsl))) + "\n";
        let located = |(line, cause): (usize, String)| format!("{path}:{line}: error: {cause}");
        check_brackets(&glsl).map_err(located)?;
        let (glsl, uniforms) = uniforms::take_out(&glsl, first_slot).map_err(located)?;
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
            return Err(format!("{path}: there is no function `{}`; write `{}`", seam.function(), seam.signature()));
        }
        if let Some(line) = returning_surface(&glsl).filter(|_| seam == Seam::Surface) {
            return Err(format!("{path}:{line}: error: the function has to be `{}`", seam.signature()));
        }
        globals.insert(seam.argument().into());
        globals.retain(|name| !macros.contains(name));
        let discards = tokens(&glsl).contains(&"discard");
        Ok(Self { seam, discards, uniforms, text: Text { path, glsl }, globals, macros })
    }

    pub fn path(&self) -> &str {
        &self.text.path
    }

    /// Outside its comments.
    pub fn mentions(&self, word: &str) -> bool {
        tokens(&self.text.glsl).contains(&word)
    }

    /// For a program that compiles without the snippet: an error in one of its files can only be the snippet's.
    pub fn blame(&self, message: String) -> String {
        let (Text { path, glsl }, function) = (&self.text, self.seam.function());
        if message.starts_with(path.as_str()) {
            return message;
        }
        let cause = message.split_once("error: ").map_or(&*message, |(_, cause)| cause);
        let is_declaration = |line: &str| tokens(line).windows(2).any(|pair| pair == [function, "("]);
        // All but the parameter's name and the closing bracket.
        let wanted = tokens(self.seam.signature());
        let is_right = tokens(glsl).windows(wanted.len() - 2).any(|words| wanted.starts_with(words));
        match glsl.lines().position(is_declaration).filter(|_| !is_right || cause.contains(&format!("'{function}'"))) {
            Some(line) => format!("{path}:{}: error: the function has to be `{}`", line + 1, self.seam.signature()),
            None => format!("{path}:{}: error: at the end of the file: {cause}", glsl.trim_end().lines().count()),
        }
    }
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

/// Snippets from WebGL start with one. It would lower the precision of the renderer's code too.
fn without_precisions(glsl: &str) -> String {
    let mut code = glsl.to_owned();
    for statement in tokens(glsl).windows(4).filter(|words| words[0] == "precision" && words[3] == ";") {
        statement.iter().for_each(|word| {
            code.replace_range(offset_in(glsl, word)..offset_in(glsl, word) + word.len(), &" ".repeat(word.len()))
        });
    }
    code
}

/// Without `inout` the function would change a copy, which nobody means.
fn with_inout(seam: Seam, glsl: &str) -> String {
    let (mut code, words) = (glsl.to_owned(), tokens(glsl));
    for start in words.windows(4).rev().filter(|start| seam == Seam::Surface && start[..2] == ["surface", "("]) {
        let at = offset_in(glsl, start[2]);
        match start[2..] {
            [kind, _] if kind == seam.argument() && !["(", ")"].contains(&start[3]) => code.insert_str(at, "inout "),
            [word @ ("in" | "out"), kind] if kind == seam.argument() => {
                code.replace_range(at..at + word.len(), "inout")
            }
            _ => {}
        }
    }
    code
}

/// The compiler would notice only in the code that follows the snippet. The error has the line.
fn check_brackets(glsl: &str) -> Result<(), (usize, String)> {
    const PAIRS: [[&str; 2]; 2] = [["{", "}"], ["(", ")"]];
    let (mut open, mut branch_depths) = (Vec::<(usize, [&str; 2])>::new(), Vec::new());
    let unclosed =
        |(line, [opener, closer]): (usize, [&str; 2])| Err((line, format!("this `{opener}` has no `{closer}`")));
    for (number, words) in (1..).zip(glsl.lines().map(tokens)) {
        let count = |bracket| words.iter().filter(|word| **word == bracket).count();
        // Branches and macros may hold brackets that do not pair up as written.
        match words[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => branch_depths.push(open.len()),
            ["#", "else" | "elif" | "endif", ..] if branch_depths.last() != Some(&open.len()) => return Ok(()),
            ["#", "endif", ..] => _ = branch_depths.pop(),
            ["#", ..] if words.last() == Some(&"\\") || PAIRS.iter().any(|it| count(it[0]) != count(it[1])) => {
                return Ok(());
            }
            _ => {}
        }
        for word in words {
            open.extend(PAIRS.into_iter().find(|pair| pair[0] == word).map(|pair| (number, pair)));
            match PAIRS.iter().any(|pair| pair[1] == word).then(|| open.pop()) {
                None => {}
                Some(Some((_, [_, closer]))) if closer == word => {}
                _ if !branch_depths.is_empty() => return Ok(()),
                Some(Some(last)) if word == "}" => return unclosed(last),
                _ => return Err((number, format!("this `{word}` closes nothing"))),
            }
        }
    }
    open.pop().map_or(Ok(()), unclosed)
}

/// The line of a `surface()` that returns its result and sets no field, and so would do nothing.
fn returning_surface(glsl: &str) -> Option<usize> {
    let words = tokens(glsl);
    let sets_field = words.windows(4).any(|it| matches!(it, [".", _, "=", _] | [".", _, "*" | "+" | "-" | "/", "="]));
    let declaration =
        words.windows(3).find(|it| it[1..] == ["surface", "("]).filter(|it| it[0] != "void" && !sets_field)?;
    Some(line_of(glsl, declaration[1]))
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
