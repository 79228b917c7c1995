//! What can be passed where an observation is wanted.

use crate::data::{Count, Lifetime, Measurement, Trials};

/// A value that can stand for an observation of type `D`.
///
/// That is the observation itself, a reference to it, and the numbers, tuples and arrays that
/// spell it, so that a slice of plain data can be observed as it is.
///
/// # Example
/// ```
/// use conjugate_distributions::{Conjugate, DirichletMultinomial, GammaPoisson};
///
/// let clicks: Vec<u64> = vec![3, 0, 4];
/// assert_eq!(GammaPoisson.summarize(&clicks)?.events(), 7.0);
/// assert_eq!(GammaPoisson.summarize(&[(3, 2), (5, 4)])?.exposure(), 6.0);
/// assert_eq!(DirichletMultinomial::new(2)?.summarize([[3, 2], [1, 0]])?.counts(), [4.0, 2.0]);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub trait IntoDatum<D> {
    /// The observation. It is checked later, by the model.
    fn into_datum(self) -> D;
}

impl<D> IntoDatum<D> for D {
    #[inline]
    fn into_datum(self) -> D {
        self
    }
}

impl<D: Clone> IntoDatum<D> for &D {
    #[inline]
    fn into_datum(self) -> D {
        self.clone()
    }
}

/// Lets each source, and a reference to it, stand for a datum.
macro_rules! spellings {
    ($($source:ty => $datum:ty: $convert:expr;)+) => {$(
        impl IntoDatum<$datum> for $source {
            #[inline]
            fn into_datum(self) -> $datum {
                $convert(self)
            }
        }

        impl IntoDatum<$datum> for &$source {
            #[inline]
            fn into_datum(self) -> $datum {
                $convert(*self)
            }
        }
    )+};
}

macro_rules! from_numbers {
    ($($number:ty),+) => {$(
        spellings! {
            ($number, $number) => Trials: Trials::from;
            $number => Count: Count::from;
            ($number, f64) => Count: Count::from;
        }

        impl IntoDatum<Vec<f64>> for &[$number] {
            fn into_datum(self) -> Vec<f64> {
                self.iter().map(|&count| count as f64).collect()
            }
        }

        impl<const N: usize> IntoDatum<Vec<f64>> for [$number; N] {
            fn into_datum(self) -> Vec<f64> {
                self.as_slice().into_datum()
            }
        }

        impl<const N: usize> IntoDatum<Vec<f64>> for &[$number; N] {
            fn into_datum(self) -> Vec<f64> {
                self.as_slice().into_datum()
            }
        }
    )+};
}

macro_rules! from_integers {
    ($($integer:ty),+) => {$(
        spellings! {
            $integer => f64: |count| count as f64;
            ($integer, $integer) => Count: |(count, exposure)| Count::from((count, exposure as f64));
        }

        impl IntoDatum<Vec<f64>> for Vec<$integer> {
            fn into_datum(self) -> Vec<f64> {
                self.as_slice().into_datum()
            }
        }

        impl IntoDatum<Vec<f64>> for &Vec<$integer> {
            fn into_datum(self) -> Vec<f64> {
                self.as_slice().into_datum()
            }
        }
    )+};
}

spellings! {
    f32 => f64: f64::from;
    f64 => Lifetime: Lifetime::from;
    (f64, bool) => Lifetime: Lifetime::from;
    f64 => Measurement: Measurement::from;
    (f64, f64) => Measurement: Measurement::from;
}
from_numbers!(f64, i32, i64, u32, u64, usize);
from_integers!(i32, i64, u32, u64, usize);
