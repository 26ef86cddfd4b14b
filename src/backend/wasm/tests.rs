//! Node.js runs the same modules as Cranelift. `.ci/web` runs these tests.

#![allow(unsafe_code)]

use std::io::Write;
use std::process::Command;

use fastrand::Rng;

use super::encoding::encode;
use crate::backend::cranelift::Executable;
use crate::mir::{Binary, Block, Builder, Module, Operation, Relation, Unary, Word};

const SCRIPT: &str = "
    const host = { memory: new WebAssembly.Memory({ initial: 0 }), table: new WebAssembly.Table({ element: 'anyfunc', initial: 0 }) };
    for (const line of require('fs').readFileSync(process.argv[1], 'utf8').trim().split('\\n')) {
        const [code, ...inputs] = line.split(' ');
        const { entry } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(code, 'hex')), { host }).exports;
        console.log(inputs.map((pair) => entry(...pair.split(',').map(BigInt))).join(' '));
    }";

fn assert_agree(modules: &[Module], inputs: &[(i64, i64)]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let pairs: Vec<String> = inputs.iter().map(|(a, b)| format!("{a},{b}")).collect();
    for module in modules {
        let digits: Vec<String> = encode(module).unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
        writeln!(file, "{} {}", digits.concat(), pairs.join(" ")).unwrap();
    }
    let output = Command::new("node").args(["-e", SCRIPT]).arg(file.path()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert_eq!(text.lines().count(), modules.len(), "{}", String::from_utf8_lossy(&output.stderr));
    for (module, line) in modules.iter().zip(text.lines()) {
        let native = Executable::of(module).unwrap();
        for (&(a, b), result) in inputs.iter().zip(line.split(' ')) {
            // SAFETY: these modules use no memory, and call nothing.
            assert_eq!(result, unsafe { native.run(a, b) }.to_string(), "{a}, {b} in {module:?}");
        }
    }
}

fn module_of(write: impl FnOnce(&mut Builder, Word, Word) -> Word) -> Module {
    let mut code = Builder::new("test", 2);
    let (a, b) = (code.parameter(0), code.parameter(1));
    let result = write(&mut code, a, b);
    code.give(result);
    Module { functions: vec![code.finish(Block(0))] }
}

#[test]
#[ignore = "needs Node.js"]
fn operations_agree_at_the_edges() {
    use Binary::*;
    use Relation::*;
    let (a, b, mut random) = (Word(0), Word(1), Rng::with_seed(0));
    let arithmetic = [Add, Subtract, Multiply, MultiplyHigh, Min, Max, MinUnsigned];
    let bitwise = [And, AndNot, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned];
    let relations = [Equal, Unequal, Less, AtMost, Greater, AtLeast, Below, Above, NotBelow];
    let operations = (arithmetic.into_iter().chain(bitwise).map(|its| Operation::Binary(its, a, b)))
        .chain([Add, Subtract, Multiply].map(|its| Operation::Overflows(its, a, b)))
        .chain(relations.map(|its| Operation::Compare(its, a, b)))
        .chain([Unary::CountOnes, Unary::TrailingZeros].map(|its| Operation::Unary(its, a)))
        .chain([Operation::Select { condition: a, then: b, otherwise: a }]);
    let modules: Vec<Module> = operations.map(|operation| module_of(|code, _, _| code.define(operation))).collect();
    let powers = [0, 6, 31, 32, 62, 63].map(|bits| 1i64 << bits).into_iter().chain([3_037_000_500, random.i64(..)]);
    let near = powers.flat_map(|n| [n.wrapping_sub(1), n, n.wrapping_add(1)]);
    let edges: Vec<i64> = near.flat_map(|n| [n, n.wrapping_neg()]).collect();
    let pairs: Vec<(i64, i64)> = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).collect();
    assert_agree(&modules, &pairs);
}

/// Writes branches and loops, with jumps to the start or the end of any that is open. `words` are those that may be read.
fn write_flow(code: &mut Builder, random: &mut Rng, mut words: Vec<Word>, targets: &[Block], depth: usize) {
    let (state, fuel) = (crate::mir::Variable(0), crate::mir::Variable(1));
    for _ in 0..random.usize(1..4) {
        let (old, factor, other) = (code.get(state), code.constant(random.i64(..) | 1), random.usize(..words.len()));
        let (product, other) = (code.multiply(old, factor), words[other]);
        let new = code.add(product, other);
        let condition = code.compare(Relation::Less, new, other);
        words.extend([new, condition].into_iter().take(random.usize(1..3)));
        let (inner, next) = (code.block(), code.block());
        let (taken, passed) = match random.usize(..2) {
            0 if depth > 0 => (inner, next),
            _ => (targets[random.usize(..targets.len())], next),
        };
        let [then, otherwise] = if random.bool() { [taken, passed] } else { [passed, taken] };
        code.branch(condition, then, otherwise);
        if taken == inner {
            code.switch_to(inner);
            // Every turn of a loop costs fuel, so the function ends.
            let (left, one, body) = (code.get(fuel), code.constant(1), code.block_of(crate::mir::Frequency::Cold));
            let less = code.subtract(left, one);
            code.set(fuel, less);
            code.branch(left, body, targets[0]);
            code.switch_to(body);
            code.set(state, new);
            write_flow(code, random, words.clone(), &[targets, &[inner, next]].concat(), depth - 1);
            code.jump(next);
        }
        code.switch_to(next);
        let mixed = code.get(state);
        let mixed = code.xor(mixed, product);
        code.set(state, mixed);
    }
}

#[test]
#[ignore = "needs Node.js"]
fn random_flow_agrees() {
    let random_module = |seed| {
        module_of(|code, a, b| {
            let ([state, fuel], turns, done) = ([(); 2].map(|()| code.variable()), code.constant(50), code.block());
            code.set(state, a);
            code.set(fuel, turns);
            write_flow(code, &mut Rng::with_seed(seed), vec![a, b], &[done], 6);
            code.jump(done);
            code.switch_to(done);
            code.get(state)
        })
    };
    let mut random = Rng::with_seed(0);
    let inputs: Vec<(i64, i64)> = (0..200).map(|_| (random.i64(..), random.i64(..))).collect();
    assert_agree(&(0..200).map(random_module).collect::<Vec<_>>(), &inputs);
}

#[test]
fn a_function_with_too_many_locals_is_refused() {
    let with_variables = |count| module_of(|code, a, _| (0..count).map(|_| code.variable()).fold(a, |a, _| a));
    assert!(encode(&with_variables(40_000)).is_some() && encode(&with_variables(50_000)).is_none());
}
