# Denies and mutates nothing, and records what would have happened. Combine it with any other preset.
global:
  observe: true
