//! What happens on a key, a click, a touch or the timeline.

use serde::Deserialize;

use super::time::{Period, Seconds};
use super::{Assignments, Entity, Name};
use crate::asset::checked::{Positive, Vector, Within};
use crate::names::unknown_name;

/// The letters that the window leaves to scenes, the digits, and three keys with names.
const KEYS: &str = "Space Enter Tab 0 1 2 3 4 5 6 7 8 9 B C G H I J K L M N O T U V X Y Z";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub on: Vec<Trigger>,
    #[serde(rename = "do")]
    pub effect: Effect,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trigger {
    Key(Key),
    Click,
    /// The walker begins to touch a body of this name.
    Touch(Name),
    Time {
        at: Seconds,
        every: Option<Period>,
        until: Option<Seconds>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    Set(Assignments),
    /// The next of these each time.
    Cycle(Vec<Assignments>),
    Spawn(Box<Entity>),
    /// Spawns it standing on a surface.
    Stamp(Box<Entity>),
    /// Spawns it at the camera, and throws its dynamic bodies.
    Shoot {
        entity: Box<Entity>,
        speed: Within<0, 400>,
        /// The point of the view that it goes through when there is no click, rightwards and up.
        #[serde(default)]
        aim: (Within<-1, 1>, Within<-1, 1>),
    },
    /// Shakes the view. The angle falls by a factor of e in `seconds`.
    Shake {
        degrees: Within<0, 45>,
        seconds: Positive,
    },
    Play {
        clip: Name,
        entity: Option<Name>,
        fade: Option<Seconds>,
    },
    /// The first entity of that name.
    Select(Name),
    /// Carries the selection to the surface below a point.
    Drag {
        over: Vector,
        #[serde(default)]
        seconds: Within<0, 10>,
    },
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Key(pub String);

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known = KEYS.split(' ').find(|key| key.eq_ignore_ascii_case(&name));
        known.map(|key| Self(key.into())).ok_or_else(|| unknown_name("key", &name, KEYS.split(' ')))
    }
}
