"""Every reader and writer. docs/files.md describes the formats.

A file comes in; tagged sentences or batches of text to tag go out, and writers turn tagged batches
into bytes. Start at `core.base` for what they exchange, and at `detect` for who reads which file.
"""


class FormatError(ValueError):
    """A file that cannot be read as asked. The message has the file, the line and the fix."""

    def __init__(self, file: str, line: int | None, problem: str) -> None:
        super().__init__(file, line, problem)
        self.file, self.line, self.problem = file, line, problem

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.problem}"
