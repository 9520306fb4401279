"""A GGUF model through llama.cpp's low-level calls."""

import ctypes
import re
import sys
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp import mtmd_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from numpy.typing import NDArray
from PIL import Image

from photoseeker.cooperation import checkpoint
from photoseeker.models.gpu import ggml_trial
from photoseeker.models.gpu.devices import Device
from photoseeker.models.vlm.llama_sampling import Sampler
from photoseeker.models.vlm.vision import (
    VERDICT_TOKENS,
    ContextFull,
    Message,
    ModelFailed,
    NoVerdict,
    Picture,
)
from photoseeker.text import well_formed

WARNING, ERROR = 3, 4  # From ggml_log_level.
MARKER = "<__media__>"
BATCH = 512
NO_CARD = -1  # Else a build for a card would use it for prompts, even with no layers there.
ENCODING_CACHE_BYTES = 256 * 2**20
# SmolVLM's framing for a picture that is not tiled.
OVERVIEW_START, OVERVIEW_END = "<fake_token_around_image><global-img>", "<fake_token_around_image>"
FALLBACK_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)


def _print_if_serious(level: int, text: bytes, _: ctypes.c_void_p) -> None:
    if level in (WARNING, ERROR):
        print(text.decode(errors="replace"), end="", file=sys.stderr, flush=True)


_CALLBACK = llama_cpp.llama_log_callback(_print_if_serious)  # llama.cpp holds only its address.


def keep_only_problems() -> None:
    """Lets llama.cpp's warnings and errors reach stderr, and nothing else."""
    llama_cpp.llama_log_set(_CALLBACK, ctypes.c_void_p())
    mtmd_cpp.mtmd_helper_log_set(_CALLBACK, ctypes.c_void_p())


@dataclass(frozen=True)
class LoadOptions:
    """`encoder` stands in for llama.cpp's own picture encoder."""

    model: Path
    projector: Path | None
    context_tokens: int
    gpu_layers: int
    threads: int
    encoder: Callable[[Image.Image], NDArray[np.float32]] | None = None
    device: Device | None = None
    device_label: str = "CPU"


@dataclass(frozen=True)
class _Tile:
    key: str
    chunk: Any
    tokens: int
    image: Image.Image


def _size(items: Sequence[int | _Tile]) -> int:
    return sum(item.tokens if isinstance(item, _Tile) else 1 for item in items)


def _as_text(content: str) -> str:
    """A caption or a question must not be able to spell a control token."""
    return re.sub(r"<(?=[^\s<>]+>)", "< ", well_formed(content))


class LlamaRuntime:
    def __init__(self, options: LoadOptions) -> None:
        self.encodings: OrderedDict[str, NDArray[np.float16]] = OrderedDict()
        self.encode_count = self.evaluated_count = 0
        self._picture_sizes: dict[tuple[int, int], int] = {}
        self._device_label = options.device_label
        self._encoder, self._layout = options.encoder, list[int | _Tile]()
        keep_only_problems()
        try:
            self._llama = llama_cpp.Llama(
                str(options.model),
                n_ctx=options.context_tokens,
                n_gpu_layers=options.gpu_layers,
                split_mode=llama_cpp.LLAMA_SPLIT_MODE_NONE,
                main_gpu=options.device.rank if options.device else NO_CARD,
                n_threads=options.threads,
                n_threads_batch=options.threads,
                n_batch=BATCH,
                flash_attn=options.gpu_layers != 0,
                verbose=False,
            )
        except ValueError as error:
            problem = "does not fit in memory" if "context" in str(error) else "cannot be loaded"
            raise ModelFailed(f"{options.model.name} {problem}; it may be damaged.") from error
        self._mtmd = self._load_projector(options) if options.projector else None
        self._vocab = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._history: list[tuple[int | str, int]] = []  # What was evaluated, and its position.
        self._position = 0
        self._is_smolvlm = len(self._tokens(OVERVIEW_START)) == 2
        self._bos, eos = (
            self._llama.detokenize([token], special=True).decode() if token >= 0 else ""
            for token in (self._llama.token_bos(), self._llama.token_eos())
        )
        template = self._llama.metadata.get("tokenizer.chat_template", FALLBACK_TEMPLATE)
        self._format = Jinja2ChatFormatter(template, eos_token=eos, bos_token=self._bos)
        self._yes, self._no = self._spellings("yes"), self._spellings("no")

    def _spellings(self, word: str) -> list[int]:
        forms = (space + form for form in (word, word.title()) for space in ("", " "))
        return sorted({tokens[0] for tokens in map(self._tokens, forms) if len(tokens) == 1})

    def where(self) -> str:
        return self._device_label

    def _load_projector(self, options: LoadOptions) -> Any:
        assert options.projector
        settings = mtmd_cpp.mtmd_context_params_default()
        settings.use_gpu = options.device is not None
        settings.device = ggml_trial.handle(options.device.number) if options.device else None
        settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_ENABLED
        settings.n_threads = options.threads
        settings.print_timings = settings.warmup = False
        path = str(options.projector).encode()
        context = mtmd_cpp.mtmd_init_from_file(path, self._llama.model, settings)
        if not context:
            raise ModelFailed(f"{options.projector.name} is damaged, or belongs to another model.")
        return context

    def _tokens(self, text: str) -> list[int]:
        return list(self._llama.tokenize(text.encode(), add_bos=False, special=True))

    def _picture_items(self, picture: Picture, chunks: Any) -> list[int | _Tile]:
        if not self._encoder:
            return self._tokenize_picture(picture, chunks)
        # Only the layout is needed from llama.cpp, and that is the same for every picture.
        self._layout = self._layout or self._tokenize_picture(
            picture, mtmd_cpp.mtmd_input_chunks_init()
        )
        return [
            replace(item, key=picture.key, image=picture.image) if isinstance(item, _Tile) else item
            for item in self._layout
        ]

    def _tokenize_picture(self, picture: Picture, chunks: Any) -> list[int | _Tile]:
        image = picture.image
        data = (ctypes.c_uint8 * (image.width * image.height * 3)).from_buffer_copy(image.tobytes())
        bitmap = mtmd_cpp.mtmd_bitmap_init(image.width, image.height, data)
        text = mtmd_cpp.mtmd_input_text(MARKER.encode(), len(MARKER), False, True)
        bitmaps = (mtmd_cpp.mtmd_bitmap_p_ctypes * 1)(bitmap)
        status = mtmd_cpp.mtmd_tokenize(self._mtmd, chunks, ctypes.byref(text), bitmaps, 1)
        mtmd_cpp.mtmd_bitmap_free(bitmap)
        _require(status, "read a picture")
        items: list[int | _Tile] = []
        for number in range(mtmd_cpp.mtmd_input_chunks_size(chunks)):
            chunk = mtmd_cpp.mtmd_input_chunks_get(chunks, number)
            if mtmd_cpp.mtmd_input_chunk_get_type(chunk) == mtmd_cpp.MTMD_INPUT_CHUNK_TYPE_TEXT:
                count = ctypes.c_size_t()
                tokens = mtmd_cpp.mtmd_input_chunk_get_tokens_text(chunk, ctypes.byref(count))
                items += tokens[: count.value]
            else:
                size = mtmd_cpp.mtmd_input_chunk_get_n_tokens(chunk)
                items.append(_Tile(f"{picture.key}/{number}", chunk, size, image))
        if self._is_smolvlm:
            overview = [item for item in items if isinstance(item, _Tile)][-1]
            return [*self._tokens(OVERVIEW_START), overview, *self._tokens(OVERVIEW_END)]
        return items

    def _prompt(self, messages: Sequence[Message]) -> tuple[str, list[Picture]]:
        pictures, turns = list[Picture](), []
        for message in messages:
            shown = message.pictures if self._mtmd else ()
            pictures += shown
            content = MARKER * len(shown) + _as_text(message.text)
            turns.append({"role": message.role, "content": content})
        prompt = self._format(messages=turns, enable_thinking=False).prompt
        if llama_cpp.llama_vocab_get_add_bos(self._vocab) and not prompt.startswith(self._bos):
            prompt = self._bos + prompt
        return prompt.replace(f": {MARKER}", f":{MARKER}"), pictures

    def _feed(self, messages: Sequence[Message], room: int) -> None:
        prompt, pictures = self._prompt(messages)
        first, *rest = prompt.split(MARKER)
        owned = [mtmd_cpp.mtmd_input_chunks_init() for _ in pictures]
        try:
            items: list[int | _Tile] = [*self._tokens(first)]
            for picture, chunks, text in zip(pictures, owned, rest, strict=True):
                items += [*self._picture_items(picture, chunks), *self._tokens(text)]
            if _size(items) + room > self._llama.n_ctx():
                raise ContextFull
            run: list[int] = []
            for item in items[self._rewind(items) :]:
                if isinstance(item, _Tile):
                    self._evaluate(run)
                    self._evaluate_tile(item)
                    run = []
                else:
                    run.append(item)
            self._evaluate(run)
        finally:
            for chunks in owned:
                mtmd_cpp.mtmd_input_chunks_free(chunks)

    def _rewind(self, items: list[int | _Tile]) -> int:
        """Drops the cache back to the shared prefix, and returns that prefix's length."""
        shared = 0
        for item, (known, _) in zip(items[:-1], self._history, strict=False):
            if (item.key if isinstance(item, _Tile) else item) != known:
                break
            shared += 1
        if shared < len(self._history):
            memory = llama_cpp.llama_get_memory(self._llama.ctx)
            if not llama_cpp.llama_memory_seq_rm(memory, 0, self._history[shared][1], -1):
                llama_cpp.llama_memory_clear(memory, True)  # Recurrent models cannot go back.
                shared = 0
            self._position = self._history[shared][1]
            del self._history[shared:]
        return shared

    def _evaluate(self, tokens: list[int]) -> None:
        for start in range(0, len(tokens), BATCH):
            checkpoint()
            part = tokens[start : start + BATCH]
            batch = llama_cpp.llama_batch_init(len(part), 0, 1)
            batch.n_tokens = len(part)
            for number, token in enumerate(part):
                batch.token[number], batch.pos[number] = token, self._position + number
                batch.n_seq_id[number], batch.seq_id[number][0] = 1, 0
                batch.logits[number] = number == len(part) - 1
            status = llama_cpp.llama_decode(self._llama.ctx, batch)
            llama_cpp.llama_batch_free(batch)
            _require(status, "read its prompt")
            self._history += [(token, self._position + n) for n, token in enumerate(part)]
            self._position += len(part)
            self.evaluated_count += len(part)

    def _encoding(self, tile: _Tile) -> NDArray[np.float32]:
        if tile.key not in self.encodings:
            size = tile.tokens * llama_cpp.llama_model_n_embd_inp(self._llama.model)
            if self._encoder:
                values = self._encoder(tile.image)
            else:
                _require(mtmd_cpp.mtmd_encode_chunk(self._mtmd, tile.chunk), "encode a picture")
                values = np.ctypeslib.as_array(mtmd_cpp.mtmd_get_output_embd(self._mtmd), (size,))
            self.encodings[tile.key] = values.astype(np.float16)
            self.encode_count += 1
            while len(self.encodings) > max(1, ENCODING_CACHE_BYTES // (2 * size)):
                self.encodings.popitem(last=False)
        self.encodings.move_to_end(tile.key)
        return self.encodings[tile.key].astype(np.float32)

    def _evaluate_tile(self, tile: _Tile) -> None:
        checkpoint()
        values, after = self._encoding(tile), llama_cpp.llama_pos()
        status = mtmd_cpp.mtmd_helper_decode_image_chunk(
            self._mtmd,
            self._llama.ctx,
            tile.chunk,
            values.ctypes.data_as(ctypes.POINTER(ctypes.c_float)),
            self._position,
            0,
            BATCH,
            ctypes.byref(after),
            mtmd_cpp.mtmd_helper_post_decode_callback(),
            None,
        )
        _require(status, "look at a picture")
        self._history.append((tile.key, self._position))
        self._position = after.value

    def _logits(self) -> NDArray[np.float32]:
        pointer = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        logits = np.ctypeslib.as_array(pointer, (self._llama.n_vocab(),))
        if np.isnan(logits).any():
            raise ModelFailed("The model's output is not a number; its file is probably damaged.")
        return logits

    def _picture_size(self, picture: Picture) -> int:
        if picture.image.size not in self._picture_sizes:
            chunks = mtmd_cpp.mtmd_input_chunks_init()
            try:
                size = _size(self._picture_items(picture, chunks))
            finally:
                mtmd_cpp.mtmd_input_chunks_free(chunks)
            self._picture_sizes[picture.image.size] = size
        return self._picture_sizes[picture.image.size]

    def size_of(self, messages: Sequence[Message]) -> int:
        prompt, pictures = self._prompt(messages)
        text = sum(len(self._tokens(part)) for part in prompt.split(MARKER))
        return text + sum(map(self._picture_size, pictures))

    def check(self, picture: Picture, question: str) -> float:
        self._feed([Message("user", question, (picture,))], room=VERDICT_TOKENS)
        for _ in range(VERDICT_TOKENS):
            logits = self._logits()
            yes, no = (np.logaddexp.reduce(logits[tokens]) for tokens in (self._yes, self._no))
            best = int(np.argmax(logits))
            if np.logaddexp(yes, no) >= logits[best] and self._yes and self._no:
                return float(yes - no)
            if re.search(r"\w", self._llama.detokenize([best], special=True).decode("latin-1")):
                break
            self._evaluate([best])
        raise NoVerdict

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        self._feed(messages, room=max_tokens)
        reply: list[int] = []
        with Sampler(self._vocab, schema) as sampler:
            while len(reply) < max_tokens:
                token = sampler.pick(self._logits())
                if llama_cpp.llama_vocab_is_eog(self._vocab, token):
                    break
                reply.append(token)
                self._evaluate([token])
        return str(self._llama.detokenize(reply).decode(errors="ignore").strip())

    def close(self) -> None:
        if self._mtmd:
            mtmd_cpp.mtmd_free(self._mtmd)
            self._mtmd = None
        self._llama.close()


def _require(status: int, action: str) -> None:
    if status != 0:
        raise ModelFailed(f"The model could not {action}; memory may have run out.")
