"""Training generals, on Stable-Baselines3. The only part of warenv that imports torch."""
