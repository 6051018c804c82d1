"""From a model file to a model that can run. An older file's tables are estimated again."""

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import UnknownMethodError
from hmm_pos.options import Options
from hmm_pos.storage.container import ModelFileError
from hmm_pos.storage.model_file import LAZY_SETS, Model, decode, reported_as_damage, unpack_counts


def opened(content: bytes | Array, name: str, current_only: bool = False) -> tuple[Model, Options]:
    """The model in a file's content. With `current_only`, an older file is refused."""
    model = decode(content, name)
    with reported_as_damage(name):
        try:
            options = Options.resolve(model.options)
        except UnknownMethodError as error:
            raise ModelFileError(
                f"{name} needs a method that is not defined here ({error}); "
                "import the class that defines it, and then load the model"
            ) from None
        if model.tables is not None and model.lazy_sets.keys() == LAZY_SETS.keys():
            return model, options
        if current_only:
            raise ModelFileError(f"{name} was saved by an older hmm_pos")
        from hmm_pos.pipeline.train.build import with_missing_tables

        return with_missing_tables(model, unpack_counts(model.counts, name), options), options
