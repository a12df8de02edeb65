"""Work that takes game time: timers, tweens and scripts."""
