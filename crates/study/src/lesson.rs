//! Keeps a copy of a lesson from telling the lesson's story about other data.
//!
//! Whatever still reads exactly as in the lesson is the lesson's. The rest is the user's, and stays.

use std::collections::BTreeSet;

use conjugate_world::{Error, Result, World, read_text};

use crate::key::Spec;
use crate::keys;
use crate::study::{Analysis, Departure, Lineage, Prose, Study};
use crate::wording::Text;

/// The lines that earlier releases' lessons had, which no `claim` guards: a lesson and a fingerprint each.
const RETIRED: &str = include_str!("retired.txt");

/// Keys that describe the lesson's own table, or pick places in it.
const OF_THE_DATA: [&str; 8] = [
    "truth",
    "grid",
    "steps",
    "predict-at",
    "covered",
    "gap",
    "alpha-grid",
    "sigma-grid",
];
/// Keys that stay in force, but were chosen for the lesson's table.
const ASSUMED: [&str; 7] = [
    "prior", "known", "degree", "scale", "above", "equals", "next",
];

/// The lessons, and the world that holds their tables.
pub struct Lessons<'a> {
    pub studies: &'a [Study],
    pub world: &'a dyn World,
}

impl Lessons<'_> {
    /// If `study` is a lesson with other data or settings, takes out what held only for the lesson's.
    pub fn adapt(&self, study: &mut Study, world: &dyn World) -> Result<()> {
        let Some(lesson) = self.source(study)? else {
            return Ok(());
        };
        let changes = Vec::from_iter(study.analyses.iter().map(|own| {
            let original = lesson.analyses.iter().find(|one| one.name == own.name);
            original.map(|original| (original, self.change(own, original, world)))
        }));
        // An analysis that the user added changes nothing that the lesson says.
        let known = changes.iter().flatten().map(|(_, change)| *change);
        let worst = known.max().unwrap_or(Change::Model);
        if worst == Change::Nothing {
            study.is_lesson = changes.iter().all(Option::is_some);
            return Ok(());
        }

        let mut departure = Departure {
            lesson: lesson.name.clone(),
            own_data: worst < Change::Data,
            lines: lines(lesson).map(str::to_owned).collect(),
            ..Departure::default()
        };
        for (own, change) in study.analyses.iter_mut().zip(changes) {
            if let Some((original, change)) = change {
                adapt_analysis(own, original, change, &mut departure);
            }
        }
        let mut forget = |key: &str, own: &mut Option<Text>, original: Option<&Text>| {
            if Text::forget(own, original) {
                departure.unused.insert(key.to_owned());
            }
        };
        if worst >= Change::Columns {
            forget("title", &mut study.title, lesson.title.as_ref());
        }
        if worst == Change::Model {
            forget("summary", &mut study.summary, lesson.summary.as_ref());
        }
        if let Some(Prose { text, place }) = study.answer.take() {
            let mut text = Some(text);
            forget(
                "answer",
                &mut text,
                lesson.answer.as_ref().map(|one| &one.text),
            );
            study.answer = text.map(|text| Prose { text, place });
        }
        if let Some(prose) = &study.prose {
            let all = prose.text.all().flat_map(str::lines);
            let is_stale = |line: &&str| {
                is_retired(&lesson.name, line)
                    || worst == Change::Model && departure.lines.contains(line.trim())
            };
            departure.stale = all
                .filter(is_stale)
                .map(|line| line.trim().to_owned())
                .collect();
        }
        study.departure = Some(departure);
        Ok(())
    }

    /// The lesson that the study names, or else the one with which it shares the most text.
    fn source(&self, study: &Study) -> Result<Option<&Study>> {
        match &study.lineage {
            Lineage::Own => Ok(None),
            Lineage::Lesson(name) => {
                let found = self.studies.iter().find(|lesson| lesson.name == *name);
                found.map(Some).ok_or_else(|| self.unknown(study, name))
            }
            Lineage::Unstated => {
                let scored = self.studies.iter().map(|one| (likeness(study, one), one));
                let best = scored.max_by_key(|(likeness, _)| *likeness);
                Ok(best
                    .filter(|(likeness, _)| *likeness > 0)
                    .map(|(_, one)| one))
            }
        }
    }

    fn unknown(&self, study: &Study, name: &str) -> Error {
        let known = Vec::from_iter(self.studies.iter().map(|lesson| lesson.name.as_str()));
        let cause = format!(
            "there is no lesson `{name}`; write false, or one of {}",
            known.join(", ")
        );
        study.analyses[0].blame("lesson", cause)
    }

    fn change(&self, own: &Analysis, original: &Analysis, world: &dyn World) -> Change {
        let differs = |spec: &&Spec| own.options.written(spec) != original.options.written(spec);
        let changed = Vec::from_iter(keys::ANALYSIS.iter().copied().filter(differs));
        let any = |test: &dyn Fn(&Spec) -> bool| changed.iter().any(|spec| test(spec));
        let is_column = |spec: &Spec| spec.heading == keys::Y.spec.heading;
        let picks_rows =
            |spec: &Spec| spec.heading == keys::SHEET.spec.heading || spec.name == "resume";
        if own.model != original.model {
            Change::Model
        } else if any(&|spec| is_column(spec) && original.options.has(spec.name)) {
            Change::Columns
        } else if any(&is_column) || any(&picks_rows) || !self.has_same_tables(own, original, world)
        {
            Change::Data
        } else if any(&|spec| spec.name != "save") {
            Change::Settings
        } else {
            Change::Nothing
        }
    }

    /// Only a file of the lesson's own name is opened, since another may be a pipe.
    fn has_same_tables(&self, own: &Analysis, original: &Analysis, world: &dyn World) -> bool {
        const LARGEST: u64 = 1 << 20;
        own.data == original.data
            && own.data.iter().all(|path| {
                let mine = read_text(world, &own.path(path), LARGEST);
                let theirs = read_text(self.world, &original.path(path), LARGEST);
                matches!((mine, theirs), (Ok(mine), Ok(theirs)) if mine.lines().eq(theirs.lines()))
            })
    }
}

/// How far an analysis has moved from the lesson's. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    Settings,
    Data,
    Columns,
    Model,
}

fn adapt_analysis(
    own: &mut Analysis,
    original: &Analysis,
    change: Change,
    departure: &mut Departure,
) {
    own.layout.optional.clone_from(&original.layout.figures);
    if change >= Change::Data {
        let is_borrowed = |key: &&str| {
            let is_same = |spec| own.options.written(spec) == original.options.written(spec);
            own.options.has(key) && keys::find(key).is_some_and(is_same)
        };
        departure
            .assumed
            .extend(ASSUMED.into_iter().filter(is_borrowed));
        for key in Vec::from_iter(OF_THE_DATA.into_iter().filter(is_borrowed)) {
            own.options.remove(key);
            departure.has_lost_results = true;
            departure.unused.insert(key.to_owned());
        }
    }
    if change >= Change::Columns {
        departure
            .unused
            .extend(own.wording.forget(&original.wording));
    }
    if change == Change::Model && own.layout.figures == original.layout.figures {
        own.layout.figures = vec!["default".to_owned()];
        departure.unused.insert("figures".to_owned());
    }
}

/// Every line of prose in every language.
fn lines(study: &Study) -> impl Iterator<Item = &str> {
    let texts = study.prose.iter().flat_map(|prose| prose.text.all());
    texts
        .flat_map(str::lines)
        .map(str::trim)
        .filter(|line| !line.is_empty())
}

/// How many texts the two share that nobody would write alike by chance.
fn likeness(study: &Study, lesson: &Study) -> usize {
    let known = BTreeSet::from_iter(lines(lesson));
    let sentences = lines(study).filter(|line| line.len() > 80 && !line.starts_with("$$"));
    let shared = sentences.filter(|line| known.contains(line) || is_retired(&lesson.name, line));
    let headings = [
        study.summary == lesson.summary,
        study.title == lesson.title,
        (&study.part, study.order) == (&lesson.part, lesson.order),
    ];
    shared.count() + headings.into_iter().filter(|&is_same| is_same).count()
}

fn is_retired(lesson: &str, line: &str) -> bool {
    // FNV-1a, which unlike the standard hasher is the same in every release.
    let fingerprint = line
        .trim()
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
    RETIRED.contains(&format!("{lesson} {fingerprint:016x}"))
}
