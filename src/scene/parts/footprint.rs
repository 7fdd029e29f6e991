//! What a scene will take up, worked out before any of it is made.

use super::prefab::Prefab;

/// Their instances fit the smallest storage buffer that Vulkan allows.
const MAX_ENTITIES: u64 = 1_500_000;
/// So do their normals and tangents.
const MAX_POSED_VERTICES: u64 = 1 << 23;
/// About 1 GB.
const MAX_ANIMATED_NODES: u64 = 4_000_000;

#[derive(Clone, Copy, Default)]
pub struct Footprint {
    entities: u64,
    /// Every copy of a skinned or morphed mesh has its own.
    posed_vertices: u64,
    /// With joints and morph weights. Every copy of an animated model has its own.
    animated_nodes: u64,
}

impl Footprint {
    /// With one more spawn of `prefab`. The error names the entity that takes it past a limit.
    pub fn with(self, prefab: &Prefab) -> Result<Self, String> {
        self.with_copies(prefab, 1)
    }

    fn with_copies(self, prefab: &Prefab, parents: u64) -> Result<Self, String> {
        let copies = parents.saturating_mul(prefab.copies.map_or(1, |copies| copies.count()));
        let (own, add) = (Self::of_one(prefab), |sum: u64, each: u64| sum.saturating_add(each.saturating_mul(copies)));
        let sum = Self {
            entities: add(self.entities, own.entities.max(prefab.children.is_empty().into())),
            posed_vertices: add(self.posed_vertices, own.posed_vertices),
            animated_nodes: add(self.animated_nodes, own.animated_nodes),
        };
        let counts = [
            (sum.entities.max(copies), MAX_ENTITIES, "entities"),
            (sum.posed_vertices, MAX_POSED_VERTICES, "skinned or morphed vertices"),
            (sum.animated_nodes, MAX_ANIMATED_NODES, "nodes of animated models"),
        ];
        if let Some((count, limit, kind)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            return Err(over_limit(
                prefab.name.as_deref(),
                prefab.number,
                format!("{count} {kind}; the limit is {limit}"),
            ));
        }
        prefab.children.iter().try_fold(sum, |sum, child| sum.with_copies(child, copies))
    }

    /// Without its children.
    fn of_one(prefab: &Prefab) -> Self {
        let others = [
            prefab.lamp.is_some(),
            prefab.emitter.is_some(),
            prefab.water.is_some(),
            prefab.arc.is_some(),
            prefab.haze.is_some(),
            prefab.map.is_some(),
        ];
        let mut own = Self { entities: others.map(u64::from).iter().sum(), ..Self::default() };
        let Some(body) = &prefab.body else { return own };
        for node in &body.model.nodes {
            let (instances, meshes) = (node.instances.len().max(1), node.primitives.iter().map(|it| &it.mesh));
            let posed =
                meshes.filter(|it| !it.morph_targets.is_empty() || (node.skin.is_some() && !it.joints.is_empty()));
            own.entities += (node.primitives.len() * instances + usize::from(node.light.is_some())) as u64;
            own.posed_vertices += (posed.map(|mesh| mesh.positions.len()).sum::<usize>() * instances) as u64;
            own.animated_nodes += 1 + node.morph_weights.len() as u64 / 16;
        }
        own.animated_nodes += body.model.skins.iter().map(|skin| skin.joints.len() as u64).sum::<u64>() / 4;
        own.animated_nodes *= u64::from(body.needs_rig());
        own
    }
}

/// `number` counts the file's entities from 0.
pub fn over_limit(name: Option<&str>, number: u32, cause: String) -> String {
    let which = name.map_or_else(|| format!("number {}, which has no `name`,", number + 1), |name| format!("`{name}`"));
    format!("entity {which} brings the scene to {cause}")
}
