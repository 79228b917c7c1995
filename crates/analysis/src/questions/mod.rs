//! The questions that any posterior can be asked, a file for each.

pub mod compare;
pub mod derive;
pub mod estimate;
pub mod function;
pub mod limits;
pub mod own_scale;
pub mod sensitivity;
pub mod shares;
pub mod t_test;
