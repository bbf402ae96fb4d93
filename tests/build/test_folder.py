import itertools
from pathlib import Path

import pytest

from stylevote.build.folder import BookFolder
from stylevote.errors import OutputError

BOOK = ("html/index.html", "tables/a.csv", "results.csv")


def write(folder, text, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def publish(path, version, names=BOOK, inputs=()):
    folder = BookFolder(path, inputs)
    folder.refuse_unsafe()
    with folder.drafting() as draft:
        write(draft, version, *names)
        folder.publish(draft, version, {})


def contents(path):
    files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    return {name: file.read_text() for name, file in files.items() if not name.startswith(".stylevote")}


def test_a_users_files_stay_and_stale_ones_go(tmp_path):
    write(tmp_path, "mine", "votes.csv")
    publish(tmp_path, "old", (*BOOK, "tables/stale.csv"), inputs=[tmp_path / "votes.csv"])
    mine = ("notes.txt", "html/CNAME", "html/.nojekyll", "tables/deep/own.csv", "figures/own.png")
    write(tmp_path, "mine", *mine)
    (tmp_path / "html" / "link").symlink_to(tmp_path / "tables" / "deep")
    publish(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(BOOK, "new") | dict.fromkeys((*mine, "votes.csv"), "mine")
    assert (tmp_path / "html" / "link").is_symlink()
    assert BookFolder(tmp_path, ()).holds("new")
    (tmp_path / "results.csv").unlink()
    assert not BookFolder(tmp_path, ()).holds("new")


@pytest.mark.parametrize("name", ["html/page.html", "notebooks/own.ipynb", "results.csv", ".stylevote.json"])
def test_a_folder_of_someone_elses_is_refused(tmp_path, name):
    write(tmp_path, "mine", name)
    with pytest.raises(OutputError, match="did not write it"):
        publish(tmp_path, "new")
    assert (tmp_path / name).read_text() == "mine" and not (tmp_path / ".stylevote").exists()


@pytest.mark.parametrize("name", ["tables/a.csv", "tables/b.csv", "figures"])
def test_an_edited_file_or_one_in_the_way_is_refused(tmp_path, name):
    publish(tmp_path, "old")
    write(tmp_path, "mine", name)
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=name):
        publish(tmp_path, "new", (*BOOK, "tables/b.csv", "figures/a.svg"))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("given", ["tables/a.csv", "tables", "."])
def test_an_input_is_never_replaced(tmp_path, given):
    publish(tmp_path, "old")
    with pytest.raises(OutputError, match="input"):
        publish(tmp_path, "new", inputs=[tmp_path / given])


def test_a_kill_at_any_rename_mixes_nothing_and_loses_nothing(tmp_path, monkeypatch):
    class Killed(BaseException):
        pass

    rename = Path.rename
    for step in itertools.count():
        path = tmp_path / str(step)
        publish(path, "old")
        write(path, "mine", "html/CNAME", "tables/own.csv")
        calls = itertools.count()

        def fragile(origin, target, calls=calls, step=step):
            if next(calls) == step:
                raise Killed
            return rename(origin, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", fragile)
            try:
                publish(path, "new")
                break
            except Killed:
                pass
        assert not {"old", "new"} <= set(contents(path).values())
        with BookFolder(path, ()).drafting():
            version = "new" if step else "old"
            assert contents(path) == dict.fromkeys(BOOK, version) | {"html/CNAME": "mine", "tables/own.csv": "mine"}
    assert step > len(BOOK)
