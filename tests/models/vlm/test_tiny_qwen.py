"""The real llama.cpp path, with Qwen3-VL's architecture."""

import ctypes
import json

import jsonschema
import llama_cpp
import numpy as np
import pytest
from llama_cpp import mtmd_cpp

from photoseeker.agent import prompting
from photoseeker.agent.prompting import SUMMARY_SCHEMA
from photoseeker.models.vlm.llama_runtime import BATCH, LlamaRuntime, LoadOptions
from photoseeker.models.vlm.vision import Message, NoVerdict, Picture, object_schema
from photoseeker.search.steps import STEP_TYPES
from photoseeker.web import assistant, mmsearch
from tests.support.pictures import sample
from tests.support.tiny_qwen import Steered

pytestmark = pytest.mark.slow
CAT, CUP = (
    Picture(name, sample(f"{name}.png").resize(size))
    for name, size in (("chelsea", (224, 160)), ("coffee", (128, 256)))
)
HELLO = [Message("user", "Hello.")]
SCHEMAS = {
    "plan": prompting.reply_schema(STEP_TYPES, needs_steps=True),
    "review": prompting.reply_schema(STEP_TYPES, needs_steps=False),
    "summary": SUMMARY_SCHEMA,
    "query": object_schema({"query": mmsearch.SHORT_TEXT}, ["query"]),
    "conclusion": object_schema({"answer": mmsearch.LONG_TEXT}, ["answer"]),
    "choice": object_schema({"number": {"enum": [1, 2, 3]}}, ["number"]),
    "boxes": object_schema({"boxes": assistant.BOXES}, ["boxes"]),
}


@pytest.fixture
def runtime(tiny):
    made = LlamaRuntime(LoadOptions(tiny.model, tiny.projector, 8192, 0, 1))
    yield made
    made.close()


def helpers_logits(runtime, messages):
    """Of the whole prompt at once, from an empty cache."""
    prompt, pictures = runtime._prompt(messages)
    images = [picture.image for picture in pictures]
    data = [
        (ctypes.c_uint8 * (3 * i.width * i.height)).from_buffer_copy(i.tobytes()) for i in images
    ]
    made = [mtmd_cpp.mtmd_bitmap_init(*i.size, d) for i, d in zip(images, data, strict=True)]
    bitmaps, chunks = (
        (mtmd_cpp.mtmd_bitmap_p_ctypes * len(made))(*made),
        mtmd_cpp.mtmd_input_chunks_init(),
    )
    text = mtmd_cpp.mtmd_input_text(prompt.encode(), len(prompt.encode()), False, True)
    assert not mtmd_cpp.mtmd_tokenize(runtime._mtmd, chunks, ctypes.byref(text), bitmaps, len(made))
    context, after = runtime._llama.ctx, ctypes.byref(llama_cpp.llama_pos())
    llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(context), True)
    assert not mtmd_cpp.mtmd_helper_eval_chunks(
        runtime._mtmd, context, chunks, 0, 0, BATCH, True, after
    )
    return runtime._logits().copy(), mtmd_cpp.mtmd_helper_get_n_tokens(chunks)


def test_logits_match_llama_cpps_own_helper_through_every_kind_of_reuse(tiny, runtime):
    reference = LlamaRuntime(LoadOptions(tiny.model, tiny.projector, 8192, 0, 1))
    first = [Message("system", "Look. " * 120), Message("user", "What is it?", (CAT,))]
    longer = [*first, Message("assistant", "A cat."), Message("user", "And these?", (CUP, CAT))]
    prompts = [
        first,
        first,
        longer,
        [*longer[:-1], Message("user", "And these?", (CUP, CUP))],
        [first[0], Message("user", "Is it asleep?", (CAT,))],
        [first[0], Message("user", "Is it asleep?", (CUP,))],
        HELLO,
    ]
    seen = []
    for messages in prompts:
        runtime.chat(messages, None, 3)
        runtime._feed(messages, room=1)
        wanted, size = helpers_logits(reference, messages)
        assert np.abs(runtime._logits() - wanted).max() < 0.05
        assert runtime.size_of(messages) == size
        seen.append(wanted)
    assert np.abs(seen[2] - seen[3]).max() > 0.1 and np.abs(seen[4] - seen[5]).max() > 0.1
    assert runtime.encode_count == 2 and runtime.evaluated_count < 1200
    reference.close()


@pytest.mark.parametrize("name", SCHEMAS)
def test_even_a_random_model_gives_valid_json_under_each_schema(runtime, name):
    jsonschema.validate(json.loads(runtime.chat(HELLO, SCHEMAS[name], 8000)), SCHEMAS[name])


def test_a_summary_may_fill_its_length_in_any_script_but_holds_no_raw_newline(tiny):
    wish = {"findings": "猫" * 300, "plan": 'say "when"\nthen stop'}
    assert json.loads(Steered(tiny, lambda *_: wish).chat(HELLO, SUMMARY_SCHEMA, 2000)) == wish
    raw = Steered(tiny, lambda *_: '{"findings": "a\nb", "plan": "c"}')
    assert "\n" not in raw.chat(HELLO, SUMMARY_SCHEMA, 2000)


def test_the_grammar_allows_each_example_that_the_model_is_shown(tiny):
    examples = json.loads(prompting.prompt("examples.json"))
    for wish in (example[key] for example in examples for key in example.keys() - {"user"}):
        model = Steered(tiny, lambda *_, wish=wish: wish)
        assert json.loads(model.chat(HELLO, SCHEMAS["review"], 900)) == wish


@pytest.mark.parametrize(("said", "sign"), [("Yes", 1), (" no", -1), ("**No", -1), ("\nyes", 1)])
def test_a_verdict_may_follow_punctuation(tiny, said, sign):
    assert sign * Steered(tiny, lambda *_: said).check(CAT, "A cat?") > 50


@pytest.mark.parametrize("said", ["I cannot tell", "<think>", "....", ""])
def test_a_reply_that_is_neither_yes_nor_no_is_no_verdict(tiny, said):
    with pytest.raises(NoVerdict):
        Steered(tiny, lambda *_: said).check(CAT, "A cat?")


def test_thinking_is_switched_off(runtime):
    assert runtime._prompt(HELLO)[0].endswith("assistant\n")
