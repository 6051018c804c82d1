"""Knowledge of writing that every stage shares: characters, typography, spelling and addresses."""
