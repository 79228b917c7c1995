//! What a table answers as a distribution.

use super::{Cell, Tabulated, integral};
use crate::error::Error;
use crate::numeric::quadrature::UNIT_RULE;
use crate::univariate::shape::{SPECK, Shape};
use crate::univariate::{Interval, Tail, Univariate, moment, search};

/// A table is accurate in probability, so its shape is not trusted in tails smaller than this.
const TRUSTED: f64 = 1e-8;

impl Cell {
    /// The mass beyond it in this tail.
    fn beyond(&self, tail: Tail) -> f64 {
        match tail {
            Tail::Lower => self.below,
            Tail::Upper => self.above,
        }
    }
}

impl Tabulated {
    fn t(&self, x: f64) -> f64 {
        self.stretch.t(self.opening.open(x))
    }

    fn x(&self, t: f64) -> f64 {
        self.opening.close(self.stretch.u(t))
    }

    /// The log density of x at `t`.
    fn ln_density_at(&self, t: f64) -> f64 {
        self.ln_height(t) - self.stretch.ln_slope(t) - self.opening.ln_slope(self.stretch.u(t))
    }

    /// The log density between the table and a finite end of the support: the power law that it
    /// follows where it was last trusted.
    fn ln_density_near_edge(&self, tail: Tail, u: f64) -> f64 {
        let points = || [TRUSTED, 100.0 * TRUSTED].map(|p| self.t_at(tail, p));
        let [near, far] = *self.trusted[tail as usize].get_or_init(points);
        let rise = self.ln_density_at(near) - self.ln_density_at(far);
        let power = rise / (self.stretch.u(near) - self.stretch.u(far));
        if power.abs() < 0.01 {
            return self.ln_density_at(far);
        }
        let end = self.end(tail);
        self.ln_density_at(end) + power * (u - self.stretch.u(end))
    }

    /// The mass beyond `t`, which is at or past the table's end in this tail.
    fn remainder(&self, tail: Tail, t: f64) -> f64 {
        self.ln_height_beyond(tail, t).exp() / self.decay(tail)
    }

    /// The mass from `t` to the end of its `cell` in this tail.
    fn part(&self, cell: &Cell, tail: Tail, t: f64) -> f64 {
        let (low, high) = match tail {
            Tail::Lower => (cell.low, t),
            Tail::Upper => (t, cell.high),
        };
        integral(&self.panels[cell.panel], low, high) * (-self.ln_total).exp()
    }

    /// The t that cuts off `probability`, by Halley's method inside its cell.
    fn t_at(&self, tail: Tail, probability: f64) -> f64 {
        let end = self.end(tail);
        let remainder = self.remainder(tail, end);
        if probability <= remainder {
            return end - tail.sign() * (remainder / probability).ln() / self.decay(tail);
        }
        let probability = probability - remainder;
        let index = self.cells.partition_point(|cell| match tail {
            Tail::Lower => cell.below + cell.mass < probability,
            Tail::Upper => cell.above >= probability,
        });
        let cell = &self.cells[index.min(self.cells.len() - 1)];
        let wanted = probability - cell.beyond(tail);
        let (mut low, mut high) = (cell.low, cell.high);
        let (mut t, nudge) = (low.midpoint(high), 1e-5 * (high - low));
        for _ in 0..60 {
            let excess = tail.sign() * (self.part(cell, tail, t) - wanted);
            let [left, middle, right] = self.panels[cell.panel].at_each([t - nudge, t, t + nudge]);
            let newton = excess / (middle - self.ln_total).exp();
            let next = t - newton / (1.0 - 0.25 * newton * (right - left) / nudge).max(0.3);
            // What is left after a step is about its cube.
            if newton.abs() <= nudge {
                return next.clamp(low, high);
            }
            *(if excess > 0.0 { &mut high } else { &mut low }) = t;
            let is_inside = low < next && next < high;
            t = if is_inside { next } else { low.midpoint(high) };
        }
        t
    }

    /// E[g(X)], unless the tails beyond the table would add much to it.
    fn expectation(&self, g: impl Fn(f64) -> f64) -> Option<f64> {
        let (mut total, mut size) = (0.0, 0.0);
        for cell in &self.cells {
            let width = cell.high - cell.low;
            let points = UNIT_RULE.map(|node| cell.low + width * node.x);
            let heights = self.panels[cell.panel].at_each(points);
            for ((node, t), height) in UNIT_RULE.iter().zip(points).zip(heights) {
                let term = width * node.kronrod * (height - self.ln_total).exp() * g(self.x(t));
                (total, size) = (total + term, size + term.abs());
            }
        }
        let integrand = |t: f64| self.ln_height(t).exp() * g(self.x(t));
        for tail in [Tail::Lower, Tail::Upper] {
            let end = self.end(tail);
            let (last, step) = (integrand(end), -1e-3 * tail.sign());
            if last.abs() > 1e-11 * size {
                let decay = (integrand(end - step) / last).ln() / step.abs();
                let remainder = moment(decay > 0.0, last / decay)?;
                total += moment(remainder.abs() < 1e-3 * size, remainder)?;
            }
        }
        moment(true, total)
    }

    /// The mean and variance of g(X).
    fn moments_of(&self, g: impl Fn(f64) -> f64) -> (Option<f64>, Option<f64>) {
        let origin = g(self.x(0.0));
        let mean = self.expectation(|x| g(x) - origin).map(|gap| origin + gap);
        let variance = mean.and_then(|mean| self.expectation(|x| (g(x) - mean).powi(2)));
        (mean, variance)
    }

    fn turns(&self) -> &[f64] {
        self.turns.get_or_init(|| Shape::scan(self, 3).into_turns())
    }
}

impl Univariate for Tabulated {
    fn support(&self) -> Interval {
        self.opening.0
    }

    fn mean(&self) -> Option<f64> {
        self.moments.get_or_init(|| self.moments_of(|x| x)).0
    }

    fn variance(&self) -> Option<f64> {
        self.moments.get_or_init(|| self.moments_of(|x| x)).1
    }

    fn mode(&self) -> Option<f64> {
        let inner = self.turns().iter().map(|&x| (x, self.ln_density(x)));
        let (peak, height) = inner.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_mode = |tail: Tail, edge: f64| {
            // A density that levels off toward an edge has ripples there, which are not peaks.
            let is_highest = self.ln_density(edge) > height - 1e-5;
            let is_valley = |x: f64| self.ln_density(x) < height - 1e-5;
            let is_speck = self
                .turns()
                .iter()
                .any(|&x| is_valley(x) && self.tail(tail, x) < SPECK);
            is_highest && !is_speck
        };
        let Interval { lower, upper } = self.support();
        match (is_mode(Tail::Lower, lower), is_mode(Tail::Upper, upper)) {
            (false, false) => Some(peak),
            (true, false) => Some(lower),
            (false, true) => Some(upper),
            (true, true) => Shape::new(self, self.turns().to_vec()).mode(),
        }
    }

    fn ln_density(&self, x: f64) -> f64 {
        let support = self.support();
        if x.is_nan() {
            return x;
        }
        if x.is_infinite() || !support.contains(x) {
            return f64::NEG_INFINITY;
        }
        let u = self.opening.open(x);
        let t = self.stretch.t(u);
        if t < self.range().lower && support.lower.is_finite() {
            self.ln_density_near_edge(Tail::Lower, u)
        } else if t > self.range().upper && support.upper.is_finite() {
            self.ln_density_near_edge(Tail::Upper, u)
        } else {
            self.ln_height(t) - self.stretch.ln_slope(t) - self.opening.ln_slope(u)
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let t = self.t(x.clamp(self.support().lower, self.support().upper));
        if tail.sign() * (t - self.end(tail)) <= 0.0 {
            return self.remainder(tail, t);
        }
        if !self.range().contains(t) {
            return 1.0;
        }
        let index = self.cells.partition_point(|cell| cell.high < t);
        let cell = &self.cells[index.min(self.cells.len() - 1)];
        let inside = cell.beyond(tail) + self.part(cell, tail, t);
        (self.remainder(tail, self.end(tail)) + inside).min(1.0)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.x(self.t_at(tail, probability))
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        Shape::new(self, self.turns().to_vec()).hdr(level)
    }

    fn landmarks(&self) -> Vec<f64> {
        let trusted = |cell: &&Cell| cell.below.min(cell.above + cell.mass) > TRUSTED;
        let inner = self.cells.iter().filter(trusted).map(|cell| cell.low);
        let ends = [Tail::Lower, Tail::Upper].map(|tail| self.t_at(tail, TRUSTED));
        search::in_order(inner.chain(ends).chain([0.0]).map(|t| self.x(t)))
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        if self.support().lower < 0.0 {
            return (None, None);
        }
        self.moments_of(f64::recip)
    }
}
