"""Progress goes to standard error, in the form that suits where that leads."""

import builtins
import io
import sys

from stylevote import console


def shown(total=3):
    assert list(console.with_progress(range(total), total, "Reading")) == list(range(total))


def test_a_log_gets_the_last_line_and_others_only_when_time_has_passed(capsys, monkeypatch):
    shown(1)
    shown()
    assert capsys.readouterr() == ("", "Reading: 3/3\n")
    monkeypatch.setattr(console, "LOG_SECONDS", 0)
    shown()
    assert capsys.readouterr().err.splitlines() == ["Reading: 1/3", "Reading: 2/3", "Reading: 3/3"]


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    shown()
    assert "Reading" in terminal.getvalue() and "\x1b[2K" in terminal.getvalue()  # a line is erased
    assert capsys.readouterr().out == ""


def test_a_notebook_gets_nothing(capsys, monkeypatch):
    monkeypatch.setattr(builtins, "get_ipython", type("ZMQInteractiveShell", (), {}), raising=False)
    shown()
    assert capsys.readouterr() == ("", "")
