//! Values between Python and sprague.

use num_bigint::BigInt;
use num_rational::BigRational;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple,
};
use sprague::{Object, Outcome, Value};

/// A list that holds itself has no end.
const MAX_DEPTH: usize = 200;
/// The most items of a `range` with a step, which becomes a list.
const LONGEST_RANGE: usize = 10_000_000;
const OUTCOMES: [(&str, Outcome); 5] =
    [("P", Outcome::P), ("N", Outcome::N), ("L", Outcome::L), ("R", Outcome::R), ("D", Outcome::D)];

/// What a `sprague.Object` holds.
#[pyclass(frozen, module = "sprague._native")]
pub struct Handle(pub Object);

#[pymethods]
impl Handle {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn fields(&self) -> Vec<&'static str> {
        self.0.fields()
    }

    fn shape(&self) -> Option<Vec<usize>> {
        self.0.shape()
    }

    /// In the machine's order of bytes.
    fn integers<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyByteArray>> {
        Some(PyByteArray::new(py, &Vec::from_iter(self.0.integers()?.into_iter().flat_map(i64::to_ne_bytes))))
    }

    fn html(&self) -> Option<String> {
        self.0.html()
    }

    fn is_drawing(&self) -> bool {
        self.0.is_drawing()
    }
}

/// A class of `sprague._data`.
pub fn data<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("sprague._data")?.getattr(name)
}

/// One level of a recursion over data. A Python thread may have a small stack.
fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 2 << 20, work)
}

fn refusal<T>(py: Python, message: String) -> PyResult<T> {
    Err(PyErr::from_value(data(py, "DataError")?.call1((message,))?))
}

pub fn from_python(value: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let py = value.py();
    if depth > MAX_DEPTH {
        return refusal(py, format!("this value is nested too deeply: the limit is {MAX_DEPTH} levels"));
    }
    let one = |item: &Bound<PyAny>| deep(|| from_python(item, depth + 1));
    let all =
        || py.check_signals().and_then(|()| value.try_iter()?.map(|item| one(&item?)).collect::<PyResult<Vec<_>>>());
    let integer = |name| value.getattr(name)?.extract::<BigInt>();
    Ok(if value.is_none() {
        Value::None
    } else if value.is_instance_of::<PyBool>() {
        Value::Bool(value.is_truthy()?)
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map(Value::from).or_else(|_| value.extract().map(Value::Integer))?
    } else if value.is_instance_of::<PyString>() {
        Value::Text(value.extract()?)
    } else if value.is_instance_of::<PyTuple>() {
        Value::Tuple(all()?)
    } else if value.is_instance_of::<PyList>() {
        Value::List(all()?)
    } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
        Value::Set(all()?)
    } else if let Ok(dict) = value.cast::<PyDict>() {
        Value::Dict(dict.copy()?.iter().map(|(key, value)| Ok((one(&key)?, one(&value)?))).collect::<PyResult<_>>()?)
    } else if value.is_instance_of::<PyRange>() {
        match integer("step")? == BigInt::from(1) {
            true => Value::Range(integer("start")?..integer("stop")?),
            false if value.len().is_ok_and(|length| length <= LONGEST_RANGE) => Value::List(all()?),
            false => {
                return refusal(py, format!("a range with a step becomes a list, of at most {LONGEST_RANGE} items"));
            }
        }
    } else if value.is_instance_of::<PyFloat>() {
        let hint = "pass an `int`, or a `fractions.Fraction` such as Fraction(1, 3)";
        return refusal(py, format!("sprague computes exactly, and takes no float such as {value}: {hint}"));
    } else if value.is_instance(&data(py, "Outcome")?)? {
        let name = value.getattr("name")?.extract::<String>()?;
        Value::Outcome(OUTCOMES.iter().find(|(own, _)| *own == name).map_or(Outcome::D, |(_, outcome)| *outcome))
    } else if let Ok(handle) = value.getattr("_handle")
        && let Ok(handle) = handle.cast::<Handle>()
    {
        Value::Object(handle.get().0.clone())
    } else if value.hasattr("dtype")? && value.hasattr("tolist")? {
        one(&value.call_method0("tolist")?)?
    } else if value.hasattr("__index__")? {
        one(&value.call_method0("__index__")?)?
    } else if value.is_instance(&py.import("fractions")?.getattr("Fraction")?)? {
        Value::Fraction(BigRational::new_raw(integer("numerator")?, integer("denominator")?))
    } else {
        let kinds =
            "integers, fractions, booleans, strings, None, tuples, lists, sets, dicts, ranges and its own objects";
        return refusal(py, format!("sprague takes no `{}`, but only {kinds}", value.get_type().name()?));
    })
}

/// `wrap` makes an object of a handle. A list or a dict `is_key` inside a set or a key, where Python must hash it.
pub fn to_python<'py>(value: Value, wrap: &Bound<'py, PyAny>, is_key: bool) -> PyResult<Bound<'py, PyAny>> {
    let py = wrap.py();
    let all = |items: Vec<Value>, is_key| {
        items.into_iter().map(|item| deep(|| to_python(item, wrap, is_key))).collect::<PyResult<Vec<_>>>()
    };
    let frozen = |class, plain: Bound<'py, PyAny>| if is_key { data(py, class)?.call1((plain,)) } else { Ok(plain) };
    let whole = |count: usize, made: Bound<'py, PyAny>| match made.len()? == count {
        true => Ok(made),
        false => refusal(
            py,
            "Python takes two of these keys or members for one, such as 1 and True: ask for a `list`".to_owned(),
        ),
    };
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Integer(number) => match i64::try_from(&number) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => number.into_bound_py_any(py),
        },
        Value::Fraction(number) => py.import("fractions")?.getattr("Fraction")?.call1(number.into_raw()),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Tuple(items) => PyTuple::new(py, all(items, is_key)?).map(Bound::into_any),
        Value::List(items) => frozen("FrozenList", PyList::new(py, all(items, is_key)?)?.into_any()),
        Value::Set(items) => whole(items.len(), PyFrozenSet::new(py, all(items, true)?)?.into_any()),
        Value::Dict(pairs) => {
            let (count, dict) = (pairs.len(), PyDict::new(py));
            for (key, value) in pairs {
                dict.set_item(deep(|| to_python(key, wrap, true))?, deep(|| to_python(value, wrap, is_key))?)?;
            }
            frozen("FrozenDict", whole(count, dict.into_any())?)
        }
        Value::Range(range) => py.get_type::<PyRange>().call1((range.start, range.end)),
        Value::Outcome(outcome) => data(py, "Outcome")?.getattr(format!("{outcome:?}")),
        Value::Object(object) => wrap.call1((Handle(object),)),
        other => refusal(py, format!("{other:?} has no counterpart in Python")),
    }
}
