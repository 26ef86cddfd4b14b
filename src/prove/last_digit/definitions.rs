//! Named terms. A call keeps its name for the certificate, and has its meaning put in place for the solver.

use crate::shape::{Label, Term};

#[derive(Clone)]
pub struct Definition {
    /// It has a parameter for each variable of the body.
    pub label: Label,
    pub comment: String,
    pub body: Term,
}

#[derive(Default)]
pub struct Definitions(pub Vec<Definition>);

impl Definitions {
    pub fn define(&mut self, name: &str, parameters: &[impl AsRef<str>], comment: &str, body: Term) -> Definition {
        let parameters = parameters.iter().map(|name| name.as_ref().into()).collect();
        let label = Label { name: name.into(), parameters, source: None };
        self.0.push_mut(Definition { label, comment: comment.into(), body }).clone()
    }
}

impl Definition {
    pub fn at(&self, arguments: &[Term]) -> Term {
        self.body.at(arguments).labelled(self.label.clone(), arguments.to_vec())
    }
}
