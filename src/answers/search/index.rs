//! Which files hold which terms.
//!
//! Neighbouring files share a shard: one stored value of sorted postings, searched as it is read.
//! Paths alone decide where shards end, so an edit, a new file or a checkout rebuilds only the
//! shards that it touches, from the remembered terms of each blob.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use super::Search;
use super::terms::{Analyzer, Form, Term, identifiers, quoted_part, triples};
use crate::code::Code;
use crate::code::roles::{Role, is_entry_module};
use crate::code::symbols::QualifiedName;
use crate::lang::{Kind, Origin};
use crate::path::RepoPath;
use crate::snapshot::{Entry, ReadError};
use crate::text::head;

const USUAL_SHARD_FILES: u64 = 48;
/// A posting has one byte for its file.
const MAX_SHARD_FILES: usize = 256;

/// Of a larger file, the rest is known by its declarations alone.
pub(super) const MAX_SEARCHED_BYTES: usize = 1 << 20;

/// Code in these folders shows, documents or tests the project, and a task seldom concerns it.
#[rustfmt::skip]
const PERIPHERAL_FOLDERS: &[&str] = &[
    "dist", "doc", "docs", "galleries", "sample", "samples", "tutorials", "website",
];

/// What the index knows of one file, for one question.
pub(super) struct Document<'a> {
    pub entry: &'a Entry,
    pub profile: Profile,
    /// By position in the terms that were looked up, for those that the file has.
    pub matches: Vec<(usize, Presence)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Profile {
    pub kind: Role,
    /// Whether it is source that the product itself is made of.
    pub is_core: bool,
    pub tokens: u32,
    pub entities: u32,
    /// The words in its name.
    pub name_words: u32,
    /// Whether some of its text is not indexed, as it is minified, very long or like data.
    pub is_partial: bool,
}

/// Where a file has a term. Counts stop at 255.
#[derive(Clone, Copy, Default)]
pub(super) struct Presence {
    pub in_text: u8,
    /// In how many of the names that it declares.
    pub in_declarations: u8,
    places: u8,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Name = 1,
    Directory = 2,
    Description = 4,
}

#[derive(Serialize, Deserialize)]
struct Shard {
    profiles: Vec<Profile>,
    /// Eight bytes each, sorted: the term, the file's position in its shard, and its [`Presence`].
    postings: ByteBuf,
}

/// Every file of the search, with the `terms` that it has, and the files that could not be read.
pub(super) fn look_up<'a>(
    Search { code, entries, progress, .. }: &Search<'a, '_>,
    terms: &[Term],
) -> (Vec<Document<'a>>, Vec<ReadError>) {
    progress.expect(entries.len());
    let goes_on = |entry: &&Entry, _: &&Entry| {
        !xxh3_64(entry.path.as_str().as_bytes()).is_multiple_of(USUAL_SHARD_FILES)
    };
    let groups: Vec<_> =
        entries.chunk_by(goes_on).flat_map(|group| group.chunks(MAX_SHARD_FILES)).collect();
    let search = |group: &[&'a Entry]| {
        let (shard, errors) = Shard::load(code, group);
        progress.advance(group.len());
        (shard.search(group, terms), errors)
    };
    let (documents, errors): (Vec<_>, Vec<_>) = groups.into_par_iter().map(search).unzip();
    (documents.into_iter().flatten().collect(), errors.into_iter().flatten().collect())
}

impl Document<'_> {
    /// Whether it has the term at this position among those that were looked up.
    pub fn has(&self, term: usize) -> bool {
        self.matches.binary_search_by_key(&term, |(position, _)| *position).is_ok()
    }
}

impl Presence {
    pub fn is_in(self, place: Place) -> bool {
        self.places & place as u8 != 0
    }
}

impl Shard {
    fn load(code: &Code<'_>, entries: &[&Entry]) -> (Self, Vec<ReadError>) {
        let project = code.project;
        // A manifest elsewhere decides whether a file is a route, which its description then says.
        let routing: Vec<u8> = entries.iter().flat_map(|it| code.routing(&it.path)).collect();
        let mut inputs = vec![project.config.tokens.encoding.name().as_bytes(), &routing];
        for entry in entries {
            let kind: &[u8] = if entry.is_file() { b"file" } else { b"link" };
            let written = super::written_description(project, entry).unwrap_or_default();
            let path = entry.path.as_str();
            inputs.extend([path.as_bytes(), entry.id.as_bytes(), kind, written.as_bytes()]);
        }
        // A shard that lacks an unreadable file serves this question, but is not stored.
        let whole = project.remember_by("search shard", &inputs, || {
            let (shard, errors) = Self::build(code, entries);
            if errors.is_empty() { Ok(shard) } else { Err((shard, errors)) }
        });
        whole.map_or_else(|incomplete| incomplete, |shard| (shard, Vec::new()))
    }

    fn build(code: &Code<'_>, entries: &[&Entry]) -> (Self, Vec<ReadError>) {
        let analyse = |analyzer: &mut Analyzer, entry: &&Entry| analyse(code, entry, analyzer);
        let analysed: Vec<_> = entries.par_iter().map_init(Analyzer::new, analyse).collect();
        let (mut profiles, mut postings, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for (file, analysed) in (0..=u8::MAX).zip(analysed) {
            let (profile, terms) = analysed.unwrap_or_else(|error| {
                errors.push(error);
                let profile = Profile {
                    kind: Role::Asset,
                    is_core: false,
                    tokens: 0,
                    entities: 0,
                    name_words: 0,
                    is_partial: false,
                };
                (profile, FxHashMap::default())
            });
            profiles.push(profile);
            postings.extend(terms.into_iter().map(|(term, presence)| {
                let [a, b, c, d] = term.0.to_be_bytes();
                let Presence { in_text, in_declarations, places } = presence;
                u64::from_be_bytes([a, b, c, d, file, in_text, in_declarations, places])
            }));
        }
        postings.sort_unstable();
        let postings =
            ByteBuf::from(Vec::from_iter(postings.into_iter().flat_map(u64::to_be_bytes)));
        (Self { profiles, postings }, errors)
    }

    fn search<'a>(&self, entries: &[&'a Entry], terms: &[Term]) -> Vec<Document<'a>> {
        let document = |(&entry, &profile)| Document { entry, profile, matches: Vec::new() };
        let mut documents: Vec<_> = entries.iter().zip(&self.profiles).map(document).collect();
        let (postings, _) = self.postings.as_chunks::<8>();
        let term_of = |posting: &[u8; 8]| Term((u64::from_be_bytes(*posting) >> 32) as u32);
        for (position, &term) in terms.iter().enumerate() {
            let rest = &postings[postings.partition_point(|posting| term_of(posting) < term)..];
            for posting in rest.iter().take_while(|posting| term_of(posting) == term) {
                let [.., file, in_text, in_declarations, places] = *posting;
                if let Some(document) = documents.get_mut(usize::from(file)) {
                    document
                        .matches
                        .push((position, Presence { in_text, in_declarations, places }));
                }
            }
        }
        documents
    }
}

fn analyse(
    code: &Code<'_>,
    entry: &Entry,
    analyzer: &mut Analyzer,
) -> Result<(Profile, FxHashMap<Term, Presence>), ReadError> {
    let project = code.project;
    let facts = project.facts(entry)?;
    let mut terms = FxHashMap::<Term, Presence>::default();
    let (mut entities, mut is_partial) = (0, facts.outline().is_some());
    if let Some(outline) = facts.outline().filter(|outline| outline.origin != Origin::Minified) {
        let is_prose = outline.language.is_some_and(|it| it.kind() == Kind::Prose);
        let count = || {
            project.snapshot.analyse_text(entry, |text| {
                let (counts, is_partial) =
                    count_terms(head(text, MAX_SEARCHED_BYTES), is_prose, analyzer);
                (counts, is_partial || text.len() > MAX_SEARCHED_BYTES)
            })
        };
        let counts: Vec<(Term, u8)>;
        (counts, is_partial) = project.remember("search terms", entry, count)?;
        terms.reserve(counts.len() + outline.entities.len());
        for (term, in_text) in counts {
            terms.insert(term, Presence { in_text, ..Presence::default() });
        }
        for entity in outline.entities.iter().filter(|entity| entity.is_definition()) {
            entities += 1;
            let member =
                QualifiedName::owner_of(entity).map(|owner| Term::member(owner, &entity.name));
            let symbols = member.into_iter().chain([Term::symbol(&entity.name)]);
            for term in analyzer.distinct(&entity.name).into_iter().chain(symbols) {
                let count = &mut terms.entry(term).or_default().in_declarations;
                *count = count.saturating_add(1);
            }
        }
    }

    let mut mark = |term, place: Place| terms.entry(term).or_default().places |= place as u8;
    let mut name_words = 0;
    for identifier in identifiers(module_stem(&entry.path)) {
        analyzer.split(identifier, |term, form, text| {
            mark(term, Place::Name);
            if form == Form::Word {
                name_words += 1;
                Term::abbreviation(text).into_iter().for_each(|term| mark(term, Place::Name));
            }
        });
    }
    let description = super::description(code, entry, &facts);
    for (text, place) in
        [(entry.path.directory(), Place::Directory), (&description, Place::Description)]
    {
        analyzer.distinct(text).into_iter().for_each(|term| mark(term, place));
    }
    let (kind, tokens) = (code.role(&entry.path, &facts), facts.tokens as u32);
    let is_core = kind == Role::Source && !is_peripheral(&entry.path);
    Ok((Profile { kind, is_core, tokens, entities, name_words, is_partial }, terms))
}

/// How often `text` has each term, and whether a name that was taken for data may hide others.
fn count_terms(text: &str, is_prose: bool, analyzer: &mut Analyzer) -> (Vec<(Term, u8)>, bool) {
    let mut names = FxHashMap::<&str, usize>::default();
    identifiers(text).for_each(|name| *names.entry(name).or_default() += 1);
    let mut counts = FxHashMap::<Term, usize>::default();
    let mut is_partial = false;
    for (name, count) in names {
        let mut is_data = true;
        analyzer.split(name, |term, _, _| {
            is_data = false;
            *counts.entry(term).or_default() += count;
        });
        is_partial |= is_data && name.contains('-');
    }
    for line in text.lines().filter(|_| !is_prose) {
        triples(quoted_part(line), |term, _| *counts.entry(term).or_default() += 1);
    }
    let capped = |(term, count): (Term, usize)| (term, count.try_into().unwrap_or(u8::MAX));
    (counts.into_iter().map(capped).collect(), is_partial)
}

/// Whether source is likely to be only about the product. This is too unsure to be its role.
fn is_peripheral(path: &RepoPath) -> bool {
    let folders = path.directory().split('/');
    // Below `src` or `app`, such a name is a feature's.
    let mut outer = folders.clone().take_while(|name| !matches!(*name, "src" | "app"));
    outer.any(|name| PERIPHERAL_FOLDERS.contains(&name))
        || path.is_within("testing")
        || folders.map(|name| name.trim_matches('_')).any(|name| name == "stories")
        || [".stories", ".story", ".d"].iter().any(|ending| path.stem().ends_with(ending))
        || path.extension() == Some("pyi")
}

/// A file's stem, or its folder's name where it stands for the folder.
pub(super) fn module_stem(path: &RepoPath) -> &str {
    match (path.stem(), path.directory().rsplit('/').find(|name| !matches!(*name, "" | "src"))) {
        (stem, Some(folder)) if stem != "main" && is_entry_module(path) => folder,
        (stem, _) => stem,
    }
}
