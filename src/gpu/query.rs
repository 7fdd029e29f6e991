use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};

pub struct QueryPool {
    pub count: u32,
    pub(super) handle: Owned<vk::QueryPool>,
}

impl QueryPool {
    pub fn new(device: &Rc<Device>, name: &str, kind: vk::QueryType, count: u32) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count);
        // SAFETY: timestamps and occlusion queries need no feature.
        let raw = unsafe { device.raw.create_query_pool(&info, None) }?;
        Ok(Self { count, handle: Owned::new(device, name, raw) })
    }

    /// The milliseconds within each of the first `pairs` pairs of timestamps, once their commands have finished.
    pub fn intervals(&self, pairs: usize) -> Result<Vec<f64>> {
        let device = &self.handle.device;
        let mut ticks = vec![0u64; 2 * pairs];
        if pairs > 0 {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: the caller wrote that many timestamps.
            unsafe { device.raw.get_query_pool_results(self.handle.raw, 0, &mut ticks, flags) }?;
        }
        let valid = u64::MAX >> (64 - device.adapter.timestamp_bits);
        let tick_ms = f64::from(device.limits().timestamp_period) * 1e-6;
        Ok(ticks.chunks(2).map(|pair| (pair[1].wrapping_sub(pair[0]) & valid) as f64 * tick_ms).collect())
    }
}
