"""Models that make the calls in script.json, in the form that each trainer takes. Its own Python imports this."""

import json
import re
from functools import cache
from pathlib import Path

CALLS = json.loads(Path("script.json").read_text())  # By task.
GIVE_UP = "I do not know."


def _call(prompt, turn):
    calls = CALLS[re.search(r"TASK_[0-9a-f]{16}", prompt)[0]]
    return calls[turn] if turn < len(calls) else None


def _written(call):
    return f"<tool_call>\n{json.dumps({'name': call[0], 'arguments': call[1]})}\n</tool_call>" if call else GIVE_UP


def skyrl(messages):
    return _written(_call(messages[0]["content"], len(messages) // 2))


def openenv(observation, seen=[]):  # noqa: B006 - it plays one episode
    seen.append(observation)
    return _call(seen[0]["instance_id"], len(seen) - 1) or ("end_episode", {})


@cache
def trl():
    """A tiny model with Qwen's chat template. It learns as any other, but what it generates is the script."""
    import torch
    from transformers import AutoTokenizer, Qwen3Config, Qwen3ForCausalLM
    from trl.chat_template_utils import qwen3_chat_template

    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", model_max_length=10**6)
    tokenizer.chat_template, tokenizer.pad_token = qwen3_chat_template, "<|endoftext|>"
    tokenizer.save_pretrained("model")

    class Scripted(Qwen3ForCausalLM):
        def generate(self, input_ids, **options):
            replies = []
            for text in tokenizer.batch_decode(input_ids):
                Path("conversation.txt").write_text(text)
                call = _call(text, text.count("<|im_start|>assistant") - 1)
                replies.append(tokenizer.encode(_written(call) + tokenizer.eos_token))
            padded = [[*reply, *[tokenizer.pad_token_id] * (max(map(len, replies)) - len(reply))] for reply in replies]
            return torch.cat([input_ids, torch.tensor(padded)], dim=1)

    sizes = {"hidden_size": 8, "intermediate_size": 8, "head_dim": 8, "max_position_embeddings": 10**6}
    layers = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1}
    return Scripted(Qwen3Config(vocab_size=len(tokenizer), name_or_path="model", **sizes, **layers))
