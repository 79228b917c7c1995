//! Grid posteriors in one to three dimensions, with their own error estimate.
