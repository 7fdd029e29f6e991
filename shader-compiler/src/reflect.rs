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
    pub group_size: [u32; 3],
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
        format!("{self:?}").hash(&mut hasher);
        hasher.finish()
    }

    pub fn add(&mut self, stage: Stage, spirv: &[u32]) -> Result<()> {
        self.stages.push(stage);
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
                _ => {}
            }
        }
        Ok(())
    }
}

/// spirq insists on evaluating expressions of specialization constants but cannot, and no interface depends on them.
fn without_constant_expressions(spirv: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    let (mut kept, mut rest) = (spirv[..HEADER_WORDS].to_vec(), &spirv[HEADER_WORDS..]);
    while let Some(&first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize).unwrap_or_default();
        if ![Op::SpecConstantOp, Op::SpecConstantComposite].iter().any(|&op| op as u32 == first & 0xffff) {
            kept.extend(instruction);
        }
    }
    kept
}

/// `buffer Lights { Light lights[]; };` is known by its one member.
fn sole_member_name(block: &Type) -> Option<String> {
    match block.as_struct()?.members.as_slice() {
        [member] => member.name.clone(),
        _ => None,
    }
}
