//! Draws a curve through the points of a profile, and turns it about the Y axis.

use glam::{Vec2, vec2};
use serde::Deserialize;

use super::round::{Ring, revolve};
use crate::asset::checked::{NotNegative, Number};
use crate::asset::generate::surface::Surface;

const MOST_POINTS: usize = 256;
/// A curved span gets a ring each time it has turned by about this many radians.
const TURN_PER_RING: f32 = 0.2;

/// Points as (radius, y) that run up the outside of a solid. Neighbours are apart, and not all are on the axis.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<(NotNegative, Number)>")]
pub struct Profile(Vec<Vec2>);

impl Profile {
    pub(super) fn points(&self) -> &[Vec2] {
        &self.0
    }
}

impl TryFrom<Vec<(NotNegative, Number)>> for Profile {
    type Error = String;

    fn try_from(points: Vec<(NotNegative, Number)>) -> Result<Self, String> {
        const TINY: f32 = 1e-6;
        let mut points: Vec<Vec2> = points.iter().map(|(radius, y)| vec2(radius.0, y.0)).collect();
        points.dedup_by(|a, b| a.distance(*b) < TINY);
        if !(2..=MOST_POINTS).contains(&points.len()) {
            return Err(format!("a profile needs 2 to {MOST_POINTS} distinct points, not {}", points.len()));
        }
        if points.iter().all(|point| point.x < TINY) {
            return Err("a profile needs a point whose radius is above 0".into());
        }
        // Written from the top down, it would turn out inside out.
        let area: f32 = points.windows(2).map(|span| (span[0].x + span[1].x) * (span[1].y - span[0].y)).sum();
        if area < 0.0 {
            points.reverse();
        }
        Ok(Self(points))
    }
}

/// `points` are as in a [`Profile`]. Corners that turn by more than `crease` degrees stay sharp.
pub fn lathe(points: &[Vec2], crease: f32, segments: usize) -> Surface {
    let chords: Vec<Vec2> = points.windows(2).map(|span| span[1] - span[0]).collect();
    // The heading through each point, if it is smooth. The longer chord has more say, so long walls stay straight.
    let heading = |index: usize| {
        // An end on the axis meets its own mirror image there, which rounds the top of a dome.
        let mirrored = |chord: Vec2| (points[index].x == 0.0).then_some(chord * vec2(1.0, -1.0));
        let before = index.checked_sub(1).map(|span| chords[span]).or_else(|| mirrored(chords[0]))?;
        let after = chords.get(index).copied().or_else(|| mirrored(before))?;
        (turn(before, after) <= crease.to_radians()).then(|| (before + after).normalize())
    };

    let mut bands: Vec<Vec<Ring>> = Vec::new();
    for (index, chord) in chords.iter().enumerate() {
        let headings = [index, index + 1].map(|end| heading(end).unwrap_or(chord.normalize()));
        let rings = curve([points[index], points[index + 1]], headings);
        match bands.last_mut() {
            Some(band) if heading(index).is_some() => band.extend(rings.skip(1)),
            _ => bands.push(rings.collect()),
        }
    }
    revolve(&bands, segments)
}

/// Rings along the cubic Bézier curve that leaves `start` and reaches `end` with the given headings.
fn curve([start, end]: [Vec2; 2], [leaving, arriving]: [Vec2; 2]) -> impl Iterator<Item = Ring> {
    let chord = end - start;
    let steps = ((turn(leaving, chord) + turn(chord, arriving)) / TURN_PER_RING).round().max(1.0);
    let handle = chord.length() / 3.0;
    let (first, last) = (leaving * handle, arriving * handle);
    let middle = chord - first - last;
    (0..=steps as u32).map(move |step| {
        let t = step as f32 / steps;
        let s = 1.0 - t;
        let point = start * s + end * t + (first * s - last * t + chord * (t - s) / 3.0) * (3.0 * s * t);
        let velocity = first * (s * s) + middle * (2.0 * s * t) + last * (t * t);
        Ring { point: point.with_x(point.x.max(0.0)), normal: -velocity.normalize_or(leaving).perp() }
    })
}

fn turn(from: Vec2, to: Vec2) -> f32 {
    from.perp_dot(to).atan2(from.dot(to)).abs()
}

impl Profile {
    pub fn point_count(&self) -> usize {
        self.0.len()
    }
}
