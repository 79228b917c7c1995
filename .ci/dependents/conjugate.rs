use conjugate::{Column, Data, Error, Spec};

fn main() -> Result<(), Error> {
    let data = Data::columns([("y", Column::from([1.0, 2.0, 6.0]))])?;
    let fit = conjugate::fit(&Spec::new("normal").y("y"), data)?;
    assert_eq!(fit.parameter("mean")?.median(), 3.0);
    Ok(())
}
