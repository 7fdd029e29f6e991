//! What a driver's compiler has made of a pipeline.

use std::io::Write;

use ash::{khr, vk};

use crate::gpu::{Device, Pipeline, Result};

/// RADV's names.
const STATISTICS: [&str; 4] = ["VGPRs", "SGPRs", "Spilled VGPRs", "Spilled SGPRs"];

/// A line on standard error for each stage: `registers`, the program, the stage and `STATISTICS`, with tabs between.
pub fn print_registers(device: &Device, pipeline: &Pipeline) -> Result<()> {
    assert!(device.adapter.is_radv_null, "only that device keeps statistics");
    let (loader, raw) =
        (khr::pipeline_executable_properties::Device::new(&device.instance.raw, &device.raw), pipeline.raw());
    // SAFETY: the pipeline is this device's, which has the extension.
    let stages = unsafe { loader.get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(raw)) }?;
    for (index, stage) in (0..).zip(stages) {
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(raw).executable_index(index);
        // SAFETY: it was made to keep them.
        let statistics = unsafe { loader.get_pipeline_executable_statistics(&info) }?;
        let values = STATISTICS.map(|name| {
            let found = statistics.iter().find(|it| it.name_as_c_str().is_ok_and(|it| it.to_str() == Ok(name)));
            // SAFETY: any bits are a `u64`.
            found.map_or("?".into(), |it| unsafe { it.value.u64 }.to_string())
        });
        let program = pipeline.program.program.name;
        _ = writeln!(std::io::stderr(), "registers\t{program}\t{:?}\t{}", stage.stages, values.join("\t"));
    }
    Ok(())
}
