//! Finds secrets, so that packs, model prompts and MCP replies can leave their files out.
//!
//! Only what is almost surely a secret counts: a `.env` file's values, a private key, or a token in
//! a format that its issuer made recognisable. A name such as `password` proves nothing, and every
//! false alarm hides a file from its reader. A finding never holds the secret itself.

use std::fmt;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::lang::Language;
use crate::path::RepoPath;

/// Displays as `a GitHub token on line 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Finding {
    pub line: u32,
    /// With its article, as in "a private key".
    pub kind: &'static str,
}

/// The secrets in the file at `path`, in order and at most one a line.
pub(crate) fn scan(path: &RepoPath, text: &str) -> Vec<Finding> {
    match is_env_file(path).then(|| text.lines().position(sets_a_value)).flatten() {
        Some(index) => vec![Finding { line: index as u32 + 1, kind: "an environment setting" }],
        None => scan_text(text),
    }
}

/// [`scan`] for text that is no file, such as a commit message.
pub(crate) fn scan_text(text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut line, mut line_start) = (1, 0);
    for found in MARKERS.find_iter(text) {
        let format = &FORMATS[found.pattern().as_usize()];
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        if found.start() < line_start || !format.shape.fits(before, after) {
            continue;
        }
        line += before[line_start..].matches('\n').count() as u32;
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = after.find('\n').map_or(text.len(), |at| found.end() + at + 1);
        if !WAIVERS.iter().any(|waiver| text[start..end].contains(waiver)) {
            findings.push(Finding { line, kind: format.kind });
        }
        (line, line_start) = (line + 1, end);
    }
    findings
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on line {}", self.kind, self.line)
    }
}

/// Comments that declare a line harmless: ours, gitleaks' and detect-secrets'.
const WAIVERS: [&str; 3] = ["lexi:allow-secret", "gitleaks:allow", "pragma: allowlist secret"];

const PLACEHOLDERS: [&str; 10] = [
    "example",
    "xxxxx",
    "your_",
    "your-",
    "placeholder",
    "redacted",
    "changeme",
    "dummy",
    "sample",
    "00000000",
];

/// How far past a marker a secret is read, which keeps a scan linear.
const MAX_SECRET_BYTES: usize = 400;

struct Format {
    marker: &'static str,
    kind: &'static str,
    shape: Shape,
}

/// What must follow a marker.
#[derive(Clone, Copy)]
enum Shape {
    /// Between so many letters, digits and characters of the given set.
    Token(usize, usize, &'static str),
    AwsKeyId,
    AwsSecret,
    KeyMaterial,
    UrlPassword,
}

const FORMATS: &[Format] = {
    use Shape::{AwsKeyId, AwsSecret, KeyMaterial, Token, UrlPassword};
    const ANY: usize = MAX_SECRET_BYTES;
    const fn format(marker: &'static str, kind: &'static str, shape: Shape) -> Format {
        Format { marker, kind, shape }
    }
    &[
        format("PRIVATE KEY-----", "a private key", KeyMaterial),
        format("PRIVATE KEY BLOCK-----", "a private key", KeyMaterial),
        format("Private-Lines: ", "a private key", KeyMaterial),
        format("AGE-SECRET-KEY-1", "a private key", Token(58, 58, "")),
        format("AKIA", "an AWS access key", AwsKeyId),
        format("ASIA", "an AWS access key", AwsKeyId),
        format("secret_access_key", "an AWS secret key", AwsSecret),
        format("SECRET_ACCESS_KEY", "an AWS secret key", AwsSecret),
        format("ghp_", "a GitHub token", Token(30, ANY, "")),
        format("gho_", "a GitHub token", Token(30, ANY, "")),
        format("ghu_", "a GitHub token", Token(30, ANY, "")),
        format("ghs_", "a GitHub token", Token(30, ANY, "")),
        format("ghr_", "a GitHub token", Token(30, ANY, "")),
        format("github_pat_", "a GitHub token", Token(60, ANY, "_")),
        format("glpat-", "a GitLab token", Token(20, ANY, "_-")),
        format("xoxb-", "a Slack token", Token(24, ANY, "-")),
        format("xoxp-", "a Slack token", Token(24, ANY, "-")),
        format("xapp-1-", "a Slack token", Token(24, ANY, "-")),
        format("hooks.slack.com/services/", "a Slack webhook", Token(40, ANY, "/")),
        format("sk_live_", "a Stripe key", Token(20, ANY, "")),
        format("rk_live_", "a Stripe key", Token(20, ANY, "")),
        format("whsec_", "a webhook signing secret", Token(32, ANY, "")),
        format("sk-", "an OpenAI key", Token(48, 48, "")),
        format("sk-proj-", "an OpenAI key", Token(40, ANY, "_-")),
        format("sk-svcacct-", "an OpenAI key", Token(40, ANY, "_-")),
        format("sk-admin-", "an OpenAI key", Token(40, ANY, "_-")),
        format("sk-ant-", "an Anthropic key", Token(40, ANY, "_-")),
        format("sk-or-v1-", "an OpenRouter key", Token(64, 64, "")),
        format("gsk_", "a Groq key", Token(52, 52, "")),
        format("hf_", "a Hugging Face token", Token(34, 34, "")),
        format("AIza", "a Google API key", Token(35, 35, "_-")),
        format("GOCSPX-", "a Google client secret", Token(28, 28, "_-")),
        format("npm_", "an npm token", Token(36, 36, "")),
        format("pypi-AgE", "a PyPI token", Token(50, ANY, "_-")),
        format("dckr_pat_", "a Docker token", Token(27, ANY, "_-")),
        format("dop_v1_", "a DigitalOcean token", Token(64, 64, "")),
        format("shpat_", "a Shopify token", Token(32, 32, "")),
        format("SG.", "a SendGrid key", Token(66, 66, "._-")),
        format("://", "a password in a URL", UrlPassword),
    ]
};

static MARKERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let markers = FORMATS.iter().map(|format| format.marker);
    let built = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(markers);
    built.expect("a few short literals are within every limit")
});

impl Shape {
    fn fits(self, before: &str, after: &str) -> bool {
        let after = crate::text::head(after, MAX_SECRET_BYTES);
        match self {
            Self::Token(shortest, longest, others) => {
                let token = run(after, others);
                starts_word(before)
                    && (shortest..=longest).contains(&token.len())
                    && is_genuine(token)
            }
            Self::AwsKeyId => {
                Self::Token(16, 16, "+/").fits(before, after)
                    && run(after, "").bytes().all(|byte| !byte.is_ascii_lowercase())
            }
            Self::AwsSecret => {
                let value = after.trim_start_matches([' ', '\t', '"', '\'', '=', ':']);
                Self::Token(40, 40, "+/").fits("", value)
            }
            Self::KeyMaterial => {
                // Code that only names the armour has no base64 before the end marker.
                let body = after.split("-----").next().unwrap_or_default();
                let mut words = body.split(|c: char| !is_in(c, "+/"));
                !before.rsplit('-').next().is_some_and(|label| label.starts_with("END "))
                    && words.any(|word| word.len() >= 40 && is_genuine(word) && is_mixed(word))
            }
            Self::UrlPassword => {
                let Some((user, host)) = run(after, ":@._-~%+!").rsplit_once('@') else {
                    return false;
                };
                let password = user.split_once(':').map_or("", |(_, password)| password);
                let is_local =
                    ["localhost", "127.0.0.1", "example"].iter().any(|n| host.contains(n));
                password.len() >= 12 && is_mixed(password) && is_genuine(password) && !is_local
            }
        }
    }
}

fn is_in(character: char, others: &str) -> bool {
    character.is_ascii_alphanumeric() || others.contains(character)
}

/// The letters, digits and `others` that open `text`.
fn run<'a>(text: &'a str, others: &str) -> &'a str {
    &text[..text.find(|character| !is_in(character, others)).unwrap_or(text.len())]
}

/// Inside a longer word, as in base64 data, a marker is chance. An escaped line break is no word.
fn starts_word(before: &str) -> bool {
    !before.ends_with(|character| is_in(character, "+")) || before.ends_with("\\n")
}

fn is_genuine(token: &str) -> bool {
    let distinct = token.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7F)).count_ones();
    let lower = token.to_ascii_lowercase();
    distinct >= 7 && !PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

fn is_mixed(token: &str) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    classes.iter().all(|class| token.as_bytes().iter().any(class))
}

/// `.env`, `.env.local` or `prod.env`, but neither a template of one nor code such as `.env.ts`.
fn is_env_file(path: &RepoPath) -> bool {
    const TEMPLATES: [&str; 8] =
        ["example", "sample", "template", "tmpl", "tpl", "dist", "schema", "md"];
    let name = path.name().to_ascii_lowercase();
    (name.ends_with(".env") || name.starts_with(".env.") || name.starts_with(".env-"))
        && !name.split(['.', '-', '_']).any(|word| TEMPLATES.contains(&word))
        && !Language::of_path(path).is_some_and(|language| language.is_code)
}

fn sets_a_value(line: &str) -> bool {
    let value = line.split_once(['=', ':']).map_or("", |(_, value)| value);
    !line.trim_start().starts_with('#') && !value.trim_matches([' ', '\t', '"', '\'']).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Put together at run time, so that this file holds no secret.
    fn noise(length: usize) -> String {
        "q7Rw2ZkP9vLm4TbX8cJd3NfH6sGy5".chars().cycle().take(length).collect()
    }

    fn found(path: &str, text: &str) -> Vec<String> {
        scan(&RepoPath::new(path).unwrap(), text).iter().map(Finding::to_string).collect()
    }

    #[test]
    fn every_token_format_is_found_at_its_length_and_not_below() {
        for Format { marker, kind, shape } in FORMATS {
            let Shape::Token(shortest, ..) = *shape else { continue };
            let text = |length| format!("é\nkey = \"{marker}{}\"\n", noise(length));
            assert_eq!(found("a.py", &text(shortest)), [format!("{kind} on line 2")]);
            assert_eq!(found("a.py", &text(shortest - 1)), [""; 0], "{marker}");
        }
    }

    #[test]
    fn keys_and_passwords_are_reported_once_a_line() {
        let (id, key) = (noise(16).to_uppercase(), noise(64));
        let text = format!(
            "AKIA{id} AKIA{id}\n\naws_secret_access_key = {}\n\
             -----BEGIN RSA PRIVATE KEY-----\n{key}\n-----END RSA PRIVATE KEY-----\n{key}\n\
             \"-----BEGIN PRIVATE KEY-----\\n{key}\\n\"\npostgres://app:{}@db.internal/app",
            noise(40),
            noise(14),
        );
        assert_eq!(
            found("notes", &text),
            [
                "an AWS access key on line 1",
                "an AWS secret key on line 3",
                "a private key on line 4",
                "a private key on line 8",
                "a password in a URL on line 9",
            ]
        );
    }

    #[test]
    fn names_placeholders_and_waived_lines_are_no_secrets() {
        for text in [
            "class SecretManager { String password = read(\"API_KEY\"); }".to_owned(),
            "AKIAIOSFODNN7EXAMPLE postgres://user:password@host/db".to_owned(),
            "if pem.starts_with(\"-----BEGIN PRIVATE KEY-----\") { parse(pem) }".to_owned(),
            "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----".to_owned(),
            format!("ghp_{}", "x".repeat(36)),
            format!("data:{}AIza{}", noise(9), noise(35)),
            format!("ghp_{} # lexi:allow-secret", noise(36)),
        ] {
            assert_eq!(found("SecretManager.java", &text), [""; 0], "{text}");
        }
    }

    #[test]
    fn env_files_count_unless_they_are_templates_code_or_empty() {
        let text = "# A=1\nB=\nC=value\n";
        for path in [".env", "app/.env.production", "prod.env"] {
            assert_eq!(found(path, text), ["an environment setting on line 3"]);
        }
        for path in [".env.example", ".env.local.sample", "example.env", ".env.ts", "env"] {
            assert_eq!(found(path, text), [""; 0], "{path}");
        }
        assert_eq!(found(".env", "A=\"\"\n"), [""; 0]);
        assert_eq!(found(".env.example", &format!("A=ghp_{}", noise(36))).len(), 1);
    }
}
