//! Where each value stands in a scene file's text, so that one can change and all else stay as it was written.
//!
//! It checks nothing. Text that `ron` refuses is read as far as it makes sense.

use std::ops::Range;

use super::syntax::DEEPEST_VALUE;

/// A value, with the name or key before it.
pub struct Node<'a> {
    text: &'a str,
    /// Without quotes. Empty in a list.
    pub key: String,
    /// The word before its brackets, if any.
    pub head: &'a str,
    /// What is between its brackets.
    pub items: Vec<Self>,
    /// Of the key, or else of the value.
    start: usize,
    span: Range<usize>,
    has_comma: bool,
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut reader = Reader { text, at: 0, depth: 0 };
        // Attributes, such as `#![enable(implicit_some)]`.
        while reader.eat("#") && reader.eat("!") {
            reader.value();
        }
        reader.value()
    }

    pub fn source(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    pub fn string(&self) -> Option<String> {
        ron::from_str(self.source()).ok()
    }

    /// Of a key that is there twice, the one that counts.
    pub fn field(&self, key: &str) -> Option<&Self> {
        self.items.iter().rfind(|item| item.key == key)
    }

    /// The one value in the brackets of `Some(..)` or `Spawn(..)`, or else this.
    pub fn content(&self) -> &Self {
        match &self.items[..] {
            [inner] if inner.key.is_empty() && !self.head.is_empty() => inner,
            _ => self,
        }
    }

    pub fn value_start(&self) -> usize {
        self.span.start
    }

    /// From 1.
    pub fn line(&self) -> usize {
        self.text[..self.start].matches('\n').count() + 1
    }

    /// The innermost field whose value `offset` is in or at the edge of.
    pub fn field_at(&self, offset: usize) -> Option<&Self> {
        let item = self.items.iter().find(|item| (item.span.start..=item.span.end).contains(&offset));
        // The parser may not have skipped the space after the colon yet.
        let item = item
            .or(self.items.iter().find(|item| (item.start + item.key.len() + 1..item.span.start).contains(&offset)))?;
        item.field_at(offset).or((!item.key.is_empty()).then_some(item))
    }

    pub fn holds_fields(&self) -> bool {
        self.items.iter().any(|item| !item.key.is_empty() || item.holds_fields())
    }

    /// Apart from spacing, comments and the spelling of numbers.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let number = |node: &Self| node.source().trim_matches('"').parse::<f64>().ok();
        if self.items.is_empty() && other.items.is_empty() {
            let is_empty = |node: &Self| node.source().ends_with([')', ']', '}']);
            return self.source() == other.source()
                || (is_empty(self) && is_empty(other) && self.head == other.head)
                || (number(self).is_some() && number(self) == number(other));
        }
        let is_alike = |(a, b): (&Self, &Self)| a.key == b.key && a.says_the_same(b);
        self.head == other.head
            && self.items.len() == other.items.len()
            && self.items.iter().zip(&other.items).all(is_alike)
    }

    /// The space before `offset`, if that is all there is before it on its line.
    fn indent_at(&self, offset: usize) -> Option<&'a str> {
        self.text[..offset].rsplit_once('\n').map(|(_, before)| before).filter(|before| before.trim().is_empty())
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, mut goes_on: impl FnMut(char) -> bool) -> &'a str {
        let taken = self.rest().split(|it| !goes_on(it)).next().unwrap_or_default();
        self.at += taken.len();
        taken
    }

    fn skip_blanks(&mut self) {
        let mut depth = 0;
        while let Some(next) = self.rest().chars().next() {
            match self.rest().as_bytes() {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] if depth > 0 => (depth, self.at) = (depth - 1, self.at + 2),
                [b'/', b'/', ..] if depth == 0 => drop(self.take_while(|it| it != '\n')),
                _ if depth > 0 || is_blank(next) => self.at += next.len_utf8(),
                _ => return,
            }
        }
    }

    /// Moves on only if `token` comes next.
    fn eat(&mut self, token: &str) -> bool {
        let before = self.at;
        self.skip_blanks();
        let is_there = self.rest().starts_with(token);
        self.at = if is_there { self.at + token.len() } else { before };
        is_there
    }

    /// From the opening quote. `prefix` is `r`, with any hashes, for a raw string.
    fn skip_string(&mut self, prefix: &str) {
        self.at += 1;
        let end = format!("\"{}", prefix.trim_start_matches('r'));
        let mut is_escaped = false;
        if prefix.is_empty() {
            self.take_while(|it| {
                let was_escaped = is_escaped;
                is_escaped = it == '\\' && !was_escaped;
                was_escaped || it != '"'
            });
        }
        self.at += self.rest().find(&end).map_or(self.rest().len(), |found| found + end.len());
    }

    fn value(&mut self) -> Node<'a> {
        self.skip_blanks();
        let (start, mut items) = (self.at, Vec::new());
        let head = self.take_while(|it| !is_blank(it) && !"()[]{},:\"/".contains(it));
        if self.rest().starts_with('"') {
            self.skip_string(head);
        } else if let Some([_, close]) = [["(", ")"], ["[", "]"], ["{", "}"]].into_iter().find(|it| self.eat(it[0])) {
            self.depth += 1;
            let mut goes_on = self.depth < DEEPEST_VALUE;
            while !self.eat(close) && goes_on {
                let item = self.item();
                goes_on = item.has_comma;
                items.push(item);
            }
            self.depth -= 1;
        }
        Node { text: self.text, key: String::new(), head, items, start, span: start..self.at, has_comma: false }
    }

    fn item(&mut self) -> Node<'a> {
        let first = self.value();
        let (start, mut key, mut value) = (first.start, String::new(), first);
        if self.eat(":") {
            key = value.string().unwrap_or_else(|| value.source().trim_start_matches("r#").into());
            value = self.value();
        }
        Node { key, start, has_comma: self.eat(","), ..value }
    }
}

/// To RON, the marks of writing direction are too.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

/// Changes to parts of one text that do not overlap.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, node: &Node, value: String) {
        self.0.push((node.span.clone(), value));
    }

    /// Gives fields their values, and adds those that are missing. At most once for a node, like `append`.
    pub fn set(&mut self, node: &Node, fields: impl IntoIterator<Item = (impl AsRef<str>, String)>) {
        let (mut missing, quote) = (Vec::new(), if node.source().starts_with('{') { "\"" } else { "" });
        for (key, value) in fields {
            match node.field(key.as_ref()) {
                Some(field) => self.replace(field, value),
                None => missing.push(format!("{quote}{}{quote}: {value}", key.as_ref())),
            }
        }
        self.append(node, &missing);
    }

    /// Each goes on a line of its own if the closing bracket does.
    pub fn append(&mut self, node: &Node, items: &[String]) {
        let (close, last) = (node.span.end - 1, node.items.last());
        let mut insert = |at: usize, text: String| self.0.push((at..at, text));
        match (last, node.indent_at(close)) {
            _ if items.is_empty() => {}
            (Some(last), None) => insert(last.span.end, format!(", {}", items.join(", "))),
            (None, None) => insert(close, items.join(", ")),
            (_, Some(outer)) => {
                last.filter(|last| !last.has_comma).into_iter().for_each(|last| insert(last.span.end, ",".into()));
                let indent = node.items.iter().find_map(|item| node.indent_at(item.start));
                let indent = indent.map_or_else(|| format!("{outer}    "), String::from);
                let newline = if node.text.contains("\r\n") { "\r\n" } else { "\n" };
                insert(close - outer.len(), items.iter().map(|item| format!("{indent}{item},{newline}")).collect());
            }
        }
    }

    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut copied) = (String::new(), 0);
        for (span, value) in self.0 {
            edited.extend([&text[copied..span.start], &value]);
            copied = span.end;
        }
        edited + &text[copied..]
    }
}
