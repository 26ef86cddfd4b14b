//! The gaps of a strip that no move can ever cross, because the pieces on its two sides can no longer meet.
//!
//! Until some move crosses a gap, its two sides are separate games. So that move needs each side to come, by its own
//! moves, to show its end of the pattern. Undoing moves from that end gives every way in which a side can start and get
//! there (goal regression). Those ways depend on the rules alone, and are matched against all gaps of a strip at once.

use std::sync::OnceLock;

use super::bits::Bits;
use super::pattern::Pattern;
use super::region::Region;

/// The goals are listed for strips of up to each of these lengths.
const LENGTHS: [usize; 6] = [8, 16, 32, 64, 128, 256];
/// A side that has more goals for each cell of the strip counts as always ready.
const GOALS_A_CELL: usize = 4;

/// The plane that each cell must be in, from the gap outwards. It does not end with a free cell.
type Goal = Vec<Option<usize>>;

/// A pattern along the strip, cell by cell: what it reads, and what it writes.
type Line = Vec<(Option<usize>, Option<Option<usize>>)>;

/// Goals that share their first cells.
#[derive(Default)]
struct Trie {
    is_goal: bool,
    next: Vec<(Option<usize>, Trie)>,
}

pub struct Barriers {
    lines: Vec<Line>,
    /// By length, and for each way in which a pattern can lie across a gap: the goals of the side before it, and of the
    /// side after it.
    crossings: [OnceLock<Vec<[Trie; 2]>>; LENGTHS.len()],
}

impl Barriers {
    /// For a row, or for a column if `down`.
    pub fn of<'a>(patterns: impl Iterator<Item = &'a Pattern>, down: bool) -> Barriers {
        let fits = |pattern: &&Pattern| if down { pattern.last.column == 0 } else { pattern.last.row == 0 };
        Barriers { lines: patterns.filter(fits).map(line).collect(), crossings: Default::default() }
    }

    fn crossings(&self, length: usize) -> Vec<[Trie; 2]> {
        let backwards: Vec<Line> = self.lines.iter().map(|line| line.iter().rev().copied().collect()).collect();
        let ends = |line: &Line, gap: usize| {
            let (before, after) = (line[..gap].iter().rev().map(|cell| cell.0), line[gap..].iter().map(|cell| cell.0));
            [Trie::of(before.collect(), &backwards, length), Trie::of(after.collect(), &self.lines, length)]
        };
        self.lines.iter().flat_map(|line| (1..line.len()).map(|gap| ends(line, gap))).collect()
    }

    /// The cells of the strip that have a barrier before them.
    pub fn on<B: Bits, const N: usize>(&self, strip: &Region<B, N>) -> B {
        let (mut closed, length) = (B::default(), strip.size.cells());
        let class = LENGTHS.iter().position(|&most| length <= most).unwrap_or(LENGTHS.len() - 1);
        closed.fill(0, length);
        for [before, after] in self.crossings[class].get_or_init(|| self.crossings(LENGTHS[class])) {
            let behind = |plane: usize, depth: usize| strip.planes[plane].up(depth).up(1);
            let ahead = |plane: usize, depth: usize| strip.planes[plane].down(depth);
            closed = closed.without(&after.met(before.met(closed.clone(), 0, &behind), 0, &ahead));
        }
        // Longer goals are not listed, so on a longer strip the barriers hold only if they keep every side that short.
        let next = |start: usize, end: usize| (end - start <= LENGTHS[class]).then_some(end);
        let are_near = length <= LENGTHS[class] || closed.clone().members().chain([length]).try_fold(0, next).is_some();
        if are_near { closed } else { B::default() }
    }
}

fn line(pattern: &Pattern) -> Line {
    let mut line = vec![(None, None); pattern.last.offset(1) + 1];
    pattern.reads.iter().for_each(|&(spot, plane)| line[spot.offset(1)].0 = Some(plane));
    pattern.writes.iter().for_each(|&(spot, to)| line[spot.offset(1)].1 = Some(to));
    line
}

impl Trie {
    /// The lines run outwards from the gap.
    fn of(end: Goal, lines: &[Line], length: usize) -> Trie {
        let found = regress(trimmed(end), lines, length).filter(|goals| goals[0].len() <= length);
        let mut trie = Trie::default();
        for goal in found.unwrap_or_else(|| vec![vec![]]) {
            goal.into_iter().fold(&mut trie, Trie::branch).is_goal = true;
        }
        trie
    }

    fn branch(&mut self, cell: Option<usize>) -> &mut Trie {
        let place = self.next.iter().position(|(its, _)| *its == cell).unwrap_or_else(|| {
            self.next.push((cell, Trie::default()));
            self.next.len() - 1
        });
        &mut self.next[place].1
    }

    /// Those of the gaps whose side meets a goal. `holding` gives the gaps whose cell at a depth is in a plane.
    fn met<B: Bits>(&self, gaps: B, depth: usize, holding: &impl Fn(usize, usize) -> B) -> B {
        if self.is_goal || gaps.is_empty() {
            return gaps;
        }
        self.next.iter().fold(B::default(), |met, (cell, rest)| {
            let fitting = cell.map_or_else(|| gaps.clone(), |plane| gaps.and(&holding(plane, depth)));
            met.or(&rest.met(fitting, depth + 1, holding))
        })
    }
}

fn trimmed(mut goal: Goal) -> Goal {
    goal.truncate(goal.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    goal
}

/// The goal, and all from which moves within so many cells lead to it. None if they are too many.
fn regress(end: Goal, lines: &[Line], length: usize) -> Option<Vec<Goal>> {
    let (mut goals, mut done) = (vec![end], 0);
    while let Some(goal) = goals.get(done).cloned() {
        done += 1;
        let earlier = lines.iter().flat_map(|line| (0..goal.len()).filter_map(|at| before_move(&goal, line, at)));
        for earlier in earlier.filter(|earlier| earlier.len() <= length).map(trimmed) {
            let covers = |known: &Goal| {
                known.len() <= earlier.len() && known.iter().zip(&earlier).all(|(its, own)| its.is_none() || its == own)
            };
            if !goals.iter().any(covers) {
                goals.push(earlier);
            }
        }
        if goals.len() > GOALS_A_CELL * length {
            return None;
        }
    }
    Some(goals)
}

/// What must hold before a move at this place, for the goal to hold after it. None if the move cannot help.
fn before_move(goal: &Goal, line: &Line, at: usize) -> Option<Goal> {
    let mut helps = false;
    for (wanted, (read, written)) in goal[at..].iter().zip(line).filter(|(wanted, _)| wanted.is_some()) {
        helps |= written.is_some();
        (written.unwrap_or(read.or(*wanted)) == *wanted).then_some(())?;
    }
    let mut earlier = helps.then(|| goal.clone())?;
    earlier.resize(goal.len().max(at + line.len()), None);
    for (cell, (read, written)) in earlier[at..].iter_mut().zip(line) {
        *cell = if written.is_some() { *read } else { read.or(*cell) };
    }
    Some(earlier)
}
