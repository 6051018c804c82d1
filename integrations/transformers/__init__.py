"""A pretrained encoder as a teacher for `hmm_pos.train`. It needs the `teacher` extra."""

from hmm_pos._util.arguments import require_package

for _package in "torch", "transformers":
    require_package(_package, "A teacher", extra="teacher")

from .teacher import EncoderTeacher, fine_tune  # noqa: E402

__all__ = ["EncoderTeacher", "fine_tune"]
