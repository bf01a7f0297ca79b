"""spaCy's small tagger and parser over a file's paragraphs. It writes nothing."""

import sys
from pathlib import Path

import spacy

pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
paragraphs = Path(sys.argv[1]).read_text("utf-8").split("\n\n")
for _ in pipeline.pipe(paragraphs, batch_size=64):  # a little faster than its default
    pass
