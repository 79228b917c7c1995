//! What a figure's files hold: its fragments, its slide and its data.
