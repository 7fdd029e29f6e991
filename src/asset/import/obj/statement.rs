//! The line syntax that OBJ and MTL share.

use std::borrow::Cow;

use crate::asset::import::cause::{Result, quoted};
use crate::asset::text::stray_byte;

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
        // In Shift JIS, GBK and Big5, a letter's second byte may be that of a backslash.
        while text.strip_suffix('\\').is_some_and(|start| !start.ends_with(|last| stray_byte(last).is_some())) {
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
    let is_comment = |&(at, _): &(usize, &str)| !text[..at].ends_with(['.', ',']);
    text[..text.match_indices('#').find(is_comment).map_or(text.len(), |(at, _)| at)].split_ascii_whitespace()
}

/// It need not be finite.
pub fn number(word: &str) -> Result<f64> {
    word.parse().or_else(|_| plainly_written(word).parse()).map_err(|_| format!("{} is not a number", quoted(word)))
}

/// From a locale's decimal comma, thousands and minus sign, Fortran's exponent, and the `1.#IND` of Microsoft's C.
fn plainly_written(word: &str) -> String {
    let word = word.trim_end_matches(',').replace('\u{2212}', "-").replace(['d', 'D'], "e");
    let (whole, fraction) = word.rsplit_once([',', '.']).unwrap_or((&word, ""));
    match fraction {
        _ if fraction.starts_with('#') || word.contains("nan(") => "NaN".into(),
        "" => without_thousands(whole),
        _ => format!("{}.{fraction}", without_thousands(whole)),
    }
}

/// `1.234.567` becomes `1234567`. Text that is not in groups of three digits stays as it is.
pub fn without_thousands(digits: &str) -> String {
    let groups = digits.split([',', '.', '\'', '\u{2019}', '\u{a0}', '\u{202f}']);
    if groups.clone().skip(1).all(|group| group.len() == 3) { groups.collect() } else { digits.into() }
}

/// Up to `N` numbers, padded with zeros, and how many there were.
pub fn numbers<const N: usize>(text: &str, at_least: usize) -> Result<([f64; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for word in words(text).take(N) {
        numbers[count] = number(word)?;
        count += 1;
    }
    if count < at_least {
        return Err(format!("{} has fewer than {at_least} numbers", quoted(text)));
    }
    // Beside a decimal point, the comma of `1,234` would mark thousands.
    let last_marks = || words(text).filter_map(|word| word.trim_end_matches(',').rmatches([',', '.']).next());
    if text.contains(',') && last_marks().min() != last_marks().max() {
        return Err(format!("{} has both decimal commas and decimal points", quoted(text)));
    }
    Ok((numbers, count))
}
