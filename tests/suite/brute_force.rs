//! Answers checked against direct programs that share no code with the solver.

use fastrand::Rng;

use crate::runner::script;

fn mex(values: &[usize]) -> usize {
    (0..=values.len()).find(|value| !values.contains(value)).unwrap()
}

#[test]
fn triangular_chocolate() {
    const SIDE: usize = 15;
    for k in 1..=5 {
        let mut table = [[[0; SIDE]; SIDE]; SIDE];
        let mut expected = Vec::new();
        for (x, y, z) in
            (0..SIDE.pow(3)).map(|i| (i / SIDE / SIDE, i / SIDE % SIDE, i % SIDE)).filter(|(x, y, z)| *y <= (x + z) / k)
        {
            let cuts = (0..x).map(|u| (u, y, z)).chain((0..y).map(|v| (x, v, z))).chain((0..z).map(|w| (x, y, w)));
            table[x][y][z] = mex(&cuts.map(|(x, y, z)| table[x][y.min((x + z) / k)][z]).collect::<Vec<_>>());
            expected.push(table[x][y][z]);
        }
        let program = format!(
            "let G = TriangleChocolate[{k}]; print [grundy(G(x, y, z)) for (x, y, z) in positions(G, {})]",
            SIDE - 1
        );
        assert_eq!(script(&program).output(), format!("{expected:?}\n"), "k = {k}");
    }
}

/// The values of the first heaps of the octal game `0.digits`.
fn octal_values(digits: &[usize], heaps: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for n in 0..heaps {
        let mut options = Vec::new();
        for (digit, rest) in digits.iter().zip((0..n).rev()) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                options.push(values[rest]);
            }
            if digit & 4 != 0 {
                options.extend((1..=rest / 2).map(|a| values[a] ^ values[rest - a]));
            }
        }
        values.push(mex(&options));
    }
    values
}

#[test]
fn octal_games_and_their_proved_periods() {
    const HEAPS: usize = 900;
    let mut rng = Rng::with_seed(1);
    let mut proved = 0;
    for _ in 0..25 {
        let digits: Vec<usize> = (0..rng.usize(2..=4)).map(|_| rng.usize(..8)).collect();
        let code: String = digits.iter().map(usize::to_string).collect();
        let values = octal_values(&digits, HEAPS);
        let output = script(&format!(
            "let G = Octal[\"0.{code}\"]; let found = period(G, limit: 300)
             print [grundy(G(n)) for n < {HEAPS}]
             print found.period, found.preperiod, grundy(G(10^30 * found.period + 500)) if found != none and found.proved"
        ))
        .output();
        let (table, found) = output.split_once('\n').unwrap();
        assert_eq!(table, format!("{values:?}"), "0.{code}");
        if let [period, preperiod, far] =
            found.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<usize>>()[..]
        {
            let repeats = |period: usize, from: usize| (from..HEAPS - period).all(|n| values[n] == values[n + period]);
            assert_eq!((1..=period).find(|&shorter| repeats(shorter, preperiod)), Some(period), "0.{code}");
            assert!(preperiod == 0 || !repeats(period, preperiod - 1), "0.{code} repeats earlier");
            assert_eq!(far, values[500], "0.{code}");
            proved += 1;
        }
    }
    assert!(proved >= 5, "only {proved} periods were proved");
}
