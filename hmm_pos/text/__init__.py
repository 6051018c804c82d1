"""Knowledge of writing that no corpus has to teach: typography, tag sets, splitting rules."""
