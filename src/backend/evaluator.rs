//! Runs a module as it stands. It says what the form means, and the tests compare the other back ends with it.

#![allow(unsafe_code)]

use crate::mir::{Block, Function, HostFunction, Instruction, Module, Operation, Place, Terminator, Word};

/// A call that has not returned.
struct Frame<'m> {
    function: &'m Function,
    block: Block,
    /// The place of the next instruction in the block.
    next: usize,
    arguments: Vec<i64>,
    words: Vec<i64>,
    variables: Vec<i64>,
}

/// Calls wait on a stack of its own, so a deep recursion needs no more of the machine's than machine code would.
///
/// # Safety
/// All that the module loads, stores and calls with these arguments is valid.
pub unsafe fn run(module: &Module, first: i64, second: i64) -> i64 {
    let mut frame = Frame::new(&module.functions[0], vec![first, second]);
    let mut callers: Vec<(Frame, Word)> = vec![];
    loop {
        let block = &frame.function[frame.block];
        frame.next += 1;
        match (block.instructions.get(frame.next - 1), block.terminator) {
            (Some(Instruction::Define(word, Operation::Call(id, arguments))), _) => {
                let arguments = arguments.iter().map(|&argument| frame.word(argument)).collect();
                let callee = Frame::new(&module.functions[id.0 as usize], arguments);
                callers.push((std::mem::replace(&mut frame, callee), *word));
            }
            // SAFETY: the caller answers for the code.
            (Some(instruction), _) => unsafe { frame.step(instruction) },
            (None, Terminator::Jump(to)) => (frame.block, frame.next) = (to, 0),
            (None, Terminator::Branch { condition, then, otherwise }) => {
                (frame.block, frame.next) = (if frame.word(condition) != 0 { then } else { otherwise }, 0)
            }
            (None, Terminator::Return(word)) => {
                let result = frame.word(word);
                let Some((caller, word)) = callers.pop() else { return result };
                frame = caller;
                frame.words[word.0 as usize] = result;
            }
        }
    }
}

impl<'m> Frame<'m> {
    fn new(function: &'m Function, arguments: Vec<i64>) -> Frame<'m> {
        let (words, variables) = (vec![0; function.words as usize], vec![0; function.variables as usize]);
        Frame { function, block: Block(0), next: 0, arguments, words, variables }
    }

    fn word(&self, word: Word) -> i64 {
        self.words[word.0 as usize]
    }

    /// The first byte of the place, and the number of its bytes.
    fn bytes(&self, Place { address, offset, width, .. }: Place) -> (*mut u8, usize) {
        (self.word(address).wrapping_add(offset.into()) as usize as *mut u8, width.bytes() as usize)
    }

    /// # Safety
    /// What the instruction loads, stores or calls is valid.
    unsafe fn step(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Set(variable, word) => self.variables[variable.0 as usize] = self.word(word),
            Instruction::Store(place, word) => {
                let ((start, count), bytes) = (self.bytes(place), self.word(word).to_le_bytes());
                // SAFETY: the caller answers for the place, which has at most eight bytes.
                unsafe { start.copy_from(bytes.as_ptr(), count) }
            }
            // SAFETY: the caller answers for the operation.
            Instruction::Define(word, ref operation) => self.words[word.0 as usize] = unsafe { self.value(operation) },
        }
    }

    /// # Safety
    /// What the operation loads or calls is valid.
    unsafe fn value(&self, operation: &Operation) -> i64 {
        match *operation {
            Operation::Constant(value) => value,
            Operation::Parameter(index) => self.arguments[index],
            Operation::Get(variable) => self.variables[variable.0 as usize],
            Operation::Unary(unary, word) => unary.apply(self.word(word)),
            Operation::Binary(binary, a, b) => binary.apply(self.word(a), self.word(b)).expect("no divisor is 0"),
            Operation::Compare(relation, a, b) => relation.holds(self.word(a), self.word(b)).into(),
            Operation::Overflows(binary, a, b) => binary.overflows(self.word(a), self.word(b)).into(),
            Operation::Select { condition, then, otherwise } => {
                self.word(if self.word(condition) != 0 { then } else { otherwise })
            }
            Operation::Load(place) => {
                let ((start, count), mut bytes) = (self.bytes(place), [0; 8]);
                // SAFETY: the caller answers for the place, which has at most eight bytes.
                unsafe { start.copy_to(bytes.as_mut_ptr(), count) };
                i64::from_le_bytes(bytes)
            }
            Operation::CallHost(address, arguments) => {
                let [a, b, c, d] = arguments.map(|word| self.word(word));
                // SAFETY: the caller answers for the address being that of a host function, and for its arguments.
                unsafe { std::mem::transmute::<usize, HostFunction>(self.word(address) as usize)(a, b, c, d) }
            }
            Operation::Call(..) => unreachable!("a call gets a frame of its own"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::{Block, Builder, FunctionId, Module, Operation, Width};

    #[test]
    fn a_deep_recursion_adds_up_and_a_narrow_store_keeps_the_low_bits() {
        let mut entry = Builder::new("entry", 2);
        let [count, address] = [0, 1].map(|index| entry.parameter(index));
        let total = entry.define(Operation::Call(FunctionId(1), vec![count]));
        entry.store(Width::Bits8, total, address, 1);
        entry.give(total);
        let mut sum = Builder::new("sum", 1);
        let (count, one, [more, done]) = (sum.parameter(0), sum.constant(1), [(); 2].map(|()| sum.block()));
        sum.branch(count, more, done);
        sum.switch_to(done);
        sum.give(count);
        sum.switch_to(more);
        let fewer = sum.subtract(count, one);
        let rest = sum.define(Operation::Call(FunctionId(1), vec![fewer]));
        let total = sum.add(count, rest);
        sum.give(total);
        let (module, mut bytes) = (Module { functions: [entry, sum].map(|its| its.finish(Block(0))).into() }, [7u8; 3]);
        // SAFETY: the code writes only the second byte.
        assert_eq!(unsafe { super::run(&module, 100_000, bytes.as_mut_ptr() as i64) }, 5_000_050_000);
        assert_eq!(bytes, [7, (5_000_050_000u64 % 256) as u8, 7]);
    }
}
