"""From a problem and its solutions to a report: prepare, schedule, run, check and score."""
