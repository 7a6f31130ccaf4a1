//! Django. Each `path(…)` is a router, and a list of them is mounted by `include`.

use super::{Conventions, rest_framework};
use crate::code::pattern::{Pattern, Syntax};
use crate::code::roles::is_settings_module;
use crate::code::startup::{
    Anchor, Call, Class, Handler, Joining, Profile, RouterId, Routing, Run, Seen, Value,
};
use crate::lang::Family;
use crate::path::RepoPath;

const MODULES: &[&str] =
    &["admin", "apps", "asgi", "manage", "models", "settings", "tasks", "urls", "wsgi"];
const FOLDERS: &[&str] = &["locale", "management", "migrations", "templatetags"];

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// The library's views, with the methods that each is meant to answer.
const VIEWS: &[(&str, &str)] = &[
    ("APIView GenericAPIView View", ""),
    (
        "ArchiveIndexView DetailView ListView PasswordChangeDoneView PasswordResetCompleteView \
        PasswordResetDoneView RedirectView TemplateView ListAPIView RetrieveAPIView",
        "GET",
    ),
    (
        "CreateView FormView LoginView PasswordChangeView PasswordResetConfirmView \
        PasswordResetView UpdateView ListCreateAPIView",
        "GET POST",
    ),
    ("DeleteView", "GET POST DELETE"),
    ("CreateAPIView LogoutView ObtainAuthToken TokenObtainPairView TokenRefreshView", "POST"),
    ("UpdateAPIView", "PUT PATCH"),
    ("DestroyAPIView", "DELETE"),
    ("RetrieveUpdateAPIView", "GET PUT PATCH"),
    ("RetrieveDestroyAPIView", "GET DELETE"),
    ("RetrieveUpdateDestroyAPIView", "GET PUT PATCH DELETE"),
];

pub(super) struct Django;

impl Conventions for Django {
    fn routing(&self) -> Option<&dyn Routing> {
        Some(self)
    }

    fn loads(&self, path: &RepoPath) -> bool {
        let is_python = path.extension() == Some("py");
        is_python && MODULES.contains(&path.stem())
            || path
                .components()
                .any(|name| name == "migrations" || is_python && FOLDERS.contains(&name))
    }
}

impl Routing for Django {
    fn profile(&self) -> &'static Profile {
        &Profile {
            name: "Django",
            family: Family::Python,
            packages: "django.urls django.conf.urls",
            words: "path re_path url urlpatterns ROOT_URLCONF",
            hints: "urlpatterns ROOT_URLCONF",
            joining: Joining::Plain,
        }
    }

    fn call<'a>(&self, run: &mut Run<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let is_its = call.path.starts_with("django.");
        match call.name() {
            // A view, with what its `as_view` was given.
            "as_view" => Some(match call.argument(0, "actions") {
                Value::Nothing => call.receiver.clone(),
                actions => Value::Pair([call.receiver.clone(), actions.clone()].into()),
            }),
            "include" if is_its => Some(included(run, call.at(0), call)),
            "i18n_patterns" => {
                let (router, all) =
                    (run.routers.create(Anchor::Mounted), call.arguments.as_slice());
                let prefix = Pattern::parse("<language>/", Syntax::Angles);
                mount(run, router, &prefix, &Value::List(all.into()));
                if call.option("prefix_default_language").is("false") {
                    mount(run, router, &Pattern::default(), &Value::List(all.into()));
                }
                Some(Value::List([Value::Router(router)].into()))
            }
            "path" | "re_path" | "url" if is_its => {
                let syntax = if call.name() == "path" { Syntax::Angles } else { Syntax::Regex };
                let router = run.routers.create(Anchor::Mounted);
                add(run, router, &call.argument(0, "route").path(syntax), call);
                Some(Value::Router(router))
            }
            "gettext_lazy" | "ugettext_lazy" => Some(call.at(0).clone()),
            _ => None,
        }
    }

    fn setting<'a>(&self, run: &mut Run<'a>, owner: &str, name: &str) -> Option<Value<'a>> {
        run.followed.iter().filter(|_| owner == "django.conf.settings").find_map(|&file| {
            is_settings_module(run.path(file))
                .then(|| run.global(file, name))
                .filter(Value::is_known)
        })
    }

    fn finish<'a>(&self, run: &mut Run<'a>, _: &Seen<'a>) {
        for &file in run.followed {
            let setting = run.global(file, "ROOT_URLCONF");
            if let Some(module) = setting.text().map(|name| run.import(file, name)) {
                let (root, table) =
                    (run.routers.create(Anchor::Root), run.member(&module, "urlpatterns"));
                mount(run, root, &Pattern::default(), &table);
            }
        }
    }
}

/// The routers that `include` stands for, or the table of a library as its `urls`.
fn included<'a>(run: &mut Run<'a>, what: &Value<'a>, call: &Call<'a>) -> Value<'a> {
    match what {
        Value::Text(name) => match run.import(call.site.file, name) {
            Value::Unknown(_) => Value::List([Value::Unknown((**name).into())].into()),
            module => included(run, &module, call),
        },
        Value::Module(..) => Value::List([run.member(what, "urlpatterns")].into()),
        // The table comes with the name of its app.
        Value::List(pair) if pair.len() == 2 && pair[1].text().is_some() => {
            included(run, &pair[0], call)
        }
        other => Value::List([other.clone()].into()),
    }
}

/// Says whether there was any router to mount.
fn mount(run: &mut Run<'_>, parent: RouterId, prefix: &Pattern, table: &Value<'_>) -> bool {
    let routers: Vec<_> = table.items().into_iter().filter_map(Value::router).collect();
    routers.iter().for_each(|&child| run.routers.mount(parent, prefix.clone(), child));
    !routers.is_empty()
}

fn add<'a>(run: &mut Run<'a>, router: RouterId, path: &Pattern, call: &Call<'a>) {
    let view = call.argument(1, "view");
    let is_table = matches!(view, Value::List(_) | Value::Router(_)) || view.name() == "urls";
    let answers = match view {
        _ if is_table && (mount(run, router, path, view) || view.items().is_empty()) => return,
        // The routes below it are out of sight.
        _ if is_table => {
            let below = path.concat(&Pattern::parse("*", Syntax::Colons));
            return run.routers.add(router, &[Call::ANY], &below, view, call.site);
        }
        Value::Pair(parts) => {
            let actions = parts[1].entries().filter_map(|[method, action]| {
                let handler = rest_framework::action(run, &parts[0], action.text()?);
                Some((Call::method_named(method.text()?)?, handler))
            });
            actions.collect()
        }
        Value::Class(class) => of_class(run, *class),
        Value::Function(_) => {
            of_function(run, view).into_iter().map(|it| (it, view.into())).collect()
        }
        _ => inherited(view)
            .into_iter()
            .flatten()
            .map(|it| (it, Handler::named(view.name())))
            .collect(),
    };
    if answers.is_empty() {
        run.routers.add(router, &[Call::ANY], path, view, call.site);
    }
    for (method, handler) in answers {
        run.routers.add(router, &[method], path, handler, call.site);
    }
}

fn of_function<'a>(run: &mut Run<'a>, view: &Value<'a>) -> Vec<&'static str> {
    let names = "api_view require_GET require_POST require_http_methods require_safe";
    let Some(limit) = run.annotations(view, names).pop() else { return Vec::new() };
    match limit.name() {
        "require_POST" => vec!["POST"],
        _ => limit.at(0).or(limit.option("http_method_names")).methods_or("GET"),
    }
}

/// The methods of a library's view, if lexi knows it.
fn inherited(view: &Value<'_>) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let (_, methods) =
        VIEWS.iter().find(|(names, _)| names.split(' ').any(|it| it == view.name()))?;
    Some(methods.split_whitespace())
}

fn of_class<'a>(run: &mut Run<'a>, class: Class<'a>) -> Vec<(&'static str, Handler)> {
    let (view, bases) = (Value::Class(class), run.lineage(class).others);
    let given: Vec<_> = bases.iter().filter_map(inherited).flatten().collect();
    let allowed = rest_framework::allowed(run, &view);
    let answers = METHODS.into_iter().filter(|it| allowed(it)).filter_map(|method| {
        match run.member(&view, &method.to_ascii_lowercase()) {
            Value::Function(own) if own.class.is_some_and(|it| it.site() == class.site()) => {
                Some((method, Handler::from(&own)))
            }
            // The class says more about a route than a base that many share.
            other => {
                (other.is_handler() || given.contains(&method)).then(|| (method, (&view).into()))
            }
        }
    });
    answers.collect()
}
