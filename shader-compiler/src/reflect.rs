//! What a program's stages expect to be given.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use spirq::ReflectConfig;
use spirq::constant::ConstantValue;
use spirq::spirv::{ExecutionMode, Op};
use spirq::ty::{DescriptorType, StructMember, Type};
use spirq::var::Variable;

use crate::Result;
use crate::compile::Stage;
use crate::spirv::{HEADER_WORDS, instructions, shared_bytes};

#[derive(Debug, Default)]
pub struct Interface {
    pub stages: Vec<Stage>,
    /// By set and binding.
    pub descriptors: BTreeMap<(u32, u32), Descriptor>,
    /// Specialization constants, by id.
    pub constants: BTreeMap<u32, (String, Type)>,
    pub push_constants: Vec<StructMember>,
    /// One bit for each location that the vertex shader reads.
    pub vertex_inputs: u32,
    pub varying_locations: u32,
    pub color_outputs: u32,
    pub group_size: [u32; 3],
    pub shared_bytes: u32,
}

#[derive(Debug)]
pub struct Descriptor {
    pub name: String,
    pub kind: DescriptorType,
    pub content: Type,
    pub count: u32,
    pub stages: Vec<Stage>,
}

impl Interface {
    pub fn signature(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let Self { stages, descriptors, constants, push_constants, vertex_inputs, group_size, .. } = self;
        format!("{:?}", (stages, descriptors, constants, push_constants, vertex_inputs, group_size)).hash(&mut hasher);
        hasher.finish()
    }

    pub fn push_bytes(&self) -> u32 {
        let end = |member: &StructMember| member.offset.unwrap_or(0) + member.ty.nbyte().unwrap_or(0);
        self.push_constants.last().map_or(0, end) as u32
    }

    pub fn add(&mut self, stage: Stage, spirv: &[u32]) -> Result<()> {
        self.stages.push(stage);
        self.shared_bytes += shared_bytes(spirv);
        // Unused resources count too, so that an include has the same interface in every program.
        let entry =
            ReflectConfig::new().spv(without_constant_expressions(spirv)).ref_all_rscs(true).reflect()?.remove(0);
        for mode in entry.exec_modes.iter().filter(|mode| mode.exec_mode == ExecutionMode::LocalSize) {
            for (size, operand) in self.group_size.iter_mut().zip(&mode.operands) {
                let ConstantValue::U32(value) = operand.value else { return Err("unreadable local size".into()) };
                *size = value;
            }
        }
        for variable in entry.vars {
            match variable {
                Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } => {
                    let name = name.filter(|name| !name.is_empty()).or_else(|| sole_member_name(&ty));
                    let name = name.ok_or_else(|| format!("the block at {desc_bind} needs an instance name"))?;
                    let new =
                        Descriptor { name: name.clone(), kind: desc_ty, content: ty, count: nbind, stages: vec![] };
                    let descriptor = self.descriptors.entry(desc_bind.into_inner()).or_insert(new);
                    if descriptor.name != name {
                        return Err(format!("`{name}` and `{}` are both at {desc_bind}", descriptor.name).into());
                    }
                    descriptor.stages.push(stage);
                }
                Variable::PushConstant { ty: Type::Struct(block), .. } => {
                    if !self.push_constants.is_empty() && self.push_constants != block.members {
                        return Err("the stages' push constants differ".into());
                    }
                    self.push_constants = block.members;
                }
                Variable::SpecConstant { name: Some(name), spec_id, ty } => {
                    self.constants.insert(spec_id, (name, ty));
                }
                Variable::Input { location, .. } if stage == Stage::Vertex => self.vertex_inputs |= 1 << location.loc(),
                Variable::Output { location, ty, .. } => {
                    let end =
                        if stage == Stage::Vertex { &mut self.varying_locations } else { &mut self.color_outputs };
                    *end = (location.loc() + locations(&ty)).max(*end);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// spirq insists on evaluating expressions of specialization constants but cannot, and no interface depends on them.
fn without_constant_expressions(spirv: &[u32]) -> Vec<u32> {
    let kept = instructions(spirv).filter(|it| !matches!(it.op(), Op::SpecConstantOp | Op::SpecConstantComposite));
    spirv[..HEADER_WORDS].iter().chain(kept.flat_map(|it| it.words)).copied().collect()
}

/// How many a variable of that type takes between two stages.
fn locations(kind: &Type) -> u32 {
    match kind {
        Type::Matrix(matrix) => matrix.nvector,
        Type::Array(array) => array.nelement.unwrap_or(1) * locations(&array.element_ty),
        Type::Struct(block) => block.members.iter().map(|member| locations(&member.ty)).sum(),
        _ => 1,
    }
}

/// `buffer Lights { Light lights[]; };` is known by its one member.
fn sole_member_name(block: &Type) -> Option<String> {
    match block.as_struct()?.members.as_slice() {
        [member] => member.name.clone(),
        _ => None,
    }
}
