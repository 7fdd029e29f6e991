//! A change to one parameter of a material or a light, as a scene file, the console and `Scene` all spell it.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::components::Lamp;
use crate::asset::{AMOUNT, FRACTION, LARGEST_FACTOR, LightKind, Material, PARAMETERS};
use crate::names::unknown_name;
use crate::settings::{list, parse_numbers};

const LIGHT_PARAMETERS: [Control; 6] = [
    Control { name: "color", help: "Its hue, which leaves the brightest channel as it is", range: FRACTION },
    Control {
        name: "intensity",
        help: "That channel, in lux for a directional light and otherwise in candela",
        range: AMOUNT,
    },
    Control { name: "range", help: "The metres at which it ends", range: 1e-6..=LARGEST_FACTOR },
    Control { name: "shadows", help: "Whether it casts them", range: FRACTION },
    Control {
        name: "radius",
        help: "The metres from the middle of a lamp to its rim, or to a rectangle's corners",
        range: AMOUNT,
    },
    Control { name: "angle", help: "The degrees across a directional light", range: 0.0..=90.0 },
];

/// A parameter, as the console and the inspector show it.
#[derive(Clone)]
pub struct Control {
    pub name: &'static str,
    pub help: &'static str,
    /// Of each channel.
    pub range: RangeInclusive<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Editable {
    Material,
    Light,
}

/// It applies to all of its kind that have the name.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub kind: Editable,
    pub name: String,
    pub parameter: String,
    pub value: String,
}

/// All edits of one light. Lights come anew with each world, so these are laid over them.
#[derive(Clone, Copy, Default)]
pub struct LampEdits {
    color: Option<Vec3>,
    intensity: Option<f32>,
    range: Option<f32>,
    casts_shadow: Option<bool>,
    size: Option<f32>,
}

impl Editable {
    pub fn word(self) -> &'static str {
        match self {
            Self::Material => "material",
            Self::Light => "light",
        }
    }

    pub fn parameters(self) -> Vec<Control> {
        match self {
            Self::Material => {
                PARAMETERS.iter().map(|it| Control { name: it.name, help: it.help, range: it.range.clone() }).collect()
            }
            Self::Light => LIGHT_PARAMETERS.into(),
        }
    }
}

impl Edit {
    pub fn new(kind: Editable, name: &str, parameter: &str, value: &str) -> Self {
        Self { kind, name: name.into(), parameter: parameter.into(), value: value.into() }
    }

    /// Adds itself to `edits`, in place of those that it leaves without effect.
    pub fn join(self, edits: &mut Vec<Self>) {
        let count = |edit: &Self| edit.value.split(',').count();
        // A colour without alpha keeps the alpha that is there.
        let is_covered = |it: &Self| count(it) < 4 || count(&self) == 4;
        edits.retain(|it| {
            !((it.kind, &it.name, &it.parameter) == (self.kind, &self.name, &self.parameter) && is_covered(it))
        });
        edits.push(self);
    }

    pub fn of_material(&self, material: &Material) -> Result<Material, String> {
        let parameter = PARAMETERS.iter().find(|it| it.name == self.parameter).ok_or_else(|| self.unknown())?;
        let mut edited = material.clone();
        self.read_into((parameter.channels_mut)(&mut edited), &parameter.range).map(|()| edited)
    }

    pub fn of_lamp(&self, lamp: &Lamp, mut edits: LampEdits) -> Result<LampEdits, String> {
        let Control { name, range, .. } =
            LIGHT_PARAMETERS.into_iter().find(|it| it.name == self.parameter).ok_or_else(|| self.unknown())?;
        let read = |number: &mut Option<f32>| self.read_into(std::slice::from_mut(number.insert(0.0)), &range);
        match name {
            "color" => {
                let mut color = [0.0; 3];
                self.read_into(&mut color, &range)?;
                edits.color = Some(color.into());
            }
            "intensity" => read(&mut edits.intensity)?,
            "range" | "radius" if lamp.light.kind == LightKind::Directional => {
                return Err(format!("a directional light has no {name}"));
            }
            "angle" if lamp.light.kind != LightKind::Directional => {
                return Err("only a directional light has an angle; others have a radius".into());
            }
            "radius" | "angle" => read(&mut edits.size)?,
            "range" => read(&mut edits.range)?,
            _ => edits.casts_shadow = Some(self.value.parse().map_err(|_| self.refusal("`true` or `false`"))?),
        }
        Ok(edits)
    }

    /// One number, or for a colour a grey, `R,G,B` or `#rrggbb`. Alpha stays unless it is given too.
    fn read_into(&self, channels: &mut [f32], range: &RangeInclusive<f32>) -> Result<(), String> {
        let given =
            parse_numbers(&self.value).filter(|it: &Vec<_>| it.iter().all(|it| range.contains(it))).unwrap_or_default();
        match (given.len(), channels.len()) {
            (1, count) => channels[..count.min(3)].fill(given[0]),
            (count @ (3 | 4), room) if count <= room => channels[..count].copy_from_slice(&given),
            (_, count) => {
                let form = ["a number", "", "`#rrggbb`, or R,G,B", "`#rrggbb`, or R,G,B or R,G,B,A"][count - 1];
                return Err(self.refusal(&format!("{form} from {} to {}", range.start(), range.end())));
            }
        }
        Ok(())
    }

    fn refusal(&self, wanted: &str) -> String {
        format!("`{}` cannot be `{}`; give {wanted}", self.parameter, self.value)
    }

    fn unknown(&self) -> String {
        unknown_name("parameter", &self.parameter, self.kind.parameters().into_iter().map(|it| it.name))
    }
}

impl LampEdits {
    pub fn over(self, mut lamp: Lamp) -> Lamp {
        let (color, intensity) = hue_and_peak(lamp.light.intensity);
        if self.color.is_some() || self.intensity.is_some() {
            let color = self.color.map_or(color, |it| if it == Vec3::ZERO { it } else { hue_and_peak(it).0 });
            lamp.light.intensity = color * self.intensity.unwrap_or(intensity);
        }
        lamp.light.range = self.range.or(lamp.light.range);
        lamp.size = self.size.unwrap_or(lamp.size);
        lamp.casts_shadow = self.casts_shadow.unwrap_or(lamp.casts_shadow);
        lamp
    }
}

/// In the order of `Editable::parameters`.
pub fn material_values(material: &Material) -> Vec<Option<String>> {
    PARAMETERS.iter().map(|it| Some(list((it.channels)(material)))).collect()
}

/// `None` for those that such a light does not have. A range without an end is `none`.
pub fn lamp_values(lamp: &Lamp) -> Vec<Option<String>> {
    let (color, intensity) = hue_and_peak(lamp.light.intensity);
    let is_directional = lamp.light.kind == LightKind::Directional;
    vec![
        Some(list(&color.to_array())),
        Some(intensity.to_string()),
        (!is_directional).then(|| lamp.light.range.map_or("none".into(), |range| range.to_string())),
        Some(lamp.casts_shadow.to_string()),
        (!is_directional).then(|| lamp.size.to_string()),
        is_directional.then(|| lamp.size.to_string()),
    ]
}

/// Black counts as a white that is off.
fn hue_and_peak(color: Vec3) -> (Vec3, f32) {
    let peak = color.max_element();
    (if peak > 0.0 { color / peak } else { Vec3::ONE }, peak)
}
