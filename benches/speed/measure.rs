//! The time and memory of one whole process.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::Result;

pub struct Measurement {
    pub output: String,
    pub clock_seconds: f64,
    pub processor_seconds: f64,
    pub peak_bytes: u64,
}

pub fn measure(command: &mut Command) -> Result<Measurement> {
    let started = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let output = io::read_to_string(child.stdout.take().expect("the output is piped"))?;
    let (processor_seconds, peak_bytes) =
        wait(child).map_err(|error| format!("{}: {error}", command.get_program().display()))?;
    Ok(Measurement { output, clock_seconds: started.elapsed().as_secs_f64(), processor_seconds, peak_bytes })
}

/// The processor seconds and peak bytes of a child that succeeds.
#[cfg(unix)]
fn wait(child: Child) -> Result<(f64, u64)> {
    use std::os::unix::process::ExitStatusExt;

    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live locals, and nothing else waits for this child.
    if unsafe { libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    if status != 0 {
        return Err(std::process::ExitStatus::from_raw(status).to_string().into());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok((seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as u64 * unit))
}

#[cfg(not(unix))]
fn wait(_: Child) -> Result<(f64, u64)> {
    Err("the benchmark needs a Unix system".into())
}
