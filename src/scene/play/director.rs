//! Runs a scene's actions, and its timeline until the user takes over.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use ordered_float::OrderedFloat;

use super::dragging::Glide;
use crate::asset::AssetError;
use crate::asset::checked::as_written;
use crate::scene::description::SceneDescription;
use crate::scene::file::Trigger;
use crate::scene::parts::{Action, Address, Effect, facing, hash, random};
use crate::scene::world::{Arrival, Hit, World};
use crate::settings::Assignment;

/// In seconds. A frame's time may fall this far short of a cue's by rounding.
const TIME_TOLERANCE: f64 = 2e-9;

pub struct Event {
    pub action: usize,
    pub time: f64,
    /// Where a click hit, or the walker touched.
    pub place: Option<Hit>,
    /// The origin and direction of a shot.
    pub ray: Option<(Vec3, Vec3)>,
    pub default_fade: f32,
    pub is_by_hand: bool,
}

/// What a key or a click did that lasts.
pub enum UserEdit {
    Placed { action: usize, origin: Affine3A, arrival: u32 },
    Played { action: usize, time: f64 },
}

struct Cue {
    action: usize,
    start: f64,
    period: Option<f64>,
    end: f64,
    times_fired: u64,
}

impl Cue {
    /// In whole nanoseconds, so that three periods of 0.1 end at 0.3.
    fn next_time(&self) -> f64 {
        let waited = if self.times_fired == 0 { 0.0 } else { self.period.unwrap_or(f64::INFINITY) };
        ((self.start + waited * self.times_fired as f64) * 1e9).round() / 1e9
    }

    fn is_due(&self, time: f64) -> bool {
        self.next_time() <= time.min(self.end) + TIME_TOLERANCE
    }
}

/// A shake of the view that dies away.
#[derive(Default)]
pub struct Jolt {
    time: f64,
    degrees: f32,
    /// Per second.
    decay: f32,
}

impl Jolt {
    pub fn degrees_at(&self, time: f64) -> f32 {
        self.degrees * (-self.decay * (time - self.time).max(0.0) as f32).exp()
    }
}

pub struct Director {
    /// The scene's settings, as its actions have left them.
    pub assignments: Vec<Assignment>,
    pub jolt: Jolt,
    pub glide: Option<Glide>,
    pub user_edits: Vec<UserEdit>,
    /// When the user took over from the timeline.
    pub stopped_at: Option<f64>,
    /// By their next times, and then by their order in the file.
    cues: BTreeMap<(OrderedFloat<f64>, usize), Cue>,
    times_performed: Vec<usize>,
}

impl Director {
    pub fn new(description: &SceneDescription) -> Self {
        let mut cues = Vec::new();
        for (action, Action { triggers, .. }) in description.actions.iter().enumerate() {
            cues.extend(triggers.iter().filter_map(|trigger| match trigger {
                Trigger::Time { at, every, until } => {
                    let end = until.map_or(f64::INFINITY, |until| as_written(until.0));
                    let (start, period) = (as_written(at.0), every.map(|it| as_written(it.0)));
                    Some(Cue { action, start, period, end, times_fired: 0 })
                }
                _ => None,
            }));
        }
        let mut director = Self {
            assignments: description.settings.clone(),
            jolt: Jolt::default(),
            glide: None,
            user_edits: Vec::new(),
            stopped_at: None,
            cues: BTreeMap::new(),
            times_performed: vec![0; description.actions.len()],
        };
        cues.into_iter().enumerate().for_each(|(order, cue)| director.schedule(order, cue));
        director
    }

    /// Drops a cue that is past its end, which would hold up those behind it.
    fn schedule(&mut self, order: usize, cue: Cue) {
        if cue.is_due(f64::MAX) {
            self.cues.insert((OrderedFloat(cue.next_time()), order), cue);
        }
    }

    /// Takes the earliest action that is due by `time`, with its moment.
    pub fn next_due(&mut self, time: f64) -> Option<(usize, f64)> {
        let ((moment, order), cue) = self.cues.first_entry().filter(|first| first.get().is_due(time))?.remove_entry();
        self.schedule(order, Cue { times_fired: cue.times_fired + 1, ..cue });
        Some((cue.action, moment.0.min(time)))
    }

    /// Each action that will be due by `time`, with its first moment and how often.
    pub fn forecast(&self, time: f64) -> impl Iterator<Item = (usize, f64, u64)> {
        self.cues.values().take_while(move |cue| cue.is_due(time)).map(move |cue| {
            let span = time.min(cue.end) + TIME_TOLERANCE - cue.next_time();
            (cue.action, cue.next_time(), 1 + cue.period.map_or(0.0, |period| span / period) as u64)
        })
    }

    /// From 0 up to 1, and different each time that the action is performed.
    pub fn random(&self, action: usize, stream: u32) -> f32 {
        random(hash(action as u32) ^ self.times_performed[action] as u32, stream)
    }

    pub fn stop_timeline(&mut self, time: f64) {
        self.cues.clear();
        self.stopped_at.get_or_insert(time);
    }

    /// In a world that has been built again and has reached the moment when the user took over.
    pub fn take_over_from(
        &mut self,
        earlier: Self,
        description: &SceneDescription,
        (old, world): (&World, &mut World),
    ) -> Result<(), AssetError> {
        self.stop_timeline(world.time);
        (self.assignments, self.times_performed) = (earlier.assignments, earlier.times_performed);
        for mut edit in earlier.user_edits {
            match &mut edit {
                UserEdit::Placed { action, origin, arrival } => {
                    let own = old.objects.adjustments.iter().filter(|(address, _)| address.arrival == *arrival);
                    let new = world.objects.arrivals + 1;
                    world
                        .objects
                        .adjustments
                        .extend(own.map(|(&address, &it)| (Address { arrival: new, ..address }, it)));
                    let prefab = description.actions[*action].effect.prefab().expect("it has placed one");
                    world.spawn(
                        description,
                        prefab,
                        Arrival { origin: *origin, velocity: Vec3::ZERO, time: Some(world.time) },
                    )?;
                    *arrival = new;
                }
                UserEdit::Played { action, time } => {
                    if let Effect::Play { clip, entity, .. } = &description.actions[*action].effect {
                        world.play(&clip.text, entity.as_ref().map(|name| &*name.text), *time, 0.0);
                    }
                }
            }
            self.user_edits.push(edit);
        }
        Ok(())
    }

    /// Leaves selecting and dragging to the user. The rest of the timeline goes on.
    pub fn stop_picking(&mut self, description: &SceneDescription, world: &mut World) {
        self.cues.retain(|_, cue| !description.actions[cue.action].effect.is_picking());
        self.land(world);
    }

    fn land(&mut self, world: &mut World) {
        self.glide.take().into_iter().for_each(|glide| glide.land(world));
    }

    pub fn perform(
        &mut self,
        description: &SceneDescription,
        world: &mut World,
        event: &Event,
    ) -> Result<(), AssetError> {
        let turn = self.times_performed[event.action];
        self.times_performed[event.action] += 1;
        let arrival = |origin| Arrival { origin, velocity: Vec3::ZERO, time: Some(event.time) };
        let placed = |origin, world: &World| {
            event.is_by_hand.then_some(UserEdit::Placed {
                action: event.action,
                origin,
                arrival: world.objects.arrivals,
            })
        };
        match &description.actions[event.action].effect {
            Effect::Cycle(steps) => {
                for assignment in steps.get(turn % steps.len().max(1)).into_iter().flatten() {
                    self.assignments.retain(|earlier| earlier.key() != assignment.key());
                    self.assignments.push(assignment.clone());
                }
            }
            Effect::Spawn(prefab) => {
                let origin = Affine3A::from_translation(event.place.map_or(Vec3::ZERO, |hit| hit.point));
                world.spawn(description, prefab, arrival(origin))?;
                self.user_edits.extend(placed(origin, world));
            }
            Effect::Stamp(prefab) => {
                if let Some(Hit { point, normal }) = event.place {
                    let turn = Quat::from_rotation_y(TAU * self.random(event.action, 2));
                    let origin =
                        Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, normal) * turn, point);
                    world.spawn(description, prefab, arrival(origin))?;
                    self.user_edits.extend(placed(origin, world));
                }
            }
            Effect::Shoot { prefab, speed, .. } => {
                if let Some((start, direction)) = event.ray {
                    let origin = Affine3A::from_rotation_translation(facing(direction), start);
                    world.spawn(description, prefab, Arrival { velocity: direction * speed, ..arrival(origin) })?;
                }
            }
            &Effect::Shake { degrees, seconds } => {
                let degrees = degrees.max(self.jolt.degrees_at(event.time));
                self.jolt = Jolt { time: event.time, degrees, decay: seconds.recip() };
            }
            Effect::Play { clip, entity, fade } => {
                let entity = entity.as_ref().map(|name| &*name.text);
                world.play(&clip.text, entity, event.time, fade.unwrap_or(event.default_fade));
                self.user_edits
                    .extend(event.is_by_hand.then_some(UserEdit::Played { action: event.action, time: event.time }));
            }
            &Effect::Select { entity, .. } => world.select_first_of(entity),
            &Effect::Drag { over, seconds } => {
                self.land(world);
                self.glide = Glide::start(description, world, over, event.time, seconds)?;
            }
        }
        Ok(())
    }
}
