//! What somebody says of a recording's timing.

use crate::base::{Millis, Parsed, Raw, values};
use crate::engine::model::Model;
use crate::timing::Verdict;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub assertion: Assertion,
    /// `None` for a claim from the command line.
    pub expect: Option<Verdict>,
}

#[derive(Clone, Debug)]
pub enum Assertion {
    Period {
        period: Millis,
        tolerance: Millis,
    },
    /// How often the game makes a new picture.
    Update {
        period: Millis,
        tolerance: Millis,
    },
    /// One of the measures that need no ticks, in its own unit.
    Measure {
        of: Measure,
        value: f64,
        tolerance: f64,
    },
    Model(Arc<dyn Model>),
    /// The port's loop time over the original's. The two are indices into the job's recordings.
    Comparison {
        original: usize,
        port: usize,
        ratio: f64,
        tolerance: f64,
        /// The poses must match too.
        poses: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Loop,
    /// Of what plays once.
    Length,
    Speed,
}

impl Assertion {
    /// `false` if this kind takes no tolerance.
    pub fn allow(&mut self, given: f64) -> bool {
        match self {
            Self::Period { tolerance, .. } | Self::Update { tolerance, .. } => *tolerance = Millis(given),
            Self::Measure { tolerance, .. } | Self::Comparison { tolerance, .. } => *tolerance = given,
            Self::Model(_) => return false,
        }
        true
    }
}

impl Claim {
    /// As `--claim-loop` takes it.
    pub fn loop_time(raw: &Raw) -> Parsed<Self> {
        Ok(Self::measure(Measure::Loop, values::period(raw)?.0, format!("loops in {}", values::period_name(raw))))
    }

    /// As `--claim-length` takes it.
    pub fn length(raw: &Raw) -> Parsed<Self> {
        Ok(Self::measure(Measure::Length, values::period(raw)?.0, format!("lasts {}", values::period_name(raw))))
    }

    /// As `--claim-speed` takes it.
    pub fn speed(raw: &Raw) -> Parsed<Self> {
        let speed = values::speed(raw)?;
        Ok(Self::measure(Measure::Speed, speed, format!("travels {} px/s", crate::base::text::number(speed, 3))))
    }

    fn measure(of: Measure, value: f64, name: String) -> Self {
        Self { name, assertion: Assertion::Measure { of, value, tolerance: 0.0 }, expect: None }
    }

    /// As `--claim-update` takes it.
    pub fn update(raw: &Raw) -> Parsed<Self> {
        let assertion = Assertion::Update { period: values::period(raw)?, tolerance: Millis(0.0) };
        Ok(Self { name: format!("updates at {}", values::period_name(raw)), assertion, expect: None })
    }

    /// As `--claim` takes it.
    pub fn period(raw: &Raw) -> Parsed<Self> {
        let assertion = Assertion::Period { period: values::period(raw)?, tolerance: Millis(0.0) };
        Ok(Self { name: values::period_name(raw), assertion, expect: None })
    }
}
