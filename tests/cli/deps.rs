//! `lexi deps`.
