"""Files that load in the background, and the components that wait for them. Imports no SDL."""
