//! Such a proof as a script in SMT-LIB, in which each check is linear arithmetic with unknown functions.

use super::Induction;
use crate::base::{Sources, Span, words};
use crate::prove::certificate::{HEADING, identifiers};
use crate::shape::{Op, Term};

const HEADER: &str = "`z3` prints \"unsat\" for each of its checks.
Beside z3, these steps are trusted, not checked:
- sprague's translation of the source text into the definitions below. A move's loop runs over the new value of a
  coordinate, and the clamps are applied to its target. For a positive p, p * a <= b is written as a <= quotient(b, p).
- that the first five definitions are laws: they hold of all integers if nim_sum is the nim-sum in two's complement,
  and quotient and remainder are those of division, rounded down. Nothing else is assumed of these functions.
- induction on the sum of the numbers that are halved: a statement may be assumed of natural numbers with a smaller
  sum. Each check denies one case of a statement. Where the statement asks for a move, it denies only a few moves.
  A lemma that has been checked may be assumed too.
- induction: where play ends, only the true values meet their recurrence.";

const NIM_HEAP: &str = "- the Sprague-Grundy theorem, by which a Nim heap has its size as its value, and a position has the value v just if
  its sum with a heap of v counters is lost. The game below is that sum, and `heap` is the heap.";

const PREAMBLE: &str = "(set-logic QF_UFLIA)
(declare-fun nim_sum (Int Int) Int)
(declare-fun quotient (Int Int) Int)
(declare-fun remainder (Int Int) Int)
(define-fun min ((a Int) (b Int)) Int (ite (<= a b) a b))
(define-fun max ((a Int) (b Int)) Int (ite (<= a b) b a))
";

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("; {}\n", line.replace(char::is_control, " ").trim_end())).collect()
}

/// No function of the file has a name that ends so.
fn symbols(names: &[impl AsRef<str>]) -> Vec<String> {
    identifiers(names.iter().map(AsRef::as_ref)).into_iter().map(|name| name + "_").collect()
}

struct Printer {
    names: Vec<String>,
}

impl Printer {
    fn call(&self, name: &str, operands: &[Term]) -> String {
        format!("({name} {})", words::join(operands.iter().map(|operand| self.number(operand)), " "))
    }

    fn condition(&self, term: &Term) -> String {
        match term {
            Term::Const(value) => (*value != 0).to_string(),
            _ if !term.is_condition() => format!("(distinct {} 0)", self.number(term)),
            _ if let Some((label, _, arguments)) = term.as_labelled() => self.call(&label.name, arguments),
            Term::Apply(Op::Equal, pair) if pair[0].is_condition() && pair[1] == false.into() => {
                format!("(not {})", self.condition(&pair[0]))
            }
            Term::Apply(Op::Equal, pair) if pair.iter().all(Term::is_condition) => {
                format!("(= {} {})", self.condition(&pair[0]), self.condition(&pair[1]))
            }
            Term::Apply(op, pair) => self.call(if *op == Op::Equal { "=" } else { "<=" }, &pair[..]),
            Term::If(parts) if parts[2] == false.into() => {
                format!("(and {})", words::join(term.conjuncts().into_iter().map(|part| self.condition(part)), " "))
            }
            Term::If(parts) => match parts.each_ref().map(|part| self.condition(part)) {
                [a, then, b] if then == "true" => format!("(or {a} {b})"),
                [condition, then, otherwise] => format!("(ite {condition} {then} {otherwise})"),
            },
            Term::In(item, items) => {
                let cases = items.iter().map(|&own| self.call("=", &[(**item).clone(), Term::Const(own)]));
                format!("(or false false {})", words::join(cases, " "))
            }
            _ => unreachable!("a statement has no other term"),
        }
    }

    fn number(&self, term: &Term) -> String {
        match term {
            Term::Const(value @ 0..) => value.to_string(),
            Term::Const(value) => format!("(- {})", value.unsigned_abs()),
            Term::Var(var) => self.names[*var].clone(),
            Term::If(parts) => {
                format!("(ite {} {} {})", self.condition(&parts[0]), self.number(&parts[1]), self.number(&parts[2]))
            }
            _ if term.is_condition() => format!("(ite {} 1 0)", self.condition(term)),
            _ if let Some((label, _, arguments)) = term.as_labelled() => self.call(&label.name, arguments),
            Term::Apply(op, pair) => {
                let name = match (*op, &pair[1]) {
                    (Op::ADD, _) => "+",
                    (Op::SUBTRACT, _) => "-",
                    (Op::MULTIPLY, _) => "*",
                    (Op::DIVIDE, Term::Const(_)) => "div",
                    (Op::REMAINDER, Term::Const(_)) => "mod",
                    (Op::DIVIDE, _) => "quotient",
                    (Op::REMAINDER, _) => "remainder",
                    (Op::Min, _) => "min",
                    (Op::Max, _) => "max",
                    _ => "nim_sum",
                };
                self.call(name, &pair[..])
            }
            _ => unreachable!("a statement has no other term"),
        }
    }
}

impl Induction {
    pub fn certificate(&self, statement: Span, sources: &Sources) -> String {
        let mut text = comment(&format!("{}{HEADER}", HEADING.trim_start()));
        text.extend(self.has_heap.then(|| comment(NIM_HEAP)));
        if let Some((name, source)) = &self.game {
            text += &format!("\n{}", comment(&format!("---- The game {name}\n{}", sources.text(*source))));
        }
        text += &format!("\n{}\n{PREAMBLE}", comment(&format!("---- The claim\n{}", sources.text(statement))));
        for definition in &self.definitions.0 {
            let (printer, body) = (Printer { names: symbols(&definition.label.parameters) }, &definition.body);
            let parameters = words::join(printer.names.iter().map(|name| format!("({name} Int)")), " ");
            let (kind, body) =
                if body.is_condition() { ("Bool", printer.condition(body)) } else { ("Int", printer.number(body)) };
            let (about, name) = (comment(&definition.comment), &definition.label.name);
            text += &format!("\n{about}(define-fun {name} ({parameters}) {kind}\n  {body})\n");
        }
        for check in &self.checks {
            let printer = Printer { names: symbols(&check.names) };
            text += &format!("\n{}(push 1)\n", comment(&format!("---- {}", check.title)));
            text.extend(printer.names.iter().map(|name| format!("(declare-const {name} Int)\n")));
            for (about, facts) in check.facts.iter().filter(|(_, facts)| !facts.is_empty()) {
                text += &comment(about);
                text.extend(facts.iter().map(|fact| format!("(assert {})\n", printer.condition(fact))));
            }
            text += "(check-sat)\n(pop 1)\n";
        }
        text
    }
}
