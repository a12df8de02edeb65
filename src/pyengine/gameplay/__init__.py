"""Stock gameplay components: movement, health and lifetimes."""
