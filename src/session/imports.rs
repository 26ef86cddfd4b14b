//! Reads the definitions of an imported file, or of the prelude.

use std::path::Path;

use super::Session;
use super::scope::{Merged, Scope};
use crate::base::{Error, Result, SourceId, stack};
use crate::syntax::tree::StatementKind;

const MAX_IMPORT_DEPTH: usize = 200;

impl Session {
    /// Runs only the definitions of a source, on top of `scope`.
    pub(super) fn module(&mut self, source: SourceId, folder: &Path, mut scope: Scope) -> Result<Scope> {
        for statement in self.parse(source)? {
            self.begin_statement(folder);
            match &statement.kind {
                StatementKind::Import(name) => self.import(&mut scope, &self.inputs.resolve(name)).map(drop),
                StatementKind::Def { .. } | StatementKind::Game(_) => {
                    self.lower(&statement).map(|unit| scope.define(unit))
                }
                StatementKind::Let { .. } => self.lower(&statement).and_then(|unit| {
                    let bound = self.evaluate_let(&mut scope, unit)?;
                    bound.into_iter().for_each(|(name, value)| scope.set(name, value, statement.span, vec![]));
                    Ok(())
                }),
                _ => Ok(()),
            }
            .map_err(|error| error.at(statement.span))?;
        }
        Ok(scope.close(source, &mut self.last_id))
    }

    pub(super) fn import(&mut self, scope: &mut Scope, path: &Path) -> Result<Merged> {
        let key = self.inputs.identity(path).unwrap_or_else(|| path.to_owned());
        let module = match self.state.imported.get(&key) {
            Some(Some(module)) => module.clone(),
            Some(None) => {
                return Err(Error::new(format!("{} imports itself: the imports form a cycle", path.display()))
                    .hint("move what the files share into a third one"));
            }
            None if self.state.imported.values().filter(|module| module.is_none()).count() > MAX_IMPORT_DEPTH => {
                return Err(Error::too_large(format!(
                    "imports are nested deeper than the limit of {MAX_IMPORT_DEPTH}"
                )));
            }
            None => {
                let source = self.read(path)?;
                self.state.imported.insert(key.clone(), None);
                let folder = path.parent().unwrap_or(Path::new(""));
                let module = stack::with_stack(|| self.module(source, folder, self.prelude.clone()))?;
                self.state.imported.insert(key, Some(module.clone()));
                module
            }
        };
        Ok(scope.merge(&module))
    }
}
