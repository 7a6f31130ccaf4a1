//! What front-end code holds beyond declarations.
//!
//! Nothing here has a line number, so that moving code changes no description and no map. Lists are
//! in source order, without repeats.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Web {
    /// From a `"use client"` or `"use server"` directive.
    pub side: Option<Side>,
    /// The title of an HTML page.
    pub title: Option<String>,
    pub components: Vec<Component>,
    /// Whether the file holds JSX or is a single-file component.
    pub has_markup: bool,
    /// The rendered tags that HTML does not define, as written: `Button`, `UI.Card`, `my-button`.
    pub tags: Vec<String>,
    /// The elements of an HTML or inline template that an Angular selector could match.
    pub elements: Vec<Element>,
    /// The pipes that such a template applies.
    pub pipes: Vec<String>,
    /// The members read from a namespace import, as in `icons.Close`.
    pub members: Vec<String>,
    /// Names that the file uses and neither declares nor imports: a framework may supply them.
    pub free_names: Vec<String>,
    /// Components registered for every template, as by `app.component("my-button", Button)`.
    pub registered: Vec<Registration>,
    /// The names bound to a `createContext` call.
    pub contexts: Vec<String>,
    /// The names bound to a store, as made by `defineStore`, `writable` or `createSlice`.
    pub stores: Vec<String>,
    pub queries: Vec<Query>,
    pub handlers: Vec<Handler>,
    /// The id in TanStack Router's `createFileRoute("/_auth/posts/$id")`.
    pub route_id: Option<String>,
    /// The environment variables that it reads.
    pub env: Vec<String>,
    /// The classes that a style sheet or style block selects, without the dot.
    pub classes: Vec<String>,
    /// The custom properties and top-level variables that it defines: `--gap`, `$gap`, `@gap`.
    pub tokens: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Client,
    Server,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Component {
    /// Its entity's name; `None` where only the file names it, as with most `.vue` files.
    pub name: Option<String>,
    /// For Angular, the inputs.
    pub props: Vec<String>,
    pub angular: Option<Angular>,
}

/// What an Angular decorator says of its class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Angular {
    pub role: AngularRole,
    /// For a pipe, its name.
    pub selector: Option<String>,
    /// Relative to the file. It is among the outline's imports too, as the style sheets are.
    pub template_url: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum AngularRole {
    #[default]
    Component,
    Directive,
    Pipe,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Element {
    pub tag: String,
    /// Without binding syntax: `[value]`, `(value)` and `*value` are all `value`.
    pub attributes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Registration {
    pub tag: String,
    /// The name under which the file imports the component.
    pub binding: String,
}

/// A request for data.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Query {
    /// `fetch`, `axios`, `HttpClient`, `sanity` and so on.
    pub client: String,
    /// An HTTP method in capitals, `ANY` if computed, or `QUERY`, `MUTATION` or `SUBSCRIPTION`.
    pub method: String,
    /// The URL or query on one line, with `${…}` for whatever is computed.
    pub target: String,
}

/// Code that answers HTTP requests.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Handler {
    /// In capitals; `ALL` for any method.
    pub method: String,
    /// As in `app.get("/users", …)`; `None` where the file's place decides, as for `export const GET`.
    pub route: Option<String>,
}

impl Web {
    /// Removes duplicates, and returns `None` if nothing was found.
    pub(super) fn finish(mut self) -> Option<Box<Self>> {
        for names in [
            &mut self.tags,
            &mut self.pipes,
            &mut self.members,
            &mut self.free_names,
            &mut self.contexts,
            &mut self.stores,
            &mut self.env,
            &mut self.classes,
            &mut self.tokens,
        ] {
            drop_repeats(names);
        }
        for component in &mut self.components {
            drop_repeats(&mut component.props);
        }
        drop_repeats(&mut self.elements);
        drop_repeats(&mut self.registered);
        drop_repeats(&mut self.queries);
        drop_repeats(&mut self.handlers);
        (self != Self::default()).then(|| Box::new(self))
    }
}

fn drop_repeats<T: Eq + Hash>(items: &mut Vec<T>) {
    if items.len() > 1 {
        *items = items.drain(..).collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
    }
}
