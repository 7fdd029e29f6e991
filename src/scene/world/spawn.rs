//! Turns prefabs into entities.

use glam::{Affine3A, Vec3};
use hecs::{Entity, EntityBuilder};

use super::World;
use super::adjusting::{frame_under, rest_under};
use super::parked::Parked;
use super::state::{Actor, Arrival, Carried, Numbering};
use crate::asset::AssetError;
use crate::scene::description::SceneDescription;

use crate::scene::parts::{
    Address, Assets, Attached, Body, Drawable, ElectricArc, Ground, LampTint, Lightmapped, Load, Moves, NodeOf,
    OwnCamera, Owner, Part, ParticleSource, Placement, Posed, Prefab, RestScale, Rig, WorldTransform, blame, find_clip,
    hash, random, studio, unique_number,
};
use crate::sim::Rigid;

/// Past these, one frame could take longer than a driver allows.
const MAX_LIGHTS: usize = 131_072;
const MAX_LIGHTS_WITHOUT_RANGE: usize = 4096;
const MAX_EMITTERS: usize = 1024;
const MAX_MAPS: usize = 16;

/// In seconds. Particles die on a step of their own, a little after their time.
const LINGER: f64 = 0.05;

/// For a node's light and camera, which its instances do not repeat.
const UNINSTANCED: (u32, Affine3A) = (u32::MAX, Affine3A::IDENTITY);

/// What a copy hands down to its children.
#[derive(Clone)]
struct Heritage<'a> {
    assets: &'a Assets,
    placement: Placement,
    address: Address,
    tint: Vec3,
    velocity: Vec3,
    /// 0 outside any copies.
    seed: u32,
    /// `None` for what is there from the start.
    time: Option<f64>,
    /// It will leave nothing behind, so it is no object.
    is_fleeting: bool,
}

impl World {
    pub(in crate::scene) fn spawn(
        &mut self,
        description: &SceneDescription,
        prefab: &Prefab,
        Arrival { origin, velocity, time }: Arrival,
    ) -> Result<(), AssetError> {
        self.free_spent_emitters();
        let refusal = |cause: String| AssetError::new(&description.path, cause);
        let footprint = self.counts.footprint.with(prefab).map_err(refusal)?;
        self.physics.load = self.physics.load.plus(Load::of(prefab), 1).checked().map_err(refusal)?;
        let is_fleeting = time.is_some() && prefab.is_fleeting();
        let (objects, carried) = (self.objects.all.len(), self.objects.carried.len());
        if !is_fleeting {
            self.counts.footprint = footprint;
        }
        let placement = Placement::default().then(origin);
        self.objects.arrivals += u32::from(time.is_some());
        let address = Address { arrival: if time.is_some() { self.objects.arrivals } else { 0 }, ..Address::default() };
        let heritage = Heritage {
            assets: &description.assets,
            placement,
            address,
            tint: Vec3::ONE,
            velocity,
            seed: 0,
            time,
            is_fleeting,
        };
        let outcome = self.spawn_copies(prefab, &heritage, None, &Ground::default());
        if is_fleeting {
            self.objects.all.truncate(objects);
            self.objects.carried.truncate(carried);
        } else {
            self.revisions.structure = unique_number();
            self.revisions.casters = self.revisions.structure;
        }
        outcome.map_err(refusal)?;
        let counts = [
            (self.counts.lights, MAX_LIGHTS, "lights"),
            (self.counts.unranged_lights, MAX_LIGHTS_WITHOUT_RANGE, "lights that have no range or project a cookie"),
            (self.counts.emitters, MAX_EMITTERS, "emitters"),
            (self.counts.maps, MAX_MAPS, "maps"),
        ];
        match counts.into_iter().find(|(count, limit, _)| count > limit) {
            Some((count, limit, kind)) => {
                Err(AssetError::new(&description.path, format!("{count} {kind}; the limit is {limit}")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn free_spent_emitters(&mut self) {
        let now = self.time;
        let is_spent = |source: &ParticleSource| {
            source.emitter.is_one_shot() && now > source.start.unwrap_or(0.0) + source.emitter.longest_life() + LINGER
        };
        let sources = self.ecs.query_mut::<(Entity, &ParticleSource)>().into_iter();
        for entity in Vec::from_iter(sources.filter(|(_, source)| is_spent(source)).map(|(entity, _)| entity)) {
            self.ecs.despawn(entity).expect("it is there");
            self.counts.emitters -= 1;
        }
    }

    pub(super) fn spawn_ground(&mut self, description: &SceneDescription) -> Entity {
        let transform = studio::ground_transform(self.frame_of_interest);
        let drawable = self.drawable(&description.ground, &description.ground.parts[0], &description.assets, Vec3::ONE);
        self.numbering.of_slots.push(self.numbering.things.len() as u32);
        self.numbering.things.push(None);
        self.revisions.structure = unique_number();
        self.ecs.spawn((drawable, WorldTransform(transform)))
    }

    fn spawn_copies(
        &mut self,
        prefab: &Prefab,
        parent: &Heritage,
        outer: Option<Owner>,
        ground: &Ground,
    ) -> Result<(), String> {
        let frame = frame_under(&parent.placement, prefab);
        let count = prefab.copies.map_or(1, |copies| copies.count() as u32);
        for index in 0..count {
            let address =
                Address { entity: prefab.number, copy: parent.address.copy * count + index, ..parent.address };

            let seed = if prefab.copies.is_some() { hash(hash(parent.seed) ^ index).max(1) } else { parent.seed };
            let owner = self.add_object(address, outer, &frame, seed);
            let placement = self.placement_on(prefab, owner, ground);
            self.objects.is_visibility_stale |= self.is_hidden(prefab, address) || self.objects.isolated.is_some();
            let tint = prefab.tints.get(index as usize % prefab.tints.len().max(1)).unwrap_or(&Vec3::ONE);
            let placement = match &prefab.rigid {
                Some(rigid) => {
                    let thrown = Rigid { velocity: rigid.velocity + parent.velocity, ..rigid.clone() };
                    let carried = self.spawn_rigid(&thrown, owner, &placement, parent.time.unwrap_or(0.0));
                    carried.map_err(|cause| blame(prefab.name.as_deref(), cause))?
                }
                None => placement,
            };
            self.spawn_one(prefab, owner, &Heritage { placement, address, tint: parent.tint * tint, seed, ..*parent })?;
        }
        Ok(())
    }

    fn spawn_one(&mut self, prefab: &Prefab, owner: Owner, own: &Heritage) -> Result<(), String> {
        if let Some(body) = &prefab.body {
            self.spawn_body(prefab, body, owner, own).map_err(|cause| blame(prefab.name.as_deref(), cause))?;
        }
        for lamp in prefab.body.iter().flat_map(|body| &body.lamps).map(|(_, lamp)| lamp).chain(&prefab.lamp) {
            self.counts.lights += 1;
            self.counts.unranged_lights += usize::from(lamp.light.range.is_none() || lamp.cookie.is_some());
        }
        if let Some(lamp) = prefab.lamp {
            let lamp = (owner, lamp.tinted(own.tint), prefab.lamp_name(None));
            self.spawn_placed(EntityBuilder::new().add_bundle(lamp), own.placement.clone(), own, None);
        }
        if let Some(map) = prefab.map {
            self.counts.maps += 1;
            self.spawn_placed(EntityBuilder::new().add(map), own.placement.clone(), own, None);
        }
        if let Some(water) = prefab.water {
            self.spawn_placed(EntityBuilder::new().add(owner).add(water), own.placement.clone(), own, None);
        }
        if let Some(arc) = prefab.arc {
            let electric_arc = ElectricArc { arc, tint: own.tint, seed: own.seed.wrapping_add(arc.seed.0) };
            self.spawn_placed(EntityBuilder::new().add(owner).add(electric_arc), own.placement.clone(), own, None);
        }
        if let Some(haze) = prefab.haze {
            self.spawn_placed(EntityBuilder::new().add(owner).add(haze), own.placement.clone(), own, None);
        }
        if let Some(emitter) = &prefab.emitter {
            let start = own.time.or((!emitter.warm).then_some(0.0));
            let (emitter, placement, seed) = (emitter.clone(), own.placement.clone(), self.counts.next_emitter_seed);
            let source = self.ecs.spawn((ParticleSource { emitter, placement, tint: own.tint, start, seed },));
            self.objects.carried.push(Carried { entity: source, node: None });
            if !own.is_fleeting {
                self.ecs.insert_one(source, owner).expect("it is there");
            }
            self.counts.next_emitter_seed = seed.wrapping_add(1);
            self.counts.emitters += 1;
        }
        self.objects.all[owner.0 as usize].carried.end = self.objects.carried.len() as u32;
        prefab.children.iter().try_for_each(|child| self.spawn_copies(child, own, Some(owner), &prefab.ground))?;
        self.objects.all[owner.0 as usize].end = self.objects.all.len() as u32;
        Ok(())
    }

    /// Each node's object. Empty for a model of one piece.
    fn add_pieces(&mut self, body: &Body, whole: Owner, own: &Heritage) -> Vec<Owner> {
        let (mut pieces, frame) = (Vec::new(), self.object(whole).frame.clone());
        for (index, (node, &is_piece)) in (0..).zip(body.model.nodes.iter().zip(&body.pieces)) {
            let outer = node.parent.map_or(whole, |parent| pieces[parent]);
            let piece = is_piece.then(|| self.add_object(own.address.with_node(index), Some(outer), &frame, own.seed));
            pieces.push(piece.unwrap_or(outer));
        }
        pieces
    }

    fn spawn_body(&mut self, prefab: &Prefab, body: &Body, owner: Owner, own: &Heritage) -> Result<(), String> {
        let (pieces, adjustments) =
            (self.add_pieces(body, owner, own), self.node_adjustments(prefab, body, own.address));
        self.objects.is_visibility_stale |= adjustments.iter().any(|(_, it)| it.flips_visibility);
        let (placement, rest) = (own.placement.clone().then(body.fit), rest_under(body, &adjustments));
        let rig = self.actors.len();
        if body.needs_rig() {
            let lead = if own.seed == 0 { 0.0 } else { 60.0 * f64::from(random(own.seed, 20)) };
            let chosen = self.followed.animation.as_deref().and_then(|name| find_clip(&body.model, name).ok());
            if let Some(name) = &prefab.name {
                self.actors_by_name.entry(name.clone()).or_default().push(rig);
            }
            self.actors.push(Actor {
                owner,
                rig: Rig::new(body.model.clone(), chosen.unwrap_or(body.clip), lead),
                placement: placement.clone(),
                transform: placement.at(0.0),
                own_clip: body.clip,
                materials: body.animated_materials.clone(),
                changed: true,
            });
            self.actors[rig].rig.adjust(adjustments);
            self.objects.all[owner.0 as usize].actor = Some(rig as u32);
        }
        let spawn_at =
            |world: &mut Self, entity: &mut EntityBuilder, node: usize, (instance, offset): (u32, Affine3A)| {
                let (posed, place) = (entity.get::<&Posed>().copied(), Some((node as u32, instance)));
                entity.add(pieces.get(node).copied().unwrap_or(owner));
                if posed.is_none() && !body.animated_nodes[node] {
                    return world.spawn_placed(entity, placement.clone().then(rest[node] * offset), own, place);
                }
                let is_skinned = posed.is_some_and(|posed| posed.skin.is_some());
                entity
                    .add(Attached { rig, node, is_skinned, offset })
                    .add(WorldTransform(offset))
                    .add(Moves { changed_at: Moves::NEW });
                world.objects.carried.push(Carried { entity: world.ecs.spawn(entity.build()), node: place });
            };
        let mut entity = EntityBuilder::new();
        let place = |node: usize| NodeOf { prefab: prefab.number, node: node as u32 };
        for (index, part) in body.parts.iter().enumerate() {
            let (Numbering { things, of_slots }, count) = (&mut self.numbering, body.offsets(part).len());
            if index == 0 || body.parts[index - 1].node != part.node {
                things.extend(std::iter::repeat_n(Some(place(part.node)), count));
            }
            of_slots.extend((things.len() - count) as u32..things.len() as u32);
            for (instance, &offset) in (0..).zip(body.offsets(part)) {
                let mut drawable = self.drawable(body, part, own.assets, own.tint);
                drawable.is_aside =
                    !body.animated_nodes[part.node] && body.hides(part, &(body.rest[part.node] * offset), own.assets);
                // The share that is left falls as 1/distance, so a low view ray meets as many wherever it ends.
                drawable.range = body.thin.filter(|_| own.seed != 0).map(|start| start / random(own.seed, 21));
                if let Some(deformed) = &mut drawable.deformed {
                    let node = if part.skin.is_some() { Affine3A::IDENTITY } else { body.rest[part.node] };
                    deformed.root = -own.placement.at(0.0).transform_vector3a((body.fit * node * offset).translation).y;
                    self.has_deformed_casters |= body.casts_shadow;
                }
                entity.add(drawable);
                if let Some(skin) = part.skin {
                    entity.add(RestScale(body.rest_scale(skin)));
                }
                if let Some(texels) = body.lightmap.filter(|_| !own.assets.mesh(part.mesh).mesh.uvs[1].is_empty()) {
                    entity.add(Lightmapped(texels));
                }
                if part.is_posed {
                    entity.add(Posed { rig, node: part.node, skin: part.skin });
                }
                match &body.weave {
                    Some(weave) => {
                        let entity =
                            self.spawn_cloth(entity.add(owner), weave, placement.clone(), own.time.unwrap_or(0.0))?;
                        self.objects.carried.push(Carried { entity, node: Some((0, 0)) });
                    }
                    None => spawn_at(self, &mut entity, part.node, (instance, offset)),
                }
            }
        }
        for (node, lamp) in &body.lamps {
            spawn_at(
                self,
                entity.add(lamp.tinted(own.tint)).add(LampTint(own.tint)).add(prefab.lamp_name(Some(*node))),
                *node,
                UNINSTANCED,
            );
        }
        for (node, it) in body.model.nodes.iter().enumerate() {
            let Some(lens) = it.lens else { continue };
            let is_default = body.camera_node == Some(node);
            entity.add(OwnCamera { place: place(node), lens, aspect: it.aspect, is_default });
            spawn_at(self, &mut entity, node, UNINSTANCED);
        }
        Ok(())
    }

    fn spawn_placed(
        &mut self,
        entity: &mut EntityBuilder,
        placement: Placement,
        own: &Heritage,
        node: Option<(u32, u32)>,
    ) {
        // What comes later counts as moving, so that lightmaps do not depend on when they are baked.
        let moves = placement.moves() || own.time.is_some();
        let (transform, is_parked) = (placement.at(self.time), moves && !placement.moves());
        if let Some(drawable) = entity.get_mut::<&mut Drawable>() {
            drawable.mirrored = transform.matrix3.determinant() < 0.0;
            drawable.set_bounds(drawable.bounds, &transform);
            if !moves {
                self.still_extents.include(drawable, &transform, false);
            }
        }
        if moves {
            entity.add(placement).add(Moves { changed_at: Moves::NEW });
        }
        if is_parked {
            entity.add(Parked);
        }
        let surface = entity.get::<&Drawable>().filter(|it| is_parked && !it.is_decal).map(|it| it.bounds);
        let entity = self.ecs.spawn(entity.add(WorldTransform(transform)).build());
        if let Some(bounds) = surface {
            self.parked.insert(entity, bounds.transformed(&transform));
        }
        self.objects.carried.push(Carried { entity, node });
    }

    fn drawable(&mut self, body: &Body, part: &Part, assets: &Assets, tint: Vec3) -> Drawable {
        self.slots += 1;
        Drawable {
            slot: self.slots - 1,
            mesh: part.mesh,
            material: part.material,
            bounds: assets.mesh(part.mesh).bounds,
            tint,
            casts_shadow: body.casts_shadow,
            mirrored: false,
            is_decal: body.is_decal,
            is_aside: false,
            deformed: body.deformed,
            range: None,
        }
    }
}
