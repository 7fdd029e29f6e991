//! The scene's tables, and the one step in each frame that brings them up to date.

use std::rc::Rc;
use std::sync::mpsc;

use glam::Affine3A;
use hecs::{Entity, Satisfies};

use super::batches::{self, Batches, Sorted};
use super::casters::CasterTrees;
use super::cookies;
use super::deformers::Deformers;
use super::details::Details;
use super::extract::{Moment, Single};
use super::instances::{Instances, VertexSources};
use super::key::{Entry, Phase, RunKey};
use super::last_frame::LastFrame;
use super::levels::Levels;
use super::lights::Lights;
use super::material_row::Overrides;
use super::materials::Materials;
use super::meshes::Meshes;
use super::posed::{OwnVertices, PosedMeshes};
use super::suns::PanoramaSuns;
use super::textures::Textures;
use super::traced::Traced;
use crate::asset::Aabb;
use crate::graph::{Graph, Image, Result};
use crate::render::placeholders::Placeholders;
use crate::render::shaders::DrawCommand;
use crate::scene::{Drawable, Lightmapped, Moves, Revisions, Scene, World, WorldTransform};
use crate::settings::{Culling, Settings, ViewMode};

pub struct GpuScene {
    pub now: Moment,
    /// Only while motion vectors are wanted.
    pub last: Option<LastFrame>,
    pub changes: Changes,
    pub lights: Lights,
    pub panorama_suns: Option<PanoramaSuns>,
    /// Only while a lamp casts shadows.
    pub casters: Option<CasterTrees>,
    pub levels: Levels,
    pub batches: Rc<Batches>,
    /// Their order matters.
    pub transparent: Vec<Single>,
    pub selection: Vec<Single>,
    pub baking: Option<BakingInputs>,
    /// Counts the changes to casters that the world's revisions know nothing of.
    pub caster_edits: u64,
    /// Only while the settings ask for rays.
    pub traced: Option<Traced>,
    pub(super) tables: Tables,
    batched_for: Option<BatchedFor>,
}

/// Numbers that grow with each change of their kind.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// An instance came, went, moved or was posed.
    pub moves: u64,
    /// Of materials.
    pub edits: u64,
}

/// What a frame asks of an update, besides its settings.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The picture's.
    pub aspect: f32,
    pub motion_vectors: bool,
    pub data_layers: bool,
    /// Levels of detail may come in a later frame.
    pub is_impatient: bool,
}

/// For the first casting light that is baked.
pub struct BakingInputs {
    /// Its number.
    pub light: usize,
    /// Where it is at each key.
    pub keys: Vec<Affine3A>,
    /// Each with the texels along a side of its lightmap.
    pub receivers: Vec<(Entry, u32)>,
}

pub(super) struct Tables {
    pub assets: u64,
    pub instances: Instances,
    pub meshes: Meshes,
    pub details: Option<Details>,
    pub materials: Materials,
    pub posed: PosedMeshes,
    pub deformers: Deformers,
    textures: Textures,
    textures_mib: u32,
    cookies: Image,
}

/// All but materials that batches depend on.
#[derive(Clone, Copy, PartialEq)]
struct BatchedFor {
    structure: u64,
    /// For occlusion culling.
    is_grouped: bool,
    /// Whether the parts of Quake levels are among them.
    has_parts: bool,
    has_details: bool,
}

/// A scene whose batches another thread may still be sorting.
pub struct Updating {
    pub scene: GpuScene,
    sorted: Option<mpsc::Receiver<Sorted>>,
}

type Listed<'a> = (Entity, &'a Drawable, &'a WorldTransform, Satisfies<OwnVertices<'a>>, Satisfies<&'a Moves>);

impl GpuScene {
    /// Uploads what has changed since `earlier`, or everything if that is another scene's, and poses meshes.
    pub fn update(
        earlier: Option<Self>,
        graph: &mut Graph,
        (scene, settings): (&Scene, &Settings),
        Wanted { aspect, motion_vectors, data_layers, is_impatient }: Wanted,
        placeholders: &Placeholders,
    ) -> Result<Updating> {
        let (world, mut now) = (scene.world(), Moment::of(scene, aspect));
        let is_own = |it: &Tables| (it.assets, it.textures_mib) == (scene.assets().id, settings.textures_mib);
        let (mut earlier, others_textures) = match earlier {
            Some(other) if !is_own(&other.tables) => (None, Some(other.tables.textures)),
            own => (own, None),
        };
        let kept = earlier.as_mut().map(|it| (it.traced.take(), it.panorama_suns.take(), it.casters.take()));
        let (traced, panorama_suns, casters) = kept.unwrap_or_default();
        let (last, mut moves) = earlier.as_mut().map(|it| (it.last.take(), it.changes.moves)).unwrap_or_default();
        let (mut tables, mut levels, batches, lights, then, was_batched_for, mut caster_edits) = match earlier {
            Some(it) => {
                (it.tables, it.levels, it.batches, Some(it.lights), Some(it.now), it.batched_for, it.caster_edits)
            }
            None => {
                let (tables, levels) = Tables::upload(graph, (scene, settings), placeholders, others_textures)?;
                let batches = Rc::new(Batches::upload(graph, Sorted::default(), &tables.meshes, None, |_| false)?);
                (tables, levels, batches, None, None, None, 0)
            }
        };
        let seen = then.as_ref().map_or_else(Revisions::default, |then| then.revisions);
        let Tables { materials, textures, .. } = &mut tables;
        let overrides = Overrides::of(settings, now.user_values);
        let edits = materials.update(graph, &scene.assets().materials, overrides, textures, placeholders)?;
        levels.update(world);
        moves += u64::from(levels.have_moved || has_moved(world, seen));
        let follow = || LastFrame::update(last.zip(then.as_ref()), graph, (scene, &now), &tables.posed, placeholders);
        let mut last = motion_vectors.then(follow).transpose()?;
        let keeps_places = seen.structure == world.revisions.structure || tables.posed.allocate(graph, scene)?;
        if let Some(last) = last.as_mut().filter(|last| !(keeps_places && last.is_known)) {
            last.posed = tables.posed.streams();
        }
        let has_details = now.lod_pixels(settings) > 0.0 && !settings.shows_paths();
        let details_changed = has_details && tables.update_details(graph, scene, is_impatient)?;
        let batched_for = BatchedFor { has_details, ..BatchedFor::of(world, settings, &levels, data_layers) };
        let levels_changed = (batched_for.has_parts && levels.have_moved)
            || was_batched_for.is_some_and(|was| was.has_parts != batched_for.has_parts);
        let values_changed = then.as_ref().is_some_and(|then| then.user_values != now.user_values);
        caster_edits += u64::from(edits.shadows || levels_changed || values_changed || details_changed);
        let must_sort = edits.batches || details_changed || levels_changed || was_batched_for != Some(batched_for);
        let sorted = must_sort.then(|| tables.start_sorting(world, &levels, batched_for));

        tables.instances.update(
            graph,
            world,
            seen,
            &levels,
            VertexSources { meshes: &tables.meshes, posed: &tables.posed },
        )?;
        tables.posed.pose(graph, scene, seen)?;
        tables.deformers.update(graph, scene, "deform.field", world.time)?;
        let panorama_suns = PanoramaSuns::update(panorama_suns, now.environment.as_ref(), settings);
        let suns = Vec::from_iter(panorama_suns.iter().flat_map(|it| it.lamps(settings)));
        let lights = Lights::update(graph, lights, now.lamps.iter().chain(&suns), &tables.cookies, settings)?;
        if batched_for.has_parts {
            now.extents.still_casters = now.extents.still_casters.union(levels.bounds());
        }
        let traced_levels = batched_for.has_parts.then_some(&levels);
        let traced = (settings.traces_rays())
            .then(|| Traced::update(traced, scene, (&tables.meshes, &tables.materials), traced_levels, levels_changed));
        let has_casting_lamps = !lights.casting.iter().all(|light| light.is_directional());
        let casters = has_casting_lamps.then(|| CasterTrees::update(casters, world, traced_levels, caster_edits));
        let scene = Self {
            traced,
            panorama_suns,
            casters,
            last,
            changes: Changes { moves, edits: tables.materials.revision },
            selection: world.selected().iter().filter_map(|&entity| tables.single(world, entity)).collect(),
            baking: tables.baking_inputs(world, &lights),
            transparent: Vec::new(),
            batched_for: Some(batched_for),
            now,
            lights,
            levels,
            batches,
            caster_edits,
            tables,
        };
        Ok(Updating { scene, sorted })
    }
}

fn has_moved(world: &World, seen: Revisions) -> bool {
    (seen.still, seen.structure) != (world.revisions.still, world.revisions.structure)
        || world.ecs.query::<&Moves>().iter().any(|moves| moves.changed_at > seen.latest)
}

impl Updating {
    pub fn finish(self, graph: &mut Graph, world: &World) -> Result<GpuScene> {
        let Self { mut scene, sorted } = self;
        if let Some(receiver) = sorted {
            let sorted = receiver.recv().expect("sorting does not fail");
            scene.batches = Rc::new(Batches::upload(graph, sorted, &scene.tables.meshes, scene.details(), |key| {
                scene.has_holes(key)
            })?);
        }
        let drawables = world.ecs.view::<(&Drawable, &WorldTransform)>();
        let single = |&entry: &Entry| {
            let (drawable, transform) = drawables.get(entry.entity?)?;
            Some(Single { entry, bounds: drawable.bounds, transform: transform.0 })
        };
        scene.transparent = scene.batches.transparent.iter().filter_map(single).collect();
        Ok(scene)
    }
}

impl BatchedFor {
    fn of(world: &World, settings: &Settings, levels: &Levels, data_layers: bool) -> Self {
        Self {
            structure: world.revisions.structure,
            is_grouped: settings.culling == Culling::Occlusion,
            has_parts: !levels.is_empty()
                && (data_layers || settings.quake3_lit || settings.view == ViewMode::Hits || settings.traces_paths()),
            has_details: false,
        }
    }
}

impl Tables {
    fn upload(
        graph: &mut Graph,
        (scene, settings): (&Scene, &Settings),
        placeholders: &Placeholders,
        earlier: Option<Textures>,
    ) -> Result<(Self, Levels)> {
        let (assets, mut textures) = (scene.assets(), Textures::new(&placeholders.texture));
        let levels = Levels::upload(graph, assets, &mut textures)?;
        textures.add_all(graph, &assets.materials, settings.textures_mib, earlier)?;
        let parts = || levels.loaded.iter().flat_map(|level| &level.parts);
        let tables = Self {
            assets: assets.id,
            instances: Instances::new(graph)?,
            meshes: Meshes::upload(graph, scene, parts().map(|part| part.mesh.clone()))?,
            details: None,
            materials: Materials::new(graph, &assets.materials, parts().map(|part| part.material.clone()).collect())?,
            posed: PosedMeshes::upload(graph, assets)?,
            deformers: Deformers::new(placeholders),
            textures,
            textures_mib: settings.textures_mib,
            cookies: cookies::upload(graph, &assets.cookies, placeholders)?,
        };
        Ok((tables, levels))
    }

    /// Returns whether they have changed.
    fn update_details(&mut self, graph: &mut Graph, scene: &Scene, may_come_later: bool) -> Result<bool> {
        let (details, have_changed) = Details::update(self.details.take(), graph, scene, &self.meshes, may_come_later)?;
        self.details = Some(details);
        Ok(have_changed)
    }

    fn start_sorting(&self, world: &World, levels: &Levels, wanted: BatchedFor) -> mpsc::Receiver<Sorted> {
        let grouped = |(entity, drawable, transform, posed, moves): <Listed as hecs::Query>::Item<'_>| {
            let mut entry = self.entry(Some(entity), drawable, posed, moves);
            entry.key.has_levels &= wanted.has_details;
            // A line or a point can cover pixels outside its box.
            let joins = wanted.is_grouped && !moves && entry.key.is_triangles();
            Entry { bounds: if joins { drawable.bounds.transformed(&transform.0) } else { Aabb::EMPTY }, ..entry }
        };
        let mut entries = Vec::from_iter(world.ecs.query::<Listed>().iter().map(grouped));
        if wanted.has_parts {
            entries.extend(levels.drawables(world.slots).map(|(part, _)| self.entry(None, &part, false, false)));
        }
        let (sender, receiver) = mpsc::channel();
        // If the frame fails first, nobody is left to tell.
        rayon::spawn(move || drop(sender.send(batches::sort(entries))));
        receiver
    }

    fn single(&self, world: &World, entity: Entity) -> Option<Single> {
        let mut query = world.ecs.query_one::<Listed>(entity);
        let (entity, drawable, transform, posed, moves) = query.get().ok()?;
        let entry = self.entry(Some(entity), drawable, posed, moves);
        Some(Single { entry, bounds: drawable.bounds, transform: transform.0 })
    }

    fn baking_inputs(&self, world: &World, lights: &Lights) -> Option<BakingInputs> {
        let mut casting = lights.casting[..lights.leading].iter().enumerate();
        let (light, entity, baking) = casting.find_map(|(number, it)| Some((number, it.entity?, it.lamp.baking?)))?;
        let time = |key| baking.seconds() * f64::from(key) / f64::from(baking.key_count());
        let mut receivers = world.ecs.query::<(Entity, &Lightmapped)>().without::<&Moves>();
        let receiver = |(entity, texels): (_, &Lightmapped)| Some((self.single(world, entity)?.entry, texels.0));
        Some(BakingInputs {
            light,
            keys: (0..baking.key_count()).map(|key| world.transform_at(entity, time(key))).collect(),
            receivers: receivers.iter().filter_map(receiver).collect(),
        })
    }

    fn entry(&self, entity: Option<Entity>, drawable: &Drawable, posed: bool, moves: bool) -> Entry {
        let (mesh, class) = (self.meshes.range(drawable.mesh), self.materials.class(drawable.material));
        let phase = if drawable.is_decal { Phase::Decal } else { class.phase };
        // The others need all their vertices, or are also drawn one by one.
        let may_be_coarse = phase.is_opaque() && drawable.deformed.is_none() && !posed;
        let key = RunKey {
            phase,
            has_levels: may_be_coarse && self.details.as_ref().is_some_and(|it| it.of(drawable.mesh).is_some()),
            deformer: drawable.deformed.map(|deformed| deformed.deformer),
            // Decals blend in the order of their materials.
            material: if drawable.is_decal { drawable.material } else { self.materials.leader(drawable.material) },
            double_sided: class.double_sided,
            topology: mesh.topology,
            attributes: mesh.attributes,
            is_joined: false,
            open: !mesh.is_closed,
            thinned: drawable.range.is_some(),
            posed,
            moves,
            mirrored: drawable.mirrored,
            casts_shadow: drawable.casts_shadow,
        };
        let draw = DrawCommand {
            index_count: mesh.index_count,
            first_index: mesh.first_index,
            vertex_offset: VertexSources { meshes: &self.meshes, posed: &self.posed }.first_of(drawable, posed) as i32,
            ..DrawCommand::default()
        };
        Entry { key, draw, mesh: drawable.mesh, slot: drawable.slot, entity, bounds: Aabb::EMPTY }
    }
}
