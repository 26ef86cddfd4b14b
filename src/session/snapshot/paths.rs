//! The paths in a statement, and their spelling from another folder.

use std::path::{Component, Path, PathBuf};

use crate::base::files::Inputs;
use crate::base::{Span, words};
use crate::builtin::Builtin;
use crate::ir::{ExprKind, Unit};

/// Whether this is the name of a built-in that reads a data file.
pub fn is_reader(name: &str) -> bool {
    Builtin::named(name).is_some_and(|builtin| builtin.entry().signature.ends_with("(path)"))
}

/// How a statement uses the readers.
#[derive(Default)]
pub struct DataPaths {
    /// The strings that it hands straight to one, in the order of the text.
    pub literal: Vec<(Span, String)>,
    /// Whether it also uses one in any other way.
    pub has_computed: bool,
}

impl DataPaths {
    pub fn of(unit: &Unit, is_redefined: impl Fn(&str) -> bool) -> DataPaths {
        let reads = |kind: &ExprKind| match kind {
            ExprKind::Global(index) => {
                is_reader(&unit.globals[*index].name) && !is_redefined(&unit.globals[*index].name)
            }
            _ => false,
        };
        let (mut literal, mut uses) = (vec![], 0);
        for expr in unit.body.exprs() {
            expr.walk(&mut |expr| match &expr.kind {
                ExprKind::Call(call) if reads(&call.callee.kind) => {
                    if let [path] = &call.unnamed[..]
                        && let ExprKind::Text(name) = &path.kind
                    {
                        literal.push((path.span, name.to_string()));
                    }
                }
                kind => uses += usize::from(reads(kind)),
            });
        }
        let has_computed = uses > literal.len();
        // The rules of a game may share an expression.
        literal.sort_by_key(|(span, _)| span.start());
        literal.dedup();
        DataPaths { literal, has_computed }
    }

    pub fn is_empty(&self) -> bool {
        self.literal.is_empty() && !self.has_computed
    }
}

/// The path from the root. A link at its end stays, since a file's imports are found beside the link.
pub fn whole(inputs: &Inputs, path: &Path) -> Option<PathBuf> {
    Some(inputs.identity(&Path::new(".").join(path.parent()?))?.join(path.file_name()?))
}

/// The way from a folder to a file, both given from the root.
pub fn relative(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // They are on different drives.
        return file.display().to_string();
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    words::join(steps.map(|step| step.as_os_str().to_string_lossy()), "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_goes_up_and_then_down() {
        for (folder, file, way) in [("/a", "/a/x", "x"), ("/a/b", "/a/bc/x", "../bc/x"), ("/", "/a/x", "a/x")] {
            assert_eq!(relative(Path::new(folder), Path::new(file)), way);
        }
    }
}
