//! Lifetimes, with censored rows and unknown shapes.
