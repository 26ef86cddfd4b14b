//! What the tests of the passes share.

use crate::mir::{Block, Builder, Function, Module, Word};

/// A function of two words, after one pass. `write` gets those words.
pub fn after(pass: fn(&mut Function), write: impl FnOnce(&mut Builder, [Word; 2])) -> Module {
    let mut code = Builder::new("example", 2);
    let parameters = [0, 1].map(|index| code.parameter(index));
    write(&mut code, parameters);
    let mut module = Module { functions: vec![code.finish(Block(0))] };
    assert_eq!(module.verify(), Ok(()));
    pass(&mut module.functions[0]);
    assert_eq!(module.verify(), Ok(()));
    module
}

/// Its blocks, on one line.
pub fn line(module: &Module) -> String {
    module.text(&[]).lines().skip(1).map(str::trim).collect::<Vec<_>>().join("; ").replace(":;", ":")
}
