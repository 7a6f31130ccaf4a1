//! `lexi mcp`.
