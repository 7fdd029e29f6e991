//! What the words of one shader mean. They are in lower case.

use std::f32::consts::TAU;

use glam::{Affine2, Vec3, vec2, vec3};

use super::files::canonical;
use super::motion::{Deform, Form, TcMod, Wave};
use super::shader::*;
use super::tokens::{Token, number};
use crate::asset::import::cause::{Place, Result, quoted};

const MAX_TC_MODS: usize = 4;
const MAX_FRAMES: usize = 64;

/// Of keywords that only the editor and the map compiler read.
const TOOL_PREFIXES: [&str; 3] = ["qer", "q3map", "q3gl2"];
const IGNORED: [&str; 7] = ["surfaceparm", "tesssize", "light", "nopicmip", "entitymergable", "clamptime", "fogonly"];

/// `body` starts with its opening brace.
pub fn shader(body: &[Token]) -> Result<Shader> {
    let mut words = Words { line: body[0].line, rest: &body[1..] };
    words.shader().at("line", words.line)
}

struct Words<'a> {
    rest: &'a [Token<'a>],
    /// Of the last word that was taken.
    line: u32,
}

impl<'a> Words<'a> {
    fn shader(&mut self) -> Result<Shader> {
        let (mut shader, mut sky_box) = (Shader::default(), None);
        while let Some(keyword) = self.keyword()? {
            match keyword {
                "{" if shader.stages.len() == MAX_STAGES => return Err(format!("the limit is {MAX_STAGES} stages")),
                "{" => {
                    let stage = self.stage(&mut shader.portal_range)?;
                    shader.stages.extend(stage);
                }
                "cull" => {
                    shader.shows = match self.word() {
                        "none" | "disable" | "twosided" => Shows::Both,
                        "back" | "backside" | "backsided" => Shows::Back,
                        _ => Shows::Front,
                    }
                }
                "sort" => shader.sort = self.sort(),
                "portal" => shader.sort = sort::PORTAL,
                "polygonoffset" => shader.is_offset = true,
                "nomipmaps" => shader.lacks_mips = true,
                "deformvertexes" => self.deform(&mut shader)?,
                "fogparms" => shader.fog = Some((self.vector().clamp(Vec3::ZERO, Vec3::ONE), self.number().max(1.0))),
                "skyparms" => {
                    sky_box = Some(self.word()).filter(|name| !["", "-", "full", "half"].contains(name));
                    shader.cloud_height = Some(Some(self.number()).filter(|&height| height > 0.0).unwrap_or(512.0));
                }
                _ if IGNORED.contains(&keyword) || TOOL_PREFIXES.iter().any(|it| keyword.starts_with(it)) => {}
                _ => return Err(unknown("keyword", keyword)),
            }
            if !["{", "cull", "sort", "portal", "polygonoffset", "nomipmaps"].contains(&keyword) {
                self.skip_line();
            }
        }
        shader.sort = match shader.stages.first() {
            _ if shader.cloud_height.is_some() => sort::SKY,
            None => sort::FOG,
            _ if shader.sort != 0.0 => shader.sort,
            _ if shader.is_offset => sort::DECAL,
            Some(first) if first.blend == Blend::REPLACE => sort::OPAQUE,
            Some(first) if first.writes_depth => sort::SEE_THROUGH,
            Some(_) => sort::BLEND,
        };
        shader.stages.splice(..0, sky_box.map(|name| Stage::of(Source::SkyBox(canonical(name)))));
        shader.stages.drain(..shader.stages.iter().rposition(Stage::covers).unwrap_or(0));
        shader.stages.truncate(MAX_STAGES);
        Ok(shader)
    }

    /// `None` for a stage without an image.
    fn stage(&mut self, portal_range: &mut f32) -> Result<Option<Stage>> {
        let (mut stage, mut source, mut coordinates) = (Stage::default(), None, None);
        while let Some(keyword) = self.keyword()? {
            match keyword {
                "map" | "clampmap" | "animmap" | "clampanimmap" => source = Some(self.source(keyword)?),
                "blendfunc" => stage.blend = self.blend(),
                "alphafunc" => {
                    stage.test = match self.word() {
                        "gt0" => Test::AboveZero,
                        "lt128" => Test::BelowHalf,
                        "ge128" => Test::AtLeastHalf,
                        other => return Err(unknown("alphaFunc", other)),
                    }
                }
                "depthfunc" => stage.needs_depth = self.word() == "equal",
                "depthwrite" => stage.writes_depth = true,
                "rgbgen" => self.color(&mut stage)?,
                "alphagen" => stage.alpha = self.alpha(portal_range)?,
                "tcgen" | "texgen" => coordinates = Some(self.coordinates()?),
                "tcmod" if stage.tc_mods.len() == MAX_TC_MODS => {
                    return Err(format!("the limit is {MAX_TC_MODS} tcMods in a stage"));
                }
                "tcmod" => {
                    stage.tc_mods.push(self.tc_mod()?);
                    self.skip_line();
                }
                "detail" => {}
                "{" => return Err("a stage starts inside another".into()),
                _ => return Err(unknown("keyword", keyword)),
            }
        }
        stage.writes_depth |= stage.blend == Blend::REPLACE;
        let plain = source.map(Stage::of);
        Ok(plain.map(|it| Stage { coordinates: coordinates.unwrap_or(it.coordinates), source: it.source, ..stage }))
    }

    fn source(&mut self, keyword: &str) -> Result<Source> {
        let (rate, most) = if keyword.contains("anim") { (self.number(), MAX_FRAMES) } else { (0.0, 1) };
        let names: Vec<_> = std::iter::from_fn(|| self.argument()).take(most).map(canonical).collect();
        Ok(match names.first().ok_or_else(|| format!("`{keyword}` names no texture"))?.as_str() {
            "$lightmap" => Source::Lightmap,
            "$whiteimage" | "*white" => Source::White,
            _ => Source::Images { names, rate, clamps: keyword.starts_with("clamp") },
        })
    }

    /// The game's image has no alpha, which so reads as 1. A factor that it does not know is 1 too.
    fn blend(&mut self) -> Blend {
        let factor = |name: &str, other: &str| match name.trim_start_matches("gl_") {
            "zero" | "one_minus_dst_alpha" | "src_alpha_saturate" => Factor::Zero,
            "src_alpha" => Factor::SourceAlpha,
            "one_minus_src_alpha" => Factor::OneMinusSourceAlpha,
            name if name == other => Factor::OtherColor,
            name if name.strip_prefix("one_minus_") == Some(other) => Factor::OneMinusOtherColor,
            _ => Factor::One,
        };
        match self.word() {
            "add" => Blend(Factor::One, Factor::One),
            "filter" => Blend::FILTER,
            "blend" => Blend(Factor::SourceAlpha, Factor::OneMinusSourceAlpha),
            first => Blend(factor(first, "dst_color"), factor(self.word(), "src_color")),
        }
    }

    fn color(&mut self, stage: &mut Stage) -> Result<()> {
        let kind = self.word();
        stage.color = match kind {
            "identity" | "identitylighting" | "entity" => Color::White,
            "oneminusentity" => Color::Constant(Vec3::ZERO),
            "const" => Color::Constant(self.vector()),
            "wave" => Color::Wave(self.wave()),
            "vertex" | "exactvertex" | "lightingdiffuse" => Color::Vertex,
            "oneminusvertex" => Color::OneMinusVertex,
            other => return Err(unknown("rgbGen", other)),
        };
        if kind == "vertex" && stage.alpha == Alpha::One {
            stage.alpha = Alpha::Vertex;
        }
        Ok(())
    }

    fn alpha(&mut self, portal_range: &mut f32) -> Result<Alpha> {
        Ok(match self.word() {
            "identity" | "entity" => Alpha::One,
            "oneminusentity" => Alpha::Constant(0.0),
            "const" => Alpha::Constant(self.number()),
            "wave" => Alpha::Wave(self.wave()),
            "vertex" => Alpha::Vertex,
            "oneminusvertex" => Alpha::OneMinusVertex,
            "lightingspecular" => Alpha::Specular,
            "portal" => {
                *portal_range = self.argument().map_or(256.0, number);
                Alpha::Portal
            }
            other => return Err(unknown("alphaGen", other)),
        })
    }

    fn coordinates(&mut self) -> Result<Coordinates> {
        Ok(match self.word() {
            "base" | "texture" => Coordinates::Texture,
            "lightmap" => Coordinates::Lightmap,
            "environment" => Coordinates::Environment,
            "vector" => Coordinates::Vector([self.vector(), self.vector()]),
            other => return Err(unknown("tcGen", other)),
        })
    }

    fn tc_mod(&mut self) -> Result<TcMod> {
        Ok(match self.word() {
            "scale" => TcMod::Fixed(Affine2::from_scale(vec2(self.number(), self.number()))),
            "transform" => TcMod::Fixed(Affine2::from_cols_array(&[(); 6].map(|()| self.number()))),
            "entitytranslate" => TcMod::Fixed(Affine2::IDENTITY),
            "scroll" => TcMod::Scroll(vec2(self.number(), self.number())),
            "rotate" => TcMod::Rotate(self.number()),
            "stretch" => TcMod::Stretch(self.wave()),
            "turb" => TcMod::Turbulence(self.wave_of(Form::Sine)),
            other => return Err(unknown("tcMod", other)),
        })
    }

    fn deform(&mut self, shader: &mut Shader) -> Result<()> {
        let sine = |amplitude, frequency| Wave { form: Form::Sine, base: 0.0, amplitude, phase: 0.0, frequency };
        let deform = match self.word() {
            "wave" => {
                let (spread, wave) = (Some(self.number()).filter(|it| it.abs() > 1e-3), self.wave());
                // Without a frequency the whole surface swells alike.
                let by_position = if wave.frequency == 0.0 { 0.0 } else { spread.map_or(100.0, f32::recip) };
                Deform::Swell { wave, by_position, by_u: 0.0 }
            }
            "bulge" => {
                let Vec3 { x: width, y: height, z: speed } = self.vector();
                Deform::Swell { wave: sine(height, speed / TAU), by_position: 0.0, by_u: width / TAU }
            }
            "move" => Deform::Move { direction: self.vector(), wave: self.wave() },
            "normal" => Deform::Normal(sine(self.number(), self.number())),
            kind @ ("autosprite" | "autosprite2") => {
                shader.sprite = Some(if kind == "autosprite" { Sprite::Freely } else { Sprite::AboutLongAxis });
                return Ok(());
            }
            other => return Err(unknown("deformVertexes", other)),
        };
        shader.deforms.extend((shader.deforms.len() < MAX_DEFORMS).then_some(deform));
        Ok(())
    }

    fn sort(&mut self) -> f32 {
        match self.word() {
            "portal" => sort::PORTAL,
            "sky" => sort::SKY,
            "opaque" => sort::OPAQUE,
            "decal" => sort::DECAL,
            "seethrough" => sort::SEE_THROUGH,
            "banner" => sort::BANNER,
            "underwater" => sort::UNDERWATER,
            "additive" => sort::ADDITIVE,
            "nearest" => sort::NEAREST,
            other => number(other),
        }
    }

    fn wave(&mut self) -> Wave {
        let form = match self.word() {
            "triangle" => Form::Triangle,
            "square" => Form::Square,
            "sawtooth" => Form::Sawtooth,
            "inversesawtooth" => Form::InverseSawtooth,
            "noise" => Form::Noise,
            _ => Form::Sine,
        };
        self.wave_of(form)
    }

    fn wave_of(&mut self, form: Form) -> Wave {
        Wave { form, base: self.number(), amplitude: self.number(), phase: self.number(), frequency: self.number() }
    }

    /// `None` at the closing brace.
    fn keyword(&mut self) -> Result<Option<&'a str>> {
        let word = self.rest.split_off_first().ok_or("a closing brace is missing")?;
        self.line = word.line;
        Ok((!word.is("}")).then_some(word.text))
    }

    /// The next word on this line.
    fn argument(&mut self) -> Option<&'a str> {
        self.rest.first().filter(|word| word.line == self.line && !word.is_brace())?;
        self.rest.split_off_first().map(|word| word.text)
    }

    fn skip_line(&mut self) {
        while self.argument().is_some() {}
    }

    fn word(&mut self) -> &'a str {
        self.argument().unwrap_or_default()
    }

    fn number(&mut self) -> f32 {
        number(self.word())
    }

    fn vector(&mut self) -> Vec3 {
        vec3(self.number(), self.number(), self.number())
    }
}

fn unknown(kind: &str, word: &str) -> String {
    format!("unknown {kind} {}", quoted(word))
}
