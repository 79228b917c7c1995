//! Settles whether a column holds numbers, dates or labels, from the top of the first table.

use conjugate_spec::Field;
use conjugate_table::{Kind, Profile, Survey};
use conjugate_world::{Error, Result};

use crate::plan::{Plan, Table};
use crate::rows::Role;
use crate::setup::Setup;

/// The first table's columns, `names` first. There are none if a saved fit has settled what they hold.
pub fn survey(plan: &Plan<'_>, names: &[String]) -> Result<Survey> {
    match plan.tables.first() {
        Some(table) if !plan.is_resumed() => plan.survey(table, names),
        _ => Ok(Survey::default()),
    }
}

/// Records that the column `name` holds dates, if it does. It is an error if that is in doubt.
pub fn note_dates(plan: &Plan<'_>, setup: &mut Setup, name: &str, profile: &Profile) -> Result<()> {
    if let Some(doubt) = &profile.doubt {
        let table = plan.tables.first();
        let error = Error::data(doubt).at(format_args!("column \"{}\"", profile.name));
        return Err(error.at(table.map_or(String::new(), Table::name)));
    }
    if profile.kind == Kind::Date && !setup.dates.iter().any(|known| known == name) {
        setup.dates.push(name.to_owned());
        setup.utc_offset = setup.utc_offset.or(profile.utc_offset);
    }
    Ok(())
}

/// The column of `--time` must hold numbers or dates.
pub fn settle_time(plan: &Plan<'_>, setup: &mut Setup) -> Result<()> {
    let names = [setup.names(Role::Time), setup.names(Role::Y)].concat();
    if !setup.has(Role::Time) {
        return Ok(());
    }
    // Whatever is wrong with the table is reported when it is read.
    match survey(plan, &names).unwrap_or_default().asked.first() {
        Some(Ok(profile)) if profile.kind == Kind::Label => {
            let cause = format!(
                "`{}` holds labels, and a time must be a number or a date; if these are dates, give their form with {}",
                profile.name,
                plan.name(Field::DateFormat)
            );
            Err(plan.blame(Field::Time, cause).about_data())
        }
        Some(Ok(profile)) => note_dates(plan, setup, &names[0], profile),
        _ => Ok(()),
    }
}
