//! One file of a front end, with its imports resolved.

use std::sync::Arc;

use super::kinds::{File, Kind};
use super::module::Module;
use crate::code::frameworks::{App, Route, is_shipped};
use crate::code::imports::Resolution;
use crate::code::roles::{Location, has_test_cases};
use crate::code::symbols::Table;
use crate::code::{Code, FileId};
use crate::lang::{Import, ImportKind, Language, Outline, ParseProblem};
use crate::path::RepoPath;
use crate::snapshot::{Entry, ReadError};

pub(crate) struct Source<'a> {
    pub file: FileId,
    pub path: RepoPath,
    pub language: Language,
    pub app: Option<&'a App>,
    /// Boxed, because lists of sources are gathered and sorted.
    pub module: Box<Module>,
    pub kind: Kind,
    pub route: Option<Route>,
    pub problem: Option<ParseProblem>,
    /// The third-party packages that it imports.
    pub dependencies: Vec<String>,
    /// For each import, the files that it names.
    pub(super) targets: Vec<Vec<FileId>>,
    pub(super) table: Arc<Table>,
}

impl<'a> Source<'a> {
    pub(super) fn read(code: &'a Code<'a>, file: FileId) -> Result<Option<Self>, ReadError> {
        let (files, entry) = (code.files(), code.files().entry(file));
        let (path, app) = (&entry.path, code.app_of(&entry.path));
        let Some((language, outline)) = Self::outline(code, entry)? else { return Ok(None) };
        let module = Box::new(Module::new(&outline, app));
        let route = app.and_then(|app| app.route(path, language, module.route_id.as_deref()));
        let kind = match app.filter(|app| app.framework.is_some()) {
            Some(app) => {
                File { path, language, module: &module, app, route: route.as_ref() }.kind()
            }
            None => Kind::Other,
        };

        let resolutions = code.resolve(path, &outline);
        let imports = outline.imports.iter().zip(&resolutions);
        let dependencies = imports.filter_map(|(it, to)| dependency(code, app, it, to)).collect();
        let ids = |to: &Resolution| to.files().iter().filter_map(|it| files.id_of(it)).collect();
        let targets = resolutions.iter().map(ids).collect();
        let table = Table::new(files, path, &outline, &resolutions);
        let is_component = matches!(kind, Kind::Component { .. });
        let table = Arc::new(if is_component { table.with_own_default() } else { table });
        let (path, problem) = (path.clone(), outline.problem);
        Ok(Some(Self {
            file,
            path,
            language,
            app,
            module,
            kind,
            route,
            problem,
            dependencies,
            targets,
            table,
        }))
    }

    /// `None` unless `entry` belongs to a front end. Tests, stories and type declarations do not.
    pub fn outline(
        code: &Code<'_>,
        entry: &Entry,
    ) -> Result<Option<(Language, Outline)>, ReadError> {
        let (path, app) = (&entry.path, code.app_of(&entry.path));
        let is_included = |has_cases| match app {
            Some(app) => app.includes(path, has_cases),
            None => is_shipped(Location { path, root: "", routes: None }, has_cases),
        };
        let language = web_language(path).filter(|_| entry.is_file() && is_included(false));
        let Some(language) = language else { return Ok(None) };
        let outline = code.project.facts(entry)?.into_outline();
        let outline = outline.unwrap_or(Outline { language: Some(language), ..Outline::default() });
        Ok((!has_test_cases(&outline) || is_included(true)).then_some((language, outline)))
    }

    pub fn is_component(&self) -> bool {
        matches!(self.kind, Kind::Component { .. })
    }

    /// Each import with the files that it names.
    pub(super) fn imports(&self) -> impl Iterator<Item = (&Import, &[FileId])> {
        self.module.imports.iter().zip(self.targets.iter().map(Vec::as_slice))
    }
}

/// The language of a script, component, style sheet or page.
pub(crate) fn web_language(path: &RepoPath) -> Option<Language> {
    Language::of_path(path).filter(|language| language.web_kind().is_some())
}

/// Where `file` is among the sorted `sources`.
pub(super) fn position(sources: &[Source<'_>], file: FileId) -> Option<usize> {
    sources.binary_search_by_key(&file, |source| source.file).ok()
}

/// The third-party package that an import names. For what may be an asset, such as
/// `icons/close.svg`, only the manifest decides, so that adding or deleting an asset changes no map.
fn dependency(
    code: &Code<'_>,
    app: Option<&App>,
    import: &Import,
    resolution: &Resolution,
) -> Option<String> {
    if resolution.files().iter().any(|file| web_language(file).is_some()) {
        return None;
    }
    let specifier = import.specifier.split('?').next()?.trim_start_matches('~');
    let file = RepoPath::new(specifier.rsplit('/').next()?).ok();
    let is_asset = file.is_some_and(|it| it.extension().is_some() && web_language(&it).is_none());
    match resolution {
        Resolution::Package(name) if !is_asset => Some(name.clone()),
        _ if is_asset && import.kind != ImportKind::Glob => {
            let (name, _) = crate::code::packages::npm::split(specifier)?;
            let is_local = || !code.packages.npm().named(name).is_empty();
            (app?.declares(name) && !is_local()).then(|| name.to_owned())
        }
        _ => None,
    }
}
