"""The parser's network: an encoder pass for a sentence, and a small role pass for each target.

`graphs.py` states the same computation for ONNX Runtime, and a test holds the two together.
Batches are padded; a mask is true where a piece or a word is real.
"""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from framekb.pipeline.parser.folder import Architecture, Labels
from framekb.pipeline.parser.lexicon import Kind

# The weights were trained with these values.
CASE_WEIGHT = 0.1
ARC_WEIGHT = 0.25
ARC_DISTANCE_WEIGHT = 5.0
MATCH_WEIGHT = 10.0
ABSENCE_BONUS = 6.0
NEAR, FAR = 16, 32
"""The distances in words beyond which all look alike: to another word, and to the target."""
ARC_WIDTH = 128

PIECE_TABLE = "encoder.embeddings.word_embeddings.weight"
PLACE_TABLE = "encoder.embeddings.position_embeddings.weight"
TYPE_TABLE = "encoder.embeddings.token_type_embeddings.weight"

_DROPOUT = 0.1
_IMPOSSIBLE = -1e4
_FIRST_BONUSES = (0.0, 0.5, 0.5, 0.7)
"""By `Kind`."""


class RoleScores(NamedTuple):
    """The span from word i to word j scores `start[i] + end[j]`, against `absent`."""

    start: Tensor
    """[target, role, word]"""
    end: Tensor
    absent: Tensor
    """[target, role]"""
    in_target: Tensor
    """[target, word]: the logit that the word is part of the target."""


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _offsets(mask: Tensor, limit: int) -> Tensor:
    """[i, j]: how far word j is after word i, as a row of a table of 2 * limit + 1."""
    places = torch.arange(mask.shape[1], device=mask.device)
    return limit + (places - places.unsqueeze(1)).clamp(-limit, limit)


def _penalty(mask: Tensor) -> Tensor:
    return torch.where(mask, 0.0, _IMPOSSIBLE)


def _attend(qkv: Tensor, heads: int, bias: Tensor) -> Tensor:
    query, key, value = torch.unflatten(qkv, -1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    attended = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
    return attended.transpose(1, 2).flatten(2)


class _Output(nn.Module):
    """The end of each half of a BERT layer: project, add the residual, normalise."""

    def __init__(self, inputs: int, sizes: Architecture) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, sizes.width)
        self.dropout = nn.Dropout(_DROPOUT)
        self.LayerNorm = nn.LayerNorm(sizes.width, sizes.epsilon)

    def forward(self, x: Tensor, residual: Tensor) -> Tensor:
        return cast(Tensor, self.LayerNorm(residual + self.dropout(self.dense(x))))


class _EncoderLayer(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width, self.heads = sizes.width, sizes.heads
        projections = {name: nn.Linear(width, width) for name in ("query", "key", "value")}
        self.attention = nn.ModuleDict(
            {"self": nn.ModuleDict(projections), "output": _Output(width, sizes)}
        )
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, sizes.feed_width)})
        self.output = _Output(sizes.feed_width, sizes)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        qkv = torch.cat([project(x) for project in self.attention["self"].children()], -1)
        x = self.attention["output"](_attend(qkv, self.heads, bias), x)
        return cast(Tensor, self.output(functional.gelu(self.intermediate["dense"](x)), x))


class Encoder(nn.Module):
    """BERT, with the parameter names that Hugging Face's checkpoints have."""

    def __init__(self, sizes: Architecture, pieces: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleDict(
            {
                "word_embeddings": nn.Embedding(pieces, sizes.width).requires_grad_(False),
                "position_embeddings": nn.Embedding(sizes.positions, sizes.width),
                "token_type_embeddings": nn.Embedding(2, sizes.width),
                "LayerNorm": nn.LayerNorm(sizes.width, sizes.epsilon),
                "dropout": nn.Dropout(_DROPOUT),
            }
        )
        layers = nn.ModuleList(_EncoderLayer(sizes) for _ in range(sizes.layers))
        self.encoder = nn.ModuleDict({"layer": layers})

    def embed(self, pieces: Tensor, extra: Tensor) -> Tensor:
        parts = self.embeddings
        places = torch.arange(pieces.shape[1], device=pieces.device)
        x = parts["word_embeddings"](pieces) + extra + parts["position_embeddings"](places)
        x = x + parts["token_type_embeddings"](torch.zeros_like(places))
        return cast(Tensor, parts["dropout"](parts["LayerNorm"](x)))

    def forward(self, x: Tensor, mask: Tensor, first: int = 0, end: int | None = None) -> Tensor:
        """Take the pieces' states from before layer `first` to before layer `end`."""
        for layer in list(self.encoder["layer"].children())[first:end]:
            x = layer(x, _penalty(mask)[:, None, None])
        return x


class _RoleLayer(nn.Module):
    """A transformer layer that normalises first, and learns how much distance matters."""

    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        width, self.heads = sizes.role_width, sizes.role_heads
        self.attention_norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.distance = nn.Embedding(2 * NEAR + 1, self.heads)
        self.mix = nn.Linear(width, width)
        self.feed_norm = nn.LayerNorm(width)
        self.feed = _perceptron(width, 2 * width, width)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        bias = self.distance(_offsets(mask, NEAR)).movedim(-1, 0) + _penalty(mask)[:, None, None]
        x = x + self.dropout(self.mix(_attend(self.qkv(self.attention_norm(x)), self.heads, bias)))
        return cast(Tensor, x + self.dropout(self.feed(self.feed_norm(x))))


def role_names(roles: list[list[str]]) -> dict[str, int]:
    """Each name's row of `role_name`."""
    return {name: row for row, name in enumerate(sorted(set().union(*roles)), start=1)}


def role_rows(roles: list[list[str]]) -> tuple[Tensor, Tensor]:
    """[frame, role]: the rows of `role_name` and of `role_own`. Row 0 of each is padding."""
    names = role_names(roles)
    by_name = torch.zeros(len(roles), max(map(len, roles)), dtype=torch.long)
    own, taken = torch.zeros_like(by_name), 1
    for frame, elements in enumerate(roles):
        by_name[frame, : len(elements)] = torch.tensor([names[name] for name in elements])
        own[frame, : len(elements)] = torch.arange(taken, taken + len(elements))
        taken += len(elements)
    return by_name, own


class Network(nn.Module):
    name_rows: Tensor
    own_rows: Tensor

    def __init__(self, sizes: Architecture, labels: Labels, pieces: int) -> None:
        super().__init__()
        self.sizes, self.labels = sizes, labels
        width, narrow, frames = sizes.width, sizes.role_width, len(labels.frames)

        self.encoder = Encoder(sizes, pieces)
        self.casing = nn.Embedding(4, width)
        self.word_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(_DROPOUT)

        self.tagger = _perceptron(width, width, sum(map(len, labels.tags.values())))
        self.as_dependent = _perceptron(width, 2 * ARC_WIDTH, 2 * ARC_WIDTH)
        self.as_head = _perceptron(width, 2 * ARC_WIDTH, 2 * ARC_WIDTH)
        self.arc_distance = nn.Embedding(2 * NEAR + 1, 1)
        self.relation = nn.Linear(ARC_WIDTH, len(labels.relations))

        self.match_kind = nn.Embedding(len(Kind), width)
        self.is_target = _perceptron(width, narrow, 1)
        self.frame = nn.Sequential(
            nn.Linear(width, width),
            nn.GELU(),
            nn.LayerNorm(width),
            nn.Dropout(_DROPOUT),
            nn.Linear(width, frames),
        )
        self.match_bonus = nn.Parameter(torch.zeros(Kind.ADJACENT + 1))

        for name, rows in zip(("name_rows", "own_rows"), role_rows(labels.roles), strict=True):
            self.register_buffer(name, rows, persistent=False)
        # Frames share what a role's name means, and each adds its own use of it.
        self.role_name = nn.Embedding(int(self.name_rows.max()) + 1, narrow)
        self.role_own = nn.Embedding(int(self.own_rows.max()) + 1, narrow)
        self.from_word = nn.Linear(width, narrow)
        self.from_target = nn.Linear(width, narrow)
        self.from_frame = nn.Embedding(frames, narrow)
        self.from_offset = nn.Embedding(2 * FAR + 1, narrow)
        self.role_layers = nn.ModuleList(_RoleLayer(sizes) for _ in range(sizes.role_layers))
        self.role_norm = nn.LayerNorm(narrow)
        self.edges = nn.Linear(narrow, 2 * narrow)
        self.absent = nn.Linear(narrow, narrow)
        self.any_role = nn.Linear(narrow, 3)

    def initialise(self) -> None:
        """Scale the new tables so that they do not drown a pretrained encoder's vectors."""
        deviations = {
            self.casing: 0.0,
            self.arc_distance: 0.0,
            self.match_kind: 0.02,
            self.from_frame: 0.1,
            self.from_offset: 0.3,
            self.role_name: 0.3,
            self.role_own: 0.05,
        }
        for table, deviation in deviations.items():
            nn.init.normal_(table.weight, std=deviation)
        self.match_bonus.data.copy_(torch.tensor(_FIRST_BONUSES))

    def words(self, pieces: Tensor, cases: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """[sentence, word, width], from `lengths`, which counts each word's pieces."""
        return self.pool(self.encoder(self.embed(pieces, cases), mask), lengths)

    def embed(self, pieces: Tensor, cases: Tensor) -> Tensor:
        return self.encoder.embed(pieces, CASE_WEIGHT * self.casing(cases))

    def pool(self, states: Tensor, lengths: Tensor) -> Tensor:
        ends = 1 + lengths.cumsum(1).unsqueeze(-1)
        places = torch.arange(states.shape[1], device=states.device)
        owned = (places >= ends - lengths.unsqueeze(-1)) & (places < ends)
        means = (owned / lengths.clamp(min=1).unsqueeze(-1)).to(states.dtype) @ states
        return cast(Tensor, self.dropout(self.word_norm(means)))

    def syntax(
        self, words: Tensor, mask: Tensor, heads: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits of each word's head, itself for the root, and of its relation to `heads`."""
        arc_from, label_from = self.as_dependent(words).split(ARC_WIDTH, -1)
        arc_to, label_to = self.as_head(words).split(ARC_WIDTH, -1)
        nearness = self.arc_distance(_offsets(mask, NEAR)).squeeze(-1)
        arcs = ARC_WEIGHT * arc_from @ arc_to.mT + ARC_DISTANCE_WEIGHT * nearness
        arcs = arcs + _penalty(mask).unsqueeze(1)
        chosen = arcs.argmax(-1) if heads is None else heads
        of_heads = label_to.take_along_dim(chosen.unsqueeze(-1), 1)
        return arcs, self.relation(functional.gelu(label_from + of_heads))

    def targets(self, words: Tensor, best_kinds: Tensor) -> Tensor:
        """The logit that a target starts at each word, given its best match in the lexicon."""
        return cast(Tensor, self.is_target(words + self.match_kind(best_kinds)).squeeze(-1))

    def frames(self, anchors: Tensor, kinds: Tensor) -> Tensor:
        """[target, frame]: logits, from each target's first word and its matches by frame."""
        bonus = self.match_bonus[kinds] * (kinds != Kind.NONE)
        return cast(Tensor, self.frame(anchors) + MATCH_WEIGHT * bonus)

    def roles(
        self, words: Tensor, mask: Tensor, sentences: Tensor, anchors: Tensor, frames: Tensor
    ) -> RoleScores:
        """Score the roles of targets, each given as its sentence, first word and frame."""
        mask = mask[sentences]
        target = self.from_target(words[sentences, anchors]) + self.from_frame(frames)
        x = self.from_word(words)[sentences] + target.unsqueeze(1)
        x = x + self.from_offset(_offsets(mask, FAR)[anchors])
        for layer in self.role_layers:
            x = layer(x, mask)
        x = self.role_norm(x)

        queries = self.role_name(self.name_rows[frames]) + self.role_own(self.own_rows[frames])
        queries = queries * role_scale(self.sizes)
        starts, ends = self.edges(x).chunk(2, -1)
        any_start, any_end, in_target = (self.any_role(x) + _penalty(mask)[..., None]).unbind(-1)
        absence = self.absent(x.take_along_dim(anchors.view(-1, 1, 1), 1))
        return RoleScores(
            start=queries @ starts.mT + any_start.unsqueeze(1),
            end=queries @ ends.mT + any_end.unsqueeze(1),
            absent=(queries @ absence.mT).squeeze(-1) + ABSENCE_BONUS,
            in_target=in_target,
        )


def role_scale(sizes: Architecture) -> float:
    return float(2 * sizes.role_width**-0.5)
