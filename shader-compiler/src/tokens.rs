//! Splits a user's GLSL into words.

pub fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Words, and each other letter by itself.
pub fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let length = if is_word(first) { line.find(|it| !is_word(it)).unwrap_or(line.len()) } else { first.len_utf8() };
        let token;
        (token, line) = line.split_at(length);
        tokens.extend((!first.is_whitespace()).then_some(token));
    }
    tokens
}

pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// From 1.
pub fn line_of(text: &str, part: &str) -> usize {
    text[..offset_in(text, part)].matches('\n').count() + 1
}
