//! Pages that use every block, mark, role and scale.

use conjugate_chart::*;
use conjugate_page::document::*;

pub const HOSTILE: &str = "<b>{{ x }}</b> {% y %} {# \"z\" \u{1}\n\n=1+1";

fn curve((low, high): (f64, f64), height: impl Fn(f64) -> f64) -> Vec<Point> {
    (0..=300)
        .map(|step| low + (high - low) * f64::from(step) / 300.0)
        .map(|x| (x, height(x)))
        .collect()
}

fn bell(mean: f64, sd: f64) -> impl Fn(f64) -> f64 + Copy {
    move |x| (-0.5 * ((x - mean) / sd).powi(2)).exp() / (2.5066 * sd)
}

/// Evenly spread over (0, 1), and the same on every run.
fn scatter(index: usize, stream: f64) -> f64 {
    ((index + 1) as f64 * stream.sqrt()).fract()
}

fn layer(role: Role, label: &str, mark: Mark) -> Layer {
    Layer {
        role,
        label: (!label.is_empty()).then(|| label.to_owned()),
        mark,
    }
}

fn axis(label: &str, range: (f64, f64), scale: Scale) -> Axis {
    Axis {
        label: label.to_owned(),
        range,
        scale,
    }
}

fn chart(x: Axis, y: Axis, layers: Vec<Layer>) -> Chart {
    Chart {
        title: None,
        x,
        y,
        layers,
    }
}

fn frame(charts: Vec<Chart>) -> Frame {
    Frame {
        charts,
        description: "The posterior peaks near 0.4.".to_owned(),
        table: None,
    }
}

pub fn still(name: &str, charts: Vec<Chart>) -> Block {
    let caption =
        "The posterior lies between the prior and the likelihood, and is narrower than both."
            .to_owned();
    Block::Figure(Figure {
        name: name.to_owned(),
        caption,
        frames: vec![frame(charts)],
        slider: None,
        doubt: None,
    })
}

pub fn sliding(name: &str, frame: impl Fn(usize) -> Frame) -> Block {
    let described = |index| Frame {
        description: format!("At step {index}, the mean is 0.{index}."),
        ..frame(index)
    };
    let slider = Slider {
        label: "Strength κ".to_owned(),
        values: (1..=25).map(|value| value.to_string()).collect(),
        default: 8,
    };
    let caption = "A stronger prior moves less.".to_owned();
    Block::Figure(Figure {
        name: name.to_owned(),
        caption,
        frames: (0..25).map(described).collect(),
        slider: Some(slider),
        doubt: None,
    })
}

pub fn update(strength: f64, [prior, likelihood, posterior]: [&str; 3]) -> Chart {
    let mean = (0.35 * 20.0 + 0.6 * strength) / (20.0 + strength);
    let (belief, sd) = (
        bell(mean, 0.45 / (20.0 + strength).sqrt()),
        0.45 / (20.0 + strength).sqrt(),
    );
    let area = curve((mean - 2.0 * sd, mean + 2.0 * sd), belief)
        .into_iter()
        .map(|(x, y)| (x, 0.0, y));
    chart(
        axis("θ", (0.0, 1.0), Scale::Linear),
        axis("density", (0.0, 6.5), Scale::Linear),
        vec![
            layer(Role::Posterior, "95%", Mark::Band(area.collect())),
            layer(
                Role::Prior,
                prior,
                Mark::Line(curve((0.0, 1.0), bell(0.6, 0.45 / strength.sqrt()))),
            ),
            layer(
                Role::Likelihood,
                likelihood,
                Mark::Line(curve((0.0, 1.0), bell(0.35, 0.1))),
            ),
            layer(
                Role::Posterior,
                posterior,
                Mark::Line(curve((0.0, 1.0), belief)),
            ),
            layer(Role::Guide, "MLE", Mark::Vertical(0.35)),
        ],
    )
}

pub fn regression(rows: usize) -> Chart {
    let range = (-3.5, 4.0);
    let spread = move |x: f64| (0.2 + 0.04 * x.powi(4)) / (rows as f64).powf(0.3);
    let band = |noise: f64| {
        Mark::Band(
            curve(range, f64::sin)
                .into_iter()
                .map(|(x, y)| (x, y - noise.hypot(spread(x)), y + noise.hypot(spread(x))))
                .collect(),
        )
    };
    let row = |index| {
        let x = scatter(index, 2.0) * 2.0 + if index % 2 == 0 { -3.0 } else { 1.2 };
        (
            x,
            x.sin()
                + 0.12 * (scatter(index, 3.0) / (1.0 - scatter(index, 3.0))).ln()
                + if index == 9 { 9.0 } else { 0.0 },
        )
    };
    let draws = (0..5).map(|draw| {
        layer(
            Role::Draw,
            "posterior draws",
            Mark::Line(curve(range, |x| {
                x.sin() + spread(x) * (x + f64::from(draw)).cos()
            })),
        )
    });
    let mut layers = vec![
        layer(
            Role::Guide,
            "no data",
            Mark::Shade(vec![(-1.0, 1.2), (3.2, 4.0)]),
        ),
        layer(Role::Predictive, "new observation, 95%", band(0.45)),
        layer(Role::Epistemic, "curve, 95%", band(0.0)),
    ];
    layers.extend(draws);
    layers.extend([
        layer(
            Role::Truth,
            "sin x",
            Mark::Line(curve(range, |x| x.sin() + 0.01 * x.powi(3))),
        ),
        layer(Role::Posterior, "mean", Mark::Line(curve(range, f64::sin))),
        layer(
            Role::Data,
            "data",
            Mark::Points((0..rows).map(row).collect(), Marker::Dot),
        ),
    ]);
    chart(
        axis("x", range, Scale::Linear),
        axis("y", (-2.2, 2.2), Scale::Linear),
        layers,
    )
}

fn surface(hidden: bool) -> Chart {
    let grid = |low: f64, high: f64| {
        Vec::from_iter((0..60).map(|step| low + (high - low) * f64::from(step) / 59.0))
    };
    let (xs, ys) = (grid(0.0, 1.0), grid(0.0, 0.87));
    let height = |x: f64, y: f64| match hidden && y > 1.732 * x.min(1.0 - x) {
        true => f64::NAN,
        false => -60.0 * ((x - 0.45).powi(2) + (y - 0.3).powi(2) - (x - 0.45) * (y - 0.3)),
    };
    let values = ys
        .iter()
        .map(|&y| xs.iter().map(|&x| height(x, y)).collect())
        .collect();
    let levels = [-16.0, -8.0, -4.0, -2.0, -0.5]
        .map(|level: f64| (level, format!("−{}", -level)))
        .to_vec();
    let peak = layer(
        Role::Emphasis,
        "optimum",
        Mark::Points(vec![(0.45, 0.3)], Marker::Diamond),
    );
    if !hidden {
        let ys = ys
            .iter()
            .map(|y| 10f64.powf(y * 6.0 / 0.87 - 3.0))
            .collect();
        let layers = vec![
            layer(
                Role::Posterior,
                "",
                Mark::Contours {
                    xs,
                    ys,
                    values,
                    levels,
                },
            ),
            Layer {
                mark: Mark::Points(vec![(0.45, 0.12)], Marker::Cross),
                ..peak
            },
        ];
        return chart(
            axis("σ", (0.0, 1.0), Scale::Linear),
            axis("α", (1e-3, 1e3), Scale::Log),
            layers,
        );
    }
    chart(
        axis("", (-0.15, 1.15), Scale::Hidden),
        axis("", (-0.1, 0.97), Scale::Hidden),
        vec![
            layer(
                Role::Posterior,
                "",
                Mark::Contours {
                    xs,
                    ys,
                    values,
                    levels,
                },
            ),
            layer(
                Role::Guide,
                "",
                Mark::Line(vec![(0.0, 0.0), (1.0, 0.0), (0.5, 0.866), (0.0, 0.0)]),
            ),
            layer(Role::Data, "apples", Mark::Note((0.0, -0.06))),
            layer(Role::Data, "pears", Mark::Note((1.0, -0.06))),
            layer(Role::Data, "plums", Mark::Note((0.5, 0.92))),
            peak,
        ],
    )
}

fn counts() -> Chart {
    let bars = |sd, shift| Mark::Bars {
        tops: (0..12)
            .map(f64::from)
            .map(|x| (x + shift, bell(4.0, sd)(x)))
            .collect(),
        width: 0.36,
    };
    let layers = vec![
        layer(Role::Predictive, "predictive", bars(2.4, -0.2)),
        layer(Role::Rival, "plug-in", bars(1.6, 0.2)),
    ];
    Chart {
        title: Some("The next count".to_owned()),
        ..chart(
            axis("count", (-0.6, 11.6), Scale::Whole),
            axis("probability", (0.0, 0.24), Scale::Linear),
            layers,
        )
    }
}

pub fn groups(names: &[&str]) -> Chart {
    let rows = (0..names.len())
        .map(|index| (index as f64, 1e8 + scatter(index, 5.0)))
        .map(|(x, y)| (x, y - 0.6, y, y + 0.4));
    let scale = Scale::Categories(names.iter().map(|&name| name.to_owned()).collect());
    let layers = vec![
        layer(Role::Guide, "limit", Mark::Vertical(1e8 + 0.9)),
        layer(Role::Posterior, "95% interval", Mark::Rows(rows.collect())),
    ];
    chart(
        axis("length (m)", (1e8 - 1.0, 1e8 + 1.2), Scale::Linear),
        axis("line", (0.0, 1.0), scale),
        layers,
    )
}

fn peers() -> Chart {
    let peer = |index: usize| {
        layer(
            Role::Series(index),
            &format!("line {index}"),
            Mark::Line(curve(
                (0.0, 3e-12),
                bell(4e-13 * (index + 1) as f64, 1.5e-13 + 3e-14 * index as f64),
            )),
        )
    };
    let pole = layer(
        Role::Emphasis,
        "Jeffreys",
        Mark::Line(curve((0.0, 3e-12), |x| 3e5 / x.sqrt())),
    );
    let check = layer(
        Role::Grid,
        "grid",
        Mark::Points(
            curve((0.0, 3e-12), bell(8e-13, 1.8e-13))
                .into_iter()
                .step_by(8)
                .collect(),
            Marker::Ring,
        ),
    );
    chart(
        axis("rate (per s)", (0.0, 3e-12), Scale::Linear),
        axis("density", (0.0, 3e12), Scale::Linear),
        (0..6).map(peer).chain([pole, check]).collect(),
    )
}

fn table(first: &str) -> Table {
    let number = |value: f64| Cell {
        text: format!("{value:.2}"),
        value: Some(value),
    };
    let row = |index: u8| {
        vec![
            Cell {
                text: first.to_owned(),
                value: None,
            },
            number(1.0 / f64::from(index)),
            number(-f64::from(index)),
        ]
    };
    Table {
        header: [first, "mean", "log evidence"].map(String::from).to_vec(),
        rows: (1..4).map(row).collect(),
        highlight: Some(1),
    }
}

pub fn page(name: &str, blocks: Vec<Block>) -> Page {
    Page {
        name: name.to_owned(),
        title: "How often does the coin land heads?".to_owned(),
        summary: "A Beta prior meets twenty flips.".to_owned(),
        part: Some("One parameter".to_owned()),
        blocks,
        results: "{}\n".to_owned(),
        ..Page::default()
    }
}

/// Every kind of block, with `text` wherever a user's words can go.
pub fn lesson(text: &str) -> Page {
    let owned = || text.to_owned();
    let mut labelled = update(4.0, [text, "likelihood", "posterior"]);
    (labelled.x.label, labelled.y.label, labelled.title) = (owned(), owned(), Some(owned()));
    let frame = Frame {
        charts: vec![labelled, groups(&[text, "B"])],
        description: owned(),
        table: Some(table(text)),
    };
    let slider = Slider {
        label: owned(),
        values: vec![owned(), "2".to_owned()],
        default: 0,
    };
    let blocks = vec![
        Block::Answer(vec!["The rate is about 2.11 per second, and lies between 1.60 and 2.69 with 95% probability.".to_owned(), owned()]),
        Block::Figure(Figure { name: "posterior".to_owned(), caption: owned(), frames: vec![frame; 2], slider: Some(slider), doubt: Some(owned()) }),
        Block::Warning(Warning { code: "overdispersion".to_owned(), finding: owned(), advice: owned(), command: Some("report fit normal '<b>.csv' --y '```'".to_owned()) }),
        Block::Heading(owned()),
        Block::Prose(format!("The prior $\\mathrm{{Beta}}(a, b)$ acts as *earlier* flips of {}. $$p(\\theta) \\propto \\theta^{{a-1}}$$\n\n| a | b |\n|--|--|\n| 1 | 2 |", conjugate_world::escape::markdown(text))),
        Block::Table(Exhibit { name: "summary".to_owned(), caption: owned(), table: table(text), doubt: Some(owned()) }),
        Block::Formulas(vec![
            Formula { label: owned(), general: r"\mathrm{Gamma}(a + \sum y_i, b + \sum t_i)".to_owned(), substituted: Some(r"\mathrm{Gamma}(58, 27.5)".to_owned()) },
            Formula { label: "Precision".to_owned(), general: r"\frac{1}{\tau_n^2} = \frac{1}{\tau_0^2} + \frac{n}{\sigma^2}".to_owned(), substituted: Some(r"\frac{1}{\tau_n^2} = \frac{1}{0.25^2} + \frac{30}{0.3^2} = 16 + 333.3 = 349.3, \quad \tau_n \approx 0.054".to_owned()) },
        ]),
        Block::Check { passed: Some(true), text: owned() },
        Block::Colophon { facts: vec![("Data".to_owned(), owned())], command: "report build reports/coin".to_owned() },
    ];
    Page {
        title: owned(),
        summary: owned(),
        part: Some(owned()),
        ..page("lesson", blocks)
    }
}

pub fn sliders(names: [&str; 3]) -> Page {
    page(
        "sliders",
        vec![
            sliding("strength", |index| {
                frame(vec![update(index as f64 + 1.0, names)])
            }),
            sliding("band", |index| {
                frame(vec![regression(8 * (index + 1) * (index + 1))])
            }),
            sliding("degree", |index| Frame {
                table: Some(table("degree")),
                ..frame(vec![regression(30 + index), counts()])
            }),
        ],
    )
}

pub fn gallery() -> Page {
    page(
        "gallery",
        vec![
            still("regression", vec![regression(40)]),
            still("cloud", vec![regression(5000)]),
            still("surface", vec![surface(false)]),
            still("simplex", vec![surface(true)]),
            still("peers", vec![peers()]),
            still(
                "three",
                vec![
                    counts(),
                    groups(&["first line", "둘째 생산 라인", "third"]),
                    groups(&["a long name for a group"; 30]),
                ],
            ),
        ],
    )
}
