//! Opens and closes the wipe, and reads pixels.

use glam::UVec2;

use super::Viewer;
use super::commands::reply;
use crate::app::probe;
use crate::error::{Error, Result};
use crate::render::{Contender, Inspection, Standings, WindowRenderer, WipeRequest};
use crate::settings::Assignment;

/// In the place of a value, the path tracer.
pub const TRUTH: &str = "truth";
const FIRST_COMPARISON: [&str; 3] = ["gi", "off", "rays"];

impl Viewer {
    pub(super) fn compare(&mut self, wanted: Option<[String; 3]>) -> Result<()> {
        if wanted.is_none()
            && let Some(closed) = self.wipe.take()
        {
            self.last_wipe = Some(closed);
            return Ok(());
        }
        let earlier = self.wipe.as_ref().or(self.last_wipe.as_ref());
        let contenders = match (wanted, earlier) {
            (None, Some(earlier)) => earlier.contenders.clone(),
            (wanted, _) => {
                let [key, left, right] = wanted.unwrap_or_else(|| FIRST_COMPARISON.map(String::from));
                [self.contender(&key, &left)?, self.contender(&key, &right)?]
            }
        };
        if contenders.iter().all(|it| *it == Contender::PathTracer) {
            return Err(Error::usage("give a value for one side"));
        }
        let (against_truth, split, shows_error) =
            earlier.map_or((true, 0.4, false), |it| (it.against_truth, it.split, it.shows_error));
        // The reference adds up only while nothing moves.
        self.paused |= self.wipe.is_none();
        self.fallback_wipe = Some(self.wipe.replace(WipeRequest { contenders, against_truth, split, shows_error }));
        self.standings = Standings::default();
        Ok(())
    }

    /// The final figures are also printed.
    pub fn note_standings(&mut self, standings: Option<Standings>) {
        let (was_at_rest, standings) = (self.standings.is_at_rest, standings.unwrap_or_default());
        self.standings = standings;
        let Some(wipe) = self.wipe.as_ref().filter(|_| standings.is_at_rest && !was_at_rest) else { return };
        let line = |(contender, score): (&Contender, crate::render::Score)| {
            let name = match contender {
                Contender::Value(value) => format!("{}={}", value.key(), value.value()),
                Contender::PathTracer => TRUTH.into(),
            };
            format!("{name}: {:.2} GPU ms, FLIP {:.4}", score.gpu_ms.unwrap_or(0.0), score.flip.unwrap_or(0.0))
        };
        let outcome = reply(Vec::from_iter(wipe.contenders.iter().zip(standings.scores).map(line)).join("\n"));
        self.report(outcome);
    }

    /// `place` is a pixel of the window, or with `image` a texel of that.
    pub(super) fn probe(&mut self, place: UVec2, image: Option<String>, renderer: &mut WindowRenderer) -> Result<()> {
        let (images, size) = match image {
            None => (probe::usual_images(), self.size.as_uvec2()),
            Some(name) => {
                renderer.renderer.is_image(&name)?;
                let found = renderer.images().into_iter().find(|image| image.name == name);
                (vec![Inspection::of(&name)], found.ok_or_else(|| Error::usage(format!("`{name}` is no image")))?.size)
            }
        };
        if place.cmpge(size).any() {
            return Err(Error::usage(format!("`{} {}` is outside {}x{}", place.x, place.y, size.x, size.y)));
        }
        let texels = renderer.probe(&images, (place.as_vec2() + 0.5) / size.as_vec2())?;
        let lines = probe::lines(&texels, self.viewport().camera, self.aspect());
        reply(Vec::from_iter(lines.iter().map(|(name, value)| format!("{name:<18}{value}"))).join("\n"))
    }

    fn contender(&self, key: &str, value: &str) -> Result<Contender> {
        if value == TRUTH {
            return Ok(Contender::PathTracer);
        }
        let assignment = Assignment::new(key, value).map_err(Error::usage)?;
        self.scene.check_assignment(&assignment).map(|()| Contender::Value(assignment))
    }
}
