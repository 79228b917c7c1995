//! Clipping and simplifying, in pixels.

/// `(x, y)` from the top left corner.
pub type Pixel = (f64, f64);

/// How far a simplified path may stray from the true one.
const TOLERANCE: f64 = 0.15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new((left, top): Pixel, (right, bottom): Pixel) -> Self {
        Self {
            left,
            top,
            right,
            bottom,
        }
    }

    pub fn around((x, y): Pixel, width: f64, height: f64) -> Self {
        Self::new(
            (x - width / 2.0, y - height / 2.0),
            (x + width / 2.0, y + height / 2.0),
        )
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn center(&self) -> Pixel {
        (
            (self.left + self.right) / 2.0,
            (self.top + self.bottom) / 2.0,
        )
    }

    pub fn grown(&self, by: f64) -> Self {
        Self::new(
            (self.left - by, self.top - by),
            (self.right + by, self.bottom + by),
        )
    }

    pub fn corners(&self) -> [Pixel; 4] {
        [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }

    pub fn contains(&self, (x, y): Pixel) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn nearest(&self, (x, y): Pixel) -> Pixel {
        (
            x.max(self.left).min(self.right),
            y.max(self.top).min(self.bottom),
        )
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.contains((other.left, other.top)) && self.contains((other.right, other.bottom))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The nearest rectangle of this size within `bounds`.
    pub fn pushed_into(&self, bounds: &Self) -> Self {
        let dx = (bounds.left - self.left).max(0.0) + (bounds.right - self.right).min(0.0);
        let dy = (bounds.top - self.top).max(0.0) + (bounds.bottom - self.bottom).min(0.0);
        Self::new(
            (self.left + dx, self.top + dy),
            (self.right + dx, self.bottom + dy),
        )
    }

    /// How far inside each of the four sides a point is.
    fn depths(&self, (x, y): Pixel) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y]
    }

    /// The stretch of a segment that is inside, as fractions of its length (Liang and Barsky).
    fn crossing(&self, from: Pixel, to: Pixel) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, end) in self.depths(from).into_iter().zip(self.depths(to)) {
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => leave = leave.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}

pub fn is_number((x, y): Pixel) -> bool {
    !x.is_nan() && !y.is_nan()
}

pub fn distance(a: Pixel, b: Pixel) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

pub fn between(from: Pixel, to: Pixel, fraction: f64) -> Pixel {
    (
        from.0 + (to.0 - from.0) * fraction,
        from.1 + (to.1 - from.1) * fraction,
    )
}

/// The stretches of a line inside `bounds`, simplified. It is cut where it leaves, never flattened.
pub fn clip_line(line: &[Pixel], bounds: &Rect) -> Vec<Vec<Pixel>> {
    let mut stretches: Vec<Vec<Pixel>> = Vec::new();
    let mut joined = false;
    for pair in line.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let inside = bounds
            .crossing(from, to)
            .filter(|_| is_number(from) && is_number(to));
        let Some((enter, leave)) = inside else {
            joined = false;
            continue;
        };
        let end = between(from, to, leave);
        match stretches.last_mut() {
            Some(stretch) if joined => stretch.push(end),
            _ => stretches.push(vec![between(from, to, enter), end]),
        }
        joined = leave == 1.0;
    }
    stretches
        .iter()
        .map(|stretch| simplify(stretch, TOLERANCE))
        .collect()
}

/// The part of a polygon inside `bounds`, simplified (Sutherland and Hodgman).
pub fn clip_polygon(mut polygon: Vec<Pixel>, bounds: &Rect) -> Vec<Pixel> {
    for side in 0..4 {
        let mut kept = Vec::with_capacity(polygon.len());
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (bounds.depths(from)[side], bounds.depths(to)[side]);
            if start >= 0.0 {
                kept.push(from);
            }
            if (start >= 0.0) != (end >= 0.0) {
                kept.push(between(from, to, start / (start - end)));
            }
        }
        polygon = kept;
    }
    simplify(&polygon, TOLERANCE)
}

/// Whether a point is inside a polygon, by the even–odd rule.
pub fn surrounds(polygon: &[Pixel], (x, y): Pixel) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| {
        (a.1 > y) != (b.1 > y) && x < between(**a, **b, (y - a.1) / (b.1 - a.1)).0
    });
    crossed.count() % 2 == 1
}

/// Points every `step` pixels along a line, from its start.
pub fn walk(line: &[Pixel], step: f64) -> Vec<Pixel> {
    let mut points = Vec::new();
    let mut next = 0.0;
    for pair in line.windows(2) {
        let length = distance(pair[0], pair[1]);
        while next < length {
            points.push(between(pair[0], pair[1], next / length));
            next += step;
        }
        next -= length;
    }
    points
}

/// Drops points while the line stays within `tolerance` of them (Douglas and Peucker).
pub fn simplify(line: &[Pixel], tolerance: f64) -> Vec<Pixel> {
    // The method is quadratic at worst, so it works on stretches of bounded length.
    const STRETCH: usize = 1024;
    let Some(last) = line.len().checked_sub(1) else {
        return Vec::new();
    };
    let mut kept = vec![line[0]];
    let mut pending: Vec<_> = (0..last)
        .step_by(STRETCH)
        .map(|start| (start, last.min(start + STRETCH)))
        .rev()
        .collect();
    while let Some((start, end)) = pending.pop() {
        let farthest = (start + 1..end)
            .map(|index| {
                (
                    index,
                    distance_to_segment(line[index], line[start], line[end]),
                )
            })
            .max_by(|a, b| a.1.total_cmp(&b.1));
        match farthest {
            Some((index, stray)) if stray > tolerance => {
                pending.extend([(index, end), (start, index)])
            }
            _ => kept.push(line[end]),
        }
    }
    kept
}

fn distance_to_segment(point: Pixel, from: Pixel, to: Pixel) -> f64 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let along = ((point.0 - from.0) * dx + (point.1 - from.1) * dy)
        / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
    distance(point, between(from, to, along.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOX: Rect = Rect {
        left: 0.0,
        top: 0.0,
        right: 100.0,
        bottom: 100.0,
    };

    #[test]
    fn a_peak_past_the_top_is_cut_and_not_flattened() {
        let stretches = clip_line(&[(0.0, 100.0), (50.0, -100.0), (100.0, 100.0)], &BOX);
        assert_eq!(
            stretches,
            [[(0.0, 100.0), (25.0, 0.0)], [(75.0, 0.0), (100.0, 100.0)]]
        );
    }

    #[test]
    fn a_nan_breaks_a_line() {
        let line = [
            (0.0, 1.0),
            (1.0, 1.0),
            (2.0, f64::NAN),
            (3.0, 1.0),
            (4.0, 1.0),
        ];
        assert_eq!(clip_line(&line, &BOX).len(), 2);
    }

    #[test]
    fn a_simplified_curve_is_short_and_stays_on_the_true_one() {
        let curve: Vec<Pixel> = (0..=5000)
            .map(|i| f64::from(i) / 50.0)
            .map(|x| (x, 50.0 + 40.0 * (x / 10.0).sin()))
            .collect();
        let short = simplify(&curve, TOLERANCE);
        assert!(short.len() < 70, "{}", short.len());
        for &point in &curve {
            let near = |pair: &[Pixel]| distance_to_segment(point, pair[0], pair[1]) <= TOLERANCE;
            assert!(short.windows(2).any(near));
        }
    }

    #[test]
    fn a_clipped_polygon_covers_only_what_both_cover() {
        let clipped = clip_polygon(vec![(-50.0, 50.0), (50.0, -50.0), (50.0, 50.0)], &BOX);
        assert!(clipped.iter().all(|&corner| BOX.contains(corner)));
        assert!(surrounds(&clipped, (1.0, 1.0)) && !surrounds(&clipped, (51.0, 1.0)));
    }
}
