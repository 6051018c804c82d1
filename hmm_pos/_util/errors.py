"""The error for a file or a treebank that cannot be read."""


class FormatError(ValueError):
    """A file that cannot be read as asked. The message has the file, the line and the fix.

    Attributes:
        file: The name of the file or treebank.
        line: The line's number, from 1, or None.
        problem: What is wrong, and how to fix it.
    """

    def __init__(self, file: str, line: int | None, problem: str) -> None:
        super().__init__(file, line, problem)
        self.file, self.line, self.problem = file, line, problem

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.problem}"
