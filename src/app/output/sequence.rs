//! File names with a place for the frame's number.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::atomic::folder_of;

pub struct Sequence<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Sequence<'a> {
    /// `None` unless the file's name has `%04d`, `%4d`, `%d` or `####`, at any width.
    pub fn of(pattern: &'a Path) -> Option<Self> {
        let name = pattern.file_name()?.to_str()?;
        name.match_indices(['%', '#']).find_map(|(start, mark)| {
            let (digits, after) = if mark == "#" {
                let after = name[start..].trim_start_matches('#');
                (name.len() - start - after.len(), after)
            } else {
                let (width, after) = name[start + 1..].split_once('d')?;
                (if width.is_empty() { 1 } else { width.parse::<u8>().ok()?.into() }, after)
            };
            // `take#2`, `50%done` and the escaped space in `a%20desk` are parts of plain names.
            let is_word = after.starts_with(char::is_alphanumeric)
                && match &name[start..name.len() - after.len()] {
                    "%d" => name[..start].ends_with(|it: char| it.is_ascii_digit()),
                    written => ["#", "%20d"].contains(&written),
                };
            (!is_word).then_some(Self { pattern, before: &name[..start], digits, after })
        })
    }

    pub fn path(&self, number: u64) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }

    /// Goes by what the folder holds, since there may be any number of frames.
    pub fn existing(&self, numbers: Range<u64>) -> Vec<PathBuf> {
        let number = |name: &str| name.strip_prefix(self.before)?.strip_suffix(self.after)?.parse().ok();
        let entries = std::fs::read_dir(folder_of(self.pattern)).into_iter().flatten().flatten();
        let mut found = Vec::from_iter(entries.filter_map(|entry| number(entry.file_name().to_str()?)));
        found.sort_unstable();
        found.into_iter().filter(|number| numbers.contains(number)).map(|number| self.path(number)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_placeholder_is_numbered_and_words_are_not() {
        let numbered = |name: &str| Sequence::of(Path::new(name)).map(|it| it.path(12).display().to_string());
        let cases =
            [("f%d.png", "f12.png"), ("%4d.png", "0012.png"), ("a/%03dx.png", "a/012x.png"), ("#.png", "12.png")];
        for (pattern, name) in cases.into_iter().chain([("f_#####.exr", "f_00012.exr"), ("5%_%d.png", "5%_12.png")]) {
            assert_eq!(numbered(pattern).as_deref(), Some(name));
        }
        assert_eq!(numbered("f%dx.png").unwrap(), "f12x.png");
        assert_eq!(
            ["take#2.png", "50%done.png", "a%20desk.png", "%d/a.png", "a.png"].map(numbered),
            [const { None }; 5]
        );
    }
}
