"""spaCy's small tagger and parser over a file's paragraphs. It writes nothing."""

import sys
from pathlib import Path

import spacy

pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
for _ in pipeline.pipe(Path(sys.argv[1]).read_text("utf-8").split("\n\n"), batch_size=64):
    pass
