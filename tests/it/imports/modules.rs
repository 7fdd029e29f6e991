//! Finds which of a crate's files name items of which others, from their tokens.
//!
//! A name counts for the file that defines it, whatever re-exports it. Code under `#[cfg(test)]` is left out. Methods
//! are not followed, since that takes types.

use std::collections::{BTreeMap, BTreeSet};

/// For each file, the others that it imports from, each with one of the names that it takes.
pub type Imports = BTreeMap<String, BTreeMap<String, String>>;

type Path = Vec<String>;

const DEFINING_WORDS: [&str; 8] = ["const", "enum", "fn", "mod", "static", "struct", "trait", "type"];

/// Globs may lead in a circle.
const MOST_HOPS: u32 = 16;

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    /// What `use` brings in, by its name here.
    used: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// Every path in its code, and every `use` that is no re-export.
    mentioned: BTreeSet<Path>,
}

enum Target {
    Module(Path),
    Item { module: Path, name: String },
}

/// `read` takes a path from the folder of `lib.rs`.
pub fn imports(read: impl Fn(&str) -> Option<String>) -> Imports {
    let mut all = Crate(BTreeMap::new());
    all.add(Path::new(), &read);
    let of_module = |(path, module): (&Path, &Module)| {
        let others = module.mentioned.iter().filter_map(|mentioned| match all.resolve(path, mentioned, 0)? {
            Target::Item { module, name } if module != *path => Some((all.0[&module].file.clone(), name)),
            _ => None,
        });
        (module.file.clone(), others.collect())
    };
    all.0.iter().map(of_module).collect()
}

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    fn add(&mut self, path: Path, read: &impl Fn(&str) -> Option<String>) {
        let stem = if path.is_empty() { "lib".into() } else { path.join("/") };
        let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
        let (text, file) = files.into_iter().find_map(|file| Some((read(&file)?, file))).expect(&stem);
        let (mut module, tokens) = (Module { file, ..Module::default() }, tokens(&text));
        let (mut rest, mut is_public) = (&tokens[..], false);
        while !rest.is_empty() {
            let was_public = std::mem::take(&mut is_public);
            rest = match rest {
                ["#", "[", "cfg", "(", "test", ")", "]", after @ ..] => after_item(after),
                ["pub", after @ ..] => {
                    is_public = true;
                    if after[0] == "(" { after_group(after) } else { after }
                }
                ["mod", name, ";", after @ ..] => {
                    self.add([&path[..], &[name.to_string()]].concat(), read);
                    after
                }
                ["use", after @ ..] if after[0] != "<" => module.add_use(Path::new(), after, was_public),
                [word, name, ..] if DEFINING_WORDS.contains(word) => {
                    module.defined.insert(name.to_string());
                    &rest[1..]
                }
                // A field or a method.
                [".", name, after @ ..] | [name, ":", after @ ..] if is_name(name) => after,
                [first, ..] if is_name(first) => {
                    let mut mentioned = Path::new();
                    let after = take_path(rest, &mut mentioned);
                    module.mentioned.insert(mentioned);
                    after
                }
                _ => &rest[1..],
            };
        }
        self.0.insert(path, module);
    }

    /// `None` for what is local, or another crate's.
    fn resolve(&self, from: &Path, path: &[String], hops: u32) -> Option<Target> {
        let mut module = from.clone();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ => match self.look_up(&module, name, index + 1 == path.len(), hops) {
                    Some(Target::Module(inner)) => module = inner,
                    // Then a macro defines it.
                    None if index > 0 => return Some(Target::Item { module, name: name.clone() }),
                    other => return other,
                },
            }
        }
        Some(Target::Module(module))
    }

    /// A function may have its module's name. At the end of a path, the function is meant.
    fn look_up(&self, path: &Path, name: &str, is_last: bool, hops: u32) -> Option<Target> {
        let (module, child) = (self.0.get(path).filter(|_| hops < MOST_HOPS)?, [&path[..], &[name.into()]].concat());
        let used = module.used.get(name);
        if self.0.contains_key(&child) && !(is_last && used.is_some()) {
            return Some(Target::Module(child));
        }
        if let Some(used) = used {
            return self.resolve(path, used, hops + 1);
        }
        if module.defined.contains(name) {
            return Some(Target::Item { module: path.clone(), name: name.into() });
        }
        // A glob's own path is not looked for in globs.
        if module.globs.iter().any(|glob| glob[0] == name) {
            return None;
        }
        module.globs.iter().find_map(|glob| match self.resolve(path, glob, hops + 1)? {
            Target::Module(other) => self.look_up(&other, name, is_last, hops + 1),
            Target::Item { .. } => None,
        })
    }
}

impl Module {
    /// Reads one tree of a `use`, and returns what follows it.
    fn add_use<'a>(&mut self, mut path: Path, tokens: &'a [&'a str], is_public: bool) -> &'a [&'a str] {
        let (alias, rest) = match take_path(tokens, &mut path) {
            ["::", "{", inner @ ..] => {
                let mut rest = inner;
                while rest[0] != "}" {
                    rest = if rest[0] == "," { &rest[1..] } else { self.add_use(path.clone(), rest, is_public) };
                }
                return &rest[1..];
            }
            ["::", "*", rest @ ..] => {
                self.mentioned.extend((!is_public).then(|| path.clone()));
                self.globs.push(path);
                return rest;
            }
            ["as", alias, rest @ ..] => (Some(alias.to_string()), rest),
            rest => (None, rest),
        };
        path.pop_if(|last| last == "self");
        self.mentioned.extend((!is_public).then(|| path.clone()));
        self.used.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
        rest
    }
}

fn take_path<'a>(tokens: &'a [&'a str], path: &mut Path) -> &'a [&'a str] {
    path.push(tokens[0].into());
    match &tokens[1..] {
        ["::", next, ..] if is_name(next) => take_path(&tokens[2..], path),
        rest => rest,
    }
}

fn after_item<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    match tokens[0] {
        ";" => &tokens[1..],
        "{" => after_group(tokens),
        "(" | "[" => after_item(after_group(tokens)),
        _ => after_item(&tokens[1..]),
    }
}

/// `tokens` starts with an opening bracket.
fn after_group<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(["(", "[", "{"].contains(token)) - i32::from([")", "]", "}"].contains(token));
        depth == 0
    });
    &tokens[end.expect("brackets come in pairs") + 1..]
}

fn is_name(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// Words, `::`, `..` and single marks, without comments, strings and characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
        let skipped = skipped_length(text, word);
        let is_pair = text.starts_with("::") || text.starts_with("..");
        let (token, rest) = text.split_at(skipped.unwrap_or(if is_pair { 2 } else { word.max(first.len_utf8()) }));
        tokens.extend((skipped.is_none() && !first.is_whitespace()).then_some(token));
        text = rest;
    }
    tokens
}

/// Of the comment or literal that `text` starts with. `word` is the length of its first word, if any.
fn skipped_length(text: &str, word: usize) -> Option<usize> {
    let through = |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
    let hashes = text[word..].bytes().take_while(|&byte| byte == b'#').count();
    if ["r", "br"].contains(&&text[..word]) && text[word + hashes..].starts_with('"') {
        return Some(through(word + hashes + 1, &format!("\"{}", "#".repeat(hashes))));
    }
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(through(2, "\n")),
        [b'/', b'*', ..] => Some(through(2, "*/")),
        [b'"', bytes @ ..] => {
            let mut is_escaped = false;
            let is_end = |&byte: &u8| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && byte == b'\\';
                !was_escaped && byte == b'"'
            };
            bytes.iter().position(is_end).map(|end| end + 2)
        }
        [b'\'', b'\\', ..] => Some(through(3, "'")),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => Some(through(1, "'")),
        _ => None,
    }
}
