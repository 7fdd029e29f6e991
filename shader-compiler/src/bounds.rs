//! Makes a shader check its indices: into buffers, arrays, vectors and the texels of images.
//!
//! An invocation keeps the number of the last source line that was out of bounds. As it ends, it writes 1 to that word
//! of a list, which it reaches by address, so that no layout changes. Word 0 is for those that found nothing.

use std::collections::HashMap;

use spirq::spirv::{AddressingModel, Capability, Decoration, Dim, MemoryAccess, Op, StorageClass};

use crate::spirv::{HEADER_WORDS, Instruction, instructions};

/// The header's word that is above every id.
const ID_BOUND: usize = 3;
const BY_ADDRESS: u32 = StorageClass::PhysicalStorageBuffer as u32;
const PRIVATE: u32 = StorageClass::Private as u32;

/// `module` has to come with its source lines. `number` gives the word for each `FILE:LINE`, from 1 on.
pub fn with_checks(module: &[u32], list_address: u64, number: &mut dyn FnMut(String) -> u32) -> Vec<u32> {
    let all = Vec::from_iter(instructions(module));
    let first = |ops: &[Op]| all.iter().position(|it| ops.contains(&it.op())).expect("every shader has one");
    let (types, functions) = (first(&[Op::TypeVoid, Op::TypeInt, Op::TypeFloat]), first(&[Op::Function]));
    let main = all[first(&[Op::EntryPoint])].operands()[1];
    let mut checker = Checker { next_id: module[ID_BOUND], ..Checker::default() };
    all.iter().for_each(|&it| checker.learn(it));
    let list = checker.declare_list(list_address);

    let (mut line, mut function) = (String::new(), 0);
    for &instruction in &all[functions..] {
        let mut in_bounds = Vec::new();
        match (instruction.op(), instruction.operands()) {
            (Op::Line, [file, row, _]) => line = format!("{}:{row}", checker.text(*file)),
            (Op::Function, [_, id, ..]) => function = *id,
            (Op::AccessChain, [_, _, base, indices @ ..]) => in_bounds = checker.check_chain(*base, indices),
            (Op::ImageFetch, [_, _, image, texel, _, level, ..]) => {
                in_bounds.extend(checker.check_texel(*image, *texel, Some(*level)))
            }
            (Op::ImageRead, [_, _, image, texel, ..]) => in_bounds.extend(checker.check_texel(*image, *texel, None)),
            (Op::Kill | Op::TerminateInvocation, _) => checker.report(list),
            (Op::Return, _) if function == main => checker.report(list),
            _ => {}
        }
        in_bounds.into_iter().for_each(|holds| checker.note_unless(holds, number(line.clone())));
        checker.code.extend(instruction.words);
    }

    let mut words = module[..HEADER_WORDS].to_vec();
    words[ID_BOUND] = checker.next_id;
    for capability in [Capability::PhysicalStorageBufferAddresses, Capability::ImageQuery] {
        push(&mut words, Op::Capability, &[capability as u32]);
    }
    for instruction in &all[..types] {
        match (instruction.op(), instruction.operands()) {
            (op @ Op::MemoryModel, [_, model]) => {
                push(&mut words, op, &[AddressingModel::PhysicalStorageBuffer64 as u32, *model])
            }
            (op @ Op::EntryPoint, operands) => push(&mut words, op, &[operands, &[checker.fault]].concat()),
            // It would end the section that the decorations belong in.
            (Op::Line, _) => {}
            _ => words.extend(instruction.words),
        }
    }
    words.extend(checker.decorations);
    words.extend(all[types..functions].iter().flat_map(|it| it.words));
    [words, checker.declarations, checker.code].concat()
}

fn push(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend(operands);
}

/// The type of a pointer to the list, and its address.
#[derive(Clone, Copy)]
struct List {
    pointer: u32,
    address: u32,
}

#[derive(Default)]
struct Checker {
    next_id: u32,
    /// The invocation's variable for a line's number.
    fault: u32,
    /// Types, constants and strings, each without its own id.
    definitions: HashMap<u32, (Op, Vec<u32>)>,
    ids: HashMap<(Op, Vec<u32>), u32>,
    /// Of pointers and images.
    types: HashMap<u32, u32>,
    decorations: Vec<u32>,
    declarations: Vec<u32>,
    code: Vec<u32>,
}

impl Checker {
    fn learn(&mut self, instruction: Instruction) {
        use Op::*;
        match (instruction.op(), instruction.operands()) {
            (
                op @ (String | TypeBool | TypeInt | TypeVector | TypeMatrix | TypeArray | TypeRuntimeArray | TypeStruct
                | TypePointer | TypeImage),
                [id, rest @ ..],
            ) => self.define(*id, op, rest.to_vec()),
            (Constant, [kind, id, value]) => self.define(*id, Constant, vec![*kind, *value]),
            (Variable | FunctionParameter | AccessChain | Load | Image | CopyObject, [kind, id, ..]) => {
                self.types.insert(*id, *kind);
            }
            _ => {}
        }
    }

    fn define(&mut self, id: u32, op: Op, operands: Vec<u32>) {
        self.definitions.insert(id, (op, operands.clone()));
        self.ids.insert((op, operands), id);
    }

    fn text(&self, id: u32) -> String {
        let bytes = self.definitions[&id].1.iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8_lossy(&Vec::from_iter(bytes.take_while(|&byte| byte != 0))).into_owned()
    }

    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A scalar or a vector may be declared only once.
    fn kind(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.ids.get(&(op, operands.to_vec())).copied().unwrap_or_else(|| self.new_kind(op, operands))
    }

    fn new_kind(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.new_id();
        push(&mut self.declarations, op, &[&[id], operands].concat());
        self.define(id, op, operands.to_vec());
        id
    }

    fn uint(&mut self) -> u32 {
        self.kind(Op::TypeInt, &[32, 0])
    }

    fn vector(&mut self, scalar: u32, count: u32) -> u32 {
        if count == 1 { scalar } else { self.kind(Op::TypeVector, &[scalar, count]) }
    }

    fn global(&mut self, op: Op, kind: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        push(&mut self.declarations, op, &[&[kind, id], operands].concat());
        id
    }

    fn constant(&mut self, value: u32) -> u32 {
        let uint = self.uint();
        self.global(Op::Constant, uint, &[value])
    }

    fn value(&mut self, op: Op, kind: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        push(&mut self.code, op, &[&[kind, id], operands].concat());
        id
    }

    fn declare_list(&mut self, address: u64) -> List {
        let (uint, zero) = (self.uint(), self.constant(0));
        let private = self.kind(Op::TypePointer, &[PRIVATE, uint]);
        self.fault = self.global(Op::Variable, private, &[PRIVATE, zero]);
        let words = self.new_kind(Op::TypeRuntimeArray, &[uint]);
        let block = self.new_kind(Op::TypeStruct, &[words]);
        push(&mut self.decorations, Op::Decorate, &[words, Decoration::ArrayStride as u32, 4]);
        push(&mut self.decorations, Op::Decorate, &[block, Decoration::Block as u32]);
        push(&mut self.decorations, Op::MemberDecorate, &[block, 0, Decoration::Offset as u32, 0]);
        let (halves, pair) =
            ([address as u32, (address >> 32) as u32].map(|it| self.constant(it)), self.vector(uint, 2));
        List {
            pointer: self.kind(Op::TypePointer, &[BY_ADDRESS, block]),
            address: self.global(Op::ConstantComposite, pair, &halves),
        }
    }

    /// A negative index is a large one.
    fn is_below(&mut self, index: u32, length: u32, count: u32) -> u32 {
        let boolean = self.kind(Op::TypeBool, &[]);
        let booleans = self.vector(boolean, count);
        let each = self.value(Op::ULessThan, booleans, &[index, length]);
        if count == 1 { each } else { self.value(Op::All, boolean, &[each]) }
    }

    /// A condition for each index that the compiler could not check.
    fn check_chain(&mut self, base: u32, indices: &[u32]) -> Vec<u32> {
        let (mut kind, mut member, mut conditions) = (self.definitions[&self.types[&base]].1[1], None, Vec::new());
        for &index in indices {
            let (op, parts) = self.definitions[&kind].clone();
            let literal = self.definitions.get(&index).map(|(_, constant)| constant[1]);
            let length = match (op, member) {
                (Op::TypeRuntimeArray, Some(member)) => {
                    let uint = self.uint();
                    Some(self.value(Op::ArrayLength, uint, &[base, member]))
                }
                (Op::TypeArray, _) if literal.is_none() => Some(parts[1]),
                (Op::TypeVector | Op::TypeMatrix, _) if literal.is_none() => Some(self.constant(parts[1])),
                // A shader cannot ask for the length of the table of textures.
                _ => None,
            };
            conditions.extend(length.map(|length| self.is_below(index, length, 1)));
            member = literal.filter(|_| op == Op::TypeStruct);
            kind = parts[member.unwrap_or(0) as usize];
        }
        conditions
    }

    fn check_texel(&mut self, image: u32, texel: u32, level: Option<u32>) -> Option<u32> {
        let [_, shape, _, is_array, ..] = self.definitions[&self.types[&image]].1[..] else { return None };
        let count =
            is_array + [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D].iter().position(|&it| it as u32 == shape)? as u32 + 1;
        let uint = self.uint();
        let sides = self.vector(uint, count);
        let size = match level {
            Some(level) => self.value(Op::ImageQuerySizeLod, sides, &[image, level]),
            None => self.value(Op::ImageQuerySize, sides, &[image]),
        };
        Some(self.is_below(texel, size, count))
    }

    fn note_unless(&mut self, holds: u32, number: u32) {
        let (uint, number) = (self.uint(), self.constant(number));
        let earlier = self.value(Op::Load, uint, &[self.fault]);
        let latest = self.value(Op::Select, uint, &[holds, earlier, number]);
        push(&mut self.code, Op::Store, &[self.fault, latest]);
    }

    fn report(&mut self, List { pointer, address }: List) {
        let (uint, [zero, one]) = (self.uint(), [0, 1].map(|it| self.constant(it)));
        let to_word = self.kind(Op::TypePointer, &[BY_ADDRESS, uint]);
        let (list, number) = (self.value(Op::Bitcast, pointer, &[address]), self.value(Op::Load, uint, &[self.fault]));
        let word = self.value(Op::AccessChain, to_word, &[list, zero, number]);
        push(&mut self.code, Op::Store, &[word, one, MemoryAccess::ALIGNED.bits(), 4]);
    }
}
