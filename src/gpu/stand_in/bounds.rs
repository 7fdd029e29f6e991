//! Finds the lines of shaders that have used an index out of bounds, which a software driver forgives.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use crate::glsl::Spirv;
use crate::gpu::{Buffer, Device, GpuError, MemoryLocation, Result};

/// Far more than have an index in all shaders.
const MOST_LINES: usize = 1 << 14;

pub struct Bounds {
    /// A word for each line, which shaders set.
    faults: Buffer,
    numbers: HashMap<String, u32>,
    reported: Vec<u32>,
}

impl Bounds {
    pub fn new(device: &Rc<Device>) -> Result<Self> {
        if !device.has_ray_queries() {
            let cause = "the stand-in `bounds` needs a device with ray queries, for their buffer addresses";
            return Err(GpuError::Unsupported(cause.into()));
        }
        let faults = Buffer::new(device, "bounds", 4 * MOST_LINES as u64, MemoryLocation::GpuToCpu)?;
        faults.write(0, &vec![0; 4 * MOST_LINES]);
        Ok(Self { faults, numbers: HashMap::new(), reported: Vec::new() })
    }

    pub fn with_checks(&mut self, spirv: Spirv) -> Spirv {
        let mut number = |line| {
            let next = self.numbers.len() + 1;
            *self.numbers.entry(line).or_insert(next.min(MOST_LINES - 1) as u32)
        };
        spirv.iter().map(|module| shader_compiler::with_checks(module, self.faults.address(), &mut number)).collect()
    }

    /// Each line counts once, as a validation error.
    pub fn report(&mut self) {
        let faults = self.faults.read();
        for (line, number) in &self.numbers {
            if faults[4 * *number as usize] != 0 && !self.reported.contains(number) {
                tracing::error!("{line}: an index is out of bounds");
                self.faults.handle.device.instance.validation_errors().fetch_add(1, Relaxed);
                self.reported.push(*number);
            }
        }
    }
}
