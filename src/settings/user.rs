//! The `user.` settings, which the uniforms in a scene's own shaders declare.

use std::collections::BTreeMap;

use super::declare::Description;
use super::value::parse_numbers;
use crate::glsl::{Number, Uniform};

pub const USER_PREFIX: &str = "user.";
/// For the uniforms of one effect, and for those of all materials together.
pub const MOST_USER_NUMBERS: usize = 64;

/// Those that have been set, by their names without the prefix.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserSettings(BTreeMap<String, Vec<f32>>);

impl UserSettings {
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let numbers = text.parse::<bool>().ok().map(|truth| vec![truth.into()]).or_else(|| parse_numbers(text));
        let numbers = numbers.filter(|it| it.len() <= 4 && it.iter().all(|number| number.is_finite()));
        let refusal = || format!("`{text}` is not one to four numbers, nor `#rrggbb`, `true` or `false`");
        self.0.insert(name.into(), numbers.ok_or_else(refusal)?);
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|numbers| list(numbers))
    }

    /// Its default unless it is set. One number fills a vector.
    pub fn value(&self, uniform: &Uniform) -> Result<Vec<f32>, String> {
        let Some(numbers) = self.0.get(&uniform.name) else { return Ok(uniform.default.clone()) };
        let fits = |&number: &f32| match uniform.number {
            Number::Real => true,
            Number::Whole => number.fract() == 0.0,
            Number::Count => number.fract() == 0.0 && number >= 0.0,
            Number::Truth => number == 0.0 || number == 1.0,
        };
        let count = uniform.default.len();
        match numbers.iter().all(fits) && [1, count].contains(&numbers.len()) {
            true => Ok(numbers.iter().copied().cycle().take(count).collect()),
            false => Err(format!("`{}` does not fit its type, `{}`", list(numbers), uniform.type_name)),
        }
    }

    /// As `--set` takes it.
    pub fn text(&self, uniform: &Uniform) -> String {
        let value = self.usable(uniform);
        if uniform.number == Number::Truth { (value[0] != 0.0).to_string() } else { list(&value) }
    }

    /// The list that shaders with these uniforms read.
    pub fn numbers<'a>(&self, uniforms: impl IntoIterator<Item = &'a Uniform>) -> [f32; MOST_USER_NUMBERS] {
        let mut numbers = uniforms.into_iter().flat_map(|uniform| self.usable(uniform));
        std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
    }

    /// A value can stop fitting when its shader is edited.
    fn usable(&self, uniform: &Uniform) -> Vec<f32> {
        self.value(uniform).unwrap_or_else(|_| uniform.default.clone())
    }
}

impl Description {
    /// For a listing, which is made once: its texts are never freed.
    pub fn of_uniform(uniform: &Uniform) -> Self {
        Self {
            key: format!("{USER_PREFIX}{}", uniform.name).leak(),
            default: UserSettings::default().text(uniform).leak(),
            values: (uniform.number == Number::Truth).then_some(&["true", "false"]),
            range: None,
            is_whole_number: uniform.number != Number::Real,
            help: format!("A `{}` in one of the scene's own shaders.", uniform.type_name).leak(),
            needs: None,
        }
    }
}

pub fn list(numbers: &[f32]) -> String {
    Vec::from_iter(numbers.iter().map(f32::to_string)).join(",")
}
