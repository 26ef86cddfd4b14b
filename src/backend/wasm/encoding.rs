//! Writes a module in WebAssembly's binary format.

use wasm_encoder::{
    self as wasm, BlockType, BranchHint, BranchHints, CodeSection, ExportKind, ExportSection, FunctionSection,
    ImportSection, MemoryType, RefType, TableType, TypeSection, ValType,
};

use super::instructions::{HOST_TYPE, Writer};
use super::locals::Locals;
use super::structure::{Step, structure};
use crate::mir::{Function, Module};

/// Every browser has these limits for a function.
const MOST_PARAMETERS: usize = 1000;
const MOST_LOCALS: usize = 50_000;
const MOST_BYTES: usize = 7_654_321;
/// A browser's compiler keeps the state of every local for every block, and ends the page if it runs out of memory.
const MOST_LOCALS_BY_BLOCKS: usize = 1 << 25;

/// It imports `host.memory` and `host.table`, and exports `entry`. None if it is too much for a browser.
pub fn encode(module: &Module) -> Option<Vec<u8>> {
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    let (mut hints, mut code) = (BranchHints::new(), CodeSection::new());
    types.ty().function([ValType::I64; 4], [ValType::I64]);
    for (index, function) in (0..).zip(&module.functions) {
        types.ty().function(vec![ValType::I64; function.parameters], [ValType::I64]);
        functions.function(HOST_TYPE + 1 + index);
        let (body, own_hints) = body(function)?;
        hints.function_hints(index, own_hints);
        code.function(&body);
    }
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
    let (mut imports, mut exports, mut all) = (ImportSection::new(), ExportSection::new(), wasm::Module::new());
    imports.import("host", "memory", memory).import("host", "table", table);
    exports.export("entry", ExportKind::Func, 0);
    all.section(&types).section(&imports).section(&functions).section(&exports).section(&hints).section(&code);
    Some(all.finish())
}

/// The hints tell which jumps lead to cold blocks, so that the calls there cost the loops no registers.
fn body(function: &Function) -> Option<(wasm::Function, Vec<BranchHint>)> {
    let steps = structure(function)?;
    let locals = Locals::of(function, &steps);
    let count = function.parameters + locals.types.len();
    let is_small = count <= MOST_LOCALS && count.saturating_mul(function.blocks.len()) <= MOST_LOCALS_BY_BLOCKS;
    (is_small && function.parameters <= MOST_PARAMETERS).then_some(())?;
    let (mut body, mut hints) = (wasm::Function::new_with_locals_types(locals.types.iter().copied()), vec![]);
    // By block: the depth inside the latest scope that a jump to it leaves or repeats.
    let (mut labels, mut depth, mut present) = (vec![0; function.blocks.len()], 0, &function.blocks[0]);
    for step in steps {
        let mut writer = Writer { out: body.instructions(), locals: &locals };
        match step {
            Step::Skip(to) | Step::Loop(to) => {
                depth += 1;
                labels[to.0 as usize] = depth;
                match step {
                    Step::Skip(_) => writer.out.block(BlockType::Empty),
                    _ => writer.out.loop_(BlockType::Empty),
                };
            }
            Step::End => {
                depth -= 1;
                writer.out.end();
            }
            Step::Instructions(block) => {
                present = &function[block];
                present.instructions.iter().for_each(|instruction| writer.instruction(instruction));
            }
            Step::Jump(to) => _ = writer.out.br(depth - labels[to.0 as usize]),
            Step::JumpIf { condition, when, to } => {
                writer.condition(condition, when);
                if present.terminator.successors().any(|other| function[other].is_cold() != function[to].is_cold()) {
                    let (branch_func_offset, is_likely) = (body.byte_len() as u32, !function[to].is_cold());
                    hints.push(BranchHint { branch_func_offset, branch_hint_value: is_likely.into() });
                }
                body.instructions().br_if(depth - labels[to.0 as usize]);
            }
            Step::Return(word) => _ = writer.word(word).return_(),
        }
    }
    body.instructions().unreachable().end();
    (body.byte_len() <= MOST_BYTES).then_some((body, hints))
}
