//! The GPU's copy of a scene. Meshes and materials go up once; instances, only when they change.

mod batches;
mod cookies;
mod deformers;
mod groups;
mod instances;
mod maps;
mod materials;
mod meshes;
mod placeholders;
mod posed;
mod textures;

use std::rc::Rc;
use std::sync::mpsc;

use ash::vk;
use hecs::{Entity, Satisfies};

use super::shaders::{DeformInputs, DrawCommand, MaterialInputs};
use crate::asset::Aabb;
use crate::graph::{Buffer, Geometry, Graph, RasterState, Result, Sampled};
use crate::scene::{Drawable, Moves, Revisions, Scene, WorldTransform};
use crate::settings::{Culling, HeightMode, Settings, ShadowTechnique};
use batches::Sorted;
pub use batches::{Batches, Entry, LEVELS, Run, RunKey};
use deformers::Deformers;
use instances::Instances;
pub use maps::StoredMap;
use materials::Materials;
pub use materials::Phase;
use meshes::{Meshes, Vertices};
pub use placeholders::Placeholders;
use posed::{OwnVertices, PosedMeshes};

pub struct Store {
    pub batches: Rc<Batches>,
    /// A layer for each image that a spot light projects.
    pub cookies: Sampled,
    pub maps: Vec<StoredMap>,
    assets: u64,
    seen: Revisions,
    /// Whether the batches have groups for occlusion culling.
    is_grouped: bool,
    meshes: Meshes,
    materials: Materials,
    instances: Instances,
    posed: PosedMeshes,
    deformers: Deformers,
    /// As of the last update.
    settings: Settings,
}

type Listed<'a> = (Entity, &'a Drawable, &'a WorldTransform, Satisfies<OwnVertices<'a>>, Satisfies<&'a Moves>);

/// Batches that another thread is sorting.
pub struct Batching(Option<mpsc::Receiver<Sorted>>);

impl Store {
    /// What `kept` holds, if that is this scene's; otherwise a new copy.
    pub fn of<'a>(
        kept: &'a mut Option<Self>,
        graph: &mut Graph,
        scene: &Scene,
        placeholders: &Placeholders,
    ) -> Result<&'a mut Self> {
        let store = match kept.take().filter(|store| store.assets == scene.assets().id) {
            Some(store) => store,
            None => Self::new(graph, scene, placeholders)?,
        };
        Ok(kept.insert(store))
    }

    fn new(graph: &mut Graph, scene: &Scene, placeholders: &Placeholders) -> Result<Self> {
        let assets = scene.assets();
        let meshes = Meshes::upload(graph, scene)?;
        Ok(Self {
            batches: Rc::new(Batches::upload(graph, Sorted::default(), &meshes)?),
            cookies: cookies::upload(graph, &assets.cookies, placeholders)?,
            maps: assets.maps.iter().map(|map| StoredMap::upload(graph, map)).collect::<Result<_>>()?,
            assets: assets.id,
            seen: Revisions::default(),
            is_grouped: false,
            meshes,
            materials: Materials::upload(graph, assets, placeholders)?,
            instances: Instances::new(graph)?,
            posed: PosedMeshes::upload(graph, assets)?,
            deformers: Deformers::new(placeholders),
            settings: scene.settings().clone(),
        })
    }

    /// Uploads what has changed, and poses meshes. The result goes to `adopt_batches` before anything is drawn.
    pub fn update(&mut self, graph: &mut Graph, scene: &Scene) -> Result<Batching> {
        let seen = std::mem::replace(&mut self.seen, scene.world().revisions);
        let mut batching = Batching(None);
        let is_grouped = scene.settings().culling == Culling::Occlusion;
        if seen.structure != self.seen.structure {
            self.posed.allocate(graph, scene)?;
        }
        if std::mem::replace(&mut self.is_grouped, is_grouped) != is_grouped || seen.structure != self.seen.structure {
            let entries = scene.world().ecs.query::<Listed>().iter().map(|listed| self.entry(listed)).collect();
            let (sender, receiver) = mpsc::channel();
            // If the frame fails first, nobody is left to tell.
            rayon::spawn(move || drop(sender.send(batches::sort(entries))));
            batching = Batching(Some(receiver));
        }
        self.instances.update(graph, scene.world(), seen)?;
        self.posed.pose(graph, scene, seen)?;
        self.deformers.update(graph, scene)?;
        self.settings.clone_from(scene.settings());
        Ok(batching)
    }

    pub fn adopt_batches(&mut self, graph: &mut Graph, batching: Batching) -> Result<()> {
        if let Some(receiver) = batching.0 {
            let sorted = receiver.recv().expect("sorting does not fail");
            self.batches = Rc::new(Batches::upload(graph, sorted, &self.meshes)?);
        }
        Ok(())
    }

    pub fn instances(&self) -> Buffer {
        self.instances.buffer.clone()
    }

    /// Those at rest, and those that are posed.
    pub fn vertices(&self) -> [&Vertices; 2] {
        [&self.meshes.vertices, &self.posed.vertices]
    }

    pub fn has(&self, phase: Phase) -> bool {
        self.batches.runs.iter().any(|run| run.key.phase == phase)
    }

    pub fn has_unlit(&self) -> bool {
        self.batches.runs.iter().any(|run| self.is_unlit(&run.key))
    }

    /// The entry of an entity that is drawn by itself.
    pub fn entry_of(&self, scene: &Scene, entity: Entity) -> Option<Entry> {
        scene.world().ecs.query_one::<Listed>(entity).get().ok().map(|listed| self.entry(listed))
    }

    /// As the camera sees it.
    pub fn material(&self, key: &RunKey) -> MaterialInputs {
        let (settings, own) = (&self.settings, &self.materials.get(key.material).inputs);
        MaterialInputs {
            height_mode: self.height_mode(key),
            height_steps: if self.height_mode(key) == HeightMode::Relief as u32 { settings.height_steps } else { 1 },
            has_horizons: own.has_horizons && settings.height_shadows && !key.lacks.uvs,
            fades_near_camera: settings.camera_fade > 0.0 && key.casts_shadow,
            has_levels: key.has_levels && settings.shadows_technique != ShadowTechnique::Off,
            filters_highlights: settings.aa_specular,
            ..self.caster_material(key)
        }
    }

    /// As a light sees it.
    pub fn caster_material(&self, key: &RunKey) -> MaterialInputs {
        let stored = self.materials.get(key.material);
        MaterialInputs {
            is_unlit: self.is_unlit(key),
            is_flat: key.lacks.normals,
            lacks_tangents: key.lacks.tangents,
            has_vertex_colors: !key.lacks.colors,
            is_triplanar: stored.inputs.is_triplanar || (stored.has_height && key.lacks.uvs),
            height_mode: HeightMode::Flat as u32,
            has_horizons: false,
            surface_snippet: self.chosen(&stored.surface_snippets),
            ..stored.inputs.clone()
        }
    }

    pub fn has_holes(&self, key: &RunKey) -> bool {
        let inputs = &self.materials.get(key.material).inputs;
        inputs.is_cut_out || inputs.is_dithered
    }

    pub fn deform(&self, key: &RunKey) -> DeformInputs {
        let inputs = self.deformers.get(key.deformer);
        // Waves stay with the world, and their pixels have to know where in it they are.
        let carries_solid = key.moves && !Deformers::are_waves(&inputs);
        let deform_snippet = self.chosen(&self.materials.get(key.material).deform_snippets);
        DeformInputs {
            is_thinned: key.thinned,
            has_more_uvs: !key.lacks.more_uvs,
            carries_solid,
            deform_snippet,
            ..inputs
        }
    }

    pub fn is_relief(&self, key: &RunKey) -> bool {
        key.phase.is_opaque() && self.height_mode(key) == HeightMode::Relief as u32
    }

    pub fn is_mirror(&self, key: &RunKey) -> bool {
        self.materials.get(key.material).is_mirror
    }

    /// An unlit surface emits its base colour.
    pub fn emits(&self, key: &RunKey) -> bool {
        self.materials.get(key.material).emits || self.is_unlit(key)
    }

    /// `slots` says which instance each of a draw's instances is.
    pub fn geometry(&self, key: &RunKey, slots: &Buffer) -> Geometry {
        let vertices = if key.posed { &self.posed.vertices } else { &self.meshes.vertices };
        Geometry { vertices: vertices.streams(slots, key.lacks), indices: Some(self.meshes.indices.clone()) }
    }

    /// Tests and writes depth, and culls back faces unless the material has two sides.
    pub fn state(&self, key: &RunKey) -> RasterState {
        RasterState {
            vertex_streams: meshes::layout(key.lacks),
            topology: key.topology,
            cull_mode: if key.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK },
            front_face: if key.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
            depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
            depth_write: true,
            ..RasterState::PLAIN
        }
    }

    fn chosen(&self, snippets: &[u32]) -> u32 {
        snippets.get(self.settings.shader as usize % snippets.len().max(1)).copied().unwrap_or(0)
    }

    fn height_mode(&self, key: &RunKey) -> u32 {
        let stored = self.materials.get(key.material);
        match self.settings.height_mode {
            _ if !stored.has_height || key.lacks.uvs => HeightMode::Flat as u32,
            HeightMode::Auto => stored.inputs.height_mode,
            chosen => chosen as u32,
        }
    }

    /// Without normals, lines and points have nothing to be lit by.
    fn is_unlit(&self, key: &RunKey) -> bool {
        self.materials.get(key.material).inputs.is_unlit || (key.lacks.normals && !key.is_triangles())
    }

    fn entry(&self, (entity, drawable, transform, posed, moves): <Listed as hecs::Query>::Item<'_>) -> Entry {
        let (mesh, material) = (self.meshes.range(drawable.mesh), self.materials.get(drawable.material));
        let phase = if drawable.is_decal { Phase::Decal } else { material.phase };
        // The others need all their vertices, or are also drawn one by one.
        let may_be_coarse = phase.is_opaque() && drawable.deformed.is_none() && !posed;
        let key = RunKey {
            phase,
            has_levels: may_be_coarse && mesh.coarser[0].is_some(),
            deformer: drawable.deformed.map(|deformed| deformed.deformer),
            material: drawable.material,
            double_sided: material.double_sided,
            topology: mesh.topology,
            lacks: mesh.lacks,
            open: !mesh.is_closed,
            thinned: drawable.range.is_some(),
            posed,
            moves,
            mirrored: drawable.mirrored,
            casts_shadow: drawable.casts_shadow,
        };
        let first_vertex = if posed { self.posed.first_vertex(drawable.slot) } else { mesh.first_vertex };
        let draw = DrawCommand {
            index_count: mesh.index_count,
            first_index: mesh.first_index,
            vertex_offset: first_vertex as i32,
            ..DrawCommand::default()
        };
        // A line or a point can cover pixels outside its box.
        let can_be_grouped = self.is_grouped && !moves && key.is_triangles();
        let bounds = if can_be_grouped { drawable.bounds.transformed(&transform.0) } else { Aabb::EMPTY };
        Entry { key, draw, mesh: drawable.mesh, slot: drawable.slot, entity, bounds }
    }
}
