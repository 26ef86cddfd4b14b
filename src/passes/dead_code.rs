//! Removes the words and variables on which no store, call, branch or result depends, and numbers the others anew.
//!
//! ```text
//! v0 := v0 + p0
//! v1 := p1           →    v0 := p1
//! return v1               return v0
//! ```

use crate::mir::{Function, Instruction, Operation, Variable, Word};

pub fn run(function: &mut Function) {
    let (words, variables) = live(function);
    let (word_numbers, variable_numbers);
    ((word_numbers, function.words), (variable_numbers, function.variables)) = (numbered(&words), numbered(&variables));
    let renumbered = |word: Word| Word(word_numbers[word.0 as usize]);
    for block in &mut function.blocks {
        block.instructions.retain(|instruction| match instruction {
            Instruction::Define(word, _) => words[word.0 as usize],
            Instruction::Set(variable, _) => variables[variable.0 as usize],
            Instruction::Store(..) => true,
        });
        for instruction in &mut block.instructions {
            instruction.replace_operands(renumbered);
            if let Instruction::Define(word, _) = instruction {
                *word = renumbered(*word);
            }
            if let Instruction::Set(variable, _) | Instruction::Define(_, Operation::Get(variable)) = instruction {
                *variable = Variable(variable_numbers[variable.0 as usize]);
            }
        }
        block.terminator.replace_operand(renumbered);
    }
}

/// By word and by variable, whether it is needed.
fn live(function: &Function) -> (Vec<bool>, Vec<bool>) {
    let mut definitions: Vec<Option<&Instruction>> = vec![None; function.words as usize];
    let mut given: Vec<Vec<Word>> = vec![vec![]; function.variables as usize];
    let mut needed: Vec<Word> = function.blocks.iter().filter_map(|block| block.terminator.operand()).collect();
    for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
        match *instruction {
            Instruction::Define(word, _) => {
                definitions[word.0 as usize] = Some(instruction);
                needed.extend(instruction.has_effect().then_some(word));
            }
            Instruction::Set(variable, word) => given[variable.0 as usize].push(word),
            Instruction::Store(..) => needed.extend(instruction.operands()),
        }
    }
    let (mut words, mut variables) = (vec![false; definitions.len()], vec![false; given.len()]);
    while let Some(word) = needed.pop() {
        words[word.0 as usize] = true;
        match definitions[word.0 as usize].take() {
            Some(Instruction::Define(_, Operation::Get(variable))) => {
                variables[variable.0 as usize] = true;
                needed.append(&mut given[variable.0 as usize]);
            }
            Some(instruction) => needed.extend(instruction.operands()),
            None => {}
        }
    }
    (words, variables)
}

/// The new number of each item that is kept, and how many are.
fn numbered(is_kept: &[bool]) -> (Vec<u32>, u32) {
    let mut count = 0;
    let mut number = |&is_kept: &bool| {
        count += u32::from(is_kept);
        count - u32::from(is_kept)
    };
    (is_kept.iter().map(&mut number).collect(), count)
}

#[cfg(test)]
mod tests {
    use crate::mir::Width;
    use crate::passes::examples::{after, line};

    #[test]
    fn a_variable_that_feeds_only_itself_goes_and_a_store_stays() {
        let module = after(super::run, |code, [first, second]| {
            let [idle, used] = [(); 2].map(|()| code.variable());
            let before = code.get(idle);
            let sum = code.add(before, first);
            code.set(idle, sum);
            code.set(used, second);
            code.store(Width::Bits64, second, first, 0);
            let result = code.get(used);
            code.give(result);
        });
        assert_eq!(line(&module), "b0: v0 := p1; u64[p0] := p1; return v0");
        assert_eq!((module.functions[0].words, module.functions[0].variables), (3, 1));
    }
}
