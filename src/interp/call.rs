//! Calls: of functions, of built-ins, and of rulesets, which give positions.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::collections::Choices;
use super::fold::Fold;
use super::machine::machine_integer;
use super::memo::Key;
use super::recursion::{in_chain, nested};
use super::{Arguments, Frame, Host, Integers, Stream, Values, position, to_vec};
use crate::base::{Error, Flow, Name, Result, words};
use crate::builtin::{Builtin, Topic};
use crate::ir::{Call, Collection, Expr, ExprKind, Function, Gather};
use crate::theory::Convention;
use crate::value::{Game, Global, Linked, Ruleset, Value};

/// A loop over more would not end in days, so it gets the refusal of a list that is too large.
const MOST_STREAMED_CHOICES: f64 = 1e13;

/// So that a loop of them is compiled once it has taken about as long as that would.
const STEPS_A_LOOK_UP: usize = 3;

impl<'a> Frame<'a> {
    /// Borrows a global rather than counting a reference to it, which threads would contend for.
    #[inline]
    fn callee(&mut self, expr: &Expr) -> Result<Cow<'a, Value>> {
        match &expr.kind {
            ExprKind::Global(index) if let Global::Value(value) = &self.owner.globals[*index] => {
                Ok(Cow::Borrowed(value))
            }
            ExprKind::Index(family, parameters) if matches!(family.kind, ExprKind::Global(_)) => {
                self.member(expr, parameters).map(Cow::Owned)
            }
            _ => self.eval(expr).map(Cow::Owned),
        }
    }

    /// `G[a, b]`, which a loop asks for again and again with the same parameters.
    fn member(&mut self, expr: &Expr, parameters: &[Expr]) -> Result<Value> {
        let mut numbers = Integers::new();
        if self.push_machine_integers(parameters, &mut numbers).is_none() {
            return self.eval(expr);
        }
        let site = (self.owner.id, expr.span);
        if let Some((_, member)) = self.host.calls().members.get(&site).filter(|(its, _)| *its == numbers) {
            return Ok(member.clone());
        }
        let member = self.eval(expr)?;
        self.host.calls().members.insert(site, (numbers, member.clone()));
        Ok(member)
    }

    /// To copy them just after they are written would stall the processor.
    #[inline]
    fn push_machine_integers(&self, exprs: &[Expr], numbers: &mut Integers) -> Option<()> {
        for expr in exprs {
            numbers.push(machine_integer(expr, &self.slots, self.owner)?);
        }
        Some(())
    }

    pub(super) fn call(&mut self, call: &Call) -> Result<Value> {
        let callee = self.callee(&call.callee)?;
        if let (Value::Builtin(builtin), [only]) = (&*callee, &call.unnamed[..])
            && let Some(answer) = self.shortcut(*builtin, only, call)?
        {
            return Ok(answer);
        }
        let arguments = self.arguments(call, &call.unnamed)?;
        apply(self.host, &callee, arguments)
    }

    /// The items of a call of `p_positions`, `subsets` or `tuples`, which may be far too many for a list.
    pub(super) fn stream(&mut self, source: &Expr) -> Result<Option<Stream>> {
        let ExprKind::Call(call) = &source.kind else { return Ok(None) };
        let ExprKind::Global(index) = call.callee.kind else { return Ok(None) };
        let (
            &Global::Value(Value::Builtin(builtin @ (Builtin::PPositions | Builtin::Subsets | Builtin::Tuples))),
            [_, _],
            [],
        ) = (&self.owner.globals[index], &call.unnamed[..], &call.named[..])
        else {
            return Ok(None);
        };
        let arguments = self.arguments(call, &call.unnamed)?;
        let stream = match builtin {
            Builtin::PPositions => self.host.stream(&arguments),
            _ => Choices::of(self.host, &arguments, builtin == Builtin::Tuples).map(|choices| {
                let is_in_reach = choices.count <= MOST_STREAMED_CHOICES;
                is_in_reach.then(|| Box::new(choices.map(|list| [list].into_iter().collect())) as Stream)
            }),
        };
        stream.map_err(|error| self.locate(error, source))
    }

    fn arguments(&mut self, call: &Call, unnamed: &[Expr]) -> Result<Arguments> {
        let first_place = unnamed.first().map(|first| first.span);
        let mut arguments = Arguments { unnamed: self.eval_all(unnamed)?, named: vec![], first_place };
        for (label, value) in &call.named {
            arguments.named.push((label.name.clone(), self.eval(value)?));
        }
        Ok(arguments)
    }

    /// The two calls whose argument need not be built: a fold of a comprehension, and a question about a position.
    #[inline(never)]
    fn shortcut(&mut self, builtin: Builtin, argument: &Expr, call: &Call) -> Result<Option<Value>> {
        match &argument.kind {
            ExprKind::Comprehension(Gather::Stream, steps, item)
                if builtin.entry().topic == Topic::Folds
                    && call.named.iter().all(|(label, _)| *label.name != *"key") =>
            {
                let options = self.arguments(call, &[])?;
                check_options(builtin, &options)?;
                self.fold(builtin, steps, item)?.finish(&options).map(Some)
            }
            ExprKind::Call(inner) if builtin.reads_tables() && call.named.is_empty() => {
                let callee = self.callee(&inner.callee)?;
                if let (Value::Ruleset(ruleset), true) = (&*callee, inner.named.is_empty())
                    && let Some(answer) = self.look_up(builtin, ruleset, &inner.unnamed)
                {
                    self.host.budget().spend(STEPS_A_LOOK_UP)?;
                    return Ok(Some(answer));
                }
                let arguments = self.arguments(inner, &inner.unnamed)?;
                let game = apply(self.host, &callee, arguments).map_err(|error| self.locate(error, argument))?;
                self.host
                    .ask(builtin, &Arguments { unnamed: smallvec::smallvec![game], ..Arguments::default() })
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    fn look_up(&mut self, question: Builtin, ruleset: &Ruleset, exprs: &[Expr]) -> Option<Value> {
        let mut cell = Integers::new();
        if self.push_machine_integers(exprs, &mut cell).is_none() {
            self.expect_sequences(ruleset, exprs);
            return None;
        }
        let answer = self.host.look_up(question, ruleset, &cell);
        if answer.is_none() && !self.ends.is_empty() && cell.len() == ruleset.arity() {
            self.expect(ruleset, exprs.iter());
        }
        answer
    }

    /// Tells the host how far the running loops take these entries of a position.
    fn expect<'e>(&mut self, ruleset: &Ruleset, entries: impl Iterator<Item = &'e Expr>) {
        let end =
            |expr: &Expr| self.ends.iter().find(|(slot, _)| matches!(expr.kind, ExprKind::Local(s) if s == *slot));
        let bounds: SmallVec<[Option<i64>; 4]> = entries.map(|expr| end(expr).map(|(_, last)| *last)).collect();
        self.host.expect(ruleset, &bounds);
    }

    /// The same for coordinates among which tuples are written out.
    fn expect_sequences(&mut self, ruleset: &Ruleset, coords: &[Expr]) {
        fn entries(coord: &Expr) -> &[Expr] {
            if let ExprKind::Collection(Collection::Tuple, items) = &coord.kind {
                items
            } else {
                std::slice::from_ref(coord)
            }
        }
        if !self.ends.is_empty()
            && coords.len() == ruleset.arity()
            && coords.iter().any(|coord| entries(coord).len() > 1)
            && ruleset.rules().is_on_sequences()
        {
            let flattened = ruleset.flattened(coords.iter().map(|coord| entries(coord).len()).collect());
            self.expect(&flattened, coords.iter().flat_map(entries));
        }
    }
}

pub fn apply(host: &mut dyn Host, callee: &Value, arguments: Arguments) -> Result<Value> {
    match callee {
        Value::Builtin(builtin) => builtin_call(host, *builtin, &arguments),
        Value::Ruleset(ruleset) if ruleset.is_misere() => {
            positions(host, &ruleset.under(Convention::Normal), arguments)
                .map(|game| game.under(Convention::Misere).into())
        }
        Value::Ruleset(ruleset) => positions(host, ruleset, arguments).map(Value::Game),
        Value::Closure(closure) => invoke(host, &closure.owner, &closure.function, &closure.captured, arguments),
        Value::Definition(linked) => match linked.function() {
            Some(_) if linked.recurses && arguments.named.is_empty() => {
                in_chain(host, linked, &arguments.unnamed.into_iter().collect(), memoised)
            }
            Some(function) => invoke(host, linked, function, &[], arguments),
            None => Err(Error::new(format!("`{}` needs its parameters first", linked.unit.name))
                .hint(format!("parameters go in square brackets: `{}`", linked.heading()))),
        },
        _ => Err(not_callable(callee)),
    }
}

/// `min`, `max` or `sorted` with a `key:`. Of items with equal keys, the earlier comes first.
fn by_key(host: &mut dyn Host, builtin: Builtin, arguments: &Arguments, key: &Value) -> Result<Value> {
    let items = if let [all] = &arguments[..] { super::iterate::to_vec(host, all)? } else { arguments.to_vec() };
    let mut key_of = |item: &Value| {
        host.budget().tick()?;
        let own = apply(host, key, Arguments { unnamed: smallvec::smallvec![item.clone()], ..Arguments::default() })?;
        // As in Python, false comes before true.
        Ok(if let Value::Bool(truth) = own { Value::Int(truth.into()) } else { own })
    };
    let keys = items.iter().map(&mut key_of).collect::<Result<Vec<_>>>()?;
    let in_order = Fold::of_collection(host, builtin, &Value::list(keys.clone()), arguments)?;
    if builtin == Builtin::Sorted {
        let mut pairs = Vec::from_iter(keys.into_iter().zip(items));
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        return Ok(pairs.into_iter().map(|(_, item)| item).collect());
    }
    Ok(keys.iter().position(|own| *own == in_order).map_or(in_order, |first| items[first].clone()))
}

#[cold]
fn not_callable(callee: &Value) -> Error {
    let hint = match callee {
        Value::Tuple(_) | Value::List(_) | Value::Text(_) => Some("index with square brackets: `xs[i]`"),
        _ => callee.is_number().then_some("a product needs its sign: `2 * (x + 1)`"),
    };
    callee.is_not("a function or a ruleset").maybe_hint(hint)
}

#[inline(never)]
fn memoised(host: &mut dyn Host, owner: &Linked, key: &Key) -> Result<Value> {
    if let Some(result) = host.call_natively(owner, key)? {
        return host.calls().chain.note_native(owner).map(|()| result);
    }
    let value = invoke_anew(host, owner, Arguments { unnamed: key.iter().cloned().collect(), ..Arguments::default() })?;
    let mut memo = std::mem::take(&mut host.calls().memo);
    let kept = memo.insert(owner, key.clone(), value.clone(), host.budget());
    host.calls().memo = memo;
    kept.map(|()| value)
}

/// Evaluates the body of a `def`, whatever is remembered of this call.
pub fn invoke_anew(host: &mut dyn Host, owner: &Linked, arguments: Arguments) -> Result<Value> {
    invoke(host, owner, owner.function().expect("it is a function"), &[], arguments)
}

fn invoke(
    host: &mut dyn Host,
    owner: &Linked,
    function: &Function,
    captured: &[Value],
    arguments: Arguments,
) -> Result<Value> {
    host.budget().spend(4)?;
    let names = || function.parameters.iter().map(|&slot| &owner.unit.slots[slot]);
    let heading = || {
        if owner.function().is_some_and(|own| std::ptr::eq(own, function)) {
            owner.heading()
        } else {
            function.text.clone()
        }
    };
    let values = in_order(arguments, names, "argument", heading)?;
    let mut frame = Frame::new(host, owner);
    for (&slot, value) in
        function.captures.iter().zip(captured.iter().cloned()).chain(function.parameters.iter().zip(values))
    {
        frame.slots[slot] = value;
    }
    nested(&mut frame, |frame| frame.eval(&function.body))
}

/// The arguments in the order of `names`.
fn in_order<'a, I: ExactSizeIterator<Item = &'a Name>>(
    arguments: Arguments,
    names: impl Fn() -> I,
    noun: &str,
    heading: impl Fn() -> String,
) -> Result<Values> {
    let Arguments { unnamed: mut values, named, .. } = arguments;
    let (given, wanted) = (values.len() + named.len(), names().len());
    if given != wanted {
        return Err(Error::new(format!("`{}` takes {}, not {given}", heading(), words::plural(wanted, noun))));
    }
    for name in names().skip(values.len()) {
        let missing = || Error::new(format!("`{}` was given no `{name}`", heading()));
        values.push(named.iter().find(|(label, _)| label == name).ok_or_else(missing)?.1.clone());
    }
    Ok(values)
}

/// A position; or, of a heap game called with several numbers or one list, a sum.
#[inline(never)]
fn positions(host: &mut dyn Host, ruleset: &Ruleset, arguments: Arguments) -> Result<Game> {
    if ruleset.rules().is_heap_game()
        && !ruleset.rules().is_puzzle
        && arguments.named.is_empty()
        && !arguments.is_empty()
    {
        let heaps = match &arguments[..] {
            [several @ (Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Range(_))] => to_vec(host, several)?,
            several => several.to_vec(),
        };
        let terms = heaps.into_iter().map(|heap| position(host, ruleset, smallvec::smallvec![heap]).map(Into::into));
        return Ok(Game::sum(terms.collect::<Result<SmallVec<[_; 1]>>>()?));
    }
    let names = || ruleset.rules().coordinates.iter().map(|coordinate| &coordinate.name);
    let is_packed = matches!(&arguments[..], [Value::Tuple(items)] if items.len() == ruleset.arity());
    let coords = in_order(arguments, names, "coordinate", || ruleset.signature()).map_err(|error| {
        error.maybe_hint(is_packed.then_some("take the tuple apart first: `G(x, y) for (x, y) in …`"))
    })?;
    Ok(position(host, ruleset, coords.into_iter().collect())?.into())
}

fn check_options(builtin: Builtin, arguments: &Arguments) -> Result<()> {
    match arguments.named.iter().find(|(name, _)| !builtin.options().any(|option| *option == **name)) {
        Some((name, _)) => {
            let hint = words::did_you_mean(name, builtin.options());
            Err(Error::new(format!("`{}` takes no argument named `{name}`", builtin.entry().signature))
                .maybe_hint(hint))
        }
        None => Ok(()),
    }
}

#[inline(never)]
fn builtin_call(host: &mut dyn Host, builtin: Builtin, arguments: &Arguments) -> Result<Value> {
    let entry = builtin.entry();
    if !entry.arity.contains(&arguments.len()) {
        let wanted = words::plural(arguments.len().clamp(*entry.arity.start(), *entry.arity.end()), "unnamed argument");
        let message = format!("`{}` takes {wanted}, not {}", entry.signature, arguments.len());
        return Err(Error::new(message).hint(format!("for example: `{}`", entry.example)));
    }
    check_options(builtin, arguments)?;
    match (entry.topic, &arguments[..]) {
        (Topic::Numbers, _) => {
            host.budget().spend(arguments[0].words() * 64).and_then(|()| host.ask(builtin, arguments))
        }
        (Topic::Folds, _) if let Some(key) = arguments.option("key") => by_key(host, builtin, arguments, key),
        (Topic::Folds, [collection]) => Fold::of_collection(host, builtin, collection, arguments),
        (Topic::Folds, several) => {
            let mut fold = Fold::new(builtin);
            several.iter().try_for_each(|item| fold.push(host, item.clone()).map(|_: Flow| ()))?;
            fold.finish(arguments)
        }
        _ => host.ask(builtin, arguments),
    }
}
