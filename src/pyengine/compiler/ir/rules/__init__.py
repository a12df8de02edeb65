"""For each function that the generic form applies, the instructions that suit the types at hand."""
