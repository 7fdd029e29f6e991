//! The table of materials, and the classes of those that one draw can serve.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::key::Phase;
use super::material_row::{self, Overrides};
use super::samplers::SamplerSlots;
use super::texture_mips::Role;
use super::textures::{self, Textures};
use crate::asset::{Map, Material};
use crate::glsl::Snippet;
use crate::graph::{Buffer, Graph, Image, Result, TextureTable};
use crate::render::placeholders::Placeholders;
use crate::render::shaders::material_glsl::{
    BAKED_LIGHT, CUT_OUT, DITHERED, FROSTED, HORIZONS, IS_ENCODED, OPAQUE_PART, SOLID, THICK,
};
use crate::render::shaders::{MaterialInputs, MaterialRow};
use crate::scene::MaterialId;

/// Of a material that is bound as a uniform. No device asks for more than 256 bytes between those.
const UNIFORM_STRIDE: usize = size_of::<MaterialRow>().next_multiple_of(256);

/// A smaller class has a draw for each material, whose pixels then read it as a uniform. That is faster.
const FEWEST_MERGED: usize = 32;

/// What the mean of a compressed image is taken to be.
const FLAT_NORMAL: u32 = u32::from_le_bytes([128, 128, 255, 255]);
const GREY: u32 = u32::from_le_bytes([188, 188, 188, 255]);

/// All that decides a material's pipeline and bindings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class {
    pub phase: Phase,
    pub double_sided: bool,
    pub emits: bool,
    pub features: u32,
    pub features_without_uvs: u32,
    pub deform_snippet: u32,
    pub surface_snippet: u32,
    present_maps: u32,
    solid_kind: u32,
    slots: SamplerSlots,
    /// The numbers of the images that its draws have to bind themselves, or 0.
    bound_images: [u32; Map::COUNT],
}

impl Class {
    /// Whether fragments take derivatives of what its row decides: UVs, a bumped normal, or anything in a snippet.
    fn feeds_derivatives(&self) -> bool {
        self.present_maps != 0 || self.features & SOLID != 0 || self.surface_snippet != 0
    }
}

struct Stored {
    source: Arc<Material>,
    class: Class,
    images: [u32; Map::COUNT],
    /// The first of its class if that is merged, and otherwise itself.
    leader: MaterialId,
}

impl Stored {
    fn smoothest_metal(&self) -> f32 {
        let has_map =
            [Map::MetallicRoughness, Map::Gloss].iter().any(|&map| self.class.present_maps >> map as u32 & 1 == 1);
        match self.source.metallic < 0.5 {
            _ if self.class.surface_snippet != 0 => 0.0,
            true => 1.0,
            false if has_map => 0.0,
            false => self.source.roughness,
        }
    }
}

/// What has to follow from an update.
#[derive(Default)]
pub struct Changes {
    pub batches: bool,
    pub shadows: bool,
}

pub struct Materials {
    pub strongest_emission: f32,
    /// The least roughness that a metal may have.
    pub smoothest_metal: f32,
    /// Counts the updates that have changed a material.
    pub revision: u64,
    table: Buffer,
    stored: Vec<Stored>,
    /// For each leader, without the constants that depend on meshes.
    inputs: HashMap<MaterialId, MaterialInputs>,
    any: Option<MaterialInputs>,
    overrides: Option<Overrides>,
    /// Every surface snippet, as rays count them.
    snippets: Vec<Arc<Snippet>>,
    /// Those of Quake levels, which come last. Their images are not sRGB to the GPU.
    of_levels: Vec<Arc<Material>>,
    count: usize,
}

impl Materials {
    pub fn new(graph: &Graph, own: &[Arc<Material>], of_levels: Vec<Arc<Material>>) -> Result<Self> {
        let (count, mut snippets) = (own.len() + of_levels.len(), Vec::new());
        for snippet in own.iter().flat_map(|material| &material.style.snippets.surface) {
            snippets.extend((!snippets.contains(snippet)).then(|| snippet.clone()));
        }
        let most = graph.device().limits().max_storage_buffer_range as usize / size_of::<MaterialRow>();
        let table = graph.persistent_buffer::<MaterialRow>("materials", count.min(most))?;
        let (stored, inputs, any, overrides) = Default::default();
        Ok(Self {
            strongest_emission: 0.0,
            smoothest_metal: 1.0,
            revision: 0,
            table,
            stored,
            inputs,
            any,
            overrides,
            snippets,
            of_levels,
            count,
        })
    }

    /// Uploads those of `own` that have been replaced, or that the settings have changed.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        own: &[Arc<Material>],
        overrides: Overrides,
        textures: &mut Textures,
        placeholders: &Placeholders,
    ) -> Result<Changes> {
        let (is_first, is_overridden) =
            (self.overrides.is_none(), self.overrides.replace(overrides) != Some(overrides));
        let is_stale = |(index, material): &(usize, &Arc<Material>)| {
            self.stored.get(*index).is_none_or(|stored| !Arc::ptr_eq(&stored.source, material))
                || (is_overridden && Overrides::may_change(material))
        };
        let stale = own.iter().chain(&self.of_levels).enumerate().filter(is_stale);
        let stale = Vec::from_iter(stale.map(|(index, material)| (index, material.clone())));
        let (mut changes, mut rows) = (Changes::default(), Vec::new());
        if stale.is_empty() && !is_first {
            return Ok(changes);
        }
        self.revision += 1;
        for (index, material) in stale {
            let mut stored = self.describe(graph, index, material, textures)?;
            rows.extend(
                (index < self.table.capacity::<MaterialRow>()).then(|| (index, self.row(graph, index, &stored))),
            );
            let Some(old) = self.stored.get_mut(index) else {
                self.stored.push(stored);
                continue;
            };
            changes.batches |= old.class != stored.class;
            changes.shadows |= old.class != stored.class
                || stored.class.phase.is_transparent()
                || stored.class.features & (CUT_OUT | DITHERED) != 0;
            stored.leader = old.leader;
            *old = stored;
        }
        graph.scatter(&self.table, rows)?;
        textures.free_cut_outs(&self.stored.iter().map(|stored| stored.images[Map::BaseColor as usize]).collect());
        self.strongest_emission = own.iter().map(|material| material.emissive.max_element()).fold(0.0, f32::max);
        self.smoothest_metal = self.stored.iter().map(Stored::smoothest_metal).fold(1.0, f32::min);
        self.bind(graph, textures, placeholders).map(|()| changes)
    }

    pub fn class(&self, material: MaterialId) -> &Class {
        &self.stored[material.0 as usize].class
    }

    pub fn source(&self, material: MaterialId) -> &Material {
        &self.stored[material.0 as usize].source
    }

    /// The material whose draws serve this one.
    pub fn leader(&self, material: MaterialId) -> MaterialId {
        self.stored[material.0 as usize].leader
    }

    pub fn inputs(&self, material: MaterialId) -> &MaterialInputs {
        &self.inputs[&self.leader(material)]
    }

    /// For `MIXED_MATERIALS`. `None` if the table has no room for all of them.
    pub fn any(&self) -> Option<&MaterialInputs> {
        self.any.as_ref().filter(|_| self.count <= self.table.capacity::<MaterialRow>())
    }

    /// All that any of them has, and that rays can show.
    pub fn features(&self) -> u32 {
        self.any.as_ref().map_or(0, |any| any.features)
    }

    fn overrides(&self) -> Overrides {
        self.overrides.expect("`update` sets them first")
    }

    fn is_of_level(&self, index: usize) -> bool {
        index >= self.count - self.of_levels.len()
    }

    fn describe(
        &self,
        graph: &mut Graph,
        index: usize,
        source: Arc<Material>,
        textures: &mut Textures,
    ) -> Result<Stored> {
        let (overrides, snippets, mut images) = (self.overrides(), &source.style.snippets, [0; Map::COUNT]);
        for (map, texture) in Map::ALL.into_iter().zip(&source.maps) {
            let Some(texture) = texture else { continue };
            let role = if self.is_of_level(index) { Role::Data } else { Role::of(&source, map) };
            images[map as usize] = textures.number(graph, &texture.image, role)?;
        }
        let MaterialRow { features, features_without_uvs, present_maps, solid_kind, .. } =
            self.bare_row(index, &source);
        let is_bound = |map: usize| {
            graph.device().indexed_textures().is_none() || (map == Map::Height as usize && features & HORIZONS != 0)
        };
        let bound_images = std::array::from_fn(|map| if is_bound(map) { images[map] } else { 0 });
        let class = Class {
            phase: if self.is_of_level(index) { Phase::Level } else { material_row::phase(&source) },
            double_sided: source.double_sided,
            emits: source.emissive != Vec3::ZERO || !snippets.surface.is_empty(),
            features,
            features_without_uvs,
            deform_snippet: graph.snippets_number(overrides.chosen(&snippets.deform)),
            surface_snippet: graph.snippets_number(overrides.chosen(&snippets.surface)),
            present_maps,
            solid_kind,
            slots: SamplerSlots::of(&source),
            bound_images,
        };
        Ok(Stored { source, class, images, leader: MaterialId(index as u32) })
    }

    /// Without the numbers of its images and its snippet.
    fn bare_row(&self, index: usize, source: &Material) -> MaterialRow {
        let mut row = material_row::row(source, self.overrides());
        row.features |= if self.is_of_level(index) { BAKED_LIGHT } else { 0 };
        row
    }

    fn row(&self, graph: &Graph, index: usize, Stored { source, images, .. }: &Stored) -> MaterialRow {
        let mut row = self.bare_row(index, source);
        let snippet = self.overrides().chosen(&source.style.snippets.surface).first();
        row.snippet = self.snippets.iter().position(|it| Some(it) == snippet).map_or(0, |place| place as u32 + 1);
        for (map, texture) in Map::ALL.into_iter().zip(&source.maps) {
            let (Some(texture), place) = (texture, &mut row.maps[map as usize]) else { continue };
            let has_numbers = graph.device().indexed_textures().is_some();
            let guess = if matches!(map, Map::Normal | Map::ClearcoatNormal) { FLAT_NORMAL } else { GREY };
            place.image = if has_numbers {
                images[map as usize]
            } else {
                textures::mean(&texture.image, Map::COLORS.contains(&map)).unwrap_or(guess)
            };
            if Map::COLORS.contains(&map) && (self.is_of_level(index) || !has_numbers) {
                place.flags |= IS_ENCODED;
            }
        }
        row
    }

    /// Finds each material's leader, and what each leader's draws bind.
    fn bind(&mut self, graph: &mut Graph, textures: &mut Textures, placeholders: &Placeholders) -> Result<()> {
        let mut classes = HashMap::<Class, Vec<usize>>::new();
        let mut alone = Vec::from_iter(self.table.capacity::<MaterialRow>().min(self.count)..self.count);
        for (index, stored) in self.stored.iter().enumerate().take(self.table.capacity::<MaterialRow>()) {
            classes.entry(stored.class).or_default().push(index);
        }
        let can_merge =
            |class: &Class| graph.device().helper_fragments_read_storage_buffers() || !class.feeds_derivatives();
        let (merged, apart): (Vec<_>, Vec<_>) =
            classes.into_iter().partition(|(class, members)| members.len() >= FEWEST_MERGED && can_merge(class));
        alone.extend(apart.into_iter().flat_map(|(_, members)| members));
        alone.sort_unstable();
        let mut bytes = vec![0; UNIFORM_STRIDE * alone.len().max(1)];
        for (&index, place) in alone.iter().zip(bytes.chunks_mut(UNIFORM_STRIDE)) {
            let row = self.row(graph, index, &self.stored[index]);
            place[..size_of_val(&row)].copy_from_slice(bytemuck::bytes_of(&row));
        }
        let uniforms = graph.buffer_with("materials.uniforms", &bytes)?;
        let uniform =
            |place| uniforms.slice::<u8>(place * UNIFORM_STRIDE..place * UNIFORM_STRIDE + size_of::<MaterialRow>());

        let mut tables = Tables { graph, textures, bound: HashMap::new() };
        let any = self.any_inputs(&mut tables, uniform(0), &placeholders.volume)?;
        self.inputs.clear();
        let groups = (merged.iter().map(|(_, members)| (&members[..], None)))
            .chain(alone.chunks(1).enumerate().map(|(place, member)| (member, Some(place))));
        for (members, place) in groups {
            let leader = MaterialId(members[0] as u32);
            members.iter().for_each(|&member| self.stored[member].leader = leader);
            let Stored { source, class, images, .. } = &self.stored[members[0]];
            let heights = source.maps[Map::Height as usize].as_ref().filter(|_| class.features & HORIZONS != 0);
            let horizons =
                heights.map(|it| tables.textures.horizons(tables.graph, images[Map::Height as usize], &it.image.name));
            let inputs = MaterialInputs {
                bound_material: uniform(place.unwrap_or(0)),
                horizons: horizons.transpose()?.unwrap_or_else(|| placeholders.volume.clone()),
                samplers: class.slots.samplers,
                textures: tables.with(class.bound_images)?,
                surface_snippets: class.surface_snippet,
                features: class.features,
                present_maps: class.present_maps,
                is_merged: place.is_none(),
                solid_kind: class.solid_kind,
                first_slots: class.slots.words[0],
                more_slots: class.slots.words[1],
                last_slots: class.slots.words[2],
                ..any.clone()
            };
            self.inputs.insert(leader, inputs);
        }
        self.any = Some(any);
        Ok(())
    }

    fn any_inputs(&self, tables: &mut Tables, bound_material: Buffer, no_horizons: &Image) -> Result<MaterialInputs> {
        let union = |bits: fn(&Class) -> u32| self.stored.iter().fold(0, |all, stored| all | bits(&stored.class));
        Ok(MaterialInputs {
            material_rows: self.table.clone(),
            bound_material,
            horizons: no_horizons.clone(),
            samplers: SamplerSlots::for_rays().samplers,
            textures: tables.with([0; _])?,
            surface_snippets: tables.graph.snippets_number(&self.snippets),
            features: union(|class| class.features | class.features_without_uvs)
                & !(HORIZONS | OPAQUE_PART | THICK | FROSTED),
            present_maps: union(|class| class.present_maps),
            is_merged: true,
            solid_kind: 0,
            height_steps: 1,
            attributes: 0,
            has_levels: false,
            fades_near_camera: false,
            filters_highlights: false,
            mip_bias_quarters: 0,
            first_slots: 0,
            more_slots: 0,
            last_slots: 0,
        })
    }
}

/// Makes each table of textures once.
struct Tables<'a> {
    graph: &'a mut Graph,
    textures: &'a mut Textures,
    bound: HashMap<[u32; Map::COUNT], TextureTable>,
}

impl Tables<'_> {
    /// All of the scene's, or without descriptor indexing just these.
    fn with(&mut self, numbers: [u32; Map::COUNT]) -> Result<TextureTable> {
        if let Some(most) = self.graph.device().indexed_textures() {
            return self.textures.table(self.graph, most);
        }
        if !self.bound.contains_key(&numbers) {
            let images = numbers.map(|number| self.textures.images[number as usize].clone());
            self.bound.insert(numbers, self.graph.texture_table(images.into())?);
        }
        Ok(self.bound[&numbers].clone())
    }
}
