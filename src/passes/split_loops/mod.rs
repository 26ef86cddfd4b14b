//! Range-check elimination: a long loop gets a quick copy, for the turns at which its checks are sure to hold.
//!
//! A guard before the copy counts those turns, and computes what they have in common. The loop itself does the others,
//! twice as many each time, so that a guard which keeps failing costs little.
//!
//! ```text
//! for i in a..b:                       a few turns as before, and then
//!   if 0 <= k - i < n:           →     for i in i..min(b, k + 1), if 0 <= k - i < n at the first:
//!     total += u8[row + k - i]           total += u8[base - i]
//! ```

mod copy;
mod counted;
mod guard;

use copy::QuickCopy;
use counted::Counted;
use guard::Guard;

use crate::base::Map;
use crate::mir::{
    BasicBlock, Binary, Block, Frequency, Function, Instruction, Operation, Relation, Terminator, Variable, Word,
};

/// The turns that run before the first guard, and the fewest that are worth the quick copy.
const FEW_TURNS: i64 = 4;
/// Each copy takes time to compile.
const MOST_COPIES: usize = 12;

pub fn run(function: &mut Function) {
    let mut heads = function.reverse_postorder();
    heads.retain(|&block| function[block].frequency == Frequency::Hot);
    let (mut copies, mut operations) = (0, None);
    for head in heads {
        if copies < MOST_COPIES && split(function, head, operations.get_or_insert_with(|| defined(function))).is_some()
        {
            (copies, operations) = (copies + 1, None);
        }
    }
}

fn defined(function: &Function) -> Map<Word, Operation> {
    let definition = |instruction: &Instruction| match instruction {
        Instruction::Define(word, operation) => Some((*word, operation.clone())),
        _ => None,
    };
    function.blocks.iter().flat_map(|block| &block.instructions).filter_map(definition).collect()
}

fn split(function: &mut Function, head: Block, operations: &Map<Word, Operation>) -> Option<()> {
    let counted = Counted::at(function, head, operations)?;
    let Counted { latch, exit, counter, following, end, .. } = counted;
    let mut guard = Guard::new(function, &counted, operations);
    let copy = QuickCopy::plan(function, &counted, &mut guard)?;
    let (stop, few) = (guard.binary(Binary::Add, guard.start, guard.turns), guard.constant(FEW_TURNS));
    let is_worthwhile = guard.define(Operation::Compare(Relation::AtLeast, guard.turns, few));
    function.words = guard.words;
    pass_in_variables(function, &counted);

    let [start, resume, paused, guarded, finished] = [(); 5].map(|()| function.new_block());
    let [slow_turns, pause] = [(); 2].map(|()| function.new_variable());
    for block in (0..start.0).map(Block).filter(|&block| block != latch) {
        function[block].terminator.redirect(|to| if to == head { start } else { to });
    }
    guard.words = function.words;
    let quick = copy.write(function, &counted, &mut guard, stop, [finished, resume]);
    function.words = guard.words;
    function[guarded] = BasicBlock {
        instructions: guard.instructions,
        terminator: Terminator::Branch { condition: is_worthwhile, then: quick, otherwise: resume },
        frequency: Frequency::Usual,
    };

    let few = function.append(start, Operation::Constant(FEW_TURNS));
    function[start].instructions.push(Instruction::Set(slow_turns, few));
    function[start].terminator = Terminator::Jump(resume);

    let [index, turns] = [counter, slow_turns].map(|variable| function.append(resume, Operation::Get(variable)));
    let mut binary = |binary, a, b| function.append(resume, Operation::Binary(binary, a, b));
    let left = binary(Binary::Subtract, end, index);
    let taken = binary(Binary::MinUnsigned, left, turns);
    let after = [(pause, binary(Binary::Add, index, taken)), (slow_turns, binary(Binary::Add, turns, turns))];
    function[resume].instructions.extend(after.map(|(variable, word)| Instruction::Set(variable, word)));
    function[resume].terminator = Terminator::Jump(head);

    for (block, variable, word, [then, otherwise]) in [
        (latch, pause, following, [head, paused]),
        (paused, counter, end, [guarded, exit]),
        (finished, counter, end, [resume, exit]),
    ] {
        let held = function.append(block, Operation::Get(variable));
        let condition = function.append(block, Operation::Compare(Relation::Unequal, word, held));
        function[block].terminator = Terminator::Branch { condition, then, otherwise };
    }
    Some(())
}

/// A word of the loop that is used after it will have two definitions, so it goes through a variable.
fn pass_in_variables(function: &mut Function, counted: &Counted) {
    let mut homes: Map<Word, (Block, Option<Variable>)> = Map::default();
    for &block in &counted.blocks {
        for instruction in &function[block].instructions {
            if let Instruction::Define(word, _) = instruction {
                homes.insert(*word, (block, None));
            }
        }
    }
    for block in function.reverse_postorder().into_iter().filter(|&block| !counted.has(block)) {
        let (mut instructions, mut terminator) =
            (std::mem::take(&mut function[block].instructions), function[block].terminator);
        let mut passed = |word: Word| {
            let Some((home, variable)) = homes.get_mut(&word) else { return word };
            let variable = *variable.get_or_insert_with(|| {
                let variable = function.new_variable();
                function[*home].instructions.push(Instruction::Set(variable, word));
                variable
            });
            function.append(block, Operation::Get(variable))
        };
        instructions.iter_mut().for_each(|instruction| instruction.replace_operands(&mut passed));
        terminator.replace_operand(&mut passed);
        function[block].instructions.extend(instructions);
        function[block].terminator = terminator;
    }
}

impl Function {
    fn new_block(&mut self) -> Block {
        let block = Block(self.blocks.len() as u32);
        let (terminator, frequency) = (Terminator::Jump(block), Frequency::Usual);
        self.blocks.push(BasicBlock { instructions: vec![], terminator, frequency });
        block
    }

    fn new_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    fn append(&mut self, block: Block, operation: Operation) -> Word {
        let word = Word(self.words);
        self.words += 1;
        self[block].instructions.push(Instruction::Define(word, operation));
        word
    }
}

#[cfg(test)]
mod tests {
    use crate::backend::{Backend, Runs, Settings};
    use crate::mir::{Binary, Builder, Frequency, Function, Module, Operation, Relation, Word};
    use crate::passes::examples::{after, line};
    use crate::passes::{PASSES, dead_code, unreachable_blocks};

    /// For `index` from the first word to the second, adds to a total what `term` gives. That may skip the turn.
    fn summing(
        pass: fn(&mut Function),
        term: impl FnOnce(&mut Builder, Word, &mut dyn FnMut(&mut Builder, Word)) -> Word,
    ) -> Module {
        after(pass, |code, [first, end]| {
            let ([counter, total], [latch, done]) = ([(); 2].map(|()| code.variable()), [(); 2].map(|()| code.block()));
            let head = code.block_of(Frequency::Hot);
            code.set(counter, first);
            code.jump(head);
            code.switch_to(head);
            let index = code.get(counter);
            let item = term(code, index, &mut |code, condition| {
                let next = code.block();
                code.branch(condition, next, latch);
                code.switch_to(next);
            });
            let (before, three) = (code.get(total), code.constant(3));
            let tripled = code.multiply(before, three);
            let sum = code.add(tripled, item);
            code.set(total, sum);
            code.jump(latch);
            code.switch_to(latch);
            let one = code.constant(1);
            let following = code.add(index, one);
            code.set(counter, following);
            let goes_on = code.compare(Relation::Unequal, following, end);
            code.branch(goes_on, head, done);
            code.switch_to(done);
            let total = code.get(total);
            let result = code.xor(total, following);
            code.give(result);
        })
    }

    #[allow(unsafe_code)]
    fn value(module: &Module, first: i64, end: i64) -> i64 {
        let skipped_passes = PASSES.iter().map(|pass| pass.name).collect();
        let backend = Backend::new(Settings { evaluates: true, skipped_passes, ..Settings::default() });
        // SAFETY: no module here loads, stores or calls.
        unsafe { backend.compile(module.clone(), vec![], Runs::Short).unwrap().run(first, end) }
    }

    fn split(function: &mut Function) {
        [super::run, unreachable_blocks::run, dead_code::run].into_iter().for_each(|pass| pass(function));
    }

    #[test]
    fn the_quick_copy_has_one_block_of_work_and_no_check() {
        let module = summing(split, |code, index, demand| {
            let [hundred, ten, zero] = [100, 10, 0].map(|n| code.constant(n));
            let rest = code.subtract(hundred, index);
            for (a, b) in [(zero, rest), (ten, index)] {
                let holds = code.compare(Relation::AtMost, a, b);
                demand(code, holds);
            }
            rest
        });
        let text = line(&module);
        assert_eq!([" <= ", "v1 * 3"].map(|part| text.matches(part).count()), [2, 2], "{text}");
        let expected = (10..=100).fold(0i64, |total, index| total.wrapping_mul(3).wrapping_add(100 - index));
        assert_eq!(value(&module, -50, 200), expected ^ 200);
    }

    /// The lines have slopes and starts near every limit of the guard, and may wrap within the loop.
    #[test]
    fn random_checks_hold_at_the_same_turns() {
        use Relation::*;
        const NUMBERS: [i64; 14] =
            [0, 1, -1, 2, -3, 7, 40, -40, 1 << 30, -(1 << 31), 1 << 58, (1 << 61) - 9, i64::MAX, i64::MIN];
        let mut copies = 0;
        for seed in 0..600 {
            let term = |code: &mut Builder, index: Word, demand: &mut dyn FnMut(&mut Builder, Word)| {
                let mut random = fastrand::Rng::with_seed(seed);
                let line = |code: &mut Builder, random: &mut fastrand::Rng| {
                    let most = if seed % 2 == 0 { 8 } else { NUMBERS.len() };
                    let [slope, start] = [(); 2].map(|()| code.constant(NUMBERS[random.usize(..most)]));
                    let multiple = code.multiply(index, slope);
                    if random.u8(..3) == 0 { start } else { code.add(multiple, start) }
                };
                for _ in 0..2 {
                    let [a, b, c] = [(); 3].map(|()| line(code, &mut random));
                    let (a, zero) = (if random.u8(..4) == 0 { code.max(a, c) } else { a }, code.constant(0));
                    let condition = match random.choice([Less, AtMost, Greater, AtLeast, Below, Above, NotBelow, Equal])
                    {
                        Some(Equal) | None => code.define(Operation::Overflows(Binary::Add, a, b)),
                        Some(relation) => code.compare(relation, a, b),
                    };
                    let condition = if random.bool() { code.compare(Equal, condition, zero) } else { condition };
                    demand(code, condition);
                }
                line(code, &mut random)
            };
            let (plain, quick) = (summing(|_| {}, term), summing(split, term));
            copies += usize::from(quick.functions[0].blocks.len() > plain.functions[0].blocks.len());
            for first in [-70, 0, (1 << 33) - 40, i64::MAX - 120] {
                assert_eq!(value(&quick, first, first + 120), value(&plain, first, first + 120), "{}", line(&plain));
            }
        }
        assert!(copies > 300, "{copies}");
    }

    #[test]
    fn a_turn_that_comes_to_a_cold_loop_is_done_again_from_its_start() {
        let term = |code: &mut Builder, index: Word, demand: &mut dyn FnMut(&mut Builder, Word)| {
            let ([zero, one, mask, most], count) = ([0, 1, 15, 90].map(|n| code.constant(n)), code.variable());
            for (a, b) in [(zero, index), (index, most)] {
                let holds = code.compare(Relation::AtMost, a, b);
                demand(code, holds);
            }
            let (inner, rest, before) = (code.block_of(Frequency::Cold), code.block(), code.get(count));
            let (more, low) = (code.add(before, one), code.and(index, mask));
            code.set(count, more);
            code.branch(low, rest, inner);
            code.switch_to(inner);
            code.branch(zero, inner, rest);
            code.switch_to(rest);
            more
        };
        let (plain, quick) = (summing(|_| {}, term), summing(split, term));
        assert_eq!(line(&quick).matches("cold").count(), 2);
        assert_eq!(value(&quick, 0, 100), value(&plain, 0, 100));
    }
}
