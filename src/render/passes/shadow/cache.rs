//! Keeps each map in its tile for as long as its light and what is in it stay as they are.

use std::collections::HashMap;

use super::atlas::{self, Tile};
use super::casters::{Casters, DrawList, Sought, cull_maps};
use super::lamp_lists::{LampLists, digest_of, movers_in};
use super::pages::{PageDesc, Pages};
use super::plan::{Map, Plan, Request};
use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::shaders::shadow_tile_glsl::{HAS_DEPTH, HAS_TINT};

pub struct Cache {
    pub pages: Pages,
    /// The revision of what stands still, its edits, and the bits of the error of levels of detail.
    basis: [u64; 3],
    /// The revisions of the structure and of the casters at which `movers` were last compared.
    revisions: [u64; 2],
    /// One for each map of the last plan.
    pub held: Vec<Held>,
}

#[derive(Clone, Copy)]
pub struct Held {
    tile: Tile,
    key: Key,
    /// Changes when a caster in it moves.
    movers: u64,
    /// At which it was drawn, if time alone changes it.
    time: Option<f64>,
    flags: u32,
}

/// What a map shows, in bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    origin: [u32; 3],
    clip_from_relative: [u32; 16],
    level: u32,
    casters: Casters,
}

impl Held {
    /// For `lib/shadow_tile.glsl`.
    pub fn word(&self) -> u32 {
        self.tile.word() | self.flags
    }

    fn note(&mut self, frame: &Frame, list: &DrawList) {
        let follows_time = list.draws.iter().any(|(key, ..)| frame.scene.shadow_follows_time(key));
        self.time = follows_time.then_some(frame.scene.now.time);
        self.flags = if list.draws.is_empty() { 0 } else { HAS_DEPTH } | if list.has_tints() { HAS_TINT } else { 0 };
    }
}

impl Cache {
    /// Draws the maps that are out of date.
    pub fn update(
        earlier: Option<Self>,
        graph: &mut Graph,
        frame: &Frame,
        (name, desc): (&str, PageDesc),
        (plan, requests): (&Plan, &[Request]),
    ) -> Result<Self> {
        let (scene, now) = (frame.scene, &frame.scene.now);
        let basis = [now.revisions.still, scene.caster_edits, frame.view.lod_pixels.to_bits().into()];
        let revisions = [now.revisions.structure, now.revisions.casters];
        let keys = Vec::from_iter(plan.maps.iter().map(|map| Key::of(map, requests[map.request].casters)));
        let earlier = earlier.filter(|it| it.pages.desc == desc);
        let tiles = place(frame, earlier.as_ref(), &keys);
        // Spare pages stay, so that a moving camera does not keep replacing the images.
        let (pages, kept, has_moved) = match earlier.filter(|it| it.pages.count() >= atlas::pages_for(&tiles)) {
            Some(it) if it.basis == basis && frame.settings.shadows_cache => {
                (it.pages, it.held, it.revisions != revisions)
            }
            Some(it) => (it.pages, Vec::new(), true),
            None => (Pages::new(graph, name, desc, atlas::pages_for(&tiles).max(1))?, Vec::new(), true),
        };

        let kept = HashMap::<_, _>::from_iter(kept.into_iter().map(|held| (held.tile, held)));
        let (mut held, mut stale) = (Vec::new(), Vec::new());
        for ((map, key), tile) in plan.maps.iter().zip(keys).zip(tiles) {
            let old = kept.get(&tile).filter(|old| old.key == key && old.time.is_none_or(|time| time == now.time));
            let movers = old.filter(|_| !has_moved).map_or_else(|| movers(frame, map), |old| old.movers);
            let old = old.filter(|old| old.movers == movers);
            stale.extend(old.is_none().then_some(held.len()));
            held.push(old.copied().unwrap_or(Held { tile, key, movers, time: None, flags: 0 }));
        }
        let mut cache = Self { pages, basis, revisions, held };
        let (lamps, mut on_gpu): (Vec<_>, Vec<_>) =
            stale.into_iter().partition(|&it| plan.maps[it].view.is_perspective);
        on_gpu.extend(cache.draw_lamps(graph, frame, &format!("{name}.lamps"), plan, lamps)?);
        let sought = Vec::from_iter(on_gpu.iter().map(|&number| cache.sought(plan, number)));
        cull_maps(graph, frame, name, &sought, |graph, place, list| {
            let name = format!("{name}.{}", cache.held[on_gpu[place]].tile.page());
            cache.draw(graph, frame, &name, &[on_gpu[place]], vec![list])
        })?;
        Ok(cache)
    }

    fn sought(&self, plan: &Plan, number: usize) -> Sought {
        let Held { tile, key, .. } = self.held[number];
        Sought { casters: key.casters, view: plan.maps[number].view, side: tile.rect(plan.page_side).size.x }
    }

    /// Returns those that it leaves to culling on the GPU.
    fn draw_lamps(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        plan: &Plan,
        mut stale: Vec<usize>,
    ) -> Result<Vec<usize>> {
        stale.sort_by_key(|&number| self.held[number].tile.page());
        let (mut lists, mut listed, mut left) = (None, Vec::new(), Vec::new());
        for (place, &number) in stale.iter().enumerate() {
            let (page, lists) =
                (self.held[number].tile.page(), lists.get_or_insert_with(|| LampLists::new(frame.scene)));
            let is_listed = lists.add(graph, frame, self.sought(plan, number))?;
            listed.extend(is_listed.then_some(number));
            // A nearer camera asks for a larger map, and so for finer meshes.
            let may_be_left = graph.is_rehearsing() && frame.scene.batches.for_culling.counts.dense_runs > 0;
            left.extend((!is_listed || may_be_left).then_some(number));
            if lists.is_full() || stale.get(place + 1).is_none_or(|&next| self.held[next].tile.page() != page) {
                let lists = lists.upload(graph, frame.scene)?;
                self.draw(graph, frame, name, &std::mem::take(&mut listed), lists)?;
            }
        }
        Ok(left)
    }

    fn draw(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        numbers: &[usize],
        lists: Vec<DrawList>,
    ) -> Result<()> {
        let mut maps = Vec::new();
        for (&number, list) in numbers.iter().zip(lists) {
            self.held[number].note(frame, &list);
            maps.extend((!list.draws.is_empty()).then_some((self.held[number].tile, list)));
        }
        self.pages.draw(graph, frame, name, &maps)
    }
}

impl Key {
    fn of(map: &Map, casters: Casters) -> Self {
        let origin = map.view.origin.to_array().map(f32::to_bits);
        let clip_from_relative = map.view.clip_from_relative.to_cols_array().map(f32::to_bits);
        Self { origin, clip_from_relative, level: map.level, casters }
    }
}

/// Rounding makes a map's texels depend a little on its place, so only a live frame lets the last one have a say.
fn place(frame: &Frame, earlier: Option<&Cache>, keys: &[Key]) -> Vec<Tile> {
    let staying = earlier.filter(|_| frame.history.is_live).and_then(|earlier| {
        let mut kept = HashMap::<_, _>::from_iter(earlier.held.iter().map(|held| (&held.key, held.tile)));
        let tiles = atlas::place(&Vec::from_iter(keys.iter().map(|key| (key.level, kept.remove(key)))));
        (atlas::pages_for(&tiles) <= earlier.pages.count()).then_some(tiles)
    });
    staying.unwrap_or_else(|| atlas::place(&Vec::from_iter(keys.iter().map(|key| (key.level, None)))))
}

/// A cascade holds so much that one box around all moving casters will do.
fn movers(frame: &Frame, map: &Map) -> u64 {
    let now = &frame.scene.now;
    match map.view.is_perspective {
        true => movers_in(frame.scene, &map.view),
        false if map.view.touching()(now.extents.moving_casters) => {
            digest_of((now.revisions.structure, now.revisions.casters))
        }
        false => now.revisions.structure,
    }
}
