//! Instances that stand still under one transform share one tree. Files split a room by material, so the parts' boxes
//! overlap, and a ray would enter most of their trees.

use std::collections::HashMap;

use rayon::prelude::*;

use super::bvh::triangle_count;
use crate::render::gpu_scene::{GpuScene, TracedInstance};
use crate::render::shaders::ray_scene_glsl::{BUNDLE, HAS_GAPS, MEMBER_SHIFT, NO_SLOT};
use crate::scene::MeshId;

const MOST_MEMBERS: usize = 1 << (u32::BITS - MEMBER_SHIFT);

/// They are made once. A member that moves or goes leaves a gap, so the rest is not rebuilt.
pub struct Bundles(Vec<Bundle>);

struct Bundle {
    members: Vec<TracedInstance>,
    meshes: Vec<MeshId>,
}

/// A leaf of a top level.
pub struct Entry<'a> {
    /// A bundle's has the bounds of all members, and as its slot the place of theirs.
    pub instance: TracedInstance,
    pub meshes: &'a [MeshId],
}

impl<'a> Entry<'a> {
    pub fn alone(instance: &'a TracedInstance) -> Self {
        Self { instance: *instance, meshes: std::slice::from_ref(&instance.mesh) }
    }
}

impl Bundles {
    pub fn of(scene: &GpuScene, still: &[TracedInstance]) -> Self {
        let fits = |it: &&TracedInstance| !it.is_reshaped && triangle_count(scene.mesh(it.mesh)) <= 1 << MEMBER_SHIFT;
        let key = |it: &TracedInstance| (it.transform.to_cols_array().map(f32::to_bits), it.flags);
        let mut sorted = Vec::from_iter(still.iter().filter(fits));
        sorted.par_sort_unstable_by_key(|it| (key(it), it.slot));
        let (mut bundles, mut first_with) = (Vec::<Bundle>::new(), HashMap::<MeshId, usize>::new());
        let alike = sorted.chunk_by(|a, b| key(a) == key(b)).flat_map(|run| run.chunks(MOST_MEMBERS));
        for members in alike.filter(|members| members.len() > 1) {
            let meshes = Vec::from_iter(members.iter().map(|it| it.mesh));
            // Bundles of the same meshes share their tree. In any others, a mesh would be stored again.
            if meshes.iter().filter_map(|mesh| first_with.get(mesh)).all(|&other| bundles[other].meshes == meshes) {
                first_with.extend(meshes.iter().map(|&mesh| (mesh, bundles.len())));
                bundles.push(Bundle { members: members.iter().map(|&&it| it).collect(), meshes });
            }
        }
        Self(bundles)
    }

    /// Also returns the slots of all bundles' members. `still` is in the order of its slots.
    pub fn entries<'a>(&'a self, still: &'a [TracedInstance]) -> (Vec<Entry<'a>>, Vec<u32>) {
        let (mut entries, mut slots, mut is_bundled) = (Vec::new(), Vec::new(), vec![false; still.len()]);
        let shape = |it: &TracedInstance| (it.mesh, it.transform, it.flags, it.is_reshaped);
        for Bundle { members, meshes } in &self.0 {
            let mut instance = TracedInstance { slot: slots.len() as u32, ..members[0] };
            instance.flags |= BUNDLE;
            for member in members {
                let place = still.binary_search_by_key(&member.slot, |it| it.slot).ok();
                if let Some(place) = place.filter(|&place| shape(&still[place]) == shape(member)) {
                    is_bundled[place] = true;
                    slots.push(member.slot);
                } else {
                    instance.flags |= HAS_GAPS;
                    slots.push(NO_SLOT);
                }
                instance.bounds = instance.bounds.union(member.bounds);
            }
            entries.push(Entry { instance, meshes });
        }
        entries.extend(still.iter().zip(is_bundled).filter(|(_, is_bundled)| !is_bundled).map(|it| Entry::alone(it.0)));
        (entries, slots)
    }
}
