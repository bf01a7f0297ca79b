"""spaCy's small tagger and parser over a file's paragraphs. It writes nothing.

The second argument is the batch size, or 0 for spaCy's own.
"""

import sys
from pathlib import Path

import spacy

pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
for _ in pipeline.pipe(
    Path(sys.argv[1]).read_text("utf-8").split("\n\n"), batch_size=int(sys.argv[2]) or None
):
    pass
