//! Labels, which keep the names of the source in a term until its certificate is written.

use std::sync::Arc;

use super::term::{Callee, Label, Op, Term};

impl Term {
    /// The label has a parameter for each argument.
    pub fn labelled(self, label: Label, arguments: Vec<Term>) -> Term {
        match self {
            Term::Const(_) | Term::Var(_) => self,
            _ => Term::call(Callee::Label(Arc::new(label)), [vec![self], arguments].concat()),
        }
    }

    /// Its label, what that stands for, and the arguments.
    pub fn as_labelled(&self) -> Option<(&Label, &Term, &[Term])> {
        let Term::Call(call) = self else { return None };
        let (Callee::Label(label), [body, arguments @ ..]) = (&call.0, &call.1[..]) else { return None };
        Some((label, body, arguments))
    }

    pub fn unlabelled(&self) -> Term {
        self.mapped(&|term| match term {
            Term::Apply(Op::Equal, pair) if pair[0].as_labelled().is_some() && pair[1] == false.into() => {
                Some(pair[0].unlabelled().not())
            }
            _ => term.as_labelled().map(|(_, body, _)| body.unlabelled()),
        })
    }
}
