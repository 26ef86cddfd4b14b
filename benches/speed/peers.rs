//! Other solvers. Each is built on first use, as a separate program outside the tree.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

#[derive(Clone, Copy)]
pub enum Peer {
    ByHand,
    Ogsolve,
    Igsolve,
    Cgt,
}

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Peer::ByHand => "by_hand",
            Peer::Ogsolve => "ogsolve",
            Peer::Igsolve => "igsolve",
            Peer::Cgt => "cgt_driver",
        }
    }

    pub fn answer(self, output: &str) -> Option<&str> {
        let rest = match self {
            Peer::ByHand | Peer::Cgt => output,
            Peer::Ogsolve => output.split_once("nimber of ")?.1.split_once(':')?.1,
            Peer::Igsolve => output.split_once("initial position:")?.1,
        };
        rest.split(|letter: char| letter.is_whitespace() || letter == ',').find(|word| !word.is_empty())
    }

    pub fn program(self) -> Result<PathBuf> {
        let cache = dirs::cache_dir().ok_or("there is no cache folder")?.join("sprague-peers");
        let program = cache.join("bin").join(self.name());
        // This project's own peer changes with the workloads, and builds in a moment.
        if !program.exists() || matches!(self, Peer::ByHand) {
            eprintln!("building {}", program.display());
            fs::create_dir_all(cache.join("bin"))?;
            let mut builder = self.builder(&cache, &program)?;
            if !builder.status().map_err(|error| format!("cannot run {builder:?}: {error}"))?.success() {
                return Err(format!("{builder:?} failed").into());
            }
        }
        Ok(program)
    }

    fn builder(self, cache: &Path, program: &Path) -> Result<Command> {
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
        let mut command = Command::new(if matches!(self, Peer::ByHand) { "g++" } else { env!("CARGO") });
        if !matches!(self, Peer::ByHand) {
            command.args(["install", "--quiet", "--root"]).arg(cache);
            command.env("RUSTFLAGS", "-C target-cpu=native").env_remove("CARGO_TARGET_DIR");
        }
        match self {
            Peer::ByHand => command.args(["-O3", "-march=native", "-o"]).arg(program).arg(sources.join("by_hand.cpp")),
            Peer::Ogsolve => command.arg("ogsolve@0.0.7"),
            Peer::Igsolve => command.arg("igsolve@0.1.2"),
            Peer::Cgt => {
                let (original, copy) = (sources.join(self.name()), cache.join(self.name()));
                fs::create_dir_all(copy.join("src"))?;
                // A second Cargo.toml in the repository would make `cargo install --git` ask which package is meant.
                for (from, to) in [("manifest.toml", "Cargo.toml"), ("src/main.rs", "src/main.rs")] {
                    fs::copy(original.join(from), copy.join(to))
                        .map_err(|error| format!("cannot copy {}: {error}", original.join(from).display()))?;
                }
                command.arg("--path").arg(copy)
            }
        };
        Ok(command)
    }
}
