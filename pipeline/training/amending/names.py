"""Name tags for one language: more outputs of the tagger, over the layers that it has already."""

from collections.abc import Sequence
from pathlib import Path

import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional

from framekb.ontology.annotation import Sentence
from framekb.pipeline.parser import Parser, folder
from framekb.pipeline.parser.text import split_words
from framekb.pipeline.training.builder import TAGS, Builder, stored_layers
from framekb.pipeline.training.graphs import WRITERS
from framekb.pipeline.training.network import Network
from framekb.pipeline.training.tuning.lessons import name_numbers

STEPS = 50
PULL = 30.0
"""How strongly the weights are held to those that they start from, against a word's loss of 1."""

_SENTENCES_A_BATCH = 2000


class NameTagger:
    """The tagger's last layer, to which tag sets are added. The old outputs are not touched."""

    def __init__(self, network: Network, model: Path) -> None:
        self._network, self.labels = network, network.labels
        self._rounded = stored_layers(model / folder.GRAPHS["words"])
        self._weights = network.state_dict()

    def learn(self, lang: str, sentences: Sequence[Sentence], parser: Parser) -> None:
        """Give `lang` tags of its own, by logistic regression from those that it has now."""
        tags, old = self.labels.tags, self.labels.name_tags(lang)
        features, goals = self._examples(sentences, tags[old], parser)
        sets = [name for name, values in tags.items() for _ in values]
        is_old = torch.tensor([name == old for name in sets])
        weight, bias = self._weights[f"{TAGS}.weight"], self._weights[f"{TAGS}.bias"]
        new_weight, new_bias = _fit(features, goals, weight[is_old], bias[is_old])

        own = folder.own_names(lang)
        kept = torch.tensor([name != own for name in sets])
        self._weights[f"{TAGS}.weight"] = torch.cat([weight[kept], new_weight])
        self._weights[f"{TAGS}.bias"] = torch.cat([bias[kept], new_bias])
        others = {name: values for name, values in tags.items() if name != own}
        self.labels = replace(self.labels, tags=others | {own: tags[old]})

    def graph(self) -> bytes:
        builder = Builder(self._weights, {}, self._rounded)
        return builder.finish("words", **WRITERS["words"](builder, self._network))

    @torch.no_grad()
    def _examples(
        self, sentences: Sequence[Sentence], values: list[str], parser: Parser
    ) -> tuple[Tensor, Tensor]:
        """What the last layer is fed at each word, and the word's tag."""
        features, goals = [], []
        for first in range(0, len(sentences), _SENTENCES_A_BATCH):
            batch = sentences[first : first + _SENTENCES_A_BATCH]
            split = [split_words(sentence.text) for sentence in batch]
            for means in parser.vectors([words for words, _ in split]):
                words = self._network.word_norm(torch.from_numpy(means))
                features.append(self._network.tagger[:-1](words))
            for sentence, (_, spans) in zip(batch, split, strict=True):
                goals += name_numbers(sentence.names, spans, values)
        return torch.cat(features), torch.tensor(goals)


def _fit(features: Tensor, goals: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    start = functional.linear(features, weight, bias)
    changes = [torch.zeros_like(part, requires_grad=True) for part in (weight, bias)]
    optimiser = torch.optim.LBFGS(changes, max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = start + functional.linear(features, *changes)
        total = functional.cross_entropy(logits, goals, reduction="sum")
        total = total + PULL * changes[0].square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weight + changes[0].detach(), bias + changes[1].detach()
