"""Texts on which an exported graph is compared with its original. They differ in field, length and script."""

QUERIES = [
    "protein folding",
    "Why do large language models invent citations?",
    "Schrödinger bridges, ε-greedy policies and O(n log n) bounds: 图神经网络",
]

_ABSTRACTS = [
    "We study stochastic gradient descent on overparameterised networks and prove that, with a small enough step "
    "size, it converges at a rate of O(1/T) to a solution of minimum norm. Experiments on CIFAR-10 and ImageNet show "
    "that the bound predicts test accuracy within 2.5%, and that weight decay matters less than batch size.",
    "BACKGROUND: Statins lower LDL cholesterol, but their benefit after the age of 75 is uncertain. METHODS: We "
    "randomly assigned 4,812 patients to atorvastatin (20 mg daily) or placebo. RESULTS: Stroke was less frequent in "
    "the treated group (hazard ratio 0.81; 95% CI 0.69 to 0.95), with no difference in mortality.",
    "The laminar boundary layer on a swept wing is measured at Mach numbers from 2 to 5. Transition moves forward as "
    "the wall is heated, and the skin friction agrees with similarity theory except near the leading edge.",
    "Using tax records from three decades, we estimate how a higher minimum wage changes employment in small firms. "
    "Earnings rise at the bottom of the distribution, while hours fall slightly and prices absorb most of the cost.",
    "Sediment cores from two alpine lakes record 9,000 years of fire and vegetation. Charcoal peaks follow summer "
    "drought until the Bronze Age, after which grazing and forest clearance explain most of the change in pollen.",
]

PAPERS = [*_ABSTRACTS, " ".join(_ABSTRACTS * 3)]
"""The last is longer than most windows."""
