//! Text to a tree with spans. The only user of pest.

mod ambiguity;
mod expected;
mod expressions;
mod hints;
mod layout;
mod literals;
mod operators;
mod recovery;
mod statements;
pub mod tokens;
pub mod tree;

use std::iter::Peekable;

use grammar::{Grammar, Rule};
use pest::Parser as _;
use pest::iterators::Pair;
pub use recovery::statement_starts;
use tree::Statement;

pub use layout::CONTINUING;

use crate::base::files::Decoded;
use crate::base::{Error, Result, SourceId, Span, stack};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/sprague.pest"]
    pub struct Grammar;
}

pub const MAX_SOURCE_BYTES: usize = 32 << 20;
const MAX_ERRORS: usize = 10;

/// Refuses a program with a byte that did not decode, unless it is in a comment.
pub fn checked(file: Decoded) -> Result<Decoded> {
    let code = tokens::tokens(&file.text).filter(|(token, _)| *token != tokens::Token::Comment);
    file.check(code.map(|(_, range)| range))?;
    Ok(file)
}

/// An error brings those of the later statements with it. Call it inside [`stack::with_stack`].
pub fn parse(source: SourceId, text: &str) -> Result<Vec<Statement>> {
    parse_whole(source, text)
        .map_err(|first| recovery::all_errors(first, text, MAX_ERRORS, |text| parse_whole(source, text)).0)
}

/// The statements that have no syntax error, and up to `most` errors.
pub fn parse_around_errors(source: SourceId, text: &str, most: usize) -> (Vec<Statement>, Option<Error>) {
    parse_whole(source, text).map_or_else(
        |first| {
            let (errors, rest) = recovery::all_errors(first, text, most, |text| parse_whole(source, text));
            (rest.unwrap_or_default(), Some(errors))
        },
        |statements| (statements, None),
    )
}

fn parse_whole(source: SourceId, text: &str) -> Result<Vec<Statement>> {
    let laid_out = layout::lay_out(source, text)?;
    let mut builder = Builder { source, text: &laid_out, depth: 0 };
    let pairs = Grammar::parse(Rule::program, &laid_out).map_err(|error| builder.explain(&error))?;
    pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(|pair| builder.statement(pair)).collect()
}

type Node<'a> = Pair<'a, Rule>;

/// Turns pest's pairs into the tree.
struct Builder<'a> {
    source: SourceId,
    text: &'a str,
    depth: usize,
}

impl Builder<'_> {
    /// Without the blanks that pest counts into a rule whose end is optional.
    fn span(&self, node: &Node) -> Span {
        let (text, end) = (node.as_str(), node.as_span().end());
        let start = end - text.trim_start().len();
        Span::new(self.source, start, start + text.trim().len())
    }

    /// Runs `build` some levels further down the tree.
    fn nested<T>(&mut self, levels: usize, span: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth + levels > stack::MAX_TREE_DEPTH {
            return Err(too_deep(span));
        }
        self.depth += levels;
        let built = build(self);
        self.depth -= levels;
        built
    }
}

pub fn too_deep(span: Span) -> Error {
    Error::too_large("this is nested deeper than the limit")
        .at(span)
        .hint("name some of its parts with `let` or `with`")
}

/// A node's children, less the words and signs that only mark where the others begin and end.
fn children(node: Node) -> Peekable<impl Iterator<Item = Node>> {
    node.into_inner().filter(|child| !is_mark(child.as_rule())).peekable()
}

fn is_mark(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, let_word | def_word | import_word | print_word)
        || matches!(rule, for_word | if_word | then_word | else_word | with_word)
        || matches!(rule, move_word | subtract_word | from_word | reduce_word | rewrite_word)
        || matches!(rule, require_word | clamp_word | goal_word)
        || matches!(rule, wins_word | picture_word | final_word | scoring_word | again_word | when_word)
        || matches!(rule, equals | arrow | maps_to | comma | colon)
        || matches!(rule, close_paren | close_bracket | close_brace | close_floor | close_ceiling)
}

/// Whether a comma stands directly in these brackets, which makes them a tuple.
fn has_comma(node: &Node) -> bool {
    node.clone().into_inner().any(|part| part.as_rule() == Rule::comma)
}

fn next<'a>(nodes: &mut impl Iterator<Item = Node<'a>>) -> Node<'a> {
    nodes.next().expect("the grammar requires this child")
}

fn next_if<'a>(nodes: &mut Peekable<impl Iterator<Item = Node<'a>>>, rule: Rule) -> Option<Node<'a>> {
    nodes.next_if(|node| node.as_rule() == rule)
}
