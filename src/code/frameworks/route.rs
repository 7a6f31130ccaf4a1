//! What the file-based routers have in common.

use crate::code::pattern::Syntax;
use crate::lang::Language;
use crate::path::{RepoPath, directory_of};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub kind: RouteKind,
    /// With parameters as the framework writes them: `/users/[id]`.
    pub url: String,
    pub syntax: Syntax,
    /// The export that defines a page, where that is not the default one.
    pub export: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RouteKind {
    Page,
    /// Stands in for a page while it loads.
    Loading,
    /// Stands in for a page that failed.
    Error,
    /// Stands in for a page that does not exist.
    Fallback,
    Layout,
    /// Gives a page or a layout its data.
    Loader,
    /// Answers the methods that it exports.
    Endpoint,
    /// Answers this method, or `ALL`, with its default export.
    Handler(String),
}

/// A file in a folder of routes, such as `app/blog/[id]/page.tsx`.
pub(in crate::code) struct RoutedFile<'a> {
    pub path: &'a RepoPath,
    pub language: Language,
    /// The name of that folder: `app`.
    pub top: &'a str,
    /// The rest of the path, without the extension: `blog/[id]/page`.
    pub rest: &'a str,
    /// The id that its text gives its route, if any.
    pub id: Option<&'a str>,
}

impl Route {
    /// The route at `path`, without the groups and the last `index` that no URL shows.
    pub(super) fn new(kind: RouteKind, path: &str) -> Self {
        let is_group = |name: &str| name.starts_with('(') && name.ends_with(')');
        let mut names: Vec<_> =
            path.split('/').filter(|it| !it.is_empty() && !is_group(it)).collect();
        names.pop_if(|last| *last == "index");
        Self { kind, url: format!("/{}", names.join("/")), syntax: Syntax::Brackets, export: None }
    }
}

impl<'a> RoutedFile<'a> {
    pub fn new(path: &'a RepoPath, language: Language, folder: &'a str) -> Option<Self> {
        let (rest, _) = path.relative_to(folder)?.rsplit_once('.')?;
        Some(Self { path, language, top: folder.rsplit('/').next()?, rest, id: None })
    }

    /// The folders between the top one and the file: `blog/[id]`.
    pub fn folders(&self) -> &'a str {
        directory_of(self.rest)
    }

    /// Whether an underscore keeps it, or a folder that it is in, from being routed.
    pub fn is_private(&self) -> bool {
        self.rest.split('/').any(|name| name.starts_with('_'))
    }
}
