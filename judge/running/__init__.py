"""From solutions to a report: select, schedule, record, and spread over a cluster."""
