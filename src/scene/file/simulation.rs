//! Rigid bodies, cloth and walking. `docs/simulation.md` describes them.

use serde::Deserialize;

use crate::asset::checked::{Fraction, NotNegative, Positive, Vector, Within};
use crate::sim::BodyKind;

const MAX_NODES_ALONG_A_SIDE: i64 = 256;

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RigidBody {
    pub kind: BodyKind,
    pub collider: Collider,
    pub friction: Within<0, 10>,
    pub restitution: Fraction,
    pub mass: Option<Mass>,
    /// These two are in the world's axes. The spin is in degrees per second.
    pub velocity: Vector,
    pub spin: Vector,
    /// Linear and angular, per second.
    pub damping: (Within<0, 100>, Within<0, 100>),
}

impl Default for RigidBody {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            collider: Collider::Auto,
            friction: Within(0.6),
            restitution: Within(0.0),
            mass: None,
            velocity: Vector::default(),
            spin: Vector::default(),
            damping: (Within(0.0), Within(0.1)),
        }
    }
}

/// Sizes are checked when the entity's scale is known.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Collider {
    Auto,
    Hull,
    Mesh,
    Box { size: (NotNegative, NotNegative, NotNegative) },
    Sphere { radius: NotNegative },
    Capsule { radius: NotNegative, height: NotNegative },
    Cylinder { radius: NotNegative, height: NotNegative },
}

/// In kilograms.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub struct Mass(pub f32);

impl TryFrom<f32> for Mass {
    type Error = String;

    fn try_from(mass: f32) -> Result<Self, String> {
        let inside = (0.001..=1e7).contains(&mass);
        inside
            .then_some(Self(mass))
            .ok_or_else(|| format!("the `mass` `{mass}` is outside the range 0.001 to 10000000"))
    }
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cloth {
    /// These two are along X and Z.
    pub size: (Positive, Positive),
    pub nodes: (Nodes, Nodes),
    pub pins: Vec<Pin>,
    pub mass: Option<Mass>,
    pub stiffness: Fraction,
    pub shear: Fraction,
    pub bend: Fraction,
    pub friction: Within<0, 10>,
    pub thickness: Option<Within<0, 10>>,
    pub wind: (WindSpeed, WindSpeed, WindSpeed),
    pub gusts: Within<0, 2>,
}

type WindSpeed = Within<-100, 100>;

impl Default for Cloth {
    fn default() -> Self {
        Self {
            size: (Positive(1.0), Positive(1.0)),
            nodes: (Nodes(32), Nodes(32)),
            pins: Vec::new(),
            mass: None,
            stiffness: Within(1.0),
            shear: Within(0.1),
            bend: Within(0.1),
            friction: Within(0.4),
            thickness: None,
            wind: Default::default(),
            gusts: Within(0.5),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Nodes(pub usize);

impl TryFrom<i64> for Nodes {
    type Error = String;

    fn try_from(count: i64) -> Result<Self, String> {
        let refusal = || format!("`{count}` `nodes` along a side is outside the range 2 to {MAX_NODES_ALONG_A_SIDE}");
        (2..=MAX_NODES_ALONG_A_SIDE).contains(&count).then_some(Self(count as usize)).ok_or_else(refusal)
    }
}

/// Columns count along +X and rows along +Z, from 0.
#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Pin {
    Node(usize, usize),
    Column(usize),
    Row(usize),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Walk {
    pub radius: Within<0, 10>,
    pub height: Within<0, 100>,
    pub speed: Within<0, 100>,
    pub step: Within<0, 10>,
    pub slope: Within<0, 70>,
    pub jump: Within<0, 100>,
    /// Until the user takes over, it walks along the camera's path.
    pub follows_path: bool,
}

impl Default for Walk {
    fn default() -> Self {
        Self {
            radius: Within(0.3),
            height: Within(1.8),
            speed: Within(3.5),
            step: Within(0.35),
            slope: Within(45.0),
            jump: Within(0.9),
            follows_path: false,
        }
    }
}
