//! A writer's goals, and the score that they give a world.
