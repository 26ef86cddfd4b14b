//! A module as text. A constant stands where it is used, and so does a short expression that is used once.

use std::fmt::{self, Display};
use std::ops::Range;

use super::{
    Binary, Block, Function, Instruction, Module, Operation, Place, Relation, Terminator, Unary, Variable, Word,
};
use crate::base::words;

/// A longer expression gets a line of its own.
const LONGEST_OPERAND: usize = 60;

impl Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "w{}", self.0)
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Module {
    /// An address within one of the regions is shown by the number of that, so that the text is the same on each run.
    pub fn text(&self, regions: &[Range<i64>]) -> String {
        let mut printer =
            Printer { module: self, regions, hosts: vec![], lines: vec![], leaves: vec![], waiting: vec![] };
        (0..self.functions.len()).for_each(|index| printer.function(index));
        printer.lines.join("\n")
    }
}

/// An expression, and whether it needs brackets as an operand.
struct Text(String, bool);

/// What a word that needs no line stands for.
#[derive(Clone, Copy)]
enum Leaf {
    Constant(i64),
    Parameter(usize),
}

/// A text under construction.
struct Printer<'a> {
    module: &'a Module,
    regions: &'a [Range<i64>],
    /// The addresses of the host functions, in the order of their first calls.
    hosts: Vec<i64>,
    lines: Vec<String>,
    /// By word.
    leaves: Vec<Option<Leaf>>,
    /// The words that are used once, and have not been written yet.
    waiting: Vec<(Word, Text)>,
}

impl Printer<'_> {
    fn name_of(&self, function: usize) -> String {
        let name = &self.module.functions[function].name;
        if function == 0 { name.clone() } else { format!("{name}#{function}") }
    }

    fn function(&mut self, index: usize) {
        let function = &self.module.functions[index];
        let parameters = words::join((0..function.parameters).map(|index| format!("p{index}")), ", ");
        self.lines.push(format!("function {}({parameters})", self.name_of(index)));
        self.leaves = vec![None; function.words as usize];
        let order = function.reverse_postorder();
        let uses = uses(function, &order);
        for block in order {
            self.lines.push(format!("  {block}:{}", if function[block].is_cold() { " cold" } else { "" }));
            function[block].instructions.iter().for_each(|instruction| self.instruction(instruction, &uses));
            let line = match function[block].terminator {
                Terminator::Jump(to) => format!("jump {to}"),
                Terminator::Branch { condition, then, otherwise } => {
                    format!("if {} then {then} else {otherwise}", self.word(condition).0)
                }
                Terminator::Return(word) => format!("return {}", self.word(word).0),
            };
            self.line(line);
        }
    }

    /// The waiting words come first, as the line may change what they read.
    fn line(&mut self, line: String) {
        self.lines.extend(self.waiting.drain(..).map(|(word, text)| format!("    {word} = {}", text.0)));
        self.lines.push(format!("    {line}"));
    }

    fn instruction(&mut self, instruction: &Instruction, uses: &[usize]) {
        let line = match *instruction {
            Instruction::Set(variable, word) => format!("{variable} := {}", self.word(word).0),
            Instruction::Store(place, word) => format!("{} := {}", self.place(place), self.word(word).0),
            Instruction::Define(word, Operation::Constant(value)) => {
                return self.leaves[word.0 as usize] = Some(Leaf::Constant(value));
            }
            Instruction::Define(word, Operation::Parameter(index)) => {
                return self.leaves[word.0 as usize] = Some(Leaf::Parameter(index));
            }
            Instruction::Define(word, ref operation) => {
                let text = self.operation(operation);
                if uses[word.0 as usize] == 1 && !instruction.has_effect() && text.0.len() <= LONGEST_OPERAND {
                    return self.waiting.push((word, text));
                }
                format!("{word} = {}", text.0)
            }
        };
        self.line(line);
    }

    fn operation(&mut self, operation: &Operation) -> Text {
        match *operation {
            Operation::Constant(value) => self.constant(value),
            Operation::Parameter(index) => Text(format!("p{index}"), false),
            Operation::Get(variable) => Text(variable.to_string(), false),
            Operation::Unary(Unary::CountOnes, word) => self.call("count_ones", &[word]),
            Operation::Unary(Unary::TrailingZeros, word) => self.call("trailing_zeros", &[word]),
            Operation::Unary(Unary::Root, word) => self.call("root", &[word]),
            Operation::Binary(binary, a, b) => self.binary(binary_sign(binary), a, b),
            Operation::Compare(relation, a, b) => self.binary(relation_sign(relation), a, b),
            Operation::Overflows(binary, a, b) => {
                Text(format!("overflows({})", self.binary(binary_sign(binary), a, b).0), false)
            }
            Operation::Select { condition, then, otherwise } => self.call("select", &[condition, then, otherwise]),
            Operation::Load(place) => Text(self.place(place), false),
            Operation::Call(id, ref arguments) => self.call(&self.name_of(id.0 as usize), arguments),
            Operation::CallHost(address, arguments) => {
                let name = match self.leaves[address.0 as usize] {
                    Some(Leaf::Constant(address)) => {
                        self.hosts.extend((!self.hosts.contains(&address)).then_some(address));
                        format!("host{}", self.hosts.iter().take_while(|&&other| other != address).count())
                    }
                    _ => self.operand(address),
                };
                self.call(&name, &arguments)
            }
        }
    }

    fn binary(&mut self, sign: &str, a: Word, b: Word) -> Text {
        if sign.starts_with(char::is_alphabetic) {
            return self.call(sign, &[a, b]);
        }
        Text(format!("{} {sign} {}", self.operand(a), self.operand(b)), true)
    }

    fn call(&mut self, name: &str, arguments: &[Word]) -> Text {
        Text(format!("{name}({})", words::join(arguments.iter().map(|&word| self.word(word).0), ", ")), false)
    }

    fn place(&mut self, Place { address, offset, width, .. }: Place) -> String {
        let offset = if offset == 0 { String::new() } else { format!(" + {offset}") };
        format!("u{}[{}{offset}]", width.bits(), self.word(address).0)
    }

    fn operand(&mut self, word: Word) -> String {
        let Text(text, needs_brackets) = self.word(word);
        if needs_brackets { format!("({text})") } else { text }
    }

    fn word(&mut self, word: Word) -> Text {
        match (self.leaves[word.0 as usize], self.waiting.iter().rposition(|(its, _)| *its == word)) {
            (Some(Leaf::Constant(value)), _) => self.constant(value),
            (Some(Leaf::Parameter(index)), _) => self.operation(&Operation::Parameter(index)),
            (None, Some(place)) => self.waiting.remove(place).1,
            (None, None) => Text(word.to_string(), false),
        }
    }

    fn constant(&self, value: i64) -> Text {
        match self.regions.iter().enumerate().find(|(_, region)| (region.start..=region.end).contains(&value)) {
            Some((number, region)) if value == region.start => Text(format!("data{number}"), false),
            Some((number, region)) => Text(format!("data{number} + {}", value - region.start), true),
            None if value.unsigned_abs() >> 20 == 0 => Text(value.to_string(), false),
            None => Text(format!("{value:#x}"), false),
        }
    }
}

/// How often these blocks read each word.
fn uses(function: &Function, blocks: &[Block]) -> Vec<usize> {
    let mut uses = vec![0; function.words as usize];
    for block in blocks.iter().map(|&block| &function[block]) {
        let words = block.instructions.iter().flat_map(Instruction::operands).chain(block.terminator.operand());
        words.for_each(|word| uses[word.0 as usize] += 1);
    }
    uses
}

fn binary_sign(binary: Binary) -> &'static str {
    match binary {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::MultiplyHigh => "multiply_high",
        Binary::DivideUnsigned => "/u",
        Binary::RemainderUnsigned => "%u",
        Binary::And => "&",
        Binary::AndNot => "&~",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight => ">>",
        Binary::ShiftRightUnsigned => ">>u",
        Binary::Min => "min",
        Binary::Max => "max",
        Binary::MinUnsigned => "min_unsigned",
    }
}

fn relation_sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "==",
        Relation::Unequal => "!=",
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Greater => ">",
        Relation::AtLeast => ">=",
        Relation::Below => "<u",
        Relation::Above => ">u",
        Relation::NotBelow => ">=u",
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::{Block, Builder, Module, Width};

    #[test]
    fn a_load_is_not_moved_past_a_store_and_an_address_has_a_name() {
        let mut code = Builder::new("swap", 2);
        let (address, input) = (code.constant(4104), code.parameter(0));
        let (old, sum) = (code.load(Width::Bits8, address, 0), code.add(input, input));
        let square = code.multiply(sum, input);
        code.store(Width::Bits8, square, address, 0);
        code.give(old);
        let text = Module { functions: vec![code.finish(Block(0))] }.text(&[0..0, 4096..5000]);
        let lines = ["b0:", "w2 = u8[data1 + 8]", "u8[data1 + 8] := (p0 + p0) * p0", "return w2"];
        assert_eq!(text.lines().skip(1).map(str::trim).collect::<Vec<_>>(), lines);
    }
}
