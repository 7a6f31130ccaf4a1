//! Answers within a token budget.
