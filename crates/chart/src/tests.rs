use crate::chart::{Axis, Layer, Mark, Marker, Role, Scale};
use crate::*;

fn draw(chart: Chart, size: Size) -> Panel {
    panels(&[vec![chart]], 0, size).remove(0)
}

fn chart(range: (f64, f64), scale: Scale, marks: Vec<Mark>) -> Chart {
    let axis = Axis {
        label: "x".to_owned(),
        range,
        scale,
    };
    let layers = marks.into_iter().map(|mark| Layer {
        role: Role::Posterior,
        label: Some("mine".to_owned()),
        mark,
    });
    Chart {
        title: None,
        x: axis.clone(),
        y: axis,
        layers: layers.collect(),
    }
}

fn unit(mark: Mark) -> String {
    draw(chart((0.0, 1.0), Scale::Linear, vec![mark]), Size::WIDE).markup
}

#[test]
fn no_range_or_value_panics_hangs_or_leaks_into_the_markup() {
    let odd = [
        f64::NAN,
        f64::NEG_INFINITY,
        f64::MIN,
        0.0,
        5e-324,
        1.0,
        1.0 + f64::EPSILON,
        1e18,
        f64::INFINITY,
    ];
    let pairs = Vec::from_iter(odd.iter().flat_map(|&a| odd.map(|b| (a, b))));
    let marks = vec![
        Mark::Line(pairs.clone()),
        Mark::Line(Vec::new()),
        Mark::Points(pairs.clone(), Marker::Triangle),
        Mark::Band(pairs.iter().map(|&(a, b)| (a, b, a)).collect()),
        Mark::Bars {
            tops: pairs.clone(),
            width: 0.5,
        },
        Mark::Rows(pairs.iter().map(|&(a, b)| (a, b, a, 1.0)).collect()),
        Mark::Shade(pairs.clone()),
        Mark::Vertical(f64::NAN),
        Mark::Horizontal(f64::INFINITY),
        Mark::Note((f64::NAN, 0.0)),
        Mark::Contours {
            xs: odd.to_vec(),
            ys: odd.to_vec(),
            values: vec![odd.to_vec(); 4],
            levels: vec![(0.5, "a".to_owned())],
        },
    ];
    for scale in [
        Scale::Linear,
        Scale::Whole,
        Scale::Log,
        Scale::Date(0),
        Scale::Hidden,
        Scale::Categories(vec!["a".to_owned(); 3]),
    ] {
        for &range in &pairs {
            let panel = draw(chart(range, scale.clone(), marks.clone()), Size::NARROW);
            assert!(
                !panel.markup.contains("NaN") && !panel.markup.contains("inf"),
                "{scale:?} {range:?}"
            );
            assert!(panel.height < 2000, "{scale:?} {range:?}");
        }
    }
}

#[test]
fn what_passes_the_top_of_the_plot_gets_an_arrowhead() {
    let has_arrow = |mark| unit(mark).contains("cj-solid");
    assert!(has_arrow(Mark::Points(vec![(0.5, 2.0)], Marker::Dot)));
    assert!(has_arrow(Mark::Bars {
        tops: vec![(0.5, 2.0)],
        width: 0.1
    }));
    assert!(has_arrow(Mark::Line(vec![
        (0.0, f64::INFINITY),
        (0.1, 0.5),
        (1.0, 0.1)
    ])));
    assert!(!has_arrow(Mark::Points(vec![(0.5, 1.0)], Marker::Dot)));
}

#[test]
fn a_label_goes_to_the_legend_only_when_it_would_be_ambiguous() {
    let line = Mark::Line(vec![(0.0, 0.2), (1.0, 0.6)]);
    assert!(unit(line.clone()).contains("cj-label"));

    let mut twins = chart((0.0, 1.0), Scale::Linear, vec![line; 2]);
    twins.layers[0].role = Role::Prior;
    let markup = draw(twins, Size::WIDE).markup;
    assert!(!markup.contains("cj-label"));
    assert_eq!(markup.matches(">mine<").count(), 2);
}

#[test]
fn thinning_bounds_a_cloud_and_keeps_its_outlier() {
    let cloud = (0..200_000)
        .map(f64::from)
        .map(|i| ((i * 2f64.sqrt()).fract(), 0.5 * (i * 3f64.sqrt()).fract()));
    let markup = unit(Mark::Points(
        cloud.chain([(0.5, 7.0)]).collect(),
        Marker::Dot,
    ));
    assert!(markup.len() < 40_000, "{}", markup.len());
    assert!(markup.contains("cj-solid"));
}

#[test]
fn rows_are_drawn_with_the_name_of_what_they_are() {
    let mut rows = chart((0.0, 1.0), Scale::Linear, Vec::new());
    rows.y.label = "cylinders".to_owned();
    rows.y.scale = Scale::Categories(vec!["four".to_owned(), "six".to_owned()]);
    let markup = draw(rows, Size::WIDE).markup;
    for text in [">cylinders<", ">four<", ">six<"] {
        assert!(markup.contains(text), "{text} in {markup}");
    }
}
