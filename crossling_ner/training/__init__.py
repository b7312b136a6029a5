"""The span metric, optimizers, schedules and callbacks."""
