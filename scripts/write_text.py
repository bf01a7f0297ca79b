"""Text for the teacher to label: a small language model goes on from passages of the given files.

python scripts/write_text.py FILE... > text.txt
"""

import re
from pathlib import Path
from typing import Annotated

import torch
import typer
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel

_PROMPT_PIECES, _WRITTEN_PIECES = 16, 144
_CHOICES = 100  # the likeliest pieces; the rest would bring more nonsense than variety
_UNPROMPTED = 0.25  # these passages start a new document, and most of them read like news
_LONGEST_FILE = 8000  # pieces that count, so that long files do not decide the genres
_STOP = re.compile(r"""[a-z)]{3}[.?!]["”]?(?=\s+["“A-Z])|\n""")


def main(
    files: list[Path],
    passages: int = 64_000,
    writer: Annotated[str, typer.Option(help="A hub name or a folder.")] = "distilbert/distilgpt2",
    device: str = "cpu",
    at_once: int = 256,
) -> None:
    torch.manual_seed(1)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every length
    tokeniser = AutoTokenizer.from_pretrained(writer)
    model = AutoModelForCausalLM.from_pretrained(writer, dtype=torch.bfloat16).to(device)
    texts = [" ".join(file.read_text("utf-8-sig").split()) for file in files]
    encoded = tokeniser(texts, truncation=True, max_length=_LONGEST_FILE)["input_ids"]
    windows = torch.tensor([piece for ids in encoded for piece in ids]).unfold(0, _PROMPT_PIECES, 1)
    for done in range(0, passages, at_once):
        prompts = windows[torch.randint(len(windows), [min(at_once, passages - done)])]
        prompts[: int(len(prompts) * _UNPROMPTED), -1] = tokeniser.eos_token_id
        for passage in tokeniser.batch_decode(_go_on(model, prompts.to(device)).tolist()):
            for document in passage.split(tokeniser.eos_token):
                print(_whole_sentences(document), end="\n\n")


@torch.no_grad()
def _go_on(model: PreTrainedModel, prompts: Tensor) -> Tensor:
    written, cache = [prompts], None
    for _ in range(_WRITTEN_PIECES):
        step = model(written[-1], cache, logits_to_keep=1)
        logits, pieces = step.logits[:, -1].topk(_CHOICES)
        written.append(pieces.gather(1, logits.float().softmax(-1).multinomial(1)))
        cache = step[1]
    return torch.cat(written[1:], dim=1)


def _whole_sentences(passage: str) -> str:
    """A passage begins and ends in the middle of a sentence."""
    stops = [stop.end() for stop in _STOP.finditer(passage)]
    return passage[stops[0] : stops[-1]].strip() if stops else ""


if __name__ == "__main__":
    typer.run(main)
