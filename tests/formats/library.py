"""The three made-up papers that every file in samples/ holds."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
TEXT_SAMPLES = sorted(path.name for path in SAMPLES.iterdir() if path.suffix not in (".xlsx", ".xls", ".ods"))

TITLES = [
    "Coral reefs recover faster near seagrass",
    'Sparse attention, revisited: what "long" contexts need',
    "Sleep and recall in naïve learners",
]
ABSTRACTS = [
    "We followed 48 reefs for ten years after bleaching. Cover came back 35% faster where seagrass grew within 2 km, "
    "and the effect held for p<0.05 in both regions. Protecting meadows may be the cheapest way to help a reef.",
    "Long inputs make attention costly; most of its weights are near zero. We keep one block in eight, chosen by a "
    "small router, and match the dense model on three tasks. Training costs $5 to $20 a run.",
    "Students who slept after a lesson recalled more words than those who stayed awake. The gain lasted a week, and "
    "did not depend on the hour of the lesson. We discuss what this means for R&D in schools.",
]
AUTHORS = [("Jürgen Müller", "Ada Okafor"), ("Anna van der Berg", "Wei Li", "José García"), ("Siobhán O'Neill",)]
YEARS = [2021, 2023, 1998]
VENUES = ["Marine Ecology", "Learning Systems", "Memory Research"]
DOIS = ["10.1234/reef.2021", "10.1234/attn.2023", "10.1234/sleep.1998"]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")
