//! How a surface looks: stages that are blended one over the other, in gamma space.

use glam::{Affine2, Vec2, Vec3};

use super::motion::{Deform, TcMod, Wave};

pub const MAX_STAGES: usize = 8;
pub const MAX_DEFORMS: usize = 3;

/// The order of drawing, by the names that scripts use.
pub mod sort {
    pub const PORTAL: f32 = 1.0;
    pub const SKY: f32 = 2.0;
    pub const OPAQUE: f32 = 3.0;
    pub const DECAL: f32 = 4.0;
    pub const SEE_THROUGH: f32 = 5.0;
    pub const BANNER: f32 = 6.0;
    pub const FOG: f32 = 7.0;
    pub const UNDERWATER: f32 = 8.0;
    pub const BLEND: f32 = 9.0;
    pub const ADDITIVE: f32 = 10.0;
    pub const NEAREST: f32 = 16.0;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shader {
    pub stages: Vec<Stage>,
    pub deforms: Vec<Deform>,
    pub sprite: Option<Sprite>,
    pub shows: Shows,
    pub sort: f32,
    /// Wins over a surface in the same plane.
    pub is_offset: bool,
    pub lacks_mips: bool,
    /// Only a sky has one.
    pub cloud_height: Option<f32>,
    /// The colour inside a volume with this shader, and the distance at which that hides everything.
    pub fog: Option<(Vec3, f32)>,
    /// The distance at which `Alpha::Portal` is 1.
    pub portal_range: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shows {
    #[default]
    Front,
    Back,
    Both,
}

/// Each four vertices turn to the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sprite {
    Freely,
    AboutLongAxis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    pub source: Source,
    pub coordinates: Coordinates,
    pub tc_mods: Vec<TcMod>,
    pub color: Color,
    pub alpha: Alpha,
    pub test: Test,
    pub blend: Blend,
    pub writes_depth: bool,
    /// Shows only where an earlier stage has written depth.
    pub needs_depth: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    #[default]
    White,
    Lightmap,
    /// At least one, shown in turn at `rate` a second.
    Images {
        names: Vec<String>,
        rate: f32,
        clamps: bool,
    },
    /// Its six sides are one image, under this name.
    SkyBox(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coordinates {
    #[default]
    Texture,
    Lightmap,
    Environment,
    /// The position's dot products with these.
    Vector([Vec3; 2]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Color {
    #[default]
    White,
    Constant(Vec3),
    Wave(Wave),
    Vertex,
    OneMinusVertex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    One,
    Constant(f32),
    Wave(Wave),
    Vertex,
    OneMinusVertex,
    Specular,
    Portal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Test {
    #[default]
    Always,
    AboveZero,
    BelowHalf,
    AtLeastHalf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Factor {
    Zero,
    One,
    SourceAlpha,
    OneMinusSourceAlpha,
    /// The colour of the other side: of what is there for the stage's factor, and of the stage for the rest's.
    OtherColor,
    OneMinusOtherColor,
}

/// The factors of a stage and of what is there before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend(pub Factor, pub Factor);

impl Blend {
    pub const REPLACE: Self = Self(Factor::One, Factor::Zero);
    pub const FILTER: Self = Self(Factor::OtherColor, Factor::Zero);
}

impl Default for Blend {
    fn default() -> Self {
        Self::REPLACE
    }
}

impl Stage {
    pub fn of(source: Source) -> Self {
        let coordinates = if source == Source::Lightmap { Coordinates::Lightmap } else { Coordinates::Texture };
        Self { source, coordinates, writes_depth: true, ..Self::default() }
    }

    /// Hides all that came before it.
    pub fn covers(&self) -> bool {
        self.blend == Blend::REPLACE && self.test == Test::Always && !self.needs_depth
    }

    /// The part of its colour and alpha that is the same all over.
    pub fn tint(&self, time: f64) -> glam::Vec4 {
        let color = match self.color {
            Color::Constant(color) => color,
            Color::Wave(wave) => Vec3::splat(wave.at(time)),
            _ => Vec3::ONE,
        };
        let alpha = match self.alpha {
            Alpha::Constant(alpha) => alpha,
            Alpha::Wave(wave) => wave.at(time),
            _ => 1.0,
        };
        color.extend(alpha).map(|part| part.clamp(0.0, 1.0))
    }

    /// All its `tcMod`s as one map, and what turbulence adds for each of the four waves in `level/stages.glsl`.
    pub fn uv_map(&self, time: f64) -> (Affine2, [Vec2; 4]) {
        self.tc_mods.iter().fold((Affine2::IDENTITY, [Vec2::ZERO; 4]), |(before, waves), tc_mod| {
            let (map, own) = (tc_mod.map(time), tc_mod.turbulence(time));
            (map * before, std::array::from_fn(|wave| map.matrix2 * waves[wave] + own[wave]))
        })
    }
}

impl Shader {
    /// What an image without a script gets.
    pub fn plain(name: &str, has_lightmap: bool) -> Self {
        let image = Stage::of(Source::Images { names: vec![name.into()], rate: 0.0, clamps: false });
        let stages = if has_lightmap {
            vec![image, Stage { blend: Blend::FILTER, ..Stage::of(Source::Lightmap) }]
        } else {
            vec![Stage { color: Color::Vertex, ..image }]
        };
        Self { stages, sort: sort::OPAQUE, ..Self::default() }
    }

    /// Whether it hides what is behind it, wherever it shows at all.
    pub fn is_opaque(&self) -> bool {
        let is_cut_out = self.stages.split_first().is_some_and(|(first, rest)| {
            first.blend == Blend::REPLACE && !first.needs_depth && rest.iter().all(|stage| stage.needs_depth)
        });
        self.cloud_height.is_some() || is_cut_out || self.stages.iter().any(Stage::covers)
    }

    /// The farthest that its deforms move a vertex.
    pub fn reach(&self) -> f32 {
        self.deforms.iter().map(Deform::reach).sum()
    }
}
