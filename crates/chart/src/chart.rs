//! What one panel of a figure shows, in the data's coordinates.

/// `(x, y)`. It may lie outside the axes or be infinite: drawing clips. A NaN breaks a line.
pub type Point = (f64, f64);

#[derive(Debug, Clone, Default)]
pub struct Chart {
    /// Set when a frame has several panels.
    pub title: Option<String>,
    pub x: Axis,
    pub y: Axis,
    /// Drawn in order, the last on top.
    pub layers: Vec<Layer>,
}

#[derive(Debug, Clone, Default)]
pub struct Axis {
    /// The name and the unit.
    pub label: String,
    /// Low and high, used as they are.
    pub range: (f64, f64),
    pub scale: Scale,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    /// Linear, with ticks on whole numbers only.
    Whole,
    Log,
    /// Days since 1970, labelled as dates by a clock that is so many seconds east of UTC.
    Date(i32),
    /// For y only: rows named 0, 1, 2, … from the top, whatever the range. The plot grows to hold them.
    Categories(Vec<String>),
    /// No line, ticks or label. With both axes hidden, a unit is as long on one as on the other.
    Hidden,
}

#[derive(Debug, Clone)]
pub struct Layer {
    pub role: Role,
    /// Put beside the mark where there is room, else in a legend.
    pub label: Option<String>,
    pub mark: Mark,
}

/// What a mark means. Each has one colour and line style on every page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Prior,
    Likelihood,
    /// Also a regression's mean curve, and a credible interval's area.
    Posterior,
    /// A new observation: its distribution, or the total band.
    Predictive,
    /// The band for the curve alone, inside the total band.
    Epistemic,
    /// The part that a question is about, such as the tail beyond a limit.
    Emphasis,
    Data,
    /// One of many faint curves: a posterior draw, or an earlier posterior.
    Draw,
    /// The function that made the data.
    Truth,
    /// The independent grid check.
    Grid,
    /// A method to compare with: plug-in, ridge, least squares.
    Rival,
    /// Quiet: a reference line, an outline, a region without data.
    Guide,
    /// The nth of several peers, such as groups. Six differ, and then they repeat.
    Series(usize),
}

#[derive(Debug, Clone)]
pub enum Mark {
    Line(Vec<Point>),
    /// The area between two curves, as `(x, low, high)`.
    Band(Vec<(f64, f64, f64)>),
    /// A point past the y axis's range becomes an arrowhead at that edge.
    Points(Vec<Point>, Marker),
    /// Bars from y = 0, `width` wide in units of x.
    Bars {
        tops: Vec<Point>,
        width: f64,
    },
    /// Estimates with intervals along x, as `(y, low, estimate, high)`.
    Rows(Vec<(f64, f64, f64, f64)>),
    Vertical(f64),
    Horizontal(f64),
    /// Ranges of x, shaded at full height.
    Shade(Vec<(f64, f64)>),
    /// Filled contours of `values[row][column]` at `(xs[column], ys[row])`, darker where higher.
    /// `levels` rise, each with its label. A NaN is outside the surface.
    Contours {
        xs: Vec<f64>,
        ys: Vec<f64>,
        values: Vec<Vec<f64>>,
        levels: Vec<(f64, String)>,
    },
    /// Only the layer's label, at this place.
    Note(Point),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Dot,
    Ring,
    Cross,
    Diamond,
    Triangle,
}
