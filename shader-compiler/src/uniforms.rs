//! A user's `uniform float gain = 0.1;`. Vulkan's GLSL has no such thing, so each becomes a global that reads its value
//! from a list of numbers.

use std::ops::Range;

use crate::tokens::{is_word, line_of, offset_in, tokens};

/// Each type's name, its kind of number, and how many of those it has.
const TYPES: [(&str, Number, usize); 10] = [
    ("float", Number::Real, 1),
    ("vec2", Number::Real, 2),
    ("vec3", Number::Real, 3),
    ("vec4", Number::Real, 4),
    ("int", Number::Whole, 1),
    ("ivec2", Number::Whole, 2),
    ("ivec3", Number::Whole, 3),
    ("ivec4", Number::Whole, 4),
    ("uint", Number::Count, 1),
    ("bool", Number::Truth, 1),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Real,
    Whole,
    /// A whole one that is not negative.
    Count,
    Truth,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub name: String,
    pub type_name: &'static str,
    pub number: Number,
    pub default: Vec<f32>,
}

/// The line, and the cause.
type Refusal = (usize, String);

/// The text with globals in the place of the uniforms, which take the list's places from `first_slot` on. Lines keep
/// their numbers.
pub fn take_out(glsl: &str, first_slot: usize) -> Result<(String, Vec<Uniform>), Refusal> {
    let (words, mut code, mut copied, mut uniforms) = (tokens(glsl), String::new(), 0, Vec::<Uniform>::new());
    for start in (0..words.len()).filter(|&index| words[index] == "uniform") {
        let refuse = |cause: String| (line_of(glsl, words[start]), cause);
        let length = words[start..].iter().position(|word| *word == ";");
        let statement = &words[start..=start + length.ok_or_else(|| refuse("this `uniform` has no `;`".into()))?];
        let place = span(glsl, statement);
        code += glsl.get(copied..place.start).ok_or_else(|| refuse("there is no `;` before this `uniform`".into()))?;
        for uniform in declared(&statement[1..statement.len() - 1]).map_err(refuse)? {
            let first = first_slot + uniforms.iter().map(|it| it.default.len()).sum::<usize>();
            let reads = (first..first + uniform.default.len()).map(|slot| format!("ashlight_user_value({slot})"));
            code += &format!("{0} {1} = {0}({2});", uniform.type_name, uniform.name, Vec::from_iter(reads).join(", "));
            uniforms.push(uniform);
        }
        code.extend(glsl[place.clone()].matches('\n'));
        copied = place.end;
    }
    Ok((code + &glsl[copied..], uniforms))
}

fn span(glsl: &str, words: &[&str]) -> Range<usize> {
    let last = words[words.len() - 1];
    offset_in(glsl, words[0])..offset_in(glsl, last) + last.len()
}

/// From the words between `uniform` and `;`.
fn declared(words: &[&str]) -> Result<Vec<Uniform>, String> {
    let words = Vec::from_iter(words.iter().copied().filter(|word| !["lowp", "mediump", "highp"].contains(word)));
    let Some(&(type_name, number, count)) = TYPES.iter().find(|(name, ..)| Some(name) == words.first()) else {
        return Err(format!("a `uniform` has to be one of `{}`", TYPES.map(|it| it.0).join("`, `")));
    };
    let example = match (number, count) {
        (Number::Truth, _) => "true".into(),
        (_, 1) => "1".into(),
        _ => format!("{type_name}({})", vec!["1"; count].join(", ")),
    };
    let mut depth = 0;
    let parts = words[1..].split(move |word| {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        depth == 0 && *word == ","
    });
    let uniform = |part: &[&str]| {
        let name = part.first().copied().filter(|name| name.starts_with(is_word)).unwrap_or("name");
        let default = part.strip_prefix(&[name, "="]).and_then(|value| literal(&value.concat(), type_name, count));
        let refusal =
            || format!("`{name}` needs a default in plain numbers: `uniform {type_name} {name} = {example};`");
        Ok(Uniform { name: name.into(), type_name, number, default: default.ok_or_else(refusal)? })
    };
    parts.map(uniform).collect()
}

fn literal(text: &str, type_name: &str, count: usize) -> Option<Vec<f32>> {
    let list = text.strip_prefix(type_name).and_then(|it| it.strip_prefix('(')?.strip_suffix(')')).unwrap_or(text);
    let number = |text: &str| match text.parse::<bool>() {
        Ok(truth) => Some(f32::from(truth)),
        _ => text.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok().filter(|it: &f32| it.is_finite()),
    };
    match list.split(',').map(number).collect::<Option<Vec<_>>>()?[..] {
        [all] => Some(vec![all; count]),
        ref each => (each.len() == count).then(|| each.to_vec()),
    }
}
