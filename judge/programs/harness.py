"""Put a problem's harness around a solution: its driver, or the starter of a Python solution."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from judge.display import listed
from judge.files.cache import Cache
from judge.model.job import Source
from judge.model.problem import Driver, Harness, Language
from judge.programs import java
from judge.programs.entry import Entries, has_main, is_test, named
from judge.programs.files import NotAProgramError

PYTHONS = ("python", "pypy")
_STARTER = "__start__.py"


def is_called(harness: Harness, language: Language) -> bool:
    """Whether a solution in this language is a function, and so does not start itself."""
    driver = harness.drivers.get(language.name)
    return bool(driver.main) if driver else bool(harness.function and language.name in PYTHONS)


def require_served(harness: Harness, language: Language) -> None:
    served = PYTHONS if harness.function else tuple(harness.drivers)
    if served and language.name not in served and not harness.allows_programs:
        names = listed(name for name in served if name != "pypy")
        raise NotAProgramError(f"this problem calls a function in {names}, not in {language.name}")


def called_sources(texts: Mapping[str, bytes], harness: Harness, language: Language) -> list[str]:
    """Without tests, and without the copies of the driver that students are apt to hand in."""
    driver = harness.drivers.get(language.name)
    supplied = driver.files if driver else {}
    own = [name for name in texts if os.path.basename(name) not in supplied and not is_test(name)]
    if language.name not in PYTHONS:
        # A Java class may keep a main method for trying it out.
        own = [n for n in own if not has_main(texts[n]) or named([n], ["solution"])] or own
    return own or list(texts)


def called_files(
    texts: Mapping[str, bytes], harness: Harness, language: Language, problem_id: str
) -> list[str]:
    """Those of the sources that could be the one with the function."""
    own = called_sources(texts, harness, language)
    if harness.function:
        own = [name for name in own if harness.function.encode() in texts[name]] or own
    fitting = named(own, ("solution", problem_id.lower())) or own
    return Entries({name: texts[name] for name in fitting}, language).unused()


def harnessed(source: Source, harness: Harness, cache: Cache) -> Source:
    language = source.language
    if driver := harness.drivers.get(language.name):
        source = _with_driver(source, driver, cache)
    if language.name in PYTHONS and (harness.function or harness.ignore_prompts):
        source = _with_starter(source, harness, cache)
    return source


def _with_starter(source: Source, harness: Harness, cache: Cache) -> Source:
    folder, script = os.path.split(source.main)
    call = f"\n\nstart({script!r}, {harness.function!r}, {harness.ignore_prompts})\n"
    text = Path(__file__).with_name("starter.py").read_bytes() + call.encode()
    main = os.path.join(folder, _STARTER)
    files = source.files | {main: cache.store([text])}
    return replace(source, files=files, main=main, harnessed=source.own_files)


def _with_driver(source: Source, driver: Driver, cache: Cache) -> Source:
    folder = os.path.dirname(source.main)
    supplied = {os.path.join(folder, name): cache.text(path) for name, path in driver.files.items()}
    called = os.path.join(folder, _name_to_call(source, driver)) if driver.main else source.main
    if called != source.main and called in source.files:
        cause = f"{source.main} is to be {called} for the driver, but that name is taken"
        raise NotAProgramError(f"{cause}; rename {called}")
    own = {called: source.main}
    own |= {name: name for name in source.files if name != source.main and name not in supplied}
    suffixes = (*source.language.extensions, ".py")
    sources = [name for name, original in own.items() if original in source.sources]
    sources += [name for name in supplied if name.endswith(suffixes) and name not in sources]
    main = os.path.join(folder, driver.main) if driver.main else called
    files = {name: source.files[original] for name, original in own.items()} | supplied
    main_class = source.main_class
    if driver.main and source.language.name == "java":
        text = Path(files[main].path).read_text(errors="replace")
        main_class = java.classes_in(text, Path(main).stem).main or Path(main).stem
    return Source(source.language, files, main, tuple(sources), main_class, source.is_folder, own)


def _name_to_call(source: Source, driver: Driver) -> str:
    name = os.path.basename(source.main)
    if source.language.name in PYTHONS:
        return "solution.py"
    if source.language.name == "java":
        text = Path(source.files[source.main].path).read_text(errors="replace")
        name = f"{public}.java" if (public := java.classes_in(text).public) else name
    return f"Solution{Path(name).suffix}" if name in driver.files else name
