//! Rows of choices in which every two choices meet at least once.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A factor's index, and that of one of its choices.
type Choice = (usize, usize);

/// Greedy: a row starts from a pair that has not met, and gives each other factor the choice that meets most anew.
/// Pairs for which `is_wanted` is false may stay apart.
pub fn covering_array(counts: &[usize], is_wanted: impl Fn(Choice, Choice) -> bool) -> Vec<Vec<usize>> {
    let choices: Vec<Choice> = (0..counts.len()).flat_map(|at| (0..counts[at]).map(move |it| (at, it))).collect();
    let pairs = choices.iter().flat_map(|&a| choices.iter().map(move |&b| (a, b)));
    let mut unmet: BTreeSet<_> = pairs.filter(|&(a, b)| a.0 < b.0 && is_wanted(a, b)).collect();
    let mut rows = Vec::new();
    while let Some(&(a, b)) = unmet.first() {
        let mut row = vec![a, b];
        for factor in (0..counts.len()).filter(|&factor| factor != a.0 && factor != b.0) {
            let gain = |&new: &Choice| row.iter().filter(|&&old| unmet.contains(&(old.min(new), old.max(new)))).count();
            // A row costs what it compiles, so the first choice wins a tie, and rows share their shaders.
            row.push((0..counts[factor]).rev().map(|choice| (factor, choice)).max_by_key(gain).unwrap());
        }
        unmet.retain(|(a, b)| !(row.contains(a) && row.contains(b)));
        row.sort_unstable();
        rows.push(row.into_iter().map(|(_, choice)| choice).collect());
    }
    rows
}

/// No array has fewer rows than the product of its two largest factors.
#[test]
fn a_hundred_more_settings_add_next_to_no_rows() {
    let rows =
        |threes, twos| covering_array(&[vec![6, 5, 4], vec![3; threes], vec![2; twos]].concat(), |_, _| true).len();
    assert_eq!(rows(3, 33), 30);
    assert!(rows(23, 113) <= 36, "{}", rows(23, 113));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default() })]

    #[test]
    fn any_two_columns_hold_all_their_pairs(counts in proptest::collection::vec(1..6usize, 2..8)) {
        let rows = covering_array(&counts, |_, _| true);
        for a in 0..counts.len() {
            for b in 0..a {
                let pairs: BTreeSet<_> = rows.iter().map(|row| (row[a], row[b])).collect();
                prop_assert_eq!(pairs.len(), counts[a] * counts[b]);
            }
        }
    }
}
