import pytest

from explorer.drafts.references import ReferenceList

LIST = ReferenceList("""
[1] F. Author, “Self-attention, naively: a café study,” in Proc., 2020.
Author, F. (2019) Deep learning for honey bees. Journal of Bees 3.
Author F 2021 Why do wasps raid? Insect Letters.
S. Writer. Counting hornets with a multi-
scale network. 2022.
Author F. Hedgerows for bees // Field Notes. 2019.
Author F. Rye on sand / F. Author // Field Notes. 2020.
Author, F.: «Mites in winter». Field Notes 4
Author F (2018) Earthworm recovery after ten years without ploughing Field Notes 5:1-9
""")


@pytest.mark.parametrize(
    "title",
    [
        "Self-Attention, Naively: A Cafe Study",
        "Deep Learning for Honey Bees",
        "Why Do Wasps Raid?",
        "Counting Hornets with a Multiscale Network",
        "Hedgerows for bees",
        "Rye on sand",
        "Mites in winter",
        "Earthworm recovery after ten years without ploughing",
    ],
)
def test_a_title_is_found_in_any_style(title):
    assert title in LIST


@pytest.mark.parametrize("title", ["Deep Learning", "Honey Bees", "Deep Learning for Honey Bees and Wasps", "", "Proc"])
def test_part_of_another_title_is_not(title):
    assert title not in LIST
