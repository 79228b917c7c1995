//! What every figure, slider and table is built with.

pub use conjugate_analysis::{OfFamily, OfRegression};
use conjugate_chart::Chart;
use conjugate_world::Result;

use crate::document::{Block, Exhibit, Figure, Frame, Slider, Table};

/// A block without its name, or `None` where the analysis has nothing of the kind to show.
pub type Drawn = Result<Option<Block>>;

/// With more groups than this, what is drawn once for each is left out unless asked for.
pub const FEW_GROUPS: usize = 6;

pub fn figure(caption: String, charts: Vec<Chart>, description: String) -> Drawn {
    let frames = vec![Frame {
        charts,
        description,
        table: None,
    }];
    Ok(Some(Block::Figure(Figure {
        name: String::new(),
        caption,
        doubt: None,
        frames,
        slider: None,
    })))
}

/// `frames` pairs each value of the slider, as shown, with its frame.
pub fn slider(
    caption: String,
    label: String,
    frames: Vec<(String, Frame)>,
    default: usize,
) -> Drawn {
    if frames.len() < 2 {
        return Ok(None);
    }
    let (values, frames) = frames.into_iter().unzip();
    Ok(Some(Block::Figure(Figure {
        name: String::new(),
        caption,
        doubt: None,
        frames,
        slider: Some(Slider {
            label,
            values,
            default,
        }),
    })))
}

pub fn table(caption: String, table: Table) -> Drawn {
    Ok((!table.rows.is_empty()).then(|| {
        Block::Table(Exhibit {
            name: String::new(),
            caption,
            doubt: None,
            table,
        })
    }))
}
