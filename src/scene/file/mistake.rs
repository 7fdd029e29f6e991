//! Says what is wrong with a scene file in its own terms: the field, its value, and what would be right.

use ron::Error;
use ron::error::{Position, SpannedError};

use super::syntax::DEEPEST_CHILD;
use super::{Node, example};
use crate::names::unknown_name;

/// Characters of a value that a message shows.
const LONGEST_VALUE: usize = 120;

pub fn explain(text: &str, error: &SpannedError) -> String {
    match &error.code {
        Error::NoSuchStructField { expected, found, .. } => unknown_name("field", found, expected.iter().copied()),
        Error::NoSuchEnumVariant { expected, found, .. } => unknown_name("name", found, expected.iter().copied()),
        Error::ExceededRecursionLimit => too_deep(),
        Error::Message(cause) if cause.starts_with("setting") => cause.clone(),
        code @ (Error::MissingStructField { .. } | Error::DuplicateStructField { .. }) => code.to_string(),
        code => {
            let (root, offset) = (Node::parse(text), offset_of(text, error.span.end));
            let about_line = || {
                let line = text.lines().nth(error.span.end.line - 1).unwrap_or_default();
                if line.trim().is_empty() { code.to_string() } else { format!("{code} in `{}`", shortened(line)) }
            };
            let about_field = || about_field(text, root.field_at(offset)?, code);
            about_bare_list(&root, offset).or_else(about_field).unwrap_or_else(about_line)
        }
    }
}

pub fn too_deep() -> String {
    format!("this is nested too deeply; the limit is {DEEPEST_CHILD} levels of `children`")
}

fn offset_of(text: &str, place: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(place.line - 1).map(str::len).sum();
    line_start + text[line_start..].chars().take(place.col - 1).map(char::len_utf8).sum::<usize>()
}

/// As in `position: 1, 2, 3`.
fn about_bare_list(node: &Node, offset: usize) -> Option<String> {
    let inner = node.items.iter().rposition(|item| item.value_start() <= offset)?;
    let is_bare = |item: &&Node| item.key.is_empty() && item.source().parse::<f64>().is_ok();
    let field = node.items[..inner].last().filter(|field| !field.key.is_empty() && is_bare(&&node.items[inner]));
    let Some(field) = field else { return about_bare_list(&node.items[inner], offset) };
    let values = std::iter::once(field).chain(node.items[inner..].iter().take_while(is_bare)).map(Node::source);
    let (key, values) = (&field.key, Vec::from_iter(values).join(", "));
    Some(format!("`{key}: {values}` lacks brackets; write it like `{key}: ({values})`"))
}

/// `None` if the mistake is one of punctuation, which no one field is to blame for.
fn about_field(text: &str, field: &Node, code: &Error) -> Option<String> {
    let (key, value) = (&field.key, field.source());
    let is_punctuation = matches!(
        code,
        Error::ExpectedComma | Error::ExpectedStructLikeEnd | Error::ExpectedArrayEnd | Error::ExpectedMapColon
    );
    let is_unfinished = matches!(code, Error::Eof | Error::ExpectedStringEnd | Error::UnclosedBlockComment);
    let before = &text[..field.value_start()];
    Some(match code {
        // Of `1.5` in place of a whole number, the parser has seen only the 1.
        Error::Message(cause) if !value.split_once('.').is_some_and(|(whole, part)| is_cut(cause, whole, part)) => {
            format!("`{key}`: {cause}")
        }
        _ if value.contains('\\') && (is_unfinished || matches!(code, Error::InvalidEscape(_))) => {
            let path = value.lines().next().unwrap_or_default();
            let right = path.replace("\\\\", "/").replace('\\', "/");
            format!("`{key}: {path}`: in quotes, a backslash starts an escape; write `{key}: {right}`")
        }
        _ if is_unfinished || (is_punctuation && (field.holds_fields() || value.starts_with('['))) => return None,
        _ if key == "scale" && field.items.len() == 3 => {
            let three = Vec::from_iter(field.items.iter().map(Node::source)).join(", ");
            format!("`scale: {value}`: it takes one number; for three, write `stretch: ({three})`")
        }
        _ => {
            let wrong = format!("`{key}: {}` has the wrong form", shortened(value));
            match example::in_place_of(before, field) {
                Some(right) => format!("{wrong}; write it like `{key}: {}`", shortened(&right)),
                None => format!("{wrong}: {code}"),
            }
        }
    })
}

fn is_cut(cause: &str, whole: &str, fraction: &str) -> bool {
    cause.starts_with(&format!("`{whole}`")) && fraction.parse::<u64>().is_ok_and(|digits| digits > 0)
}

fn shortened(value: &str) -> String {
    let line = Vec::from_iter(value.split_whitespace()).join(" ");
    line.char_indices().nth(LONGEST_VALUE).map_or(line.clone(), |(end, _)| format!("{}...", &line[..end]))
}
