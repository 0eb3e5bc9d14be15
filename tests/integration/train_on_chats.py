"""Run in TRL's own environment: takes one training step on an export, and prints what the trainer saw."""

import json
import sys

from datasets import load_dataset
from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from trl import SFTConfig, SFTTrainer
from trl.chat_template_utils import qwen3_chat_template

dataset = load_dataset("json", data_files=sys.argv[1], split="train")

# A tiny model with random weights, so that nothing is downloaded. The chat template is a real one.
bpe = ByteLevelBPETokenizer()
bpe.train([sys.argv[1]], vocab_size=2000, special_tokens=["<|im_start|>", "<|im_end|>"], show_progress=False)
tokenizer = PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, eos_token="<|im_end|>", pad_token="<|im_end|>")
tokenizer.chat_template = qwen3_chat_template
sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes))

options = {"max_steps": 1, "per_device_train_batch_size": 1, "use_cpu": True, "bf16": False, "save_strategy": "no"}
config = SFTConfig("trained", max_length=None, assistant_only_loss=True, report_to="none", **options)
trainer = SFTTrainer(model, config, train_dataset=dataset, processing_class=tokenizer)
texts = [tokenizer.decode(row["input_ids"]) for row in trainer.train_dataset]
print(json.dumps({"loss": trainer.train().training_loss, "texts": texts}))
