//! The system's fonts, for PNG files. Each is read at most once.

use std::collections::BTreeSet;
use std::sync::{LazyLock, OnceLock};

use conjugate_page::render::{KOREAN, LATIN};
use resvg::usvg::fontdb::{Database, ID, Stretch, Style};
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver};
use skrifa::MetadataProvider;

pub static SYSTEM: LazyLock<Fonts> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    Fonts::new(database)
});

pub struct Fonts {
    database: Database,
    /// In order of preference. A [`FontKey`] is an index here.
    faces: Vec<Face>,
}

struct Face {
    id: ID,
    families: Vec<String>,
    bold: bool,
    data: OnceLock<Option<FontData>>,
}

impl Fonts {
    pub fn new(database: Database) -> Self {
        let upright = database
            .faces()
            .filter(|face| face.style == Style::Normal && face.stretch == Stretch::Normal);
        let mut found =
            Vec::from_iter(upright.filter(|face| !face.post_script_name.contains("LastResort")));
        found.sort_by_cached_key(|face| {
            let rank = LATIN
                .iter()
                .chain(&KOREAN)
                .position(|known| face.families.iter().any(|(name, _)| name == known));
            let oddness = face
                .weight
                .0
                .abs_diff(400)
                .min(1 + face.weight.0.abs_diff(700));
            (
                rank.unwrap_or(usize::MAX),
                oddness,
                face.post_script_name.clone(),
            )
        });
        let faces = found.iter().map(|face| Face {
            id: face.id,
            families: face.families.iter().map(|(name, _)| name.clone()).collect(),
            bold: face.weight.0 >= 600,
            data: OnceLock::new(),
        });
        Self {
            faces: faces.collect(),
            database,
        }
    }

    /// The letters of `text` that would be drawn as boxes.
    pub fn missing(&self, text: &str) -> BTreeSet<char> {
        let is_visible = |letter: &char| {
            !letter.is_whitespace() && unicode_width::UnicodeWidthChar::width(*letter) != Some(0)
        };
        let mut letters = BTreeSet::from_iter(text.chars().filter(is_visible));
        for face in &self.faces {
            if letters.is_empty() {
                break;
            }
            self.drop_covered(face, &mut letters);
        }
        letters
    }

    fn drop_covered(&self, face: &Face, letters: &mut BTreeSet<char>) {
        let mut check = |bytes: &[u8], index| {
            if let Ok(font) = skrifa::FontRef::from_index(bytes, index) {
                let glyphs = font.charmap();
                letters.retain(|&letter| glyphs.map(letter).is_none());
            }
        };
        // A font that is only being asked about is mapped for a moment, and not kept.
        match face.data.get() {
            Some(Some(data)) => check(data.as_bytes(), data.index),
            _ => drop(self.database.with_face_data(face.id, check)),
        }
    }

    fn find(&self, suits: impl Fn(FontKey, &Face) -> bool) -> Option<FontKey> {
        (0..)
            .map(FontKey)
            .zip(&self.faces)
            .find(|(key, face)| suits(*key, face))
            .map(|(key, _)| key)
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let named = font.families().iter().find_map(|family| match family {
            FontFamily::Named(name) => self.find(|_, face| {
                face.families.contains(name) && face.bold == (font.weight() >= 600)
            }),
            _ => None,
        });
        named.or_else(|| self.find(|_, _| true))
    }

    fn select_fallback(&self, letter: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        self.find(|key, face| {
            let mut letters = BTreeSet::from([letter]);
            if !used.contains(&key) {
                self.drop_covered(face, &mut letters);
            }
            letters.is_empty()
        })
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = self.faces.get(key.0 as usize)?;
        let read = || {
            self.database
                .with_face_data(face.id, |bytes, index| FontData::new(bytes.to_vec(), index))
        };
        face.data.get_or_init(read).clone()
    }
}
