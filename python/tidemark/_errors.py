from ._answer import Result


class TidemarkError(Exception):
    """What the program said went wrong. `result` is what it could still answer, if anything."""

    def __init__(self, message: str, hint: str = "", result: Result | None = None) -> None:
        # All go to the base class, so that the error can be pickled on its way out of a worker.
        super().__init__(message, hint, result)
        self.message = message
        self.hint = hint
        self.result = result

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class ChecksFailed(TidemarkError):
    """Exit 1, raised only by `raise_for_status`."""

    exit_code = 1


class UsageError(TidemarkError):
    """Exit 2: the call or the suite is wrong, and nothing was saved."""

    exit_code = 2


class EvaluationError(TidemarkError):
    """Exit 3: something could not be evaluated or stored."""

    exit_code = 3
