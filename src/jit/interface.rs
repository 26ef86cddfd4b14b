//! What native code and its users pass to each other.

use std::ops::Range;

use crate::base::{Budget, Flow, Result, Span};
use crate::interp::Host;
use crate::ir::{Ending, Player};
use crate::shape::Callee;
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::theory::Convention;
use crate::value::{Linked, Value};

/// The code of the value 0 in a table. The others follow.
pub const FIRST_VALUE: u32 = 2;

/// How a run of the code ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A narrower one is copied in pieces that stall the processor after each run.
#[repr(u64)]
pub enum Exit {
    Done = 0,
    /// It found what it was looking for, or was told to stop.
    Stopped = 1,
    /// The interpreter must do this.
    GaveUp = 2,
    /// A move leads to a cell that the table does not have.
    Escaped = 3,
}

/// The cells of a table.
#[derive(Clone, Copy)]
pub enum Codes<'a> {
    /// Which cells are P-positions and, if not all are, which are positions at all.
    Bits(&'a [u64], Option<&'a [u64]>),
    /// In these, 0 is no position, 1 is unknown, and the Grundy values follow.
    Bytes(&'a [u8]),
    Halves(&'a [u16]),
    Words(&'a [u32]),
    /// The Grundy values themselves, and the period with which they go on, if there is one.
    Sequence(&'a [u32], Option<usize>),
    /// From the first code of one starter on.
    Scores(&'a [u32], ScoreCells),
}

impl Codes<'_> {
    /// The bytes of a cell (0 for a bit), where the cells start, and how many there is room for.
    pub fn raw(self) -> (usize, *const u8, usize) {
        match self {
            Codes::Bits(lost, exists) => {
                (0, lost.as_ptr().cast(), 64 * exists.map_or(lost.len(), |e| e.len().min(lost.len())))
            }
            Codes::Bytes(codes) => (1, codes.as_ptr(), codes.len()),
            Codes::Halves(codes) => (2, codes.as_ptr().cast(), codes.len()),
            Codes::Words(codes) | Codes::Sequence(codes, _) => (4, codes.as_ptr().cast(), codes.len()),
            Codes::Scores(codes, cells) => (4 * cells.words(), codes.as_ptr().cast(), codes.len() / cells.words()),
        }
    }
}

/// The filled part of a table, for the code to read directly.
pub struct View<'a> {
    pub codes: Codes<'a>,
    pub filled: usize,
    pub sides: &'a [usize],
    pub strides: &'a [usize],
    /// The coordinates of its first cell, or none if all are 0. Only that of an `int` coordinate may be another number.
    pub origin: &'a [i64],
    /// Whether its values are outcomes by their numbers. Otherwise each but 0 stands for N.
    pub has_outcomes: bool,
}

impl View<'_> {
    /// Of the Grundy values of the heaps from 0 on.
    pub fn of_sequence(values: &[u32], period: Option<usize>) -> View<'_> {
        let codes = Codes::Sequence(values, period);
        View {
            codes,
            filled: values.len(),
            sides: &[isize::MAX as usize],
            strides: &[1],
            origin: &[],
            has_outcomes: false,
        }
    }
}

/// What the code needs from outside.
pub trait Runtime {
    fn budget(&self) -> &Budget;
    /// None if the result is an error or no machine integer.
    fn call(&mut self, callee: &Callee, arguments: &[i64]) -> Result<Option<i64>>;
    /// The table that answers a question. It must stay as it is until the next `call` or `emit`.
    fn view(&mut self, callee: &Callee) -> Option<View<'_>>;
    fn emit(&mut self, row: &[i64]) -> Result<Flow>;

    /// None on a thread that has no interpreter.
    fn host(&mut self) -> Option<&mut dyn Host> {
        None
    }

    /// Serves a site of the program. It gives whether the code is outdated, or none if the operation fails.
    fn interpret(&mut self, _words: &[i64]) -> Result<Option<i64>> {
        Ok(None)
    }

    /// Makes room in the program's memo, and gives whether the code is outdated.
    fn make_room(&mut self) -> Result<Option<i64>> {
        Ok(None)
    }
}

/// The runtime of a thread that has no interpreter. Code that needs one gives up.
pub struct Unaided<'a>(pub &'a Budget);

impl Runtime for Unaided<'_> {
    fn budget(&self) -> &Budget {
        self.0
    }

    fn call(&mut self, _: &Callee, _: &[i64]) -> Result<Option<i64>> {
        Ok(None)
    }

    fn view(&mut self, _: &Callee) -> Option<View<'_>> {
        None
    }

    fn emit(&mut self, _: &[i64]) -> Result<Flow> {
        Ok(Flow::Stop)
    }
}

/// What a kernel has built in.
#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub sides: &'a [usize],
    pub strides: &'a [usize],
    /// The coordinate along which the lanes lie.
    pub inner: usize,
    pub storage: Storage,
}

/// The part of a [`Format`] that changes as a table's values grow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Storage {
    /// The bytes of a cell, or 0 for a bit.
    pub width: usize,
    /// How many cells are done at once. Each has a row of stamps.
    pub lanes: usize,
    /// The stamps of a row: a power of two, above any xor of values plus two. None are needed for bits.
    pub room: usize,
}

impl Storage {
    /// The distance between rows. Were it a power of two, all would fall on the same few lines of the cache.
    pub fn pitch(self) -> usize {
        if self.lanes > 1 { self.room + 320 } else { self.room }
    }
}

/// A table's state at the cells that are being filled.
pub struct Marking<'a> {
    pub codes: Codes<'a>,
    /// The cells before this one may be options. Its own code is that of no position.
    pub end: usize,
    pub stamps: &'a mut [u8],
    pub stamp: u8,
}

pub type Compiled<T> = std::result::Result<T, Uncompiled>;

pub enum Uncompiled {
    /// With the place of what has no machine type, if the rules are at fault.
    Obstacle(Option<Span>),
    /// A constant set needs this wider layout.
    Needs(Box<Packing>),
}

/// How much typed code makes room for. It is compiled again when one of these proves too small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Room {
    /// The items of a list that a rule builds.
    pub items: usize,
    /// The words of a set.
    pub set_words: usize,
    /// Whether a list that is made of a key's list is taken to fit in a word, as that one does.
    pub lists_fit_words: bool,
    /// The words of code that unrolling may make of a rule. It grows with the time for which the rules have run.
    pub unrolled_words: usize,
    /// Whether a scan's scores have outgrown 32 bits.
    pub has_wide_scores: bool,
}

impl Default for Room {
    fn default() -> Room {
        Room { items: 128, set_words: 1, lists_fit_words: true, unrolled_words: 0, has_wide_scores: false }
    }
}

impl Room {
    pub const MOST: Room = Room {
        items: 1 << 16,
        set_words: MAX_KEY_WORDS,
        lists_fit_words: false,
        unrolled_words: 16_000,
        has_wide_scores: true,
    };

    /// For the code of a wider layout, in which more lists fit.
    pub fn for_new_layout(self) -> Room {
        Room { lists_fit_words: true, unrolled_words: 0, ..self }
    }
}

/// How a run of typed code ended.
pub enum Ran<T> {
    Done(T),
    /// It must be compiled again.
    Needs(Room),
    /// The interpreter must do this.
    GaveUp,
}

/// What the code for packed moves has made of one position.
#[derive(Clone, Copy)]
pub enum Listed {
    /// The number of words of options that it wrote.
    Options(usize),
    Ending(Ending),
    Goal,
    /// The words that it was given are too few.
    Full,
}

/// What a scan puts in each cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scanned {
    Outcomes(Convention),
    /// Under normal play.
    Remoteness,
    /// Under normal play. A value gets no cell unless it has a bit in a word.
    Grundy,
    Scores(ScoreCells),
}

/// How a table keeps scores: as the code of Left's lead when she starts and, if the game is partizan, of Right's when he does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScoreCells {
    pub is_partizan: bool,
    /// Whether a code takes two words of 32 bits, the lower one first.
    pub is_wide: bool,
}

impl ScoreCells {
    /// Those of a cell.
    pub fn words(self) -> usize {
        1 << (u32::from(self.is_partizan) + u32::from(self.is_wide))
    }

    /// Where in a cell the code for this starter is.
    pub fn offset(self, starter: Player) -> usize {
        if self.is_partizan { starter as usize * self.words() / 2 } else { 0 }
    }

    /// The code of the score 0. Those below [`FIRST_VALUE`] are no scores.
    pub fn zero(self) -> i64 {
        if self.is_wide { 1 << 61 } else { 1 << 31 }
    }
}

/// Which cells a scan fills.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub scanned: Scanned,
    /// It passes over the cells where an entry is out of its range. A number that comes first has no upper bound.
    pub bounds: &'a [Range<i64>],
    /// Whether a cell first has its unfilled options filled, wherever they are. Otherwise it gets no answer.
    pub descends: bool,
    /// Whether the rules have so few moves that their short loops are unrolled.
    pub has_few_moves: bool,
}

/// The keys that a scan has yet to fill before it goes on, innermost last.
pub struct Pending(Vec<u64>);

impl Default for Pending {
    /// The first word is their number.
    fn default() -> Pending {
        Pending(vec![0; 16])
    }
}

impl Pending {
    /// How many there are, and the innermost.
    pub fn top(&self) -> Option<(u64, u64)> {
        (self.0[0] > 0).then(|| (self.0[0], self.0[self.0[0] as usize]))
    }

    pub fn clear(&mut self) {
        self.0[0] = 0;
    }

    /// The address of the first word, and the room for keys after it.
    pub fn raw(&mut self) -> (u64, u64) {
        (self.0.as_mut_ptr() as u64, self.0.len() as u64 - 1)
    }

    pub fn widen(&mut self, budget: &Budget) -> Result<()> {
        budget.reserve::<u64>(self.0.len())?;
        self.0.resize(2 * self.0.len(), 0);
        Ok(())
    }
}

/// Words for remoteness and scores, and else bytes.
pub enum ScannedCells<'a> {
    Bytes(&'a mut [u8]),
    Words(&'a mut [u32]),
}

/// Functions that call each other, or one that calls itself. Their arguments share the places of one list.
#[derive(Clone)]
pub struct Recursion {
    pub members: Vec<Linked>,
    /// By member and parameter.
    pub places: Vec<Vec<usize>>,
    /// By place: the value that every call passes on. The other places make up the key.
    pub constants: Vec<Option<Value>>,
    /// By place: what stands there for a member with fewer parameters.
    pub fillers: Vec<Value>,
}

impl Recursion {
    /// Whether a key starts with the number of its member.
    pub fn has_tag(&self) -> bool {
        self.members.len() > 1
    }

    /// The coordinates of the key of a call. `known` makes one of a value.
    pub fn coords<T: Clone>(&self, member: usize, arguments: &[T], known: impl Fn(Value) -> T) -> Vec<T> {
        let at = |place: usize| match self.places[member].iter().position(|&own| own == place) {
            Some(parameter) => arguments[parameter].clone(),
            None => known(self.fillers[place].clone()),
        };
        let varying = (0..self.constants.len()).filter(|&place| self.constants[place].is_none());
        self.has_tag().then(|| known(member.into())).into_iter().chain(varying.map(at)).collect()
    }

    /// For each parameter of a member: its constant, or else the index of its coordinate in the key.
    pub fn sources(&self, member: usize) -> impl Iterator<Item = std::result::Result<&Value, usize>> {
        let before = |place: usize| self.constants[..place].iter().filter(|its| its.is_none()).count();
        self.places[member].iter().map(move |&place| {
            self.constants[place].as_ref().ok_or_else(|| usize::from(self.has_tag()) + before(place))
        })
    }
}

/// How a call of a recursion has ended. Where it has no result, `key` is that of the innermost of so many calls.
pub enum Called {
    Done,
    /// The stack is full, so that call must be made first.
    TooDeep {
        key: [u64; MAX_KEY_WORDS],
        depth: usize,
    },
    /// The interpreter must make that call.
    Stuck {
        key: [u64; MAX_KEY_WORDS],
        depth: usize,
    },
}
