"""Pictures of an index: an interactive page, a notebook widget and a still figure."""
