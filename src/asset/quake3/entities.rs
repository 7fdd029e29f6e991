//! The entities that matter without a game: where players start, and where brush models stand.

use std::collections::HashMap;

use glam::{Vec3, vec3};

use super::bsp::{self, Bsp};
use super::lumps::Model;
use super::tokens::{number, tokens};
use super::{Viewpoint, limits};
use crate::asset::import::cause::{Place, Result, quoted};

/// Above a player's origin.
const EYE_HEIGHT: f32 = 26.0;

/// The first of these that a map has is where the camera starts.
const STARTS: [&str; 7] = [
    "info_player_deathmatch",
    "info_player_start",
    "team_ctf_redplayer",
    "team_ctf_blueplayer",
    "team_ctf_redspawn",
    "team_ctf_bluespawn",
    "info_player_intermission",
];

/// No game opens them, so they let the player through.
const PASSABLE: [&str; 2] = ["func_door", "func_illusionary"];

pub struct Entities {
    /// The world comes first.
    pub models: Vec<Placed>,
    pub starts: Vec<Viewpoint>,
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub model: Model,
    pub origin: Vec3,
    pub is_solid: bool,
}

type Entity<'a> = HashMap<&'a str, &'a str>;

impl Entities {
    pub fn of(bsp: &Bsp) -> Result<Self> {
        let text = bsp.entities.to_lowercase();
        let mut models = vec![Placed { model: bsp.models[0], origin: Vec3::ZERO, is_solid: true }];
        let mut starts = Vec::new();
        for (index, entity) in parse(&text).at("lump", "Entities")?.iter().enumerate() {
            let value = |key| entity.get(key).copied().unwrap_or_default();
            let origin =
                || bsp::position(vector(value("origin"))).at("entity", index).map(|()| vector(value("origin")));
            let class = value("classname");
            if let Some(rank) = STARTS.iter().position(|start| *start == class) {
                let yaw = entity.get("angles").map_or(number(value("angle")), |angles| vector(angles).y);
                starts.push((rank, Viewpoint { eye: origin()? + Vec3::Z * EYE_HEIGHT, yaw }));
            } else if let Some(model) = value("model").strip_prefix('*').filter(|_| class.starts_with("func_")) {
                let model = number(model) as u32;
                bsp::index("model", model, bsp.models.len()).at("entity", index)?;
                let is_solid = !PASSABLE.contains(&class);
                models.push(Placed { model: bsp.models[model as usize], origin: origin()?, is_solid });
            }
        }
        let listed = bsp::total(models.iter().flat_map(|placed| [placed.model.faces, placed.model.brushes]));
        limits::LISTED.check(listed).at("lump", "Models")?;
        starts.sort_by_key(|(rank, _)| *rank);
        Ok(Self { models, starts: starts.into_iter().map(|(_, start)| start).collect() })
    }
}

fn parse(text: &str) -> Result<Vec<Entity<'_>>> {
    let (mut words, mut entities) = (tokens(text).into_iter(), Vec::new());
    while let Some(opening) = words.next() {
        if !opening.is("{") {
            return Err(format!("line {}: {} stands where `{{` should", opening.line, quoted(opening.text)));
        }
        let mut next = || words.next().ok_or_else(|| format!("line {}: this entity never ends", opening.line));
        let mut entity = Entity::new();
        while let Some(key) = Some(next()?).filter(|key| !key.is("}")) {
            entity.insert(key.text, next()?.text);
        }
        entities.push(entity);
    }
    Ok(entities)
}

fn vector(text: &str) -> Vec3 {
    let mut parts = text.split_whitespace().map(number);
    let mut next = || parts.next().unwrap_or(0.0);
    vec3(next(), next(), next())
}
