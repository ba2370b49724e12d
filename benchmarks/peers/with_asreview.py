"""ASReview's default learner on a screening set. It reads the set and the starts as JSON, and prints its orders."""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

asked = json.load(sys.stdin)
included = np.array(asked["included"], int)
learner = ActiveLearningCycle.from_meta(get_ai_config()["value"])
features = learner.transform(pd.DataFrame(asked["papers"]))
orders = []
for order in asked["starts"]:
    while included[order].sum() < included.sum():
        learner.fit(features[order], included[order])
        unmarked = np.setdiff1d(np.arange(len(included)), order)
        order += unmarked[learner.rank(features[unmarked])][: max(1, len(order) // asked["marks_per_hit"])].tolist()
    orders.append(order)
json.dump(orders, sys.stdout)
