"""A warm run gives what a cold one gives, whatever happened to the files or to the cache in between."""

import os
import random
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from rulekb import cache, pipeline, shelf
from rulekb.army_lists.joining import ArmyLists
from rulekb.project import sources

RULES = "## Arc\n\nIt sees 6 paces.\n\n![The arc](arc.png)\n\n## Brace\n\nIt has the Arc special rule.\n"
SETTINGS = [
    ('title = "', 'title = "New '),
    ("same_fields", 'cites = ["special rule", "perk"]\nsame_fields'),
    ("complete = true", "complete = false"),
    ("same_fields = [", 'same_fields = ["Move / Armour", '),
]
CORRECTIONS = [
    '[[drop]]\nedition = "2e"\nrule = "Tunneller"\nreason = "Gone."',
    '[[lineage]]\nold = "1e/brace"\nnew = "2e/recoil"',
    '[[alias]]\nedition = "2e"\nrule = "Brace"\naliases = ["Dig In"]',
]


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def results(run, *options):
    """Of each kind of command: kept whole, or made from kept parts."""
    shutil.rmtree("_site", ignore_errors=True)
    commands = (["build"], ["check", "--format", "json"], ["show", "Brace"], ["diff", "1e", "2e"], ["export"])
    return [run(*command, *options, code=None).output for command in commands], files_in("_site")


def edit_at_random(chance):
    """A figure or a word of a source, a setting or a correction."""
    kind = chance.choice(("figure", "figure", "word", "setting", "correction"))
    if kind == "correction":
        path = Path("corrections.toml")
        return path.write_text(f"{path.read_text('utf-8')}\n{chance.choice(CORRECTIONS)}\n", "utf-8")
    if kind == "setting":
        path, (old, new) = Path("rulekb.toml"), chance.choice(SETTINGS)
        text = path.read_text("utf-8")
        return path.write_text(text if new in text else text.replace(old, new, 1), "utf-8")
    path = chance.choice(
        [own for own in sorted(Path("sources").rglob("*.*")) if own.suffix in (".md", ".txt", ".cat", ".gst")]
    )
    text, status = path.read_text("utf-8"), path.stat()
    pattern = r'(?:(?<=[ >+])|(?<= value="))\d' if kind == "figure" else r"(?<= )[a-z](?=[a-z]{3,} [a-z]+ )"
    at = chance.choice([found.start() for found in re.finditer(pattern, text)] or [len(text)])
    path.write_text(f"{text[:at]}{chance.choice('3579' if kind == 'figure' else 'bcd')}{text[at + 1 :]}", "utf-8")
    return os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # so neither its size nor its date tells


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_a_warm_run_equals_a_cold_one(run, seed):
    run("init", "--from", "example")
    chance, seen = random.Random(seed), [results(run)]
    for _ in range(5):
        edit_at_random(chance)
        seen.append(results(run))
        assert seen[-1] == results(run, "--no-cache")
    assert sum(bool(files) and files != before for (_, before), (_, files) in pairwise(seen)) > 2


@pytest.fixture
def small(run):
    Path("r.md").write_text(RULES)
    run("init", "r.md")


def test_a_second_run_assembles_nothing(run, small, monkeypatch):
    commands = (["build"], ["check"], ["show", "Arc"])
    first = [run(*command).output for command in commands]
    monkeypatch.setattr(pipeline, "assemble", None)
    assert [run(*command).output for command in commands] == first
    assert "Cites: Arc" in run("show", "Brace").output


def test_an_edit_to_a_rules_words_reads_one_file_and_evaluates_no_datasheet(run, monkeypatch):
    run("init", "--from", "example")
    run("show", "Brace")
    path, read, read_path = Path("sources/second-edition-armies/ashfall.gst"), [], sources.read_path
    path.write_text(re.sub("(<rule [^>]*>\\s*<description>)", r"\1Truly. ", path.read_text("utf-8"), count=1), "utf-8")
    monkeypatch.setattr(sources, "read_path", lambda own, *rest: read.append(own) or read_path(own, *rest))
    monkeypatch.setattr(ArmyLists, "evaluated", None)
    run("show", "Brace")
    assert read == [path]


def test_a_picture_that_comes_changes_or_goes_is_noticed(run, small):
    def pictures():
        run("build")
        return [path.name for path in Path("_site/assets").glob("pictures/*")]

    found = [pictures()]
    for colour in ("red", "blue"):
        Image.new("RGB", (300, 200), colour).save("arc.png")
        found.append(pictures())
    Path("arc.png").unlink()
    assert (found[0], len({*found[1], *found[2]}), pictures()) == ([], 2, [])


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data.replace(b"6 p", b"7 p"), bytes]
)
def test_a_damaged_cache_costs_only_time(run, small, cache_folder, damage):
    first = run("show", "Arc").output
    for path in cache_folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert run("show", "Arc").output == first


def test_a_cache_that_cannot_be_written_costs_only_time(run, small, cache_folder):
    shutil.rmtree(cache_folder.parent, ignore_errors=True)
    cache_folder.parent.write_text("A file is in the way.")
    assert "6 paces" in run("show", "Arc").output


def test_no_cache_neither_reads_nor_writes(run, small, cache_folder, monkeypatch):
    run("show", "Arc", "--no-cache")
    run("--no-cache", "build")
    assert not cache_folder.exists()
    run("show", "Arc")
    monkeypatch.setattr(cache.pickle, "loads", None)
    assert "6 paces" in run("show", "Arc", "--no-cache").output


def test_a_cache_in_the_project_or_one_that_others_can_write_is_not_used(run, small, here, cache_folder, monkeypatch):
    cache_folder.mkdir(parents=True)
    cache_folder.chmod(0o777)
    run("show", "Arc")
    assert not any(cache_folder.iterdir())
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / ".cache"))
    run("show", "Arc")
    assert not Path(".cache").exists()


def test_other_code_finds_nothing_and_the_stalest_results_go_first(run, small, cache_folder, monkeypatch):
    run("show", "Arc")
    stale = set(cache_folder.iterdir())
    for path in stale:
        os.utime(path, (1, 1))
    monkeypatch.setattr(cache, "_code", lambda: "another version")
    run("show", "Arc")
    fresh = set(cache_folder.iterdir()) - stale
    monkeypatch.setattr(shelf, "MOST_BYTES", sum(path.stat().st_size for path in fresh))
    run("check")
    assert len(fresh) == len(stale)
    assert set(cache_folder.iterdir()) & (stale | fresh) == fresh


def test_a_file_that_is_saved_while_it_is_read_is_not_kept_under_its_old_content(run, small, monkeypatch):
    read_path = sources.read_path
    with monkeypatch.context() as racing:
        racing.setattr(
            sources,
            "read_path",
            lambda path, *rest: path.write_text(RULES.replace("6", "70")) and read_path(path, *rest),
        )
        assert "70 paces" in run("show", "Arc").output
    Path("r.md").write_text(RULES)
    assert "6 paces" in run("show", "Arc").output


@pytest.mark.slow
def test_runs_at_once_and_a_killed_one_leave_it_sound(run):
    run("init", "--from", "example")
    command = [sys.executable, "-m", "rulekb_site", "build", "-o"]
    killed, *others = (subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in "abc")
    folder = Path(os.environ["XDG_CACHE_HOME"], "rulekb", "results")
    while killed.poll() is None and not any(folder.glob("*")):
        pass
    killed.kill()
    assert [own.wait() for own in others] == [0, 0]
    killed.wait()
    run("build", "-o", "warm")
    run("build", "-o", "cold", "--no-cache")
    assert files_in("b") == files_in("c") == files_in("warm") == files_in("cold")


@pytest.mark.slow
def test_workers_make_what_one_process_makes(run):
    run("init", "--from", "example")
    code = """if True:
        from rulekb.diffing import editions
        from rulekb.project import sources
        from rulekb.settling import edition
        from rulekb_ingest.files import cores
        from rulekb_site.cli import main
        from rulekb_site.pages import site
        editions._WORTH_SHARING = sources.WORTH_SHARING = edition.WORTH_SHARING = site._LARGE = 0
        editions._PAIRS_A_BATCH, cores._usable_cores = 5, lambda: 2
        main(["build", "-o", "shared", "--no-cache"])
    """
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    run("build", "-o", "alone", "--no-cache")
    assert files_in("shared") == files_in("alone")


def test_a_file_that_cannot_be_read_is_not_taken_for_a_missing_one(run, small):
    Path("corrections.toml").unlink(missing_ok=True)
    run("check")
    Path("corrections.toml").mkdir()
    assert "it is a folder" in run("check", code=2).output


def test_a_picture_that_parts_two_repeats_changes_the_counterparts(run):
    ambush = "## Ambush\n\nSet up as on this map, and roll off.\n\n![Map]({}.png)\n\n## Hold\n\nIt stays.\n"
    for name in ("a1", "a2", "b"):
        Path(f"{name}.md").write_text(ambush.format(name))
        Image.new("RGB", (300, 200), "red").save(f"{name}.png")
    Path("rulekb.toml").write_text("".join(f'[[edition]]\nid = "{own}"\nsources = ["{own}*.md"]\n' for own in "ab"))
    run("show", "Ambush")
    Image.new("RGB", (300, 200), "blue").save("a2.png")
    paired, find = [], pipeline.find_counterparts
    with pytest.MonkeyPatch.context() as counting:
        counting.setattr(pipeline, "find_counterparts", lambda *given: paired.append(1) or find(*given))
        run("show", "Ambush")
    assert paired == [1]
