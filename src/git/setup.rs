//! Where hooks live, and the settings that register the merge driver.
