"""A small made-up literature: three subjects, of which coral bleaching has three parts, and a method that all cite."""

from explorer import Paper

PLACES = ["Fiji", "Palau", "Belize", "Tonga", "Samoa", "Guam", "Aruba", "Kenya", "Oman", "Bali"]
PARTS = {
    "heat": (
        "Marine heatwaves and coral bleaching",
        "Satellite records of sea temperature show when corals lose colour",
    ),
    "algae": ("Symbiotic algae in coral bleaching", "We sequence the genes of the algae that stressed corals expel"),
    "nursery": ("Nursery transplants after coral bleaching", "Divers plant grown fragments to restore damaged reefs"),
    "halo": ("Dark matter halos of dwarf galaxies", "A telescope measures rotation curves and finds unseen mass"),
    "axion": ("Dark matter axions in a resonant cavity", "A cold detector limits the coupling of light particles"),
    "diet": (
        "Dietary fibre and the gut microbiome",
        "Stool samples show how intestinal bacteria follow what people eat",
    ),
    "drug": ("Antibiotics and the gut microbiome", "Intestinal bacteria of patients recover slowly after treatment"),
}
CORAL = {f"{part}-{n}" for part in ("heat", "algae", "nursery") for n in range(10)}


def authors_of(part, n):
    """Ana Reyes is one person with one team. Each Wei Wang has other co-authors."""
    if part == "heat" and n < 5:
        return "Ana Reyes", "Ben Okafor" if n < 3 else "Cleo Marsh", *(["Cleo Marsh"] if n == 2 else [])
    return f"{PLACES[n]} {part.title()}son", *(["Wei Wang"] if part == "algae" else [])


def papers():
    for part, (title, abstract) in PARTS.items():
        for n, place in enumerate(PLACES):
            is_coral = f"{part}-{n}" in CORAL
            yield Paper(
                id=f"{part}-{n}",
                title=f"{title}: evidence from {place}",
                abstract=f"{abstract}. The study ran for {n + 2} years in {place}.",
                authors=authors_of(part, n),
                year=2024 + n % 2 if part == "nursery" else 2016 + n,
                venue="Reefs" if is_coral else "Letters",
                url=f"https://example.org/{part}/{n}",
                references=(
                    "statistics",
                    *(["polyps", "10.1000/absent"] if is_coral else []),
                    *(["heat-0"] * (part == "heat")),
                ),
            )
    yield Paper(id="statistics", title="Controlling the false discovery rate", year=1995)
    yield Paper(id="polyps", title="The physiology of reef-building polyps in warm water", year=1990)
    yield Paper(
        id="review", title="Coral bleaching: a review", abstract="Why reefs turn white.", year=2021, venue="Reefs"
    )
