//! One Rust struct per program, with a field for each descriptor, specialization constant and push constant.

use std::fmt::Write;
use std::ops::Range;

use heck::{ToSnakeCase, ToUpperCamelCase};
use spirq::ty::{AccessType, DescriptorType};

use crate::compile::{Body, Stage};
use crate::data::Types;
use crate::reflect::{Descriptor, Interface};
use crate::{Result, limits};

/// Most of set 0 is the program's own. The rest is shared out among includes, each of which becomes one struct for all
/// programs: its places, the field that holds it, and its name.
const INCLUDES: [(Range<u32>, &str, &str); 20] = [
    (80..90, "culling", "CullInputs"),
    (90..100, "cull_views", "CullViewInputs"),
    (100..110, "lights", "LightInputs"),
    (110..130, "shadows", "ShadowInputs"),
    (130..140, "ambient", "AmbientInputs"),
    (140..144, "medium", "MediumInputs"),
    (144..150, "indirect", "IndirectInputs"),
    (150..165, "level", "LevelInputs"),
    (165..170, "layers", "LayerInputs"),
    (170..180, "gbuffer", "GbufferInputs"),
    (180..186, "screen", "ScreenInputs"),
    (186..190, "clusters", "ClusterInputs"),
    (190..200, ALWAYS_THE_SAME, "SamplerInputs"),
    (200..305, "material", "MaterialInputs"),
    (305..310, "instances", "InstanceInputs"),
    (310..340, "deform", "DeformInputs"),
    (340..350, "last", "LastInputs"),
    (350..380, "geometry", "GeometryInputs"),
    (380..390, "deformed", "DeformedInputs"),
    (390..400, "trace", "TraceInputs"),
];

/// No pass has to give this include: it takes its `Default`.
const ALWAYS_THE_SAME: &str = "";

/// The place 100 s + b is binding b of set s, and the specialization constant with that id.
const PLACES_PER_SET: u32 = 100;

pub fn spirv_name(program: &str, stage: Stage, body: Body) -> String {
    format!("{program}.{stage:?}.{body:?}.spv")
}

/// `bodies` are in the order of `Body`. An array that has no length in the later ones is a table of textures.
pub fn declare(types: &mut Types, file_stem: &str, bodies: &[Interface]) -> Result<()> {
    let interface = &bodies[0];
    bodies.iter().try_for_each(limits::check)?;
    let tables = tables(interface, &bodies[1..])?;
    let mut own = InputStruct::of(types, interface, &tables, 0..INCLUDES[0].0.start)?;
    for (places, field, name) in INCLUDES {
        let shared = InputStruct::of(types, interface, &tables, places)?;
        if shared.fields.is_empty() {
            continue;
        }
        types.insert(name, shared.source(name))?;
        match field {
            ALWAYS_THE_SAME => writeln!(own.statements, "        {name}::default().add_to(arguments);")?,
            _ => own.add(field, name, &format!("self.{field}.add_to(arguments)"))?,
        }
    }
    for member in &interface.push_constants {
        let (field, offset) = (member.name.as_deref().unwrap_or_default(), member.offset.unwrap_or(0));
        let (rust_type, _) = types.rust_type(&member.ty)?;
        own.add(field, &rust_type, &format!("arguments.push_constant({offset}, self.{field})"))?;
    }
    let name = file_stem.to_upper_camel_case();
    let program = describe_program(file_stem, bodies, &tables)?;
    // A static, unlike a constant, is not copied into its users, so editing a shader does not rebuild them.
    let program_name = file_stem.to_uppercase();
    let shader = format!(
        "static {program_name}: Program = {program};\n\n\
         impl Shader for {name} {{\n    const PROGRAM: &'static Program = &{program_name};\n}}\n\n"
    );
    types.insert(&name, own.source(&name) + &shader)
}

/// By set and binding. Vulkan lets only the last binding of a set vary in length.
fn tables(bound: &Interface, others: &[Interface]) -> Result<Vec<(u32, u32)>> {
    let Some(indexed) = others.first() else { return Ok(Vec::new()) };
    if !others.iter().all(|other| bound.descriptors.keys().eq(other.descriptors.keys())) {
        return Err("its bodies have different bindings".into());
    }
    let tables: Vec<_> = indexed.descriptors.iter().filter(|(_, it)| it.count == 0).map(|(place, _)| *place).collect();
    let is_last = |&(set, binding): &(u32, u32)| bound.descriptors.range((set, binding)..(set + 1, 0)).count() == 1;
    if tables.iter().all(is_last) { Ok(tables) } else { Err("a table of textures has to be last in its set".into()) }
}

#[derive(Default)]
struct InputStruct {
    fields: String,
    statements: String,
}

impl InputStruct {
    fn of(types: &mut Types, interface: &Interface, tables: &[(u32, u32)], places: Range<u32>) -> Result<Self> {
        let mut inputs = Self::default();
        let [first, end] = [places.start, places.end].map(|place| (place / PLACES_PER_SET, place % PLACES_PER_SET));
        for (place, descriptor) in interface.descriptors.range(first..end) {
            declare_content(types, descriptor)?;
            let (name, (handle, ..)) = (&descriptor.name, classify(descriptor)?);
            let single = format!("arguments.resources([self.{name}])");
            match descriptor.count {
                _ if tables.contains(place) => inputs.add(name, "TextureTable", &single)?,
                1 => inputs.add(name, handle, &single)?,
                count => {
                    inputs.add(name, &format!("[{handle}; {count}]"), &format!("arguments.resources(self.{name})"))?
                }
            }
        }
        for (id, (name, glsl)) in interface.constants.range(places) {
            let field = name.to_snake_case();
            inputs.add(&field, &types.rust_type(glsl)?.0, &format!("arguments.constant({id}, self.{field})"))?;
        }
        Ok(inputs)
    }

    fn add(&mut self, field: &str, rust_type: &str, statement: &str) -> Result<()> {
        writeln!(self.fields, "    pub {field}: {rust_type},")?;
        Ok(writeln!(self.statements, "        {statement};")?)
    }

    fn source(&self, name: &str) -> String {
        let Self { fields, statements } = self;
        let method = format!(
            "    #[allow(unused_variables)]\n    fn add_to(self, arguments: &mut Arguments) {{\n{statements}    }}"
        );
        format!("#[derive(Clone)]\npub struct {name} {{\n{fields}}}\n\nimpl Inputs for {name} {{\n{method}\n}}\n\n")
    }
}

/// A uniform block becomes a struct. Of a storage block, only the structs inside it do.
fn declare_content(types: &mut Types, descriptor: &Descriptor) -> Result<()> {
    match (&descriptor.kind, descriptor.content.as_struct()) {
        (DescriptorType::UniformBuffer(), _) => types.rust_type(&descriptor.content).map(drop),
        (_, Some(block)) => block.members.iter().try_for_each(|member| types.rust_type(&member.ty).map(drop)),
        _ => Ok(()),
    }
}

/// The handle that a pass gives, Vulkan's descriptor type, and the access.
fn classify(descriptor: &Descriptor) -> Result<(&'static str, &'static str, AccessType)> {
    Ok(match descriptor.kind {
        DescriptorType::CombinedImageSampler() => ("Sampled", "COMBINED_IMAGE_SAMPLER", AccessType::ReadOnly),
        DescriptorType::SampledImage() => ("Image", "SAMPLED_IMAGE", AccessType::ReadOnly),
        DescriptorType::Sampler() => ("SamplerDesc", "SAMPLER", AccessType::ReadOnly),
        DescriptorType::StorageImage(access) => ("Image", "STORAGE_IMAGE", access),
        // Dynamic, so that a set stays the same wherever a frame happens to put its uniforms.
        DescriptorType::UniformBuffer() => ("Buffer", "UNIFORM_BUFFER_DYNAMIC", AccessType::ReadOnly),
        DescriptorType::StorageBuffer(access) => ("Buffer", "STORAGE_BUFFER", access),
        _ => return Err(format!("`{}` is of an unsupported descriptor type", descriptor.name).into()),
    })
}

/// A `gpu::Program` literal.
fn describe_program(name: &str, bodies: &[Interface], tables: &[(u32, u32)]) -> Result<String> {
    let interface = &bodies[0];
    let flag = |stage: &Stage| format!("vk::ShaderStageFlags::{}", format!("{stage:?}").to_uppercase());
    let stages = interface.stages.iter().map(flag).collect::<Vec<_>>().join(", ");
    let mut spirv = String::new();
    for &body in &Body::ALL[..bodies.len()] {
        spirv += "&[";
        for &stage in &interface.stages {
            write!(spirv, "include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{}\")), ", spirv_name(name, stage, body))?;
        }
        spirv += "], ";
    }
    let mut sets = String::new();
    for set in 0..interface.descriptors.keys().last().map_or(0, |(set, _)| set + 1) {
        sets += "\n            &[";
        for ((_, binding), descriptor) in interface.descriptors.range((set, 0)..(set + 1, 0)) {
            let (_, kind, access) = classify(descriptor)?;
            let stages = descriptor.stages.iter().map(flag).collect::<Vec<_>>().join(".as_raw() | ");
            write!(
                sets,
                "\n                Slot {{ binding: {binding}, kind: vk::DescriptorType::{kind}, count: {}, \
                 stages: vk::ShaderStageFlags::from_raw({stages}.as_raw()), reads: {}, writes: {}, is_table: {} }},",
                descriptor.count,
                access != AccessType::WriteOnly,
                access != AccessType::ReadOnly,
                tables.contains(&(set, *binding)),
            )?;
        }
        sets += "],";
    }
    let (Interface { vertex_inputs, group_size, .. }, push_bytes) = (interface, interface.push_bytes());
    Ok(format!(
        "Program {{\n        name: {name:?},\n        stages: &[{stages}],\n        bodies: &[{spirv}],\n        \
         sets: &[{sets}],\n        push_bytes: {push_bytes},\n        vertex_inputs: {vertex_inputs},\n        \
         group_size: {group_size:?},\n    }}"
    ))
}
