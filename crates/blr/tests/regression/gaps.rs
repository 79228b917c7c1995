//! Empty stretches of an input.

use conjugate_blr::Gap;
use rand::RngExt;

use crate::support::*;

#[test]
fn uniform_points_raise_an_alarm_as_often_as_the_level_says() -> Outcome {
    let (mut rng, mut alarms) = (rng(1), 0.0);
    for _ in 0..10_000 {
        let x: Vec<f64> = (0..20).map(|_| rng.random()).collect();
        alarms += f64::from(Gap::find(&x)?.iter().any(|gap| gap.p_value < 0.05));
    }
    near(alarms / 10_000.0, 0.05, 0.007);
    Ok(())
}

#[test]
fn order_and_repeats_do_not_move_a_gap() -> Outcome {
    let gaps = Gap::find(&[10.0, 0.0, 1.0, 9.0, 1.0, -0.0])?;
    assert_eq!((gaps.len(), gaps[0].lower, gaps[0].upper), (1, 1.0, 9.0));
    close(gaps[0].p_value, 3.0 * 0.2 * 0.2, 1e-14);
    Ok(())
}

#[test]
fn two_values_have_no_gap_and_bad_ones_are_refused() -> Outcome {
    for x in [&[][..], &[1.0], &[1.0, 5.0]] {
        assert_eq!(Gap::find(x)?, []);
    }
    assert!(Gap::find(&[0.0, f64::NAN]).is_err());
    assert!(Gap::find(&[f64::MIN, 0.0, f64::MAX]).is_err());
    Ok(())
}
