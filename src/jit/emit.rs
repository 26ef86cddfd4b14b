//! The state of one function under construction, and the small moves of building it.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use super::callback::{FUEL, FUEL_WITHOUT_POLLS, POLL, Shared, serve};
use crate::base::Map;
use crate::jit::interface::Exit;
use crate::mir::{
    Block, Builder, Frequency, Function, FunctionId, HostFunction, Module, Operation, Relation, Variable, Width, Word,
};
use crate::shape::{Callee, Interval};

/// What the code holds the addresses of.
#[derive(Default)]
pub struct Memory {
    lists: Vec<Arc<[i64]>>,
    scratch: Map<(usize, usize), Vec<i64>>,
    buffers: Vec<Vec<i64>>,
}

impl Memory {
    /// The addresses of each piece that has any.
    pub fn regions(&self) -> Vec<Range<i64>> {
        let buffers = self.buffers.iter().chain(self.scratch.values()).map(|words| words.as_ptr_range());
        let pieces = self.lists.iter().map(|words| words.as_ptr_range()).chain(buffers);
        pieces.filter(|piece| !piece.is_empty()).map(|piece| piece.start as i64..piece.end as i64).collect()
    }
}

/// How long a program runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// For one position, or a few. It gives up when its fuel is gone.
    Short,
    /// For any time. It polls the budget, and reads the tables directly.
    Long,
    /// The same, but only once, as a query does.
    Once,
}

/// What the functions of a program have in common.
#[derive(Default)]
pub struct Parts {
    /// All but the entry. One that is only declared is none.
    functions: Vec<Option<Function>>,
    pub callees: Vec<Callee>,
    pub memory: Memory,
}

/// A function under construction, with what is known of its terms.
pub struct Emitter {
    pub code: Builder,
    shared: Word,
    /// What each variable holds where the code now stands. Its definition comes before every use.
    pub variables: Vec<Word>,
    /// What each variable can be where the code now stands.
    pub ranges: Vec<Interval>,
    pub lifetime: Lifetime,
    /// Set where the function cannot be finished.
    pub is_abandoned: bool,
    /// How much fuel a turn of a loop takes.
    pub weight: usize,
    /// How many places burn fuel so far. Each loop has one before its body.
    pub burners: usize,
    pub parts: Parts,
    fuel: Variable,
    exit: Variable,
    /// Ends the function with `exit`.
    leave: Block,
    pub give_up: Block,
}

impl Lifetime {
    /// What a run starts with.
    pub fn fuel(self) -> i64 {
        if self == Lifetime::Short { FUEL_WITHOUT_POLLS } else { FUEL }
    }
}

impl Emitter {
    /// Every function takes the address of [`Shared`] first, and gives an [`Exit`].
    fn of_function(name: &str, words: usize, lifetime: Lifetime) -> Emitter {
        let mut code = Builder::new(name, 1 + words);
        Emitter {
            shared: code.parameter(0),
            variables: vec![],
            ranges: vec![],
            is_abandoned: false,
            fuel: code.variable(),
            exit: code.variable(),
            leave: code.block(),
            give_up: code.block_of(Frequency::Cold),
            weight: 1,
            burners: 0,
            parts: Parts::default(),
            code,
            lifetime,
        }
    }

    /// For a program's entry, whose inputs are the first of its variables.
    pub fn new(name: &str, inputs: &[Interval], variables: usize, lifetime: Lifetime) -> Emitter {
        let mut emitter = Emitter::of_function(name, 1, lifetime);
        let address = emitter.code.parameter(1);
        emitter.variables = vec![address; variables];
        emitter.ranges = inputs.iter().copied().chain(std::iter::repeat(Interval::ALL)).take(variables).collect();
        for index in 0..inputs.len() {
            emitter.variables[index] = emitter.load(address, 8 * index);
        }
        emitter.set(emitter.fuel, lifetime.fuel());
        emitter
    }

    pub fn polls(&self) -> bool {
        self.lifetime != Lifetime::Short
    }

    pub fn runs_once(&self) -> bool {
        self.lifetime == Lifetime::Once
    }

    fn finish_function(mut self) -> (Function, Parts) {
        self.end_with(Exit::Done);
        self.code.switch_to(self.give_up);
        self.end_with(Exit::GaveUp);
        self.code.switch_to(self.leave);
        let (fuel, exit) = (self.code.get(self.fuel), self.code.get(self.exit));
        self.put(offset_of!(Shared, fuel), fuel);
        self.code.give(exit);
        // Nothing is written after code that always gives up, though a jump may lead past it.
        (self.code.finish(self.give_up), self.parts)
    }

    pub fn finish(self) -> (Module, Parts) {
        let (entry, mut parts) = self.finish_function();
        let others = parts.functions.drain(..).map(|function| function.expect("each function has been written"));
        (Module { functions: [entry].into_iter().chain(others).collect() }, parts)
    }

    pub fn declare_function(&mut self) -> FunctionId {
        self.parts.functions.push(None);
        FunctionId(self.parts.functions.len() as u32)
    }

    /// The one with this number may still call them, so it is left without code too, until it is written anew.
    pub fn drop_functions_after(&mut self, id: FunctionId) {
        self.parts.functions.truncate(id.0 as usize);
        if let Some(Some(function)) = self.parts.functions.last_mut() {
            *function =
                Emitter::of_function(&function.name, function.parameters - 1, self.lifetime).finish_function().0;
        }
    }

    /// Starts a function of so many words. Gives the present one, to be resumed, and those words.
    pub fn suspend(&mut self, name: &str, words: usize) -> (Emitter, Vec<Word>) {
        let mut outer = std::mem::replace(self, Emitter::of_function(name, words, self.lifetime));
        self.parts = std::mem::take(&mut outer.parts);
        self.take_fuel();
        (outer, (1..=words).map(|index| self.code.parameter(index)).collect())
    }

    /// Finishes the present function as the one with this number.
    pub fn resume(&mut self, outer: Emitter, id: FunctionId) {
        let function;
        (function, self.parts) = std::mem::replace(self, outer).finish_function();
        self.parts.functions[id.0 as usize - 1] = Some(function);
    }

    fn take_fuel(&mut self) {
        let fuel = self.get(offset_of!(Shared, fuel));
        self.code.set(self.fuel, fuel);
    }

    /// A call costs as much fuel as a few turns of a loop.
    pub fn call_function(&mut self, id: FunctionId, arguments: &[Word]) -> Word {
        let cost = self.constant(8);
        self.burn(cost);
        let fuel = self.code.get(self.fuel);
        self.put(offset_of!(Shared, fuel), fuel);
        let exit = self.code.define(Operation::Call(id, [&[self.shared], arguments].concat()));
        self.take_fuel();
        exit
    }

    /// Ends the function with the exit of a call, unless that is [`Exit::Done`].
    pub fn leave_unless_done(&mut self, exit: Word) {
        self.code.set(self.exit, exit);
        self.jump_if(exit, self.leave);
    }

    pub fn constant(&mut self, value: i64) -> Word {
        self.code.constant(value)
    }

    pub fn set(&mut self, variable: Variable, value: i64) {
        let value = self.constant(value);
        self.code.set(variable, value);
    }

    pub fn plus(&mut self, value: Word, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.add(value, constant)
    }

    pub fn times(&mut self, value: Word, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.multiply(value, constant)
    }

    pub fn is(&mut self, value: Word, relation: Relation, constant: i64) -> Word {
        let constant = self.constant(constant);
        self.code.compare(relation, value, constant)
    }

    pub fn load(&mut self, address: Word, offset: usize) -> Word {
        self.code.load(Width::Bits64, address, offset as u32)
    }

    /// An unsigned item of an array, widened.
    pub fn item(&mut self, array: Word, index: Word, kind: Width) -> Word {
        self.item_after(array, index, 0, kind)
    }

    /// The item that lies `further` places after the index.
    pub fn item_after(&mut self, array: Word, index: Word, further: usize, kind: Width) -> Word {
        let offset = self.times(index, kind.bytes().into());
        let address = self.code.add(array, offset);
        self.code.load(kind, address, further as u32 * kind.bytes())
    }

    /// 0 or 1.
    pub fn bit(&mut self, words: Word, index: Word) -> Word {
        let (six, one) = (self.constant(6), self.constant(1));
        let word = self.code.shift_right_unsigned(index, six);
        let word = self.item(words, word, Width::Bits64);
        let shifted = self.code.shift_right_unsigned(word, index);
        self.code.and(shifted, one)
    }

    /// The address of a list, which lives as long as the code.
    pub fn list(&mut self, items: Arc<[i64]>) -> Word {
        let address = self.constant(items.as_ptr() as i64);
        self.keep(items);
        address
    }

    pub fn keep(&mut self, items: Arc<[i64]>) {
        self.parts.memory.lists.push(items);
    }

    pub fn store_all(&mut self, address: Word, words: &[Word]) {
        words
            .iter()
            .zip((0..).step_by(8))
            .for_each(|(&word, offset)| self.code.store(Width::Bits64, word, address, offset));
    }

    /// The address of the code's own words for the callee with this number, apart for each size. They start as 0.
    pub fn scratch(&mut self, number: usize, words: usize) -> Word {
        let address = self.parts.memory.scratch.entry((number, words)).or_insert_with(|| vec![0; words]).as_mut_ptr();
        self.constant(address as i64)
    }

    /// The address of these words, which the code may read and write.
    pub fn buffer(&mut self, mut words: Vec<i64>) -> i64 {
        let address = words.as_mut_ptr() as i64;
        self.parts.memory.buffers.push(words);
        address
    }

    /// A field of [`Shared`].
    pub fn get(&mut self, offset: usize) -> Word {
        self.load(self.shared, offset)
    }

    /// The address of the views, which only code that polls has.
    pub fn views(&mut self) -> Word {
        self.code.load_steady(self.shared, offset_of!(Shared, views) as u32)
    }

    pub fn put(&mut self, offset: usize, value: Word) {
        self.code.store(Width::Bits64, value, self.shared, offset as u32);
    }

    pub fn block(&mut self) -> Block {
        self.code.block()
    }

    pub fn cold_block(&mut self) -> Block {
        self.code.block_of(Frequency::Cold)
    }

    pub fn jump(&mut self, to: Block) {
        self.code.jump(to);
    }

    /// Ends the present block with a jump to `block`, and goes on there.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.code.switch_to(block);
    }

    pub fn branch(&mut self, condition: Word, yes: Block, no: Block) {
        self.code.branch(condition, yes, no);
    }

    pub fn jump_if(&mut self, condition: Word, to: Block) {
        let next = self.block();
        self.branch(condition, to, next);
        self.code.switch_to(next);
    }

    pub fn jump_if_is(&mut self, value: Word, relation: Relation, constant: i64, to: Block) {
        let condition = self.is(value, relation, constant);
        self.jump_if(condition, to);
    }

    pub fn give_up_if(&mut self, value: Word, relation: Relation, constant: i64) {
        self.jump_if_is(value, relation, constant, self.give_up);
    }

    /// Ends the present block and the function.
    pub fn end_with(&mut self, exit: Exit) {
        self.set(self.exit, exit as i64);
        self.jump(self.leave);
    }

    pub fn call_host(&mut self, function: HostFunction, arguments: [Word; 4]) -> Word {
        let function = self.constant(function as usize as i64);
        self.code.define(Operation::CallHost(function, arguments))
    }

    /// Calls [`serve`], and ends the function if it says so.
    pub fn request(&mut self, request: i64, arguments: &[Word]) {
        let address = self.buffer(vec![0; arguments.len()]);
        let [request, address, count] = [request, address, arguments.len() as i64].map(|n| self.constant(n));
        self.store_all(address, arguments);
        let exit = self.call_host(serve, [self.shared, request, address, count]);
        self.leave_unless_done(exit);
    }

    /// The same for a request that has a result.
    pub fn ask(&mut self, request: i64, arguments: &[Word]) -> Word {
        self.request(request, arguments);
        self.get(offset_of!(Shared, result))
    }

    /// Pays for loop turns, and polls the budget or gives up when the fuel is gone.
    pub fn burn(&mut self, turns: Word) {
        self.burners += 1;
        let fuel = self.code.get(self.fuel);
        let fuel = self.code.subtract(fuel, turns);
        self.code.set(self.fuel, fuel);
        if !self.polls() {
            return self.give_up_if(fuel, Relation::Less, 0);
        }
        let (poll, next, is_gone) = (self.cold_block(), self.block(), self.is(fuel, Relation::Less, 0));
        self.branch(is_gone, poll, next);
        self.code.switch_to(poll);
        self.set(self.fuel, FUEL);
        self.request(POLL, &[]);
        self.enter(next);
    }
}
