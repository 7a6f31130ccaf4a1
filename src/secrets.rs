//! Secrets that stay out of packs and prompts.
