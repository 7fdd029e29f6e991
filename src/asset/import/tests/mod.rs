//! Tests that load generated files.
