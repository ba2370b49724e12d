import os

from explorer import read_papers
from explorer.paper import Record


def account(folder):
    records = list(read_papers(folder).records())
    titles = [record.paper.title for record in records if isinstance(record, Record)]
    return titles, {
        os.path.relpath(each.source, folder): each.reason for each in records if not isinstance(each, Record)
    }


def save(path, title):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"title\n{title}\n")


def test_links_are_followed_once_and_those_that_lead_nowhere_or_upwards_are_reported(tmp_path):
    save(tmp_path / "mine/a.csv", "Reefs")
    save(tmp_path / "elsewhere/b.csv", "Bees")
    for name, target in {"linked": "elsewhere", "twice": "elsewhere", "loop": "mine", "up": ".", "gone": "x"}.items():
        (tmp_path / "mine" / name).symlink_to(tmp_path / target)

    titles, skipped = account(tmp_path / "mine")

    assert titles == ["Reefs", "Bees"]
    assert sorted(skipped) == ["gone", "up"]


def test_a_subfolder_that_cannot_be_read_is_reported(tmp_path, monkeypatch):
    save(tmp_path / "a.csv", "Reefs")
    save(tmp_path / "locked/b.csv", "Bees")
    scandir = os.scandir

    def guarded(path):  # permissions do not stop the superuser, who runs the tests in a container
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)

    assert account(tmp_path) == (["Reefs"], {"locked": "a folder that cannot be read: permission denied"})
