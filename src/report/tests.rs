use super::numbers::{Precision, p_value};
use super::*;

fn compare(groups: &[(&str, &[f64])]) -> Comparison {
    let groups = groups.iter().filter_map(|(name, values)| Group::new((*name).to_owned(), values.to_vec())).collect();
    Comparison::new(groups, false, Criteria { alpha: 0.05, adjust: Correction::Holm })
}

fn subject(better: Better) -> Subject {
    Subject { measure: "score".to_owned(), factor: "profiles".to_owned(), better }
}

fn eight_from(start: f64) -> Vec<f64> {
    (0..8).map(|step| start + f64::from(step)).collect()
}

#[test]
fn the_conclusion_names_the_leader_and_who_keeps_up() {
    let comparison = compare(&[("1", &eight_from(0.0)), ("2", &eight_from(20.5)), ("3", &eight_from(20.0))]);
    let words = comparison.conclusion(&subject(Better::Higher));
    let leader =
        "highest for profiles = 2 (median 24.0), significantly above profiles = 1, but not above profiles = 3.";
    assert!(words.contains(leader), "{words}");
    assert!(words.contains("lowest for profiles = 1 (median 3.5), significantly below every other group"), "{words}");
    assert!(words.contains("2 of 3 pairs"), "{words}");
}

#[test]
fn two_groups_are_told_from_the_wanted_end() {
    let comparison = compare(&[("old", &eight_from(0.0)), ("new", &eight_from(20.0))]);
    let (higher, lower) =
        (comparison.conclusion(&subject(Better::Higher)), comparison.conclusion(&subject(Better::Lower)));
    assert!(higher.contains("higher for new than for old (median 23.5 against 3.5") && higher.contains("A12 = 1.00"));
    assert!(lower.contains("lower for old than for new (median 3.5 against 23.5") && lower.contains("A12 = 0.00"));
}

#[test]
fn finding_nothing_is_not_called_equality() {
    let words = |a: &[f64], b: &[f64]| compare(&[("a", a), ("b", b)]).conclusion(&subject(Better::Neither));
    assert!(words(&[1.0, 2.0, 3.0], &[7.0, 8.0, 9.0]).contains("too small"));
    assert!(words(&eight_from(0.0), &eight_from(0.5)).contains("does not prove them equal"));
    assert!(words(&[1.0, 1.0], &[1.0, 1.0]).contains("nothing to test"));
}

#[test]
fn numbers_never_round_to_a_false_zero() {
    assert_eq!([0.0, 2.44e-7, 0.004_27, 0.5].map(Some).map(p_value), ["< 1e-300", "2.4e-7", "0.0043", "0.500"]);
    assert_eq!([3e-12, -0.0, 1.5e300].map(|value| Precision(2).show(value)), ["3.0e-12", "0.00", "1.500e300"]);
}

#[test]
fn a_large_groups_interval_continues_the_bootstraps() {
    let width = |n: u32| {
        let interval = Group::new(String::new(), (0..n).map(f64::from).collect()).unwrap().median_interval.unwrap();
        interval.high - interval.low
    };
    assert!((width(1000) / width(1001) - 1.0).abs() < 0.1, "{} and {}", width(1000), width(1001));
}

#[test]
fn whiskers_end_on_observed_values() {
    let groups = compare(&[("a", &[0.0, 40.0, 45.0, 50.0, 55.0, 60.0, 100.0])]).groups;
    let svg = plot::boxes(&groups, &subject(Better::Neither)).unwrap();
    let dots: Vec<_> = svg.split("cx=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let whiskers = svg.lines().find(|line| line.contains("v12m0")).unwrap();
    assert!(whiskers.contains(&format!("M{} ", dots[1])) && whiskers.contains(&format!("M{} ", dots[5])), "{svg}");
}

#[test]
fn any_finite_values_can_be_plotted() {
    for values in [&[0.0][..], &[f64::MIN, f64::MAX], &[5e-324, 1e-323], &[1e16, 1e16 + 2.0], &[f64::MAX; 3]] {
        let svg = plot::boxes(&compare(&[("a", values)]).groups, &subject(Better::Neither)).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}: {svg}");
    }
}
