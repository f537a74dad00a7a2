"""Training: REINFORCE, PPO, run folders, sweeps, and what each problem trains on."""
