//! Compute passes.

use super::{Access, Arguments, Barriers, Buffer, GpuError, Graph, Result, Shader, Work};

/// What every device offers in each dimension.
const MAX_GROUPS: u32 = 65_535;

impl Graph {
    /// Runs at least `threads` invocations, in whole workgroups.
    pub fn compute<S: Shader>(&mut self, name: &str, shader: S, threads: [u32; 3]) -> Result<()> {
        if self.is_rehearsing {
            return self.rehearse_pipeline(Arguments::of(shader), None);
        }
        let groups = std::array::from_fn(|axis| threads[axis].div_ceil(S::PROGRAM.group_size[axis]));
        if groups.iter().any(|&count| count > MAX_GROUPS) {
            let cause = format!("the pass `{name}` needs {groups:?} workgroups; the limit is {MAX_GROUPS} a side");
            return Err(GpuError::Unsupported(cause));
        }
        self.expect(threads.map(u64::from).iter().product::<u64>(), Work::Thread);
        let mut barriers = Barriers::default();
        let bound = self.prepare(Arguments::of(shader), None, None, &mut barriers)?;
        self.record(name, barriers, |commands| {
            bound.bind(commands, None);
            commands.dispatch(groups);
        })
    }

    /// Runs as many workgroups as the three words in `groups` say.
    pub fn compute_indirect(&mut self, name: &str, shader: impl Shader, groups: &Buffer) -> Result<()> {
        if self.is_rehearsing {
            return self.rehearse_pipeline(Arguments::of(shader), None);
        }
        let mut barriers = Barriers::default();
        barriers.buffer(groups, Access::INDIRECT);
        let bound = self.prepare(Arguments::of(shader), None, None, &mut barriers)?;
        self.record(name, barriers, |commands| {
            bound.bind(commands, None);
            commands.dispatch_indirect(&groups.state.raw, groups.offset);
        })
    }
}
