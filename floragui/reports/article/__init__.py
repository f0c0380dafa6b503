"""The study as a report to send: `findings` in sentences, then figures and tables, then `methods`."""
