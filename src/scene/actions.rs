//! Runs a scene's actions, and its timeline until the user takes over.

use glam::{Affine3A, Vec3};

use super::blueprint::Blueprint;
use super::file::{Name, Trigger};
use super::prefab::Prefab;
use super::stage::Stage;
use crate::asset::AssetError;
use crate::settings::Assignment;

pub struct Action {
    pub triggers: Vec<Trigger>,
    pub effect: Effect,
}

pub enum Effect {
    /// Applies the next of these each time.
    Cycle(Vec<Vec<Assignment>>),
    Spawn(Box<Prefab>),
    Play {
        clip: Name,
        entity: Option<Name>,
        fade: Option<f32>,
    },
}

pub struct Event {
    pub action: usize,
    pub time: f64,
    /// Where a click hit.
    pub place: Option<Vec3>,
    pub default_fade: f32,
}

struct Cue {
    action: usize,
    time: f64,
    period: Option<f64>,
}

pub struct Director {
    /// The scene's settings, as its actions have left them.
    pub assignments: Vec<Assignment>,
    cues: Vec<Cue>,
    times_performed: Vec<usize>,
}

impl Director {
    pub fn new(blueprint: &Blueprint) -> Self {
        let mut cues = Vec::new();
        for (action, Action { triggers, .. }) in blueprint.actions.iter().enumerate() {
            cues.extend(triggers.iter().filter_map(|trigger| match trigger {
                Trigger::Time { at, every } => {
                    Some(Cue { action, time: at.0.into(), period: every.map(|it| it.0.into()) })
                }
                _ => None,
            }));
        }
        Self { assignments: blueprint.settings.clone(), cues, times_performed: vec![0; blueprint.actions.len()] }
    }

    /// Takes the earliest action that is due by `time`, with its moment.
    pub fn next_due(&mut self, time: f64) -> Option<(usize, f64)> {
        let cue = self.cues.iter_mut().filter(|cue| cue.time <= time).min_by(|a, b| a.time.total_cmp(&b.time))?;
        let due = (cue.action, cue.time);
        cue.time += cue.period.unwrap_or(f64::INFINITY);
        Some(due)
    }

    pub fn stop_timeline(&mut self) {
        self.cues.clear();
    }

    pub fn perform(&mut self, blueprint: &Blueprint, stage: &mut Stage, event: &Event) -> Result<(), AssetError> {
        let turn = self.times_performed[event.action];
        self.times_performed[event.action] += 1;
        match &blueprint.actions[event.action].effect {
            Effect::Cycle(steps) => {
                for assignment in steps.get(turn % steps.len().max(1)).into_iter().flatten() {
                    self.assignments.retain(|earlier| earlier.key() != assignment.key());
                    self.assignments.push(assignment.clone());
                }
            }
            Effect::Spawn(prefab) => {
                stage.spawn(
                    blueprint,
                    prefab,
                    Affine3A::from_translation(event.place.unwrap_or_default()),
                    Some(event.time),
                )?;
            }
            Effect::Play { clip, entity, fade } => {
                let entity = entity.as_ref().map(|name| &*name.text);
                stage.play(&clip.text, entity, event.time, fade.unwrap_or(event.default_fade));
            }
        }
        Ok(())
    }
}
