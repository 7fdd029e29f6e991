//! The comparison as one page that needs no other file. Its script and style are fixed, and never hold a name.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::results::{COLUMNS, Comparison, Outcome, Png};

pub(super) fn html(comparison: &Comparison) -> String {
    let each = |part: fn(&Outcome) -> String| comparison.results.iter().map(part).collect::<String>();
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        scene = escaped(&comparison.scene),
        key = escaped(comparison.key),
        conditions = escaped(&comparison.conditions()),
        headings = COLUMNS.map(|column| format!("<th>{column}</th>")).concat(),
        options = each(|outcome| format!("<option>{}</option>", escaped(outcome.value))),
        rows = each(row),
        figures = each(figure),
    )
}

fn row(outcome: &Outcome) -> String {
    let cells: String = outcome.cells().iter().map(|cell| format!("<td>{cell}</td>")).collect();
    format!("<tr><th>{}</th>{cells}</tr>\n", escaped(outcome.value))
}

fn figure(Outcome { value, picture, error_map, .. }: &Outcome) -> String {
    let image = |png: &Png, kind: &str| {
        format!(r#"<img class="{kind}" alt="{kind}" src="data:image/png;base64,{}">"#, STANDARD.encode(&png.bytes))
    };
    let images = image(picture, "picture") + &image(error_map, "error");
    format!("<figure>{images}<figcaption>{}</figcaption></figure>\n", escaped(value))
}

/// For an element's text, or an attribute in quotes.
fn escaped(text: &str) -> String {
    let escape = |it: char| if "&<>\"'".contains(it) { format!("&#{};", u32::from(it)) } else { it.into() };
    text.chars().map(escape).collect()
}
