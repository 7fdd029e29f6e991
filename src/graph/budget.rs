//! Keeps each submission short: a GPU is reset after two seconds in one.

/// In threads. At 4 ns for each, which allows for a slow integrated GPU, that is a quarter of a second.
const SUBMISSION: u64 = 1 << 26;

/// What any pass costs, with its barrier.
const PASS: u64 = 1 << 12;

/// The graph counts threads of direct dispatches and pixels of targets by itself.
#[derive(Clone, Copy)]
pub enum Work {
    Thread,
    Triangle,
    Ray,
    Path,
}

impl Work {
    /// A pass that would have more has to be cut into several.
    pub const fn most_in_a_pass(self) -> u32 {
        (SUBMISSION / self.threads()) as u32
    }

    const fn threads(self) -> u64 {
        match self {
            Self::Thread | Self::Triangle => 1,
            Self::Ray => 2,
            Self::Path => 32,
        }
    }
}

#[derive(Default)]
pub struct Budget {
    spent: u64,
    next_pass: u64,
}

impl Budget {
    pub fn expect(&mut self, count: u64, work: Work) {
        self.next_pass += count * work.threads();
    }

    /// Charges the next pass, and returns whether it has to start a new submission.
    pub fn charge(&mut self) -> bool {
        let cost = PASS + std::mem::take(&mut self.next_pass);
        let overflows = self.spent > 0 && self.spent + cost > SUBMISSION;
        self.spent = cost + if overflows { 0 } else { self.spent };
        overflows
    }

    pub fn renew(&mut self) {
        self.spent = 0;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_submission_is_as_full_as_it_can_be_and_over_budget_only_with_one_pass(
            passes in prop::collection::vec(0..SUBMISSION * 3 / 4, 1..40),
        ) {
            let (mut budget, mut submissions) = (Budget::default(), vec![Vec::new()]);
            for rays in passes {
                budget.expect(rays, Work::Ray);
                submissions.extend(budget.charge().then(Vec::new));
                submissions.last_mut().unwrap().push(PASS + 2 * rays);
            }
            let total = |costs: &[u64]| costs.iter().sum::<u64>();
            prop_assert!(submissions.iter().all(|it| it.len() == 1 || (it.len() > 1 && total(it) <= SUBMISSION)));
            prop_assert!(submissions.windows(2).all(|pair| total(&pair[0]) + pair[1][0] > SUBMISSION));
        }
    }
}
