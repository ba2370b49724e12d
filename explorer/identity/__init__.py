"""Pure rules: identifiers, whether two records are one work, and the paper that some records make."""
