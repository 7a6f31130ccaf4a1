//! The table of secrets that can be recognised, each by the marker that stands before it.

use super::shapes::Shape::{self, *};

pub(super) const PRIVATE_KEY: &str = "a private key";

/// No upper limit on a token's length.
const ANY: usize = usize::MAX;

pub(super) struct Format {
    pub kind: &'static str,
    pub markers: &'static [&'static str],
    pub shape: Shape,
}

const fn format(kind: &'static str, markers: &'static [&'static str], shape: Shape) -> Format {
    Format { kind, markers, shape }
}

/// Lengths are of what follows the marker. Keys that are made to be published are not listed.
#[rustfmt::skip]
pub(super) const FORMATS: &[Format] = &[
    format(PRIVATE_KEY, &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "Private-Lines: "], KeyMaterial),
    format(PRIVATE_KEY, &["AGE-SECRET-KEY-1"], Token(58, 58, "")),
    // The base64 of `-----BEGIN `, then of the start of a private key's label.
    format(PRIVATE_KEY, &["LS0tLS1CRUdJTiBQUklWQVRF", "LS0tLS1CRUdJTiBSU0EgUFJJ", "LS0tLS1CRUdJTiBFQyBQUklW", "LS0tLS1CRUdJTiBPUEVOU1NI"], Token(80, ANY, "+/=")),
    format("a JSON Web Token", &["eyJ"], Jwt),
    format("a bearer token", &["Bearer "], Bearer),
    format("a password in a URL", &["://"], UrlPassword),
    format("a credential in a URL", &["token=", "Token=", "key=", "Key=", "secret=", "Secret=", "password=", "auth=", "sig=", "ignature=", "appid="], UrlParameter),

    format("a 1Password token", &["ops_eyJ"], Token(250, ANY, "+/=_-")),
    format("an Anthropic key", &["sk-ant-"], Token(40, ANY, "_-")),
    format("an Atlassian token", &["ATATT3"], Token(100, ANY, "_-=")),
    format("an AWS access key", &["AKIA", "ASIA"], AwsKeyId),
    format("an AWS secret key", &["secret_access_key", "SECRET_ACCESS_KEY", "ecretAccessKey"], AwsSecret),
    format("an AWS Bedrock key", &["ABSK"], Token(109, 272, "+/=")),
    format("an Azure storage key", &["AccountKey="], Token(88, 88, "+/=")),
    format("a Databricks token", &["dapi"], Hex(32)),
    format("a DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], Hex(64)),
    format("a Docker token", &["dckr_pat_", "dckr_oat_"], Token(27, ANY, "_-")),
    format("a Doppler token", &["dp.pt."], Token(40, 44, "")),
    format("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], Token(30, ANY, "")),
    format("a GitHub token", &["github_pat_"], Token(60, ANY, "_")),
    format("a GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "gloas-", "glcbt-", "glagent-"], Token(20, ANY, "._-")),
    format("a Google API key", &["AIza"], Token(35, 35, "_-")),
    format("a Google client secret", &["GOCSPX-"], Token(28, 28, "_-")),
    format("a Google access token", &["ya29."], Token(50, ANY, "._-")),
    format("a Grafana token", &["glsa_"], Token(41, 41, "_")),
    format("a Grafana token", &["glc_eyJ", "eyJrIjoi"], Token(60, ANY, "+/=")),
    format("a Groq key", &["gsk_"], Token(52, 52, "")),
    format("a Heroku key", &["HRKU-"], Token(36, ANY, "_-")),
    format("a Hugging Face token", &["hf_", "api_org_"], Token(34, 34, "")),
    format("a Linear key", &["lin_api_"], Token(40, 40, "")),
    format("a Notion token", &["ntn_"], Token(46, 46, "")),
    format("an npm token", &["npm_"], Token(36, 36, "")),
    format("an OpenAI key", &["sk-"], Token(48, 48, "")),
    format("an OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], Token(40, ANY, "_-")),
    format("an OpenRouter key", &["sk-or-v1-"], Token(64, 64, "")),
    format("a Perplexity key", &["pplx-"], Token(48, 48, "")),
    format("a PlanetScale token", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], Token(32, ANY, "._-=")),
    format("a Postman key", &["PMAK-"], Token(59, 59, "-")),
    format("a Pulumi token", &["pul-"], Hex(40)),
    format("a PyPI token", &["pypi-AgE"], Token(50, ANY, "_-")),
    format("a RubyGems key", &["rubygems_"], Hex(48)),
    format("a SendGrid key", &["SG."], Token(66, 66, "._-")),
    format("a Sentry token", &["sntryu_"], Hex(64)),
    format("a Sentry token", &["sntrys_"], Token(60, ANY, "+/=_")),
    format("a Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], Token(32, 32, "")),
    format("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-1-"], Token(24, ANY, "-")),
    format("a Slack webhook", &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"], Token(40, ANY, "/")),
    format("a Stripe key", &["sk_live_", "rk_live_", "sk_test_", "rk_test_"], Token(20, ANY, "")),
    format("a Supabase key", &["sb_secret_"], Token(30, ANY, "_-")),
    format("a Supabase token", &["sbp_"], Token(40, ANY, "_")),
    format("a Twilio key", &["SK"], Hex(32)),
    format("a Vault token", &["hvs.", "hvb."], Token(90, ANY, "_-")),
    format("a webhook signing secret", &["whsec_"], Token(32, ANY, "+/=")),
];
