"""The jobs built on search: recommending, checking a draft, topics, layout and evaluation."""
