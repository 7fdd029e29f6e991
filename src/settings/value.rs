//! The types that a setting can have.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::asset::checked::Color;
use crate::names::{check_escapes, unknown_name};

const EXPOSURES: RangeInclusive<f32> = 1e-9..=1e9;
const MOST_SUB_FRAMES: u32 = 4096;

pub trait Value: Sized {
    const CHOICES: Option<&'static [&'static str]> = None;
    const IS_WHOLE_NUMBER: bool = false;

    fn parse(text: &str) -> Result<Self, String>;

    /// What `parse` makes this value from.
    fn text(&self) -> String;
}

pub fn check_range<T: PartialOrd + Display>(value: T, range: RangeInclusive<T>) -> Result<(), String> {
    let inside = range.contains(&value);
    inside.then_some(()).ok_or_else(|| format!("`{value}` is outside the range {} to {}", range.start(), range.end()))
}

/// `A,B,C`, with or without brackets, or the linear channels of `#rrggbb`.
pub fn parse_numbers(text: &str) -> Option<Vec<f32>> {
    let numbers = text.trim_matches(['(', ')']).split(',').map(|number| number.trim().parse().ok());
    Color::from_hex(text).map(|color| color.0.to_array().into()).or_else(|| numbers.collect())
}

impl Value for bool {
    const CHOICES: Option<&'static [&'static str]> = Some(&["true", "false"]);

    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| unknown_name("value", text, ["true", "false"]))
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for u32 {
    const IS_WHOLE_NUMBER: bool = true;

    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("`{text}` is not a whole number from 0 to {}", u32::MAX))
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for f32 {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("`{text}` is not a number"))
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    fn text(&self) -> String {
        self.clone()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    Factor(f32),
    Auto,
}

impl Value for Exposure {
    fn parse(text: &str) -> Result<Self, String> {
        if text == "auto" {
            return Ok(Self::Auto);
        }
        let factor = text.parse().map_err(|_| format!("`{text}` is neither a number nor `auto`"))?;
        check_range(factor, EXPOSURES).map(|()| Self::Factor(factor))
    }

    fn text(&self) -> String {
        match self {
            Self::Factor(factor) => factor.to_string(),
            Self::Auto => "auto".into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Settle {
    Auto,
    Live,
    SubFrames(u32),
}

impl Value for Settle {
    fn parse(text: &str) -> Result<Self, String> {
        match text.parse() {
            _ if text == "auto" => Ok(Self::Auto),
            Ok(0) => Ok(Self::Live),
            Ok(count) => check_range(count, 0..=MOST_SUB_FRAMES).map(|()| Self::SubFrames(count)),
            Err(_) => Err(format!("`{text}` is neither a whole number from 0 to {MOST_SUB_FRAMES} nor `auto`")),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Auto => "auto".into(),
            Self::Live => "0".into(),
            Self::SubFrames(count) => count.to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum EnvironmentSource {
    None,
    Sky,
    Clouds,
    Studio,
    File(PathBuf),
}

impl Value for EnvironmentSource {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "none" => Ok(Self::None),
            "sky" => Ok(Self::Sky),
            "clouds" => Ok(Self::Clouds),
            "studio" => Ok(Self::Studio),
            path if Path::new(path).extension().is_some() => check_escapes(path).map(|()| Self::File(path.into())),
            _ => Err(unknown_name("value", text, ["none", "sky", "clouds", "studio"])
                + ", or give the path of an image, such as an .hdr or .exr file"),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::None => "none".into(),
            Self::Sky => "sky".into(),
            Self::Clouds => "clouds".into(),
            Self::Studio => "studio".into(),
            Self::File(path) => path.display().to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Environment,
    Transparent,
    /// Linear, as the display shows it.
    Color(Vec3),
}

impl Value for Background {
    fn parse(text: &str) -> Result<Self, String> {
        let listed = match parse_numbers(text).as_deref() {
            _ if text.len() == 6 && text.bytes().all(|it| it.is_ascii_hexdigit()) => None,
            Some(&[grey]) => Some(Vec3::splat(grey)),
            Some(&[red, green, blue]) => Some(Vec3::new(red, green, blue)),
            _ => None,
        };
        let hex = || Color::from_hex(&format!("#{}", text.trim_start_matches('#'))).map(|color| color.0);
        match (text, listed.or_else(hex)) {
            ("environment", _) => Ok(Self::Environment),
            ("transparent", _) => Ok(Self::Transparent),
            ("white", _) => Ok(Self::Color(Vec3::ONE)),
            ("black", _) => Ok(Self::Color(Vec3::ZERO)),
            (_, Some(color)) if color.to_array().iter().all(|it| (0.0..=1.0).contains(it)) => Ok(Self::Color(color)),
            _ => Err(unknown_name("value", text, ["environment", "transparent", "white", "black"])
                + ", or give `#rrggbb`, or linear R,G,B from 0 to 1"),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Environment => "environment".into(),
            Self::Transparent => "transparent".into(),
            Self::Color(color) => format!("{},{},{}", color.x, color.y, color.z),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapEye {
    /// The scene's own camera, or else the first spawn point.
    Scene,
    Spawn(u32),
    At([f32; 4]),
}

impl Value for MapEye {
    fn parse(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e6);
        let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
        let at = numbers.and_then(|numbers| numbers.try_into().ok()).map(Self::At);
        let eye = at.or(text.parse().ok().map(Self::Spawn)).or((text == "auto").then_some(Self::Scene));
        eye.ok_or_else(|| format!("`{text}` is not X,Y,Z,YAW, nor a spawn point's number, nor `auto`"))
    }

    fn text(&self) -> String {
        match self {
            Self::Scene => "auto".into(),
            Self::Spawn(index) => index.to_string(),
            Self::At([x, y, z, yaw]) => format!("{x},{y},{z},{yaw}"),
        }
    }
}
