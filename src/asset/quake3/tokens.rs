//! Splits shader scripts and entity lists into words.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// From 1.
    pub line: u32,
    is_quoted: bool,
}

impl Token<'_> {
    pub fn is(&self, brace: &str) -> bool {
        !self.is_quoted && self.text == brace
    }

    pub fn is_brace(&self) -> bool {
        self.is("{") || self.is("}")
    }
}

/// A brace is a word of its own. Parentheses only separate, and comments are C++'s.
pub fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let is_space = |letter: char| letter <= ' ' || letter == '(' || letter == ')';
    let (mut found, mut line) = (Vec::new(), 1);
    while let Some(first) = text.chars().next() {
        let after = |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
        let length = match first {
            '/' if text.starts_with("//") => after(2, "\n"),
            '/' if text.starts_with("/*") => after(2, "*/"),
            _ if is_space(first) => 1,
            '"' => {
                let end = text[1..].find(['"', '\n']).map_or(text.len(), |at| at + 1);
                found.push(Token { text: &text[1..end], line, is_quoted: true });
                text.len().min(end + 1)
            }
            _ => {
                let ends = |&(at, letter): &(usize, char)| {
                    is_space(letter) || matches!(letter, '{' | '}') || (letter == '/' && text[at..].starts_with("//"))
                };
                let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at.max(1));
                found.push(Token { text: &text[..end], line, is_quoted: false });
                end
            }
        };
        line += text[..length].bytes().filter(|&byte| byte == b'\n').count() as u32;
        text = &text[length..];
    }
    found
}

/// As the game reads one: as much of the word as is a number, and otherwise 0.
pub fn number(word: &str) -> f32 {
    const LONGEST: usize = 32;
    let value = (1..=word.len().min(LONGEST)).rev().find_map(|end| word.get(..end)?.parse::<f32>().ok());
    value.filter(|value| !value.is_nan()).unwrap_or(0.0).clamp(-1e6, 1e6)
}
