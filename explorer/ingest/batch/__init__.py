"""How a batch of records becomes papers: arrivals.py, then regrouping.py, both led by storing.py."""
