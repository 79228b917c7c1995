//! The questions that any posterior can be asked, a file for each.

pub mod compare;
pub mod derive;
pub mod estimate;
pub mod limits;
pub mod sensitivity;
pub mod t_test;
