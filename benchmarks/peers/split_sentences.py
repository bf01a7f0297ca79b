"""python split_sentences.py PEER < texts.json

Prints where each text's sentences start, and its tokens if the peer has any, as JSON.
"""

import json
import sys


def by_spacy(pipeline):
    def split(text):
        # Its parser does not know that a blank line ends a sentence, so it is given paragraphs.
        starts, tokens, offset = [], [], 0
        for paragraph in pipeline.pipe(text.split("\n\n")):
            starts += [offset + sentence.start_char for sentence in paragraph.sents]
            words = (token for token in paragraph if not token.is_space)
            tokens += [(offset + word.idx, offset + word.idx + len(word)) for word in words]
            offset += len(paragraph.text) + 2
        return starts, tokens

    return split


def spacy_parser():
    import spacy

    unused = ["ner", "lemmatizer", "attribute_ruler", "tagger"]
    return by_spacy(spacy.load("en_core_web_sm", exclude=unused))


def spacy_rules():
    import spacy

    english = spacy.blank("en")
    english.add_pipe("sentencizer")
    return by_spacy(english)


def bling_fire():
    import blingfire

    return lambda text: (
        [int(start) for start, _ in blingfire.text_to_sentences_and_offsets(text)[1]],
        [(int(start), int(end)) for start, end in blingfire.text_to_words_with_offsets(text)[1]],
    )


def sentencex():
    from sentencex import get_sentence_boundaries

    return lambda text: ([each["start_index"] for each in get_sentence_boundaries("en", text)], [])


def nupunkt():
    from nupunkt import sent_spans

    return lambda text: ([start for start, _ in sent_spans(text)], [])


peers = (spacy_parser, spacy_rules, bling_fire, sentencex, nupunkt)
split = {peer.__name__: peer for peer in peers}[sys.argv[1]]()
json.dump([split(text) for text in json.load(sys.stdin)], sys.stdout)
