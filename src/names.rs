//! Help with names that do not exist.

/// Refuses a Windows path in which `\n` or `\t` has become a control character.
pub fn check_escapes(path: &str) -> Result<(), String> {
    if path.contains(char::is_control) {
        return Err(format!("{path:?}: in quotes, a backslash starts an escape; write paths with `/`"));
    }
    Ok(())
}

/// Refuses the name `wrong`, and offers the right ones: all of them if they are few, otherwise the nearest.
pub fn unknown_name<'a>(kind: &str, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.into_iter().collect();
    let typed = wrong.to_lowercase();
    let likeness = |name: &str| {
        // `depth` is near `gbuffer.depth`.
        let is_last_part = name.rsplit('.').next() == Some(&typed);
        strsim::jaro_winkler(&typed, &name.to_lowercase()) + f64::from(is_last_part)
    };
    known.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    let offer = |lead, names: &[&str]| format!("unknown {kind} `{wrong}`; {lead} `{}`", names.join("`, `"));
    match known.len() {
        0 => format!("unknown {kind} `{wrong}`; there are none"),
        1..=6 => offer("choose from", &known),
        _ => offer("the nearest are", &known[..3]),
    }
}

/// The same for the names in a user's file, which are listed in their order.
pub fn unknown_among_all<'a>(kind: &str, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 64;
    match Vec::from_iter(known) {
        known if (1..=MOST_LISTED).contains(&known.len()) => {
            format!("unknown {kind} `{wrong}`; choose from `{}`", known.join("`, `"))
        }
        known => unknown_name(kind, wrong, known),
    }
}
