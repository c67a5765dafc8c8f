"""Translating sentences with a Marian or T5 model."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.records import language_code

SENTENCES_A_BATCH = 16
BEAMS = 4
MAX_PIECES = 512


class Translator:
    """A model from the Hugging Face hub or a folder, for one direction."""

    def __init__(self, model: str, source: str, target: str, workers: int | None = None) -> None:
        if missing := [n for n in ("torch", "transformers", "sentencepiece") if not find_spec(n)]:
            raise FramekbError(
                f"translating with a model needs {', '.join(missing)}: "
                "pip install 'framekb[translate]', or give a file with --translations"
            )
        import torch
        import transformers

        if workers:
            torch.set_num_threads(workers)
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        config = _loaded(transformers.AutoConfig.from_pretrained, model)
        if config.model_type not in _PROMPTS:
            raise FramekbError(
                f"{model} is a {config.model_type} model; name a Marian or T5 one, such as "
                f"Helsinki-NLP/opus-mt-{source}-{target}"
            )
        self._tokenizer = _loaded(transformers.AutoTokenizer.from_pretrained, model)
        try:
            self._prompt = _PROMPTS[config.model_type](config, self._tokenizer, source, target)
        except _OtherDirection as other:
            raise FramekbError(
                f"{model} does not translate {source} to {target}, only {other}; name another "
                f"model, such as Helsinki-NLP/opus-mt-{source}-{target}, or use --translations"
            ) from None
        self._model = _loaded(transformers.AutoModelForSeq2SeqLM.from_pretrained, model)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        """Each text's translation, in order. It is empty if the model could not finish it."""
        distinct = sorted({text for text in texts if text.strip()}, key=lambda t: (len(t), t))
        done: dict[str, str] = {}
        for first in range(0, len(distinct), SENTENCES_A_BATCH):
            done |= self._batch(distinct[first : first + SENTENCES_A_BATCH])
        return [done.get(text, "") for text in texts]

    def _batch(self, texts: Sequence[str]) -> dict[str, str]:
        tokenizer = self._tokenizer
        # Half a translation would be taken for the whole, so nothing is cut to fit.
        texts = [t for t in texts if len(tokenizer(self._prompt + t).input_ids) <= MAX_PIECES]
        if not texts:
            return {}
        inputs = tokenizer([self._prompt + t for t in texts], padding=True, return_tensors="pt")
        outputs = self._model.generate(
            **inputs,
            num_beams=BEAMS,
            do_sample=False,
            max_length=min(MAX_PIECES, 3 * inputs.input_ids.shape[1] + 10),
            forced_eos_token_id=None,
        )
        return {
            text: tokenizer.decode(output, skip_special_tokens=True).strip()
            for text, output in zip(texts, outputs, strict=True)
            if tokenizer.eos_token_id in output[1:]
        }


class _OtherDirection(Exception):
    """Its message is what the model does translate."""


def _loaded(load: Callable[[str], Any], model: str) -> Any:  # noqa: ANN401
    try:
        return load(model)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        remedy = (
            "name a folder that save_pretrained wrote"
            if Path(model).exists()
            else "check its name and the network, or name a folder"
        )
        raise FramekbError(f"cannot load the translator {model}; {remedy} ({cause})") from error


def _t5_prompt(config: Any, _: object, source: str, target: str) -> str:  # noqa: ANN401
    tasks = getattr(config, "task_specific_params", None) or {}
    prompts = {
        name.removeprefix("translation_").replace("_to_", " to "): task.get("prefix", "")
        for name, task in tasks.items()
        if name.startswith("translation_")
    }
    if (prompt := prompts.get(f"{source} to {target}")) is None:
        raise _OtherDirection(", ".join(prompts) or "what its task_specific_params list: nothing")
    return str(prompt)


def _marian_prompt(_: object, tokenizer: Any, source: str, target: str) -> str:  # noqa: ANN401
    own_source, own_target = tokenizer.source_lang or "", tokenizer.target_lang or ""
    # A model with several target languages is told which by a first token such as ">>cs<<".
    several = [token[2:-2] for token in tokenizer.get_vocab() if token[:2] + token[-2:] == ">><<"]
    if not _may_be(own_source, source):
        raise _OtherDirection(f"from {own_source}")
    if several:
        if not (codes := [code for code in several if _code(code) == target]):
            raise _OtherDirection(f"to {', '.join(sorted(several))}")
        return f">>{min(codes, key=len)}<< "
    if not _may_be(own_target, target):
        raise _OtherDirection(f"to {own_target}")
    return ""


def _code(marian: str) -> str:
    try:
        return language_code(marian)
    except FramekbError:
        return marian


def _may_be(marian: str, lang: str) -> bool:
    """Whether Marian's name is that of `lang`, or of what may be a group that includes it."""
    return len(_code(marian)) != 2 or _code(marian) == lang


_PROMPTS: dict[str, Callable[[Any, Any, str, str], str]] = {
    "t5": _t5_prompt,
    "marian": _marian_prompt,
}
