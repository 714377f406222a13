"""What confirms or contradicts each rule's findings in `ctxlint check --trace`."""
