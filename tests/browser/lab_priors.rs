//! Priors by name, and tables of hypotheses, as the lab's form states them.
