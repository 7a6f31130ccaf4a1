//! File-based routes: what a file's place makes of it in Next.js, Nuxt, SvelteKit, Astro and SolidStart.

use super::module::{is_script, language_of};
use super::packages::{Package, Packages};
use crate::config::Framework;
use crate::path::RepoPath;
use crate::project::Project;

const NUXT_METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];

/// Tells the route of any file, from the manifests alone.
pub(crate) struct Routes {
    packages: Packages,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Route {
    pub role: Role,
    /// With parameters as the framework writes them: `/users/[id]`.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Page,
    /// Stands in for a page while it loads or fails.
    Fallback,
    Layout,
    /// Gives a page or a layout its data.
    Loader,
    /// Answers the methods that it exports.
    Endpoint,
    /// Answers this method, or `ALL`, with its default export.
    Handler(String),
}

impl Routes {
    pub fn new(project: &Project) -> miette::Result<Self> {
        Ok(Self { packages: Packages::load(project, project.config.graph.framework)? })
    }

    /// The URL of the page, layout or API route at `path`.
    pub fn of(&self, path: &RepoPath) -> Option<String> {
        Some(Route::of(path, self.packages.of(path)?)?.url)
    }
}

impl Route {
    pub fn of(path: &RepoPath, package: &Package) -> Option<Self> {
        let language = language_of(path, Some(package))?;
        let inner = package.inner(path);
        let inner = inner.strip_prefix("src/").unwrap_or(inner);
        let inner = inner.strip_prefix("app/").filter(|_| package.is_nuxt()).unwrap_or(inner);
        let (top, rest) = inner.split_once('/')?;
        let (rest, _) = rest.rsplit_once('.')?;
        let (folders, stem) = rest.rsplit_once('/').unwrap_or(("", rest));
        let is_private = rest.split('/').any(|name| name.starts_with('_'));
        let is_script = is_script(language);
        let (role, url) = match (package.framework?, top) {
            (Framework::Next, "app") if is_script && !is_private => (next_role(stem)?, folders),
            (Framework::Next, "pages") if is_script => match rest {
                "_app" | "_document" => (Role::Layout, ""),
                "_error" => (Role::Fallback, ""),
                _ if rest.starts_with("api/") => (Role::Handler("ALL".to_owned()), rest),
                _ => (Role::Page, rest),
            },
            (Framework::Svelte, "routes") => (svelte_role(stem, language)?, folders),
            (Framework::Astro, "pages") if !is_private => match language {
                "astro" => (Role::Page, rest),
                _ if is_script => (Role::Endpoint, rest),
                _ => return None,
            },
            (Framework::Vue, "pages") if package.is_nuxt() && language == "vue" => {
                (Role::Page, rest)
            }
            (Framework::Vue, "server") if package.is_nuxt() && is_script => nuxt_handler(rest)?,
            (Framework::Solid, "routes") if is_script && is_solid_start(package) => {
                let has_jsx = matches!(path.extension(), Some("tsx" | "jsx"));
                (if has_jsx { Role::Page } else { Role::Endpoint }, rest)
            }
            _ => return None,
        };
        Some(Self { role, url: url_of(url, package) })
    }
}

fn next_role(stem: &str) -> Option<Role> {
    Some(match stem {
        "page" => Role::Page,
        "layout" | "template" => Role::Layout,
        "loading" | "error" | "global-error" | "not-found" | "default" => Role::Fallback,
        "route" => Role::Endpoint,
        _ => return None,
    })
}

fn svelte_role(stem: &str, language: &str) -> Option<Role> {
    // `+page@name` only chooses another layout.
    Some(match (stem.split('@').next()?, language) {
        ("+page", "svelte") => Role::Page,
        ("+layout", "svelte") => Role::Layout,
        ("+error", "svelte") => Role::Fallback,
        ("+page" | "+page.server" | "+layout" | "+layout.server", _) => Role::Loader,
        ("+server", _) => Role::Endpoint,
        _ => return None,
    })
}

/// `api/users.get` answers GET at `api/users`, and `routes/feed` anything at `feed`.
fn nuxt_handler(rest: &str) -> Option<(Role, &str)> {
    let url = rest.strip_prefix("routes/").or(rest.starts_with("api/").then_some(rest))?;
    let named = url.rsplit_once('.').filter(|(_, method)| NUXT_METHODS.contains(method));
    let (url, method) = named.unwrap_or((url, "all"));
    Some((Role::Handler(method.to_ascii_uppercase()), url))
}

fn is_solid_start(package: &Package) -> bool {
    package.declares("@solidjs/start") || package.declares("solid-start")
}

/// Groups, slots and a last `index` are no part of a URL.
fn url_of(path: &str, package: &Package) -> String {
    let is_slot = |name: &str| name.starts_with('@') && package.framework == Some(Framework::Next);
    let is_group = |name: &str| name.starts_with('(') && name.ends_with(')');
    let shown = path.split('/').filter(|it| !it.is_empty() && !is_group(it) && !is_slot(it));
    let mut names: Vec<_> = shown.collect();
    names.pop_if(|last| *last == "index");
    format!("/{}", names.join("/"))
}
