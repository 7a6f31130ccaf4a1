//! A branch's commits and changes, for review.
