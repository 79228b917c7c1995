//! From columns in memory to an answer and a page. Run it with a path to write the page there.

use conjugate::{Column, Data, Language, Spec};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = Data::columns([
        (
            "soil",
            Column::from([
                "clay", "clay", "clay", "clay", "loam", "loam", "loam", "loam",
            ]),
        ),
        ("water", Column::from([1, 2, 3, 4, 1, 2, 3, 4])),
        (
            "yield",
            Column::from([4.1, 5.5, 6.4, 8.5, 6.1, 7.3, 9.9, 11.8]),
        ),
    ])?;
    let spec = Spec::regression("log(yield) ~ soil + water")
        .derive("worth of loam in water", "`soil[loam]` / water")
        .option("unit", "yield=t/ha")?;
    let fit = conjugate::fit(&spec, data)?;

    let next = fit
        .posterior()?
        .predictive(&[("soil", "loam".into()), ("water", 2.5.into())])?;
    println!(
        "A loam plot with 2.5 of water passes 8 t/ha with probability {:.2}.",
        next.survival(8.0)
    );

    let page = fit.page(Language::English)?;
    println!("{}", page.answer().join("\n"));
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, page)?;
    }
    Ok(())
}
