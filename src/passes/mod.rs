//! The passes that make a module smaller or quicker before a back end reads it.
//!
//! No answer depends on a pass, and none needs another, so each can be switched off.

mod dead_code;
#[cfg(test)]
mod examples;
mod fold_constants;
mod forward_variables;
mod merge_blocks;
mod split_loops;
mod thread_jumps;
mod unreachable_blocks;

use crate::mir::{Function, Module};

/// A rewriting of one function that keeps what it does.
pub struct Pass {
    pub name: &'static str,
    run: fn(&mut Function),
}

/// In the order in which they run.
pub static PASSES: [Pass; 7] = [
    Pass { name: "forward-variables", run: forward_variables::run },
    Pass { name: "fold-constants", run: fold_constants::run },
    Pass { name: "thread-jumps", run: thread_jumps::run },
    Pass { name: "merge-blocks", run: merge_blocks::run },
    Pass { name: "split-loops", run: split_loops::run },
    Pass { name: "unreachable-blocks", run: unreachable_blocks::run },
    Pass { name: "dead-code", run: dead_code::run },
];

/// A debug build verifies the module before the passes and after each.
pub fn run(module: &mut Module, skipped: &[&str]) {
    debug_assert_eq!(module.verify(), Ok(()), "before the passes");
    for pass in PASSES.iter().filter(|pass| !skipped.contains(&pass.name)) {
        module.functions.iter_mut().for_each(pass.run);
        debug_assert_eq!(module.verify(), Ok(()), "after {}", pass.name);
    }
}
