//! Where data comes from: queries, HTTP handlers and environment variables.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::{Reader, values};
use crate::lang::web::{Handler, Query};
use crate::lang::{Binding, ImportKind, doc};

const HTTP_METHODS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ALL"];

/// Functions that take a URL and then options.
const FETCHERS: [&str; 7] =
    ["fetch", "$fetch", "useFetch", "useLazyFetch", "ofetch", "ky", "axios"];

/// An object with one of these in its name is taken for a client when it is handed a URL.
const CLIENT_WORDS: [&str; 8] =
    ["api", "http", "client", "request", "axios", "agent", "instance", "service"];

const SERVER_WORDS: [&str; 6] = ["app", "router", "routes", "server", "fastify", "api"];

pub(super) fn is_http_method(name: &str) -> bool {
    HTTP_METHODS.contains(&name)
}

impl<'a> Reader<'a> {
    pub(super) fn note_text(&mut self, name: &'a str, value: &Expression<'a>) {
        let is_text = match value.get_inner_expression() {
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => true,
            Expression::BinaryExpression(sum) => sum.operator == BinaryOperator::Addition,
            other => groq(other).is_some(),
        };
        if is_text {
            self.texts.insert(name, self.alloc(value));
        }
    }

    /// Notes `axios.create(…)` and `inject(HttpClient)`.
    pub(super) fn note_client(&mut self, name: &str, value: &Expression<'a>) {
        let Some(call) = values::call(value) else { return };
        let client = if call.callee.is_specific_member_access("axios", "create") {
            "axios"
        } else if values::argument(call, 0).is_some_and(|it| it.is_specific_id("HttpClient")) {
            "HttpClient"
        } else {
            return;
        };
        self.clients.insert(self.arena.alloc_str(name), client);
    }

    /// Notes the type of an injected constructor parameter, which is used as a value at run time.
    pub(super) fn note_parameter(&mut self, it: &FormalParameter<'a>) {
        if let Some(annotation) = &it.type_annotation
            && let TSType::TSTypeReference(reference) = &annotation.type_annotation
            && let Some(type_name) = values::type_name(&reference.type_name)
        {
            if it.has_modifier() && self.imports("@angular/core") {
                self.names.note_value(type_name);
            }
            if let (Some(name), "HttpClient") = (it.pattern.get_identifier_name(), type_name) {
                self.clients.insert(name.as_str(), "HttpClient");
            }
        }
    }

    pub(super) fn request(&mut self, call: &CallExpression<'a>) {
        let Some(first) = values::argument(call, 0) else { return };
        if values::call(&call.callee).is_some_and(|it| it.callee.is_specific_id("createFileRoute"))
        {
            return self.server_handlers(first);
        }
        match (values::member(&call.callee), values::identifier(&call.callee)) {
            (Some((object, name)), _) => self.method_request(call, object, name, first),
            (None, Some("createFileRoute" | "createLazyFileRoute")) => {
                self.web.route_id = values::string(first).map(str::to_owned);
            }
            (None, Some(name)) if FETCHERS.contains(&name) => self.fetch(name, call, first),
            (None, Some(name @ ("useSWR" | "httpResource"))) => {
                self.query(name, "GET", self.target(first));
            }
            (None, Some("getCollection")) if !self.imports("astro:content") => {}
            (None, Some("getCollection" | "queryCollection" | "queryContent")) => {
                self.query("content", "QUERY", self.target(first));
            }
            (None, Some(name)) if self.clients.contains_key(name) => {
                self.fetch("axios", call, first);
            }
            // An app's own wrapper, as in `request({ url: "/users" })`.
            (None, Some(name)) if values::object(first).is_some() && is_wrapper(name) => {
                self.fetch(name, call, first);
            }
            _ => {}
        }
    }

    fn method_request(
        &mut self,
        call: &CallExpression<'a>,
        object: &Expression<'a>,
        name: &str,
        first: &Expression<'a>,
    ) {
        let name = if name == "del" { "delete" } else { name };
        let method = HTTP_METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name));
        if method.is_none() && !matches!(name, "fetch" | "request") {
            return;
        }
        let Some(receiver) = values::last_name(object) else { return };
        let named = ["axios", "ky"].into_iter().find(|client| *client == receiver);
        let client = named.or_else(|| self.clients.get(receiver).copied());
        match (method, client) {
            (Some("ALL"), Some(_)) => {}
            (Some(method), Some(client)) => self.query(client, method, self.target(first)),
            (Some("GET"), None) if object.is_specific_member_access("Deno", "env") => {
                self.web.env.extend(values::string(first).map(str::to_owned));
            }
            (Some(method), None) => self.unknown_receiver(call, receiver, method, first),
            (None, Some("axios")) => self.fetch("axios", call, first),
            (None, _) if name != "fetch" => {}
            (None, _) if matches!(receiver, "window" | "globalThis" | "self" | "event") => {
                self.fetch("fetch", call, first);
            }
            (None, _) => {
                let target = self.target(first);
                let is_client = has_word(receiver, &["sanity", "client"]) && !is_url(&target);
                if is_client || target.contains("*[") {
                    self.query("sanity", "QUERY", target);
                }
            }
        }
    }

    /// `x.get("/users", …)` is a route or a request, or neither, by its arguments and the name `x`.
    fn unknown_receiver(
        &mut self,
        call: &CallExpression<'a>,
        receiver: &str,
        method: &str,
        first: &Expression<'a>,
    ) {
        let is_server = call.arguments.len() > 1 && has_word(receiver, &SERVER_WORDS);
        let is_client = has_word(receiver, &CLIENT_WORDS);
        if !is_server && !is_client {
            return;
        }
        let target = self.target(first);
        let last = values::argument(call, call.arguments.len() - 1);
        let has_callback = last.is_some_and(Expression::is_function);
        if is_server && (has_callback || !is_client) {
            if target.starts_with(['/', '*']) {
                self.web.handlers.push(Handler { method: method.to_owned(), route: Some(target) });
            }
        } else if !has_callback
            && method != "ALL"
            && (target.contains('/') || is_sure_client(receiver))
        {
            self.query(receiver, method, target);
        }
    }

    /// `fetch(url, { method })` or `axios({ url, method })`.
    fn fetch(&mut self, client: &str, call: &CallExpression<'a>, first: &Expression<'a>) {
        let (url, options) = match values::object(first) {
            Some(options) => (values::property(options, "url"), Some(options)),
            None => (Some(first), values::argument(call, 1).and_then(values::object)),
        };
        let method = match options.and_then(|options| values::property(options, "method")) {
            Some(method) => values::string(method).map_or("ANY".into(), str::to_ascii_uppercase),
            None if options.is_none() && call.arguments.len() > 1 => "ANY".to_owned(),
            None => "GET".to_owned(),
        };
        if let Some(url) = url {
            self.query(client, &method, self.target(url));
        }
    }

    /// The named operations in a template that a tag or a comment marks as GraphQL.
    pub(super) fn graphql(&mut self, template: &TemplateLiteral<'a>) {
        let before = self.text(Span::new(0, template.span.start)).trim_end();
        if !["gql", "graphql", "gql(", "graphql(", "GraphQL */"]
            .iter()
            .any(|it| before.ends_with(it))
            && !self.text(template.span).starts_with("`#graphql")
        {
            return;
        }
        for line in template.quasis.iter().flat_map(|quasi| quasi.value.raw.as_str().lines()) {
            let mut words = line.trim_start().split([' ', '(', '{']);
            if let (Some(kind @ ("query" | "mutation" | "subscription")), Some(name)) =
                (words.next(), words.next().filter(|name| !name.is_empty()))
            {
                self.query("graphql", &kind.to_ascii_uppercase(), name.to_owned());
            }
        }
    }

    fn query(&mut self, client: &str, method: &str, target: String) {
        self.web.queries.push(Query { client: client.into(), method: method.into(), target });
    }

    fn target(&self, value: &Expression<'a>) -> String {
        let known = values::identifier(value).and_then(|name| self.texts.get(name).copied());
        let mut text = String::new();
        write_as_template(known.unwrap_or(value), &mut text);
        doc::signature(&text)
    }

    /// The methods in the options of a TanStack Start route, as in `{ server: { handlers: { GET } } }`.
    fn server_handlers(&mut self, options: &Expression<'a>) {
        let within = |object, key| values::property(values::object(object)?, key);
        let Some(handlers) = within(options, "server").and_then(|it| within(it, "handlers")) else {
            return;
        };
        let methods = match values::object(handlers) {
            Some(_) => {
                HTTP_METHODS.into_iter().filter(|it| within(handlers, it).is_some()).collect()
            }
            // A function makes them.
            None => vec!["ALL"],
        };
        let handler = |method: &str| Handler { method: method.into(), route: None };
        self.web.handlers.extend(methods.into_iter().map(handler));
    }

    /// `export const GET`, as Next.js, SvelteKit, Astro and SolidStart name a route's handlers.
    pub(super) fn exported_handlers(&mut self) {
        let outline = &self.outline;
        let declared = outline.entities.iter().filter(|it| it.is_public && it.parent.is_none());
        let passed_on = outline.imports.iter().filter(|it| it.kind == ImportKind::Reexport);
        let listed = outline.exports.iter().chain(passed_on.flat_map(|it| &it.names));
        let names = declared.map(|it| it.name.as_str()).chain(listed.map(Binding::bound_name));
        let methods = names.filter(|name| is_http_method(name));
        self.web
            .handlers
            .extend(methods.map(|method| Handler { method: method.into(), route: None }));
    }

    pub(super) fn env_member(&mut self, object: &Expression<'a>, name: &str) {
        if self.is_environment(object) && name != "hasOwnProperty" {
            self.web.env.push(name.to_owned());
        }
    }

    pub(super) fn destructured_env(
        &mut self,
        pattern: &BindingPattern<'a>,
        value: &Expression<'a>,
    ) {
        if self.is_environment(value) {
            self.web.env.extend(values::destructured_keys(pattern));
        }
    }

    /// SvelteKit and Astro export each variable from a virtual module.
    pub(super) fn env_import(&mut self, specifier: &str, names: &[Binding]) {
        if specifier.starts_with("$env/static/") || specifier.starts_with("astro:env/") {
            let names = names.iter().filter(|it| values::is_capitalised(&it.name));
            self.web.env.extend(names.map(|it| it.name.clone()));
        } else if specifier.starts_with("$env/dynamic/") {
            self.environments.extend(names.iter().map(|it| it.bound_name().to_owned()));
        }
    }

    fn is_environment(&self, value: &Expression<'a>) -> bool {
        match values::member(value) {
            Some((Expression::ImportMeta(_), "env")) => true,
            Some((object, "env")) => matches!(values::last_name(object), Some("process" | "Bun")),
            Some(_) => false,
            None => self.environments.iter().any(|name| value.is_specific_id(name)),
        }
    }
}

/// The query in `` groq`…` `` or `defineQuery("…")`.
fn groq<'b, 'a>(value: &'b Expression<'a>) -> Option<&'b TemplateLiteral<'a>> {
    match value {
        Expression::TaggedTemplateExpression(tagged) if tagged.tag.is_specific_id("groq") => {
            Some(&tagged.quasi)
        }
        Expression::CallExpression(call) if call.callee.is_specific_id("defineQuery") => {
            match values::argument(call, 0)? {
                Expression::TemplateLiteral(template) => Some(template),
                other => groq(other),
            }
        }
        _ => None,
    }
}

/// Writes `value` as a template would hold it.
fn write_as_template(value: &Expression<'_>, text: &mut String) {
    match value.get_inner_expression() {
        Expression::StringLiteral(literal) => text.push_str(&literal.value),
        Expression::TemplateLiteral(template) => write_template(template, text),
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            write_as_template(&sum.left, text);
            write_as_template(&sum.right, text);
        }
        // Reactive clients take a function that gives the URL.
        Expression::ArrowFunctionExpression(arrow) if let Some(url) = arrow.get_expression() => {
            write_as_template(url, text);
        }
        other if let Some(template) = groq(other) => write_template(template, text),
        other => text.extend(["${", values::dotted(other).as_deref().unwrap_or("…"), "}"]),
    }
}

fn write_template(template: &TemplateLiteral<'_>, text: &mut String) {
    for (position, quasi) in template.quasis.iter().enumerate() {
        text.push_str(&quasi.value.raw);
        if let Some(value) = template.expressions.get(position) {
            write_as_template(value, text);
        }
    }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    words.iter().any(|word| name.ends_with(word) || name.starts_with(word))
}

/// Whether the name leaves no doubt, so that whatever the object is handed is a URL.
fn is_sure_client(name: &str) -> bool {
    let name = name.trim_start_matches(['$', '_']).to_ascii_lowercase();
    ["api", "apiclient", "http", "httpclient", "axios", "axiosinstance"].contains(&name.as_str())
}

fn is_wrapper(name: &str) -> bool {
    is_sure_client(name) || matches!(name, "request" | "apiRequest" | "httpRequest" | "service")
}

fn is_url(target: &str) -> bool {
    target.starts_with('/') || target.starts_with("http")
}
