//! Finds a right value for a field by trying candidates on the parser, so that no list of examples can go stale.

use ron::Error;

use super::syntax::from_ron;
use super::{Node, SceneFile};

/// No struct has this field, so a parser that stops at it has accepted all before it.
const SENTINEL: &str = "__end";
/// Each try parses the text up to the field again.
const MOST_BYTES_PARSED: usize = 200 << 20;
const MOST_TRIES: usize = 2000;
const DEEPEST: usize = 3;

const PLAIN_VALUES: [&str; 20] = [
    "1.5",
    "0.5",
    "8",
    "1",
    "256",
    "true",
    "\"name\"",
    "\"#c81e1e\"",
    "(1, 2, 1)",
    "(1, 2)",
    "(0.5, 0.5)",
    "(8, 8)",
    "[\"#ffffff\", \"#c81e1e\"]",
    "(1, 0.5, 0)",
    "((0, 0, 0), (1, 1, 1))",
    "(\"#c81e1e\", 1)",
    "(\"#ffffff\", \"#ff8000\", \"#000000\")",
    "[(0, 0), (1, 0), (0, 1)]",
    "{ \"exposure\": 2 }",
    "{ \"gold\": (metallic: 1) }",
];
/// What the brackets after a name may hold, where that is no struct.
const ARGUMENTS: [&str; 6] = ["", "(\"name\")", "(\"Space\")", "(1)", "(1, 1, 1)", "({ \"exposure\": 2 })"];

/// `before` is the text up to the field's value. What the user wrote is kept as far as it can be.
pub fn in_place_of(before: &str, field: &Node) -> Option<String> {
    let mut search = Search { tries_left: MOST_TRIES.min(MOST_BYTES_PARSED / before.len().max(1)) };
    let (value, items) = (field.source(), Vec::from_iter(field.items.iter().map(Node::source)));
    let triple =
        if field.key == "rotation" { format!("(0, {value}, 0)") } else { format!("({value}, {value}, {value})") };
    let bare = field.string().unwrap_or_default();
    let number = value.parse::<f64>().ok();
    // As `gravity: (0, -9.81, 0)` means 9.81.
    let main_item = items.iter().find(|item| item.parse() != Ok(0.0)).filter(|_| !field.holds_fields());
    let repairs = [
        format!("[{value}]"),
        number.map(|number| number.round().to_string()).unwrap_or_default(),
        number.map_or_else(|| value.to_lowercase(), |number| (number != 0.0).to_string()),
        format!("{}({})", field.head, &value[field.head.len()..]),
        value.replacen(')', "())", 1),
        format!("File({value})"),
        format!("File(path: {value})"),
        triple,
        format!("({value}, {value})"),
        bare.clone(),
        format!("({})", items.join(", ")),
        format!("[{}]", items.join(", ")),
        main_item.map_or_else(|| format!("\"{value}\""), |item| item.trim_start_matches('-').into()),
    ];
    // A list or struct with nothing in it would teach nothing.
    let repairs = repairs.into_iter().filter(|it| !["", "()", "[]"].contains(&it.as_str()));
    let head = if bare.is_empty() { field.head } else { &bare };
    let is_known = search.variants(before).is_some_and(|names| names.contains(&head));
    let named = |search: &mut Search| is_known.then(|| search.completed(before, head, &items, DEEPEST))?;
    let listed = |search: &mut Search| {
        let item = field.items.first().filter(|item| value.starts_with('[') && !item.head.is_empty())?;
        let given = Vec::from_iter(item.items.iter().map(Node::source));
        search.completed(&format!("{before}["), item.head, &given, DEEPEST).map(|item| format!("[{item}]"))
    };
    let kept = search.first(before, repairs).or_else(|| named(&mut search)).or_else(|| listed(&mut search));
    kept.or_else(|| search.any(before, DEEPEST))
}

struct Search {
    tries_left: usize,
}

impl Search {
    /// `None` once the tries are used up.
    fn verdict(&mut self, before: &str, value: &str) -> Option<Result<(), Error>> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        let closing = if before.ends_with('[') { "]" } else { "" };
        Some(match from_ron::<SceneFile>(&format!("{before}{value}{closing}, {SENTINEL}: 0")).err()?.code {
            Error::NoSuchStructField { found, .. } if found == SENTINEL => Ok(()),
            other => Err(other),
        })
    }

    /// `None` unless the value has to be one of some names.
    fn variants(&mut self, before: &str) -> Option<&'static [&'static str]> {
        match self.verdict(before, SENTINEL)? {
            Err(Error::NoSuchEnumVariant { expected, .. }) => Some(expected),
            _ => None,
        }
    }

    fn first(&mut self, before: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Option<String> {
        values.into_iter().map(Into::into).find(|value| self.verdict(before, value) == Some(Ok(())))
    }

    fn any(&mut self, before: &str, depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        if let Some(names) = self.variants(before) {
            return names.iter().find_map(|name| self.completed(before, name, &[], depth + 1));
        }
        let list = |search: &mut Self| search.any(&format!("{before}["), depth + 1).map(|item| format!("[{item}]"));
        self.first(before, PLAIN_VALUES)
            .or_else(|| self.completed(before, "", &[], depth + 1))
            .or_else(|| (!before.ends_with('[')).then(|| list(self))?)
    }

    /// `head`, with the fields that it needs. They take the `given` values in order, where those fit.
    fn completed(&mut self, before: &str, head: &str, given: &[&str], depth: usize) -> Option<String> {
        let (mut fields, mut given) = (Vec::<String>::new(), given.iter().copied());
        loop {
            let (start, whole) = (fields.iter().map(|it| format!("{it}, ")), format!("{head}({})", fields.join(", ")));
            let start = format!("{before}{head}({}", String::from_iter(start));
            let name = match self.verdict(before, &whole)? {
                Err(Error::MissingStructField { field, .. }) => field,
                // A struct in which every field has a default shows its first.
                Ok(()) if fields.is_empty() && head.is_empty() => match self.verdict(&start, "__any: 0")? {
                    Err(Error::NoSuchStructField { expected: [first, ..], .. }) => first,
                    _ => return Some(whole),
                },
                Ok(()) => return Some(whole),
                Err(_) if head.is_empty() => return None,
                Err(_) => return self.first(before, ARGUMENTS.map(|arguments| format!("{head}{arguments}"))),
            };
            let start = format!("{start}{name}: ");
            let value = self.first(&start, given.next()).or_else(|| self.any(&start, depth.checked_sub(1)?))?;
            fields.push(format!("{name}: {value}"));
        }
    }
}
