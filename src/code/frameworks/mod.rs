//! What frameworks do by convention: one file a framework, and one table of them.

mod angular;
mod app;
mod aspnet;
mod astro;
mod axum;
mod chi;
mod django;
mod docusaurus;
mod echo;
mod express;
mod fastapi;
mod fastify;
mod flask;
mod gin;
mod hono;
mod implicit;
mod laravel;
mod nest;
mod net_http;
mod next;
mod nuxt;
mod rails;
mod razor;
mod react;
mod react_native;
mod react_router;
mod rest_framework;
mod route;
mod solid;
mod spring;
mod svelte;
mod tanstack;
mod vue;

pub(crate) use self::app::App;
pub(super) use self::app::{Apps, has_same_conventions, is_shipped};
pub(super) use self::implicit::{Supplied, Unbound, tags};
use self::route::RoutedFile;
pub(crate) use self::route::{Route, RouteKind};
use super::files::Files;
use super::startup::Routing;
use crate::config::Framework;
use crate::lang::{Family, Import, Outline};
use crate::path::RepoPath;

/// In order of precedence: each brings, or is used with, some that follow it.
pub(super) static FRAMEWORKS: &[&dyn Conventions] = &[
    &astro::Astro,
    &next::Next,
    &vue::Vue,
    &nuxt::Nuxt,
    &svelte::Svelte,
    &angular::Angular,
    &solid::Solid,
    &react::React,
    &docusaurus::Docusaurus,
    &react_router::ReactRouter,
    &tanstack::TanStack,
    &react_native::ReactNative,
    &nest::Nest,
    &fastify::Fastify,
    &hono::Hono,
    &express::Express,
    &django::Django,
    &rest_framework::RestFramework,
    &fastapi::FastApi,
    &flask::Flask,
    &rails::Rails,
    &laravel::Laravel,
    &spring::Spring,
    &aspnet::AspNet,
    &gin::Gin,
    &echo::Echo,
    &chi::Chi,
    &net_http::NetHttp,
    &axum::Axum,
];

/// Each import alias, with the folders that it may stand for.
pub(super) type Aliases = &'static [(&'static str, &'static [&'static str])];

/// What one framework does without being told. It implements only what applies to it.
pub(super) trait Conventions: Sync {
    /// What maps call a front end that uses it, and the npm packages that give it away.
    fn detection(&self) -> Option<(Framework, &'static [&'static str])> {
        None
    }

    /// The folder of an app, if `path` is the config by which that app is known.
    fn app_folder<'p>(&self, _path: &'p RepoPath) -> Option<&'p str> {
        None
    }

    /// The aliases that it generates for an app.
    fn aliases(&self) -> Aliases {
        &[]
    }

    /// The modules that it generates or supplies, with all that is below them.
    fn virtual_modules(&self) -> &'static [&'static str] {
        &[]
    }

    /// The files of the app in `folder` that an import of a virtual module stands for.
    fn virtual_files(&self, _files: &Files<'_>, _folder: &str, _import: &Import) -> Vec<RepoPath> {
        Vec::new()
    }

    /// Whether it loads a file because of its name or place alone.
    fn loads(&self, _path: &RepoPath) -> bool {
        false
    }

    /// The same for a file of `app`, whose path there is `inner`, less any `src/` and its extension.
    fn loads_in(&self, _app: &App, _inner: &str) -> bool {
        false
    }

    /// How it registers routes in code, if it does.
    fn routing(&self) -> Option<&dyn Routing> {
        None
    }

    /// The folders of `app` whose files are routes, if the app uses this framework's router.
    fn routed_folders(&self, _app: &App) -> &'static [&'static str] {
        &[]
    }

    /// The route of a file in one of those folders.
    fn route(&self, _file: &RoutedFile<'_>) -> Option<Route> {
        None
    }

    /// Adds what a file of `app` names without importing it, and this framework may supply.
    fn collect_unbound(&self, _app: &App, _outline: &Outline, _unbound: &mut Unbound) {}

    /// Whether it supplies anything to the files of `app` without an import.
    fn supplies_to(&self, _app: &App) -> bool {
        false
    }

    /// Each of `files` with another that it uses without an import, by their positions.
    fn implicit_uses(&self, _files: &[Supplied<'_>]) -> Vec<(usize, usize)> {
        Vec::new()
    }
}

/// Whether any framework loads a file because of its name or place alone.
pub(super) fn is_loaded(path: &RepoPath, app: Option<&App>) -> bool {
    let within = app.map(|app| {
        let inner = app.inner(path).trim_start_matches("src/");
        (app, inner.rsplit_once('.').map_or(inner, |(rest, _)| rest))
    });
    FRAMEWORKS.iter().any(|framework| {
        framework.loads(path) || within.is_some_and(|(app, inner)| framework.loads_in(app, inner))
    })
}

/// The frameworks that register routes in code of this family.
pub(super) fn routings(family: Family) -> impl Iterator<Item = &'static dyn Routing> {
    let all = FRAMEWORKS.iter().filter_map(|framework| framework.routing());
    all.filter(move |routing| routing.profile().family == family)
}

/// The names of all the frameworks that register routes in code.
pub(crate) fn routing_names() -> Vec<&'static str> {
    FRAMEWORKS.iter().filter_map(|it| Some(it.routing()?.profile().name)).collect()
}

/// The folder of a tool's config, if `path` is one called `stem`.
fn config_folder<'p>(path: &'p RepoPath, stem: &str) -> Option<&'p str> {
    (path.stem() == stem && is_config_script(path)).then(|| path.directory())
}

/// Whether a tool would load a config of this name. It ignores a backup such as `vue.config.bak`.
pub(super) fn is_config_script(path: &RepoPath) -> bool {
    matches!(path.extension(), Some("js" | "mjs" | "cjs" | "ts" | "mts" | "cts"))
}
