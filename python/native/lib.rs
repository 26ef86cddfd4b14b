//! The compiled part of the Python package. `src/sprague/_native.pyi` has its types.

mod convert;
mod turns;

use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use convert::{Handle, data, from_python, to_python};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sprague::{Limits, Output};
use turns::{Turns, locked};

#[pyclass(frozen, module = "sprague._native")]
struct Engine {
    session: Mutex<sprague::Session>,
    turns: Turns,
    /// What a signal handler or a callback has raised during the call, such as `KeyboardInterrupt`.
    raised: Arc<Mutex<Option<PyErr>>>,
}

impl Engine {
    /// Other Python threads run meanwhile. One that uses this session waits its turn.
    fn call<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut sprague::Session) -> Result<T, sprague::Error> + Send,
    ) -> PyResult<T> {
        let _turn = self.turns.take(py)?;
        let result = py.detach(|| work(&mut locked(&self.session)));
        let raised = locked(&self.raised).take();
        match (raised, result) {
            (Some(raised), _) => Err(raised),
            (None, Ok(result)) => Ok(result),
            (None, Err(error)) => {
                let hints = [("with --timeout", "with `timeout=`"), ("with --max-memory", "with `max_memory=`")];
                let report = hints.iter().fold(error.to_string(), |report, (flag, own)| report.replace(flag, own));
                let class = data(py, if error.status() == 3 { "LimitError" } else { "Error" })?;
                Err(PyErr::from_value(class.call1((report, error.status(), error.line()))?))
            }
        }
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python, timeout: Option<f64>, max_memory: Option<&str>, threads: Option<usize>) -> PyResult<Engine> {
        let wrong = |name: &str, wanted: &str| PyValueError::new_err(format!("{name} must be {wanted}"));
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
        let bytes = |size| {
            parse_size::Config::new().with_binary().parse_size(size).ok().filter(|&bytes| bytes > 0)?.try_into().ok()
        };
        let limits = Limits {
            timeout: timeout
                .map(|own| seconds(own).ok_or_else(|| wrong("timeout", "a positive number of seconds")))
                .transpose()?,
            max_memory: max_memory
                .map(|own| bytes(own).ok_or_else(|| wrong("max_memory", "a size such as \"2G\"")))
                .transpose()?,
            threads: threads
                .map(|own| (own > 0).then_some(own).ok_or_else(|| wrong("threads", "at least 1")))
                .transpose()?,
        };
        let (mut session, raised) = (py.detach(|| sprague::Session::with_limits(limits)), Arc::new(Mutex::new(None)));
        let kept = raised.clone();
        session.interrupt_when(move || {
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                *locked(&kept) = Some(error);
            }
            locked(&kept).is_some()
        });
        Ok(Engine { session: Mutex::new(session), turns: Turns::default(), raised })
    }

    fn run(&self, py: Python, text: &str) -> PyResult<String> {
        self.call(py, |session| session.run(text))
    }

    fn run_each(&self, py: Python, text: &str, take: Py<PyAny>) -> PyResult<()> {
        self.call(py, |session| {
            session.run_each(text, |Output { text, is_note, object, .. }| {
                if let Err(error) = Python::attach(|py| take.call1(py, (text, is_note, object.map(Handle)))) {
                    *locked(&self.raised) = Some(error);
                }
            })
        })
    }

    fn eval<'py>(
        &self,
        text: &str,
        names: &Bound<'py, PyDict>,
        wrap: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let given = names.iter().map(|(name, value)| Ok((name.extract::<String>()?, from_python(&value, 0)?)));
        let (names, values): (Vec<_>, Vec<_>) = given.collect::<PyResult<Vec<_>>>()?.into_iter().unzip();
        let given = Vec::from_iter(names.iter().map(String::as_str).zip(values));
        to_python(self.call(wrap.py(), |session| session.eval(text, &given))?, wrap, false)
    }

    fn set(&self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let own = from_python(value, 0)?;
        self.call(value.py(), |session| session.set(name, &own))
    }

    fn svg(&self, py: Python, handle: &Handle) -> PyResult<Option<String>> {
        self.call(py, |session| session.svg(&handle.0))
    }
}

/// Runs the `sprague` command.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| sprague::main(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Engine>()?;
    module.add_class::<Handle>()?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
