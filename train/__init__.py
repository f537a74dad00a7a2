"""Training: REINFORCE, its baselines, run folders, and what each problem trains on."""
