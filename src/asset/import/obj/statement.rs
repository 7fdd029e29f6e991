//! The line syntax that OBJ and MTL share.

use std::borrow::Cow;

use crate::asset::import::job::{Result, quoted};

/// A line, joined with those that continue it.
pub struct Statement<'a> {
    /// Counted from 1.
    pub line: usize,
    text: Cow<'a, str>,
}

/// Skips blank lines and comments.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some(Statement { line, text })
    })
}

impl Statement<'_> {
    /// The keyword, and what follows it.
    pub fn parts(&self) -> (&str, &str) {
        first_word(&self.text)
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim())
}

/// The words before a comment. Names are not read this way, because they may hold a `#`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#').next().unwrap_or_default().split_ascii_whitespace()
}

pub fn number(word: &str) -> Result<f32> {
    let number = word.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("{} is not a finite number", quoted(word)))
}

/// Up to `N` numbers, padded with zeros, and how many there were.
pub fn numbers<const N: usize>(text: &str, at_least: usize) -> Result<([f32; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for word in words(text).take(N) {
        numbers[count] = number(word)?;
        count += 1;
    }
    if count < at_least {
        return Err(format!("{} has fewer than {at_least} numbers", quoted(text)));
    }
    Ok((numbers, count))
}
