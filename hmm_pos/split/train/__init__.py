"""Training of stage 1: `Counts` come in, and the splitter's tables go out. Start at `estimate`."""
