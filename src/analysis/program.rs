//! A text with its imports, parsed and checked for unknown names.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::declarations::{Declaration, declared};
use crate::base::files::Inputs;
use crate::base::{Error, Map, Result, Set, SourceId, Sources, Span, stack, words};
use crate::builtin::Builtin;
use crate::ir::{self, Body, ExprKind, Ident, Unit};
use crate::render::diagnostic;
use crate::session::{advise, nearest_name};
use crate::syntax::tree::StatementKind;
use crate::{prelude, syntax};

/// Each syntax error takes another parse of the text.
const MOST_SYNTAX_ERRORS: usize = 100;
const BYTES_TO_PARSE: usize = 4 << 20;
const MOST_PROBLEMS: usize = 500;
const MOST_IMPORTS: usize = 200;

static PRELUDE: LazyLock<(Sources, Vec<Declaration>)> = LazyLock::new(|| {
    let mut sources = Sources::default();
    let id = sources.add("prelude", prelude::TEXT.to_owned());
    let source = sources.get(id);
    let declarations = parts(&source.text, vec![]).into_iter().flat_map(|part| declared(id, source, part)).collect();
    (sources, declarations)
});

pub struct Problem {
    pub range: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

pub struct Program {
    pub sources: Sources,
    pub own: SourceId,
    pub paths: Map<SourceId, PathBuf>,
    /// The prelude's first. Each comes with the offset in the text from which it is in force.
    pub(super) declarations: Vec<(usize, Declaration)>,
    pub(super) units: Vec<Unit>,
    /// The part of the text that each statement takes, broken ones too.
    pub(super) parts: Vec<Range<usize>>,
    /// Each `import` statement, with its file.
    pub(super) imports: Vec<(Span, SourceId)>,
    pub problems: Vec<Problem>,
}

/// One file, as far as it can be read.
#[derive(Default)]
struct Module {
    declarations: Vec<(usize, Declaration)>,
    units: Vec<Unit>,
    parts: Vec<Range<usize>>,
    imports: Vec<(Span, SourceId)>,
    errors: Vec<Error>,
}

/// Cuts a text at the starts of its statements: those that have parsed, and between them those that the tokens show.
fn parts(text: &str, parsed: Vec<Span>) -> Vec<Range<usize>> {
    let is_inside = |start: &usize| {
        let next = parsed.partition_point(|span| span.start() <= *start);
        next > 0 && *start < parsed[next - 1].end()
    };
    let guessed = syntax::statement_starts(text).into_iter().filter(|start| !is_inside(start));
    let mut starts = Vec::from_iter(guessed.chain(parsed.iter().map(|span| span.start())).chain([text.len()]));
    starts.sort_unstable();
    starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|part| !part.is_empty()).collect()
}

struct Reader<'a> {
    inputs: &'a Inputs,
    sources: Sources,
    paths: Map<SourceId, PathBuf>,
    /// The files whose imports are being read, and all that have been met.
    open: Vec<PathBuf>,
    seen: Set<PathBuf>,
}

impl Reader<'_> {
    fn identity(&self, path: &Path) -> PathBuf {
        self.inputs.identity(path).unwrap_or_else(|| path.to_owned())
    }

    fn module(&mut self, path: &Path, text: String, most_errors: usize) -> (SourceId, Module) {
        let id = self.sources.add(&path.display().to_string(), text);
        let (source, mut module) = (self.sources.get(id).clone(), Module::default());
        self.paths.insert(id, self.identity(path));
        self.open.push(self.identity(path));
        let (statements, error) = syntax::parse_around_errors(id, &source.text, most_errors);
        if let Some(first) = error.map(|error| advise(error, &self.sources)) {
            module.errors = [&[first.clone()][..], &first.following].concat();
        }
        module.parts = parts(&source.text, statements.iter().map(|statement| statement.span).collect());
        let own = module.parts.iter().flat_map(|part| declared(id, &source, part.clone()));
        module.declarations.extend(own.map(|declaration| (declaration.statement.end(), declaration)));
        for statement in &statements {
            let done = match &statement.kind {
                StatementKind::Import(name) => {
                    let mut inputs = self.inputs.clone();
                    inputs.folder = path.parent().unwrap_or(Path::new("")).to_owned();
                    self.import(&inputs.resolve(name), statement.span, &mut module)
                }
                _ => ir::lower(statement, &source.text).map(|unit| module.units.push(unit)),
            };
            module.errors.extend(done.err().map(|error| error.at(statement.span)));
        }
        module.declarations.sort_by_key(|(from, _)| *from);
        self.open.pop();
        (id, module)
    }

    fn import(&mut self, path: &Path, statement: Span, into: &mut Module) -> Result<()> {
        let identity = self.identity(path);
        if self.open.contains(&identity) {
            return Err(Error::new(format!("{} imports itself: the imports form a cycle", path.display())));
        } else if self.seen.len() >= MOST_IMPORTS || !self.seen.insert(identity) {
            return Ok(());
        }
        let file = self.inputs.read(path, syntax::MAX_SOURCE_BYTES).and_then(syntax::checked)?;
        let (id, module) = stack::with_stack(|| self.module(path, file.text, 1));
        into.imports.push((statement, id));
        into.declarations
            .extend(module.declarations.into_iter().map(|(_, declaration)| (statement.end(), declaration)));
        module.errors.first().map_or(Ok(()), |error| {
            let (line, _) = self.sources.get(id).place(error.span.map_or(0, Span::start));
            Err(Error::new(format!("{}, line {line}: {}", file.name, error.message)).maybe_hint(error.hint.clone()))
        })
    }
}

impl Program {
    /// The text must be normalised. Its imports are found beside the path.
    pub fn of(path: &Path, text: String, inputs: &Inputs) -> Program {
        let (sources, prelude) = &*PRELUDE;
        let mut reader =
            Reader { inputs, sources: sources.clone(), paths: Map::default(), open: vec![], seen: Set::default() };
        let most_errors = (BYTES_TO_PARSE / text.len().max(1)).clamp(2, MOST_SYNTAX_ERRORS);
        stack::with_stack(|| {
            let (own, Module { declarations, units, parts, imports, mut errors }) =
                reader.module(path, text, most_errors);
            let declarations = prelude.iter().map(|declaration| (0, declaration.clone())).chain(declarations).collect();
            let mut program = Program {
                sources: reader.sources,
                own,
                paths: reader.paths,
                declarations,
                units,
                parts,
                imports,
                problems: vec![],
            };
            errors.extend(program.unknown_names());
            program.problems = errors.iter().map(|error| Problem::of(error, &program.sources, own)).collect();
            program.problems.sort_by_key(|problem| problem.range.start);
            program
        })
    }

    pub fn text(&self) -> &str {
        &self.sources.get(self.own).text
    }

    /// The definitions in the text itself.
    pub fn outline(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations
            .iter()
            .map(|(_, declaration)| declaration)
            .filter(|declaration| declaration.place.source == self.own)
    }

    /// A `def` or a `game` may use names that are defined after it. Any other statement may not.
    fn unknown_names(&self) -> Vec<Error> {
        let firsts =
            Map::from_iter(self.declarations.iter().rev().map(|(from, declaration)| (&*declaration.name, *from)));
        let mut errors = vec![];
        for unit in &self.units {
            let end =
                if matches!(unit.body, Body::Function(_) | Body::Game(_)) { usize::MAX } else { unit.span.start() };
            let is_known =
                |name: &str| firsts.get(name).is_some_and(|&from| from <= end) || Builtin::named(name).is_some();
            let unknown = Vec::from_iter(unit.globals.iter().map(|global| !is_known(&global.name)));
            // The rules of a game may share an expression.
            let mut places = Set::default();
            for expr in unit.body.exprs().into_iter().filter(|_| unknown.contains(&true)) {
                expr.walk(&mut |expr| match expr.kind {
                    ExprKind::Global(index)
                        if unknown[index] && errors.len() < MOST_PROBLEMS && places.insert(expr.span) =>
                    {
                        errors.push(self.unknown(
                            unit,
                            &Ident { span: expr.span, ..unit.globals[index].clone() },
                            &firsts,
                        ));
                    }
                    _ => {}
                });
            }
        }
        errors
    }

    fn unknown(&self, unit: &Unit, ident: &Ident, firsts: &Map<&str, usize>) -> Error {
        let defined = self.declarations.iter().map(|(_, declaration)| &*declaration.name);
        let error = advise(unit.unknown_name(ident, nearest_name(&ident.name, defined)), &self.sources);
        error.maybe_hint(
            firsts.contains_key(&*ident.name).then_some("it is defined only further down; move that above this"),
        )
    }
}

impl Problem {
    /// An error that is not in this source stands at its start.
    pub fn of(error: &Error, sources: &Sources, own: SourceId) -> Problem {
        let source = sources.get(own);
        let range = error.span.filter(|span| span.source == own).map_or(0..0, |span| {
            let start = diagnostic::start(source, span);
            start..source.text.ceil_char_boundary(span.end().clamp(start, source.text.trim_end().len().max(start)))
        });
        Problem {
            range,
            message: words::join([&error.message].into_iter().chain(&error.notes), "\n"),
            hint: error.hint.clone(),
        }
    }
}
