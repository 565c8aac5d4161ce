"""Examine a submission in a process of its own, in either language."""

import json
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from blackjack.plumbing.crashes import printable
from blackjack.testing.contracts import CONTRACTS, contract_named
from blackjack.testing.drivers.driver import CannotRunError, Origin
from blackjack.testing.drivers.java import java_driver
from blackjack.testing.drivers.remote import RemoteDriver
from blackjack.testing.drivers.worker import python_command
from blackjack.testing.judging.examination import Examination, Findings, not_examined
from blackjack.testing.judging.verdicts import Candidate
from blackjack.testing.public_files import NOT_RUN, PublicFiles
from blackjack.testing.submissions.finding import Submission
from blackjack.testing.terms import Terms


@dataclass(frozen=True, kw_only=True)
class Examined:
    course: str
    findings: Findings
    origin: Origin | None = None
    """None if the engine could not be loaded."""
    diffs: dict[str, str]
    """For each public file, how the engine's output departs from it. Empty if it does not."""
    remarks: dict[str, str] = field(default_factory=dict)


def examine(
    submission: Submission, terms: Terms, course: str | None, files: dict[str, PublicFiles]
) -> Examined:
    """With no `course`, the engine's methods say which. `files` has the public ones by course."""
    terms = replace(terms, is_java=submission.is_java)
    try:
        driver = _start(submission, course)
    except CannotRunError as error:
        contract = contract_named(course or _likely_course(submission, files))
        name = printable(submission.class_name or Path(submission.source).name)
        findings = not_examined(name, contract, terms, error)
        names = files[contract.course].texts if contract.course in files else {}
        diffs = dict.fromkeys(names, NOT_RUN)
        return Examined(course=contract.course, findings=_noted(findings, submission), diffs=diffs)
    with closing(driver):
        contract = contract_named(course or driver.origin.course)
        public = files.get(contract.course)
        # The files come first, so that an engine that is too slow for the rest keeps their marks.
        diffs = {name: _afresh(driver, public, name) for name in public.texts} if public else {}
        driver.restart()
        findings = Examination(Candidate(driver, contract, terms)).run()
    return Examined(
        course=contract.course,
        findings=_noted(findings, submission),
        origin=driver.origin,
        diffs=diffs,
        remarks=driver.remarks,
    )


def _start(submission: Submission, course: str | None) -> RemoteDriver:
    folder = submission.folder
    if submission.is_java and contract_named(course or "umd").course != "umd":
        raise CannotRunError("importable", "it is Java, and the five-card game is set in Python")
    if submission.is_java:
        return java_driver(folder, folder / submission.source, submission.scratch)
    arguments = (submission.source, submission.class_name or "", submission.shown_source)
    command = python_command("blackjack.testing.drivers.python_worker", *arguments)
    return RemoteDriver(command, folder, lambda details: Origin(**json.loads(details)))


def _likely_course(submission: Submission, files: dict[str, PublicFiles]) -> str:
    """Of an engine that does not load, going by its text."""
    file = submission.folder / submission.source
    text = file.read_bytes() if file.is_file() else b""
    courses = list(files or CONTRACTS)
    return max(courses, key=lambda each: sum(m.encode() in text for m in CONTRACTS[each].methods))


def _afresh(driver: RemoteDriver, files: PublicFiles, name: str) -> str:
    """A file that differs gets a second try, in case one before it had left something behind."""
    try:
        diff = files.differences(driver, name)
        if diff and driver.scripts_since_start > 1:
            driver.restart()
            return files.differences(driver, name)
    except CannotRunError as error:
        return str(error)
    return diff


def _noted(findings: Findings, submission: Submission) -> Findings:
    notes = (*map(printable, submission.notes), *findings.report.notes)
    return replace(findings, report=replace(findings.report, notes=notes))
