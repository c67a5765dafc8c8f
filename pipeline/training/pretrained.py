"""Reading a BERT or XLM-R encoder of the Hugging Face hub, or a folder that holds one."""

from hashlib import file_digest
from pathlib import Path
from typing import Literal

import msgspec
from huggingface_hub import hf_hub_download
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from torch import Tensor

from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser.folder import Architecture, Vocabulary
from framekb.pipeline.parser.pieces import END, START, UNKNOWN, WORD_START
from framekb.pipeline.parser.text import is_foreign
from framekb.pipeline.training.network import PIECE_TABLE, PLACE_TABLE, TYPE_TABLE

_FILES = "config.json", "tokenizer.json", "model.safetensors"
_MARKERS = {START: "<s>", END: "</s>", UNKNOWN: "<unk>"}
_FOREIGN_LETTERS = 3000
"""Korean news has Chinese characters and science has Greek ones, so the commonest are kept."""


class _Config(Struct):
    model_type: Literal["bert", "xlm-roberta"]
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_hidden_layers: int
    max_position_embeddings: int
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 1
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"


class _Unigram(Struct):
    vocab: list[tuple[str, float]]


class _Tokenizer(Struct):
    model: _Unigram


class Pretrained:
    """Making one fetches and checks its files. The weights are read when they are asked for."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            config = msgspec.json.decode(self._fetch(_FILES[0]).read_bytes(), type=_Config)
            pieces = msgspec.json.decode(self._fetch(_FILES[1]).read_bytes(), type=_Tokenizer)
            self._file = self._fetch(_FILES[2])
            with safe_open(self._file, "pt") as file:
                self._keys: list[str] = file.keys()
        except (OSError, ValueError, msgspec.DecodeError, SafetensorError) as error:
            raise self.refusal(str(error).strip().partition("\n")[0]) from error
        scored = pieces.model.vocab
        if {row: own[0] for row, own in enumerate(scored[:4]) if row in _MARKERS} != _MARKERS:
            raise self.refusal("its word pieces do not begin with <s>, <pad>, </s> and <unk>")
        self.rows = _readable(scored)
        """Each piece's row in the encoder's own table."""
        self.vocabulary = Vocabulary(
            [scored[row][0] for row in self.rows], [scored[row][1] for row in self.rows]
        )
        # XLM-R numbers its places from after the padding piece's number.
        self._first_place = config.pad_token_id + 1 if config.model_type == "xlm-roberta" else 0
        self.sizes = Architecture(
            layers=config.num_hidden_layers,
            width=config.hidden_size,
            heads=config.num_attention_heads,
            feed_width=config.intermediate_size,
            positions=config.max_position_embeddings - self._first_place,
            epsilon=config.layer_norm_eps,
        )

    def weights(self) -> dict[str, Tensor]:
        """Those of the encoder, under their names in `Network`."""
        names = {
            "encoder." + key.removeprefix("roberta.").removeprefix("bert."): key
            for key in self._keys
        }
        with safe_open(self._file, "pt") as file:
            found = {
                name: file.get_tensor(key).float()
                for name, key in names.items()
                if name.startswith(("encoder.embeddings.", "encoder.encoder."))
            }
        try:
            found[PIECE_TABLE] = found[PIECE_TABLE][self.rows]
            found[PLACE_TABLE] = found[PLACE_TABLE][self._first_place :]
            # Only the first type is ever used, and XLM-R has no second.
            found[TYPE_TABLE] = found[TYPE_TABLE][[0, -1]]
        except (KeyError, IndexError) as error:
            raise self.refusal(f"its embeddings are not BERT's: {error}") from error
        return found

    def digest(self) -> str:
        """A hash of all that training takes from it."""
        with self._file.open("rb") as file:
            return digest(self.sizes, self.vocabulary, file_digest(file, "blake2b").digest())

    def refusal(self, reason: str) -> FramekbError:
        return FramekbError(
            f"Cannot read the encoder {self.name} ({reason}). Name a folder or a hub model that "
            f"has {', '.join(_FILES)}: BERT or XLM-R, with unigram word pieces."
        )

    def _fetch(self, file: str) -> Path:
        home = Path(self.name)
        return home / file if home.is_dir() else Path(hf_hub_download(self.name, file))


def _readable(scored: list[tuple[str, float]]) -> list[int]:
    """The rows of the pieces in the scripts that the parser reads: about half of them."""
    foreign = {row for row, (piece, _) in enumerate(scored) if is_foreign(piece)}
    letters = [row for row in foreign if len(scored[row][0].removeprefix(WORD_START)) == 1]
    letters.sort(key=lambda row: (-scored[row][1], row))
    return sorted(set(range(len(scored))) - foreign | set(letters[:_FOREIGN_LETTERS]))
