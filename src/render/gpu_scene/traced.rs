//! The instances that rays can meet, as plain lists.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use hecs::Satisfies;

use super::levels::Levels;
use super::materials::Materials;
use super::meshes::Meshes;
use super::posed::OwnVertices;
use super::rows::flags;
use crate::asset::{Aabb, Topology};
use crate::render::shaders::material_glsl::{BLENDED, CUT_OUT, DITHERED, FILM, GLASS, TRANSMISSION};
use crate::render::shaders::ray_scene_glsl::{ANY_INSTANCE, INSIDE_OUT, LAYER, ONE_SIDED, SHADOW_CASTER};
use crate::scene::{Drawable, MeshId, Moves, Scene, WorldTransform};

/// Boxes beyond this would overflow the areas that a BVH is built by.
const FARTHEST: f32 = 1e12;

#[derive(Clone, Copy, PartialEq)]
pub struct TracedInstance {
    pub slot: u32,
    pub mesh: MeshId,
    pub transform: Affine3A,
    /// In its own space.
    pub bounds: Aabb,
    /// Those of `lib/ray_scene.glsl`.
    pub flags: u32,
    /// The most radiance that it gives off, with both sides added up.
    pub emission: f32,
    /// It is posed, deformed or flattened, so it has a tree of its own, in the world's axes.
    pub is_reshaped: bool,
    pub is_deformed: bool,
    /// The world's revision at which it last moved or was posed.
    pub changed_at: u64,
}

/// A list is the same `Rc` for as long as nothing in it changes.
#[derive(Clone)]
pub struct Traced {
    pub still: Rc<[TracedInstance]>,
    pub moving: Rc<[TracedInstance]>,
    /// The revisions of the world's still things, of its structure, and of the materials.
    pub revisions: [u64; 3],
}

type Listed<'a> = (&'a Drawable, &'a WorldTransform, Satisfies<OwnVertices<'a>>);

impl Traced {
    pub(super) fn update(
        earlier: Option<Self>,
        scene: &Scene,
        (meshes, materials): (&Meshes, &Materials),
        levels: Option<&Levels>,
        levels_changed: bool,
    ) -> Self {
        let world = scene.world();
        let describe = |drawable: &Drawable, transform: &WorldTransform, is_posed, changed_at| {
            let mesh = &meshes.sources[drawable.mesh.0 as usize];
            let is_surface = mesh.topology == Topology::Triangles && !mesh.indices.is_empty() && !drawable.is_decal;
            Some(TracedInstance::new(drawable, transform.0, materials, is_posed, changed_at))
                .filter(|it| is_surface && it.has_a_place())
        };
        let at_rest = |is_deformed: bool| {
            let mut all = world.ecs.query::<Listed>().without::<&Moves>();
            let wanted = all.iter().filter(|(drawable, ..)| drawable.deformed.is_some() == is_deformed);
            Vec::from_iter(wanted.filter_map(|(drawable, at, is_posed)| describe(drawable, at, is_posed, 0)))
        };
        let kept = |mut list: Vec<TracedInstance>, old: Option<&Rc<[TracedInstance]>>| {
            // The ECS has an order of its own, which depends on what has happened before.
            list.sort_unstable_by_key(|it| it.slot);
            old.filter(|old| ***old == *list).cloned().unwrap_or_else(|| list.into())
        };

        let revisions = [world.revisions.still, world.revisions.structure, materials.revision];
        let still = match earlier.as_ref().filter(|it| it.revisions == revisions && !levels_changed) {
            Some(earlier) => earlier.still.clone(),
            None => {
                let parts = levels.into_iter().flat_map(|levels| levels.drawables(world.slots));
                let mut list = at_rest(false);
                list.extend(parts.filter_map(|(part, transform)| describe(&part, &transform, false, 0)));
                kept(list, earlier.as_ref().map(|it| &it.still))
            }
        };
        let mut moving = if scene.assets().deformers.is_empty() { Vec::new() } else { at_rest(true) };
        for ((drawable, transform, is_posed), moves) in &mut world.ecs.query::<(Listed, &Moves)>() {
            moving.extend(describe(drawable, transform, is_posed, moves.changed_at));
        }
        Self { still, moving: kept(moving, earlier.as_ref().map(|it| &it.moving)), revisions }
    }

    pub fn all(&self) -> impl Iterator<Item = &TracedInstance> + Clone {
        self.still.iter().chain(&*self.moving)
    }
}

impl TracedInstance {
    fn new(drawable: &Drawable, transform: Affine3A, materials: &Materials, is_posed: bool, changed_at: u64) -> Self {
        let (class, material) = (materials.class(drawable.material), materials.source(drawable.material));
        let (is_deformed, sides) = (drawable.deformed.is_some(), 1.0 + f32::from(class.double_sided));
        // A transform that flattens its mesh has no inverse to take rays there.
        let is_reshaped = is_posed || is_deformed || !transform.matrix3.as_dmat3().inverse().as_mat3().is_finite();
        let flags = flags([
            (ANY_INSTANCE, true),
            (SHADOW_CASTER, drawable.casts_shadow),
            (LAYER, class.features & (CUT_OUT | DITHERED | BLENDED | TRANSMISSION | GLASS | FILM) != 0),
            (ONE_SIDED, !class.double_sided),
            (INSIDE_OUT, drawable.mirrored != (!is_reshaped && transform.matrix3.determinant() < 0.0)),
        ]);
        let emission = if material.unlit { 0.0 } else { sides * (material.emissive * drawable.tint).max_element() };
        let Drawable { slot, mesh, bounds, .. } = *drawable;
        Self { slot, mesh, transform, bounds, flags, emission, is_reshaped, is_deformed, changed_at }
    }

    /// From the space of its tree to the world, whose origin is moved to `anchor`.
    pub fn placement(&self, anchor: Vec3) -> Affine3A {
        let linear = if self.is_reshaped { Affine3A::IDENTITY } else { self.transform };
        Affine3A { translation: (Vec3::from(self.transform.translation) - anchor).into(), ..linear }
    }

    /// With the world's origin moved to `anchor`.
    pub fn bounds_from(&self, anchor: Vec3) -> Aabb {
        self.bounds.transformed(&Affine3A { translation: self.placement(anchor).translation, ..self.transform })
    }

    fn has_a_place(&self) -> bool {
        let Aabb { min, max } = self.bounds_from(Vec3::ZERO);
        min.abs().max(max.abs()).cmplt(Vec3::splat(FARTHEST)).all() && (max - min).max_element() > 0.0
    }
}
