from stylevote.build.contents import cut_down
from stylevote.resources import ROOT


def test_a_book_of_one_late_chapter_opens_on_that_chapter():
    toc, _ = cut_down(ROOT, {"book/references", "notebooks/16_elsewhere", "book/manual/commands"})
    assert toc["root"] == "notebooks/16_elsewhere"
