"""Runs the tidemark program, and returns its answers as typed objects.

Each function takes the flags of its command as keywords: `memory_limit="2GB"` is `--memory-limit 2GB`.
"""

from ._answer import Result
from ._commands import analyze, compare, history, profile, record, verify
from ._errors import ChecksFailed, EvaluationError, TidemarkError, UsageError
from ._results import (
    Analysis,
    Check,
    ColumnProfile,
    Comparison,
    Difference,
    History,
    Incident,
    Measurement,
    Point,
    Profile,
    Recorded,
    Status,
    Verification,
)

__all__ = [
    "Analysis",
    "Check",
    "ChecksFailed",
    "ColumnProfile",
    "Comparison",
    "Difference",
    "EvaluationError",
    "History",
    "Incident",
    "Measurement",
    "Point",
    "Profile",
    "Recorded",
    "Result",
    "Status",
    "TidemarkError",
    "UsageError",
    "Verification",
    "analyze",
    "compare",
    "history",
    "profile",
    "record",
    "verify",
]
