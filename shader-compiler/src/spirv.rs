//! A SPIR-V module as a list of instructions.

use std::collections::HashMap;

use spirq::spirv::{Op, StorageClass};

pub const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// `Nop` for one that is newer than the `spirv` crate.
    pub fn op(self) -> Op {
        Op::from_u32(self.words[0] & 0xffff).unwrap_or(Op::Nop)
    }

    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }
}

pub fn instructions(module: &[u32]) -> impl Iterator<Item = Instruction<'_>> {
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || Some(Instruction { words: rest.split_off(..(*rest.first()? >> 16) as usize)? }))
}

/// With every scalar as four bytes, and three as four.
pub fn shared_bytes(module: &[u32]) -> u32 {
    // The size of each type and of what each pointer leads to, and the value of each constant.
    let (mut numbers, mut total) = (HashMap::<u32, u32>::new(), 0);
    for instruction in instructions(module) {
        let of = |id: &u32| numbers.get(id).copied().unwrap_or(0);
        let (id, number) = match (instruction.op(), instruction.operands()) {
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, [id, ..]) => (id, 4),
            (Op::TypeVector, [id, part, count]) => (id, of(part) * count.next_power_of_two()),
            (Op::TypeMatrix, [id, column, count]) => (id, of(column) * count),
            (Op::TypeArray, [id, element, length]) => (id, of(element) * of(length)),
            (Op::TypeStruct, [id, members @ ..]) => (id, members.iter().map(of).sum()),
            (Op::TypePointer, [id, _, target]) => (id, of(target)),
            (Op::Constant | Op::SpecConstant, [_, id, value]) => (id, *value),
            (Op::Variable, [pointer, _, class, ..]) if *class == StorageClass::Workgroup as u32 => {
                total += of(pointer);
                continue;
            }
            _ => continue,
        };
        numbers.insert(*id, number);
    }
    total
}
