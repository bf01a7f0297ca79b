"""spaCy's transformer, tagger and parser over whole files. It writes nothing."""

import sys
from pathlib import Path

import spacy

pipeline = spacy.load("en_core_web_trf", exclude=["ner", "lemmatizer", "attribute_ruler"])
for _ in pipeline.pipe(Path(path).read_text("utf-8") for path in sys.argv[1:]):
    pass
