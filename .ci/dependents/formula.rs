use conjugate_formula::{Column, Design, Error};

fn main() -> Result<(), Error> {
    let table = [
        ("y", Column::Numbers(&[1.0, 2.0, 4.0])),
        ("soil", Column::Labels(&["clay", "loam", "loam"])),
    ];
    let design = Design::new("y ~ soil", &table)?;
    assert_eq!(design.names(), ["intercept", "soil[loam]"]);
    Ok(())
}
