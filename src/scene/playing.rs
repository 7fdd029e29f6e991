//! Moves a scene through time: its timeline, the simulation's steps, and what the user does in between.

use glam::{Vec2, Vec3};

use super::Scene;
use super::file::Trigger;
use super::opening::choice_of;
use super::parts::Effect;
use super::play::{Director, Event, Glide};
use super::world::{Hit, World, raycast};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::sim::{Stride, Touch};
use crate::waiting::{self, Wait};

/// Of the view through which the timeline aims, so that the image's size changes nothing.
const AIMING_ASPECT: f32 = 16.0 / 9.0;

/// Each searches the geometry around its goal.
const MOST_DRAGS_AT_ONCE: u64 = 2000;

/// What set an action off.
#[derive(Clone, Copy)]
enum Cause {
    Timeline,
    Key,
    Click { ray: (Vec3, Vec3), hit: Option<Hit> },
    Touch(Hit),
}

impl Scene {
    /// Puts everything where it is at `time`. Going back starts the scene again.
    pub(crate) fn seek(&mut self, time: f64) -> Result<()> {
        // Only actions have to be played before it is known what is chosen.
        if self.has_timeline() {
            self.play_until(time)?;
        }
        let assignments = self.director.assignments.clone();
        let is_new = self.follow_choice()?;
        if is_new || !self.has_timeline() {
            self.play_until(time)?;
        }
        if is_new && self.has_timeline() {
            // The action that chose may have been on a key.
            self.director.assignments = assignments;
            self.refresh_settings()?;
        }
        self.world.animate_materials(&mut self.description.assets);
        Ok(())
    }

    /// Reads the files again if the settings choose another scene or variant of them, and returns whether it has.
    fn follow_choice(&mut self) -> Result<bool> {
        let mut settings = Settings::default();
        let all = self.director.assignments.iter().chain(&self.overrides);
        all.filter(|it| it.key().starts_with("file.")).for_each(|it| it.apply(&mut settings));
        let choice = choice_of(&settings);
        let Some(mut opening) = self.opening.clone().filter(|it| it.access.choice != choice) else { return Ok(false) };
        self.description.check_choice(&choice).map_err(Error::usage)?;
        opening.access.choice = choice;
        let mut chosen = waiting::aside(&format!("Loading {}", self.name), || Self::load(opening))?;
        chosen.added_effects = self.added_effects.clone();
        chosen.take_over_from(self, AIMING_ASPECT);
        *self = chosen;
        Ok(true)
    }

    /// Returns those that it had.
    fn start_again(&mut self, time: f64) -> Result<(World, Director)> {
        let (mut world, mut director) = (World::new(&self.description)?, Director::new(&self.description));
        self.keep_picks(&mut world, &mut director);
        self.check_seek(&world, &director, time)?;
        self.must_restart = false;
        Ok((std::mem::replace(&mut self.world, world), std::mem::replace(&mut self.director, director)))
    }

    /// After an edit that the world cannot follow. What keys and clicks have set, placed and played comes back.
    fn rebuild(&mut self, time: f64) -> Result<()> {
        let (world, director) = self.start_again(time)?;
        let Some(stopped_at) = director.stopped_at else { return Ok(()) };
        self.play_until(stopped_at.min(time))?;
        self.director.take_over_from(director, &self.description, (&world, &mut self.world))?;
        Ok(())
    }

    fn play_until(&mut self, time: f64) -> Result<()> {
        if self.must_restart {
            self.rebuild(time)?;
        }
        if time < self.world.time {
            self.start_again(time)?;
        } else {
            self.check_seek(&self.world, &self.director, time)?;
        }
        self.refresh_settings()?;
        while let Some((action, moment)) = self.director.next_due(time) {
            self.advance(moment)?;
            self.perform(action, moment, Cause::Timeline)?;
        }
        self.advance(time)?;
        self.world.follow_adjustments(&self.description);
        self.world.update(time, &self.description.assets);
        Ok(())
    }

    /// The same scene from its files again, for settings that this one cannot take turns with. A lone level has none.
    pub(crate) fn twin(&self) -> Result<Option<Self>> {
        let Some(opening) = self.opening.clone() else { return Ok(None) };
        let twin = waiting::aside(&format!("Loading {}", self.name), || Self::load(opening))?;
        Ok(Some(Self { added_effects: self.added_effects.clone(), ..twin }))
    }

    /// Runs the actions on the key `name`.
    pub(crate) fn press(&mut self, name: &str) -> Result<()> {
        self.react(|trigger| matches!(trigger, Trigger::Key(key) if key.0.eq_ignore_ascii_case(name)), Cause::Key)
    }

    /// Runs the click actions at what lies under `point`, which runs from -1 to 1, rightwards and down.
    pub(crate) fn click(&mut self, point: Vec2, aspect: f32) -> Result<()> {
        let ray = self.camera(aspect).ray(point, aspect);
        let hit = raycast::nearest_hit(&self.world, self.assets(), ray.0, ray.1);
        self.react(|trigger| matches!(trigger, Trigger::Click), Cause::Click { ray, hit })
    }

    /// Whether reaching a time takes steps.
    pub(crate) fn simulates(&self) -> bool {
        let mut loads = self.description.actions.iter().map(|action| action.load).chain([self.world.physics.load]);
        self.description.route.is_some() || loads.any(|load| load.needs_steps())
    }

    pub(crate) fn has_click_actions(&self) -> bool {
        !self.actions_on(|trigger| matches!(trigger, Trigger::Click)).is_empty()
    }

    pub(crate) fn can_walk(&self) -> bool {
        self.description.gait.is_some()
    }

    /// Under the user's command.
    pub(crate) fn is_walking(&self) -> bool {
        self.world.walker_eye().is_some_and(|(_, follows_route)| !follows_route)
    }

    /// Tells the walker what to do from now on. The first call sets it down where the camera is, which it then carries.
    pub(crate) fn walk(&mut self, stride: Stride, aspect: f32) {
        if let Some(gait) = self.description.gait {
            let camera = *self.camera.insert(self.camera(aspect));
            self.world.walk(gait, camera.eye, stride);
        }
    }

    /// Leaves the camera where the walker was.
    pub(crate) fn stop_walking(&mut self, aspect: f32) {
        if self.world.walker_eye().is_some() {
            let camera = self.camera(aspect);
            self.world.stop_walking();
            self.steer(camera);
        }
    }

    /// Takes the walker from the user. One that has a route sets out on it again.
    pub(crate) fn release_walker(&mut self) {
        self.world.stop_walking();
        self.world.start_route(&self.description);
    }

    /// Refuses, before any step is taken, a seek that would take minutes.
    fn check_seek(&self, world: &World, director: &Director, time: f64) -> Result<()> {
        let needs_steps = world.physics.load.needs_steps() || world.walker_eye().is_some();
        let (mut load, mut start) = (world.physics.load, if needs_steps { world.time } else { time });
        for (action, first, count) in director.forecast(time) {
            if count > MOST_DRAGS_AT_ONCE && matches!(self.description.actions[action].effect, Effect::Drag { .. }) {
                return Err(Error::usage(format!(
                    "the time `{time}` takes {count} drags to reach; the limit is {MOST_DRAGS_AT_ONCE} at once"
                )));
            }
            let added = self.description.actions[action].load;
            load = load.plus(added, count);
            start = if added.needs_steps() { start.min(first) } else { start };
        }
        let (span, limit) = (time - start, load.longest_seek());
        if span > limit {
            return Err(Error::usage(format!(
                "the time `{time}` takes {span:.1} seconds of simulation to reach; this scene's limit is {limit} at once"
            )));
        }
        Ok(())
    }

    /// A drag's steps come between the simulation's, whenever frames are drawn.
    fn advance(&mut self, time: f64) -> Result<()> {
        while let Some(moment) = self.director.glide.as_ref().map(Glide::next_moment).filter(|moment| *moment <= time) {
            self.simulate(moment)?;
            self.director.glide = self.director.glide.take().and_then(|glide| glide.step(&mut self.world));
        }
        self.simulate(time)
    }

    fn simulate(&mut self, time: f64) -> Result<()> {
        let (start, mut progress) = (self.world.time, None);
        while let Some(events) = self.world.step_towards(time) {
            if time - start >= 1.0 {
                let progress = progress.get_or_insert_with(|| Progress::new("simulated second", (time - start) as u32));
                progress.reach((events.time - start) as u32);
                waiting::report(Wait::Work(
                    "Simulating",
                    Some([events.time - start, time - start].map(|it| it as usize)),
                ));
            }
            for Touch { name, point, normal } in events.touches {
                let is_meant = |trigger: &Trigger| matches!(trigger, Trigger::Touch(it) if *it.text == *name);
                for action in self.actions_on(is_meant) {
                    self.perform(action, events.time, Cause::Touch(Hit { point, normal }))?;
                }
            }
        }
        Ok(())
    }

    fn actions_on(&self, matches: impl Fn(&Trigger) -> bool) -> Vec<usize> {
        let actions = &self.description.actions;
        (0..actions.len()).filter(|&action| actions[action].triggers.iter().any(&matches)).collect()
    }

    fn react(&mut self, matches: impl Fn(&Trigger) -> bool, cause: Cause) -> Result<()> {
        for action in self.actions_on(matches) {
            let is_shot = matches!(self.description.actions[action].effect, Effect::Shoot { .. });
            if is_shot || !matches!(cause, Cause::Click { hit: None, .. }) {
                self.director.stop_timeline(self.world.time);
                self.perform(action, self.world.time, cause)?;
            }
        }
        Ok(())
    }

    fn perform(&mut self, action: usize, time: f64, cause: Cause) -> Result<()> {
        self.world.time = time;
        let (place, ray) = match (&self.description.actions[action].effect, cause) {
            (_, Cause::Click { ray, hit }) => (hit, Some(ray)),
            (Effect::Shoot { aim, .. }, Cause::Timeline) => {
                (None, Some(self.scripted_camera(AIMING_ASPECT).ray(*aim, AIMING_ASPECT)))
            }
            (Effect::Shoot { aim, .. }, _) => (None, Some(self.camera(AIMING_ASPECT).ray(*aim, AIMING_ASPECT))),
            (_, Cause::Touch(hit)) => (Some(hit), None),
            (Effect::Stamp(_), _) => (self.hit_at_random(action, time), None),
            _ => (None, None),
        };
        let is_by_hand = matches!(cause, Cause::Key | Cause::Click { .. });
        let event = Event { action, time, place, ray, default_fade: self.settings.animation_fade, is_by_hand };
        let assignments = self.director.assignments.clone();
        self.director.perform(&self.description, &mut self.world, &event)?;
        // A setting that cannot be used must not fail every later frame too.
        self.refresh_settings().inspect_err(|_| self.director.assignments = assignments)
    }

    /// What a seeded ray through the middle of the scene's own view hits.
    fn hit_at_random(&mut self, action: usize, time: f64) -> Option<Hit> {
        self.world.update_for_rays(time, &self.description.assets);
        let point = Vec2::from([0, 1].map(|stream| self.director.random(action, stream) - 0.5));
        let (origin, direction) = self.scripted_camera(AIMING_ASPECT).ray(point, AIMING_ASPECT);
        raycast::nearest_hit(&self.world, self.assets(), origin, direction)
    }
}
