//! The back ends agree with each other, and code is reused.

#![allow(unsafe_code)]

use super::{Backend, Executable, IS_BUILT, Runs, Settings};
use crate::mir::{Binary, Block, Builder, FunctionId, Module, Operation, Relation, Unary, Word};

fn backend(evaluates: bool) -> Backend {
    Backend::new(Settings { evaluates: evaluates || !IS_BUILT, ..Settings::default() })
}

fn run(code: &Executable, first: i64, second: i64) -> i64 {
    // SAFETY: no module here loads, stores or calls the host.
    unsafe { code.run(first, second) }
}

/// `slope * first + second + offset`, where a second function adds the offset.
fn line(backend: &Backend, slope: i64, offset: i64) -> Executable {
    let (mut entry, mut other) = (Builder::new("line", 2), Builder::new("shift", 2));
    let (first, second, slope) = (entry.parameter(0), entry.parameter(1), entry.constant(slope));
    let product = entry.multiply(slope, first);
    let result = entry.define(Operation::Call(FunctionId(1), vec![product, second]));
    entry.give(result);
    let (product, second, offset) = (other.parameter(0), other.parameter(1), other.constant(offset));
    let sum = other.add(product, second);
    let result = other.add(sum, offset);
    other.give(result);
    let module = Module { functions: [entry, other].map(|its| its.finish(Block(0))).into() };
    backend.compile(module, vec![], Runs::Short).unwrap()
}

#[test]
fn code_is_compiled_again_only_when_another_constant_differs() {
    for backend in [backend(false), backend(true)] {
        let all: Vec<_> = (0..3).flat_map(|slope| (0..10).map(move |offset| (slope, offset))).collect();
        let codes: Vec<_> = all.iter().map(|&(slope, offset)| line(&backend, slope, offset)).collect();
        for (code, (slope, offset)) in codes.iter().zip(all) {
            assert_eq!(run(code, 1000, 100), 1000 * slope + 100 + offset);
        }
        // Two are exact, one loads the offset, and one loads both.
        assert_eq!(backend.compilations(), 4);
    }
}

#[test]
fn a_module_that_runs_long_gets_exact_code_and_so_does_the_next() {
    let backend = backend(false);
    let [.., general] = [1, 2, 3, 4].map(|offset| line(&backend, 5, offset));
    general.count(10);
    assert_eq!(backend.compilations(), 3);
    general.count(u64::MAX);
    assert_eq!((backend.compilations(), run(&general, 2, 0)), (4, 14));
    assert_eq!([5, 6].map(|offset| run(&line(&backend, 5, offset), 2, 0)), [15, 16]);
    assert_eq!(backend.compilations(), 5);
}

#[test]
fn machine_code_and_the_evaluator_agree_on_each_operation() {
    use Binary::*;
    use Relation::*;
    let check = |operation: Operation, allows: fn(i64, i64) -> bool| {
        let mut code = Builder::new("one", 2);
        assert_eq!([0, 1].map(|index| code.parameter(index)), [Word(0), Word(1)]);
        let result = code.define(operation.clone());
        code.give(result);
        let module = Module { functions: vec![code.finish(Block(0))] };
        let [native, evaluated] =
            [false, true].map(|evaluates| backend(evaluates).compile(module.clone(), vec![], Runs::Short).unwrap());
        let edges = [i64::MIN, -65, -1, 0, 1, 63, 64, 99, 1 << 32, (1 << 52) - 1, i64::MAX];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))).filter(|&(a, b)| allows(a, b)) {
            assert_eq!(run(&native, a, b), run(&evaluated, a, b), "{operation:?} of {a} and {b}");
        }
    };
    let (a, b) = (Word(0), Word(1));
    let bitwise = [And, AndNot, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned];
    for binary in [Add, Subtract, Multiply, MultiplyHigh, Min, Max, MinUnsigned].into_iter().chain(bitwise) {
        check(Operation::Binary(binary, a, b), |_, _| true);
    }
    for binary in [DivideUnsigned, RemainderUnsigned] {
        check(Operation::Binary(binary, a, b), |_, b| b != 0);
    }
    for binary in [Add, Subtract, Multiply] {
        check(Operation::Overflows(binary, a, b), |_, _| true);
    }
    for relation in [Equal, Unequal, Less, AtMost, Greater, AtLeast, Below, Above, NotBelow] {
        check(Operation::Compare(relation, a, b), |_, _| true);
    }
    for unary in [Unary::CountOnes, Unary::TrailingZeros] {
        check(Operation::Unary(unary, a), |_, _| true);
    }
    check(Operation::Unary(Unary::Root, a), |a, _| (0..1 << 52).contains(&a));
}
