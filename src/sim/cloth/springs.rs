//! What holds a cloth together. Each constraint moves positions directly, so none can overshoot and blow up.

use glam::Vec3A;

use super::Weave;

/// At full stiffness, no node gets farther from its nearest pin than this share beyond its distance at rest.
const TETHER_SLACK: f32 = 0.02;

/// The share of a kink that a substep takes out at `bend: 1`. More would shrink the cloth.
const STIFFEST_BEND: f32 = 0.2;

struct Spring {
    ends: [usize; 2],
    length: f32,
    /// How much of the error each end takes out.
    shares: [f32; 2],
}

/// Carries weight straight to a pin, which one pass over the springs cannot (Kim, Chentanez and Müller, "Long Range
/// Attachments", 2012).
struct Tether {
    node: usize,
    pin: usize,
    length: f32,
}

pub struct Springs {
    springs: Vec<Spring>,
    /// Three nodes in a line, none of them pinned.
    hinges: Vec<[usize; 3]>,
    bend: f32,
    tethers: Vec<Tether>,
}

impl Springs {
    pub fn new(weave: &Weave, rest: &[Vec3A]) -> Self {
        let (columns, count) = (weave.columns, weave.count());
        let mut springs = Vec::new();
        // The offsets of a spring's ends from a cell's first node. The stiff ones come last, and so end nearest right.
        let (diagonal, straight) = (weave.shear, weave.stiffness);
        let kinds = [(0, columns + 1, diagonal), (1, columns, diagonal), (0, 1, straight), (0, columns, straight)];
        for (from, to, stiffness) in kinds {
            // Even ones, then odd ones: springs in a row share no node, so the processor can overlap them.
            for parity in [0, 1] {
                let is_in_grid = |node: &usize| {
                    node + to < count && (to == columns && from == 0 || !(node + 1).is_multiple_of(columns))
                };
                let is_due = |node: &usize| (if to == 1 { node % columns } else { node / columns }) % 2 == parity;
                springs.extend((0..count).filter(is_in_grid).filter(is_due).map(|node| {
                    let ends = [node + from, node + to];
                    let free = ends.map(|end| f32::from(!weave.is_pinned(end)));
                    let shares = free.map(|own| stiffness * own / (free[0] + free[1]).max(1.0));
                    Spring { ends, length: rest[ends[0]].distance(rest[ends[1]]), shares }
                }));
            }
        }
        let hinges_at = |node: usize| {
            let [left, right, up, down] = weave.neighbours(node);
            [[left, node, right], [up, node, down]]
        };
        let is_free = |&[a, b, c]: &[usize; 3]| a != b && b != c && ![a, b, c].iter().any(|&it| weave.is_pinned(it));
        let in_thirds = (0..3).flat_map(|first| (first..count).step_by(3));
        let hinges = in_thirds.flat_map(hinges_at).filter(|hinge| weave.bend > 0.0 && is_free(hinge)).collect();
        let tether = |node: usize| {
            let distances = weave.pins.iter().map(|&pin| (rest[pin].distance(rest[node]), pin));
            let (distance, pin) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Tether { node, pin, length: distance * (1.0 + TETHER_SLACK / weave.stiffness.max(TETHER_SLACK)) })
        };
        let tethers = (0..count).filter(|&node| !weave.is_pinned(node)).filter_map(tether).collect();
        Self { springs, hinges, bend: weave.bend * STIFFEST_BEND, tethers }
    }

    /// One pass over all of them.
    pub fn relax(&self, positions: &mut [Vec3A]) {
        for &[first, middle, last] in &self.hinges {
            let pull = (positions[first] + positions[last] - 2.0 * positions[middle]) * (self.bend / 6.0);
            positions[first] -= pull;
            positions[middle] += 2.0 * pull;
            positions[last] -= pull;
        }
        for &Tether { node, pin, length } in &self.tethers {
            let offset = positions[node] - positions[pin];
            if offset.length_squared() > length * length {
                positions[node] = positions[pin] + offset * (length / offset.length());
            }
        }
        for &Spring { ends: [a, b], length, shares } in &self.springs {
            let offset = positions[b] - positions[a];
            let error = offset * (1.0 - length / offset.length().max(1e-9));
            positions[a] += error * shares[0];
            positions[b] -= error * shares[1];
        }
    }
}
