"""What lessons are made of. `olsanim.stage.kit` gathers the names that a storyboard needs."""
