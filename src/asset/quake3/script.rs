//! Finds the shaders in a script, such that one with unbalanced braces does not take the next ones with it.

use std::collections::HashMap;

use super::files::{Files, canonical};
use super::shader::Shader;
use super::tokens::{Token, tokens};
use super::{keywords, limits};
use crate::asset::import::cause::{Place, Result, quoted};

/// Every shader that the scripts define, or why it cannot be used.
pub type Definitions = HashMap<String, Result<Shader>>;

/// As in the game, the script that is found last wins, and within a script the first definition.
pub fn read_all(files: &Files, is_wanted: impl Fn(&str) -> bool) -> Result<Definitions> {
    let (mut definitions, mut size) = (Definitions::new(), 0);
    for file in files.list("scripts", ".shader").into_iter().rev() {
        let bytes = files.read(&file)?.unwrap_or_default();
        size += bytes.len();
        limits::SCRIPT_BYTES.check(size)?;
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        for (name, body) in split(&tokens(text.trim_start_matches('\u{feff}'))) {
            if is_wanted(&name) {
                definitions.entry(name).or_insert_with(|| keywords::shader(body).at("in", quoted(&file)));
            }
        }
    }
    Ok(definitions)
}

/// Each name, with its words from the opening brace up to the next name.
fn split<'a>(words: &'a [Token<'a>]) -> Vec<(String, &'a [Token<'a>])> {
    let (mut starts, mut depth) = (Vec::new(), 0_usize);
    for (index, word) in words.iter().enumerate() {
        if word.is_brace() {
            depth = if word.is("{") { depth + 1 } else { depth.saturating_sub(1) };
        } else if words.get(index + 1).is_some_and(|next| next.is("{")) {
            // No keyword has a slash, and an argument never starts a line.
            let starts_line = index == 0 || words[index - 1].line < word.line;
            if depth == 0 || (starts_line && word.text.contains('/')) {
                starts.push(index);
                depth = 0;
            }
        }
    }
    let ends = starts.iter().skip(1).copied().chain([words.len()]);
    starts.iter().zip(ends).map(|(&start, end)| (canonical(words[start].text), &words[start + 1..end])).collect()
}
