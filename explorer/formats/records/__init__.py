"""How a row of any format becomes a paper, and what writers need to turn it back."""
