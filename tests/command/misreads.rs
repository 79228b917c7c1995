//! Tables that could be read in more than one way.
