"""Knowledge of writing that every stage shares: characters, spelling and addresses."""
