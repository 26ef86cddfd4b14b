use num_bigint::BigInt;
use num_rational::BigRational;

use super::*;
use crate::base::Limits;

fn stalk(letters: &str) -> Vec<Edge> {
    let edge = |(index, letter)| Edge { ends: (index, index + 1), colour: Colour::from_letter(letter).unwrap() };
    letters.chars().enumerate().map(edge).collect()
}

/// The edges in the set `present` that reach the ground.
fn standing(edges: &[Edge], present: usize) -> usize {
    let (mut vertices, mut kept) = (1, 0);
    for _ in edges {
        for (index, edge) in edges.iter().enumerate() {
            let ends = 1 << edge.ends.0 | 1 << edge.ends.1;
            if present >> index & 1 == 1 && vertices & ends != 0 {
                vertices |= ends;
                kept |= 1 << index;
            }
        }
    }
    kept
}

/// Values every set of edges by the rules alone.
fn brute_force(edges: &[Edge], forms: &mut Forms, budget: &Budget) -> Form {
    let mut values: Vec<Form> = vec![];
    for present in 0..1 << edges.len() {
        let kept = standing(edges, present);
        let options = |barred| -> Vec<Form> {
            let cuts = (0..edges.len()).filter(|&index| kept >> index & 1 == 1 && edges[index].colour != barred);
            cuts.map(|index| values[kept ^ 1 << index]).collect()
        };
        values.push(forms.build(&options(Colour::Red), &options(Colour::Blue), budget).unwrap());
    }
    values[values.len() - 1]
}

#[test]
fn random_pictures_agree_with_brute_force() {
    let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let palette = ["BRG", "BR", "G", "GGGGB"][round % 4];
        let mut vertices = 1;
        let mut edges = vec![];
        for _ in 0..random.usize(0..=8) {
            let from = if random.bool() { vertices - 1 } else { random.usize(0..vertices) };
            let to = if random.bool() { vertices } else { random.usize(0..=vertices) };
            vertices = vertices.max(to + 1);
            let colour = random.choice(palette.as_bytes()).and_then(|&letter| Colour::from_letter(letter.into()));
            edges.push(Edge { ends: if random.bool() { (from, to) } else { (to, from) }, colour: colour.unwrap() });
        }
        random.shuffle(&mut edges);
        if round % 5 == 0 {
            edges.pop();
        }
        let kept = standing(&edges, usize::MAX);
        assert_eq!(grounded(&edges), (0..edges.len()).map(|index| kept >> index & 1 == 1).collect::<Vec<_>>());
        assert!(value(&edges, &mut forms, &budget).unwrap() == brute_force(&edges, &mut forms, &budget), "{edges:?}");
    }
}

#[test]
fn long_mixed_stalks_agree_with_the_rules() {
    let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..120 {
        let palette = ["BRG", "BBRRG", "GGGGBR"][round % 3];
        let edges =
            stalk(&(0..30).filter_map(|_| random.choice(palette.chars().collect::<Vec<_>>())).collect::<String>());
        // A cut leaves the edges below it.
        let mut below = vec![Form::ZERO];
        for height in 1..=edges.len() {
            let [left, right] = Player::BOTH.map(|player| -> Vec<Form> {
                (0..height).filter(|&cut| edges[cut].colour.is_cut_by(player)).map(|cut| below[cut]).collect()
            });
            below.push(forms.build(&left, &right, &budget).unwrap());
        }
        assert!(value(&edges, &mut forms, &budget).unwrap() == below[edges.len()], "{edges:?}");
    }
}

#[test]
fn stalks_have_their_textbook_values() {
    let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
    for (letters, text) in
        [("", "0"), ("brb", "3/4"), ("LRLRRLLR", "77/128"), ("GEG", "*3"), ("GB", "^*"), ("BG", "1*")]
    {
        let expected = forms.from_cgsuite(text, &budget).unwrap().as_short().unwrap();
        assert!(value(&stalk(letters), &mut forms, &budget).unwrap() == expected, "{letters}");
    }
}

#[test]
fn long_stalks_and_cycles_take_closed_forms() {
    let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
    let small = value(&stalk(&format!("B{}", "R".repeat(100_000))), &mut forms, &budget).unwrap();
    assert_eq!(forms.as_number(small).unwrap().into_raw(), (1.into(), BigInt::from(1) << 100_000));

    let alternating = value(&stalk(&"BR".repeat(5000)), &mut forms, &budget).unwrap();
    let denominator = BigInt::from(1) << 9999;
    let numerator = (&denominator * 2 - 1) / 3;
    assert_eq!(forms.as_number(alternating), Some(BigRational::new_raw(numerator, denominator)));

    let mut green = stalk(&"G".repeat(100_000));
    assert!(value(&green, &mut forms, &budget).unwrap() == forms.nimber(100_000));
    green.push(Edge { ends: (100_000, 0), colour: Colour::Green });
    assert!(value(&green, &mut forms, &budget).unwrap() == forms.nimber(1));
}
