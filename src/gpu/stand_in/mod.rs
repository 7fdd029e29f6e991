//! Makes a forgiving driver show the faults that a real GPU would. `ASHLIGHT_STAND_IN` lists which ways.

mod bounds;
mod profile;
mod registers;

use super::{GpuError, Result};
pub use bounds::Bounds;
pub use profile::Profile;
pub use registers::print_registers;

const VARIABLE: &str = "ASHLIGHT_STAND_IN";

#[derive(Clone, Copy, Default)]
pub struct StandIns {
    /// Each pipeline is also compiled by RADV's null device.
    pub amd: bool,
    pub bounds: bool,
    /// Whatever has undefined content gets NaN, or all bits set.
    pub poison: bool,
    pub profile: Option<&'static Profile>,
}

impl StandIns {
    pub fn from_environment() -> Result<Self> {
        let (list, mut all) = (std::env::var(VARIABLE).unwrap_or_default(), Self::default());
        for name in list.split_terminator(',') {
            match (name, profile::ALL.iter().find(|profile| profile.name == name)) {
                ("amd", _) => all.amd = true,
                ("bounds", _) => all.bounds = true,
                ("poison", _) => all.poison = true,
                (_, Some(profile)) => all.profile = Some(profile),
                _ => {
                    let names = "amd, apple, bounds, intel, minimal and poison";
                    return Err(GpuError::Unsupported(format!("{VARIABLE} has `{name}`; there are {names}")));
                }
            }
        }
        Ok(all)
    }
}
