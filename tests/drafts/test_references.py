import pytest

from explorer.drafts.references import ReferenceList

LIST = ReferenceList("""
[1] F. Author, “Self-attention, naively: a café study,” in Proc., 2020.
Author, F. (2019) Deep learning for honey bees. Journal of Bees 3.
Author F 2021 Why do wasps raid? Insect Letters.
S. Writer. Counting hornets with a multi-
scale network. 2022.
""")


@pytest.mark.parametrize(
    "title",
    [
        "Self-Attention, Naively: A Cafe Study",
        "Deep Learning for Honey Bees",
        "Why Do Wasps Raid?",
        "Counting Hornets with a Multiscale Network",
    ],
)
def test_a_title_is_found_in_any_style(title):
    assert title in LIST


@pytest.mark.parametrize("title", ["Deep Learning", "Honey Bees", "Deep Learning for Honey Bees and Wasps", "", "Proc"])
def test_part_of_another_title_is_not(title):
    assert title not in LIST
