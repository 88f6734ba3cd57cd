"""The key of a journal's entry: a digest of everything that the result depends on.

The encoding is frozen, since saved journals must go on matching. It is spelled out here so that
the model is free to change. Something new that bears on a verdict is added only where it is in use,
which leaves every other job its key.
"""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from judge.model.case import Group
from judge.model.checking import Comparison, Referee
from judge.model.job import Blob, Job, ReadyCase, Refusal, Source, Submission, Suite, Tool
from judge.model.language import Language
from judge.model.limits import Limits
from judge.programs.harness import STARTER

_LANGUAGE_DEFAULTS = (
    *(("name", ""), ("extensions", ()), ("run", ()), ("build", ()), ("env", None)),
    *(("time_factor", 1.0), ("shebang", ""), ("headers", ()), ("rename", ""), ("runtime_mib", 0)),
    *(("probe", ()), ("probe_pattern", "^(/.*)$"), ("reads", ()), ("install", "")),
    *(("exception_pattern", ""), ("out_of_memory_pattern", ""), ("self_test", "")),
)

Fields = dict[str, Any]


def job_keys(jobs: Sequence[Job], *, is_confined: bool) -> list[str]:
    encoder = _Encoder()
    suites = {id(job.suite): job.suite for job in jobs}
    digests = {identity: _digest(encoder.suite(suite)) for identity, suite in suites.items()}
    return [
        _digest(
            digests[id(job.suite)], encoder.submission(job.submission) | _later(job), is_confined
        )
        for job in jobs
    ]


def _later(job: Job) -> Fields:
    """What came after the first release, where it is in use."""
    suite, source = job.suite, job.submission.source
    has_data = isinstance(source, Source) and len(source.files) > len(source.sources)
    first_kind = "interactive" if suite.interactor else "batch"
    fields = {
        "kind": suite.kind != first_kind and suite.kind,
        "passes": suite.passes > 1 and suite.passes,
        "places_submission": suite.places_submission and has_data,
        "capped": [
            group.name for group in suite.groups if group.is_capped and _may_exceed(group, suite)
        ],
        "limits_all_output": suite.limits_all_output,
        "tests": suite.tests and (_files(suite.tests.source.files), suite.tests.args),
        "debug": [language.build for language in job.languages if language.is_debugging],
    }
    return {name: value for name, value in fields.items() if value}


def _may_exceed(group: Group, suite: Suite) -> bool:
    worths = (case.settings.points or 0 for case in suite.cases if case.name in group.cases)
    return max(worths, default=0) > group.points


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()


def _fields(value: object, names: str, **encoded: object) -> Fields:
    """The named attributes, in this order. Those in `encoded` are taken from there."""
    return {
        name: encoded[name] if name in encoded else getattr(value, name) for name in names.split()
    }


class _Encoder:
    def __init__(self) -> None:
        lines = Path(__file__).with_name("languages-1.0.0.jsonl").read_bytes().splitlines()
        self._starter = Path(__file__).with_name("starter-1.1.0.txt").read_bytes()
        self._built_in = {keys["name"]: keys for keys in map(msgspec.json.decode, lines)}

    def suite(self, suite: Suite) -> Fields:
        is_per_case = any(case.settings.comparison for case in suite.cases)
        group = "name points cases scoring requires bounds ends_at_failure"
        return _fields(
            suite,
            "problem cases points files comparison groups tool_limits checkers interactor partial",
            cases=[_case(case) for case in suite.cases],
            files=_fields(suite.files, "input output"),
            comparison=_comparison(suite.comparison, is_per_case=is_per_case),
            groups=[_fields(member, group) for member in suite.groups],
            tool_limits=_limits(suite.tool_limits),
            checkers=[self._referee(referee) for referee in suite.checkers],
            interactor=suite.interactor and self._referee(suite.interactor),
        )

    def submission(self, submission: Submission) -> Fields:
        rule = "cases permitted required message score"
        rules = [_fields(claim, rule) for claim in submission.expectation.rules]
        return _fields(
            submission,
            "name source limits expectation all_cases skip_missing thorough",
            source=self._source(submission.source),
            limits=_limits(submission.limits),
            expectation=_fields(
                submission.expectation, "verdicts score partial rules", rules=rules
            ),
        )

    def _referee(self, referee: Referee[Tool]) -> Fields:
        source = self._source(referee.program.source)
        program = _fields(referee.program, "name source args", source=source)
        return _fields(referee, "protocol program scale", program=program)

    def _source(self, source: Source | Refusal) -> Fields:
        if isinstance(source, Refusal):
            return _fields(source, "type verdict reason", type="Refusal")
        return _fields(
            source,
            "type language files main sources main_class is_folder",
            type="Source",
            language=self._language(source.language),
            files=_files(source.files) | self._first_starter(source),
        )

    def _first_starter(self, source: Source) -> Fields:
        """The judge's own file counts with the text that it had in 1.1.0, and with its call."""
        if not source.harnessed or not source.main.endswith(STARTER):
            return {}
        text = Path(source.files[source.main].path).read_bytes()
        call = text[text.rindex(b"\n\nstart(") :]
        return {source.main: hashlib.sha256(self._starter + call).hexdigest().encode()}

    def _language(self, language: Language) -> Fields:
        """Only what the user stated counts, so a new default command outdates no journal."""
        base = self._built_in.get(language.name) or dict(_LANGUAGE_DEFAULTS, name=language.name)
        fields = base | language.stated
        fields["env"] = _sorted((base["env"] or {}) | language.stated.get("env", {}))
        if language.standard:
            old, new = "-std=gnu++20", f"-std={language.standard}"
            fields["build"] = [new if word == old else word for word in fields["build"]]
        return fields


def _case(case: ReadyCase) -> Fields:
    stated = case.settings
    settings = _fields(
        stated,
        "points args comparison checker_args validator_args",
        comparison=stated.comparison and _comparison(stated.comparison, is_per_case=True),
        validator_args=_sorted(stated.validator_args),
    )
    others = [blob.digest for blob in case.other_answers]
    return ({"other_answers": others} if others else {}) | {
        "name": case.name,
        "input": case.input.digest.encode(),
        "answer": case.answer.digest.encode(),
        "settings": {name: value for name, value in settings.items() if value or value == 0},
        "files": _files(case.files),
    }


def _comparison(comparison: Comparison, *, is_per_case: bool) -> Fields:
    tolerance = comparison.tolerance
    is_decimal = tolerance and tolerance.arithmetic == "decimal"
    later = {"unit": comparison.unit} if comparison.unit else {}
    return later | _fields(
        comparison,
        "kind ignore_case tolerance tolerances space_sensitive",
        kind="float" if is_decimal else "icpc" if is_per_case else comparison.kind,
        tolerance=tolerance.absolute if tolerance and is_decimal else 0.0,
        tolerances=None if is_decimal else tolerance and (tolerance.absolute, tolerance.relative),
    )


def _limits(limits: Limits) -> Fields:
    return _fields(limits, "time_s memory_bytes output_bytes")


def _files(files: Mapping[str, Blob]) -> Fields:
    return _sorted({name: blob.digest.encode() for name, blob in files.items()})


def _sorted(mapping: Mapping[str, object]) -> Fields:
    return dict(sorted(mapping.items()))
