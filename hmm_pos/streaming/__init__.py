"""Tagging files of any size in constant memory. This is the engine of `hmm-pos tag`.

Start at `api.tag_files`. It lists the inputs, describes the work as a `job.Job`, and hands it to
`folder` for an output for each input, or to `files` for one output. There, a reader from `formats`
gives batches, `batches.BatchTagger` tags each one, and a writer turns the result into bytes.
`output` opens the destination, and sees to it that an existing file loses nothing. A folder's
`record` of earlier runs shows what is still to do.
"""
