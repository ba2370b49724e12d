"""JSON and YAML, and each service's layout of them."""
