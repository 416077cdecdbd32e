"""Runs langmem for the benchmark: one JSON request a line in, one reply a line out.

A request edits the history and takes one step. To call the summary model, the driver writes a prompt and reads the answer.
"""

import json
import sys
import time
import warnings

import tiktoken
from langchain_core.messages import AIMessage, convert_to_messages
from langmem.short_term import summarize_messages
from tiktoken.load import load_tiktoken_bpe
from tiktoken_ext import openai_public

# The ranks come from a local file, which must have the hash that tiktoken expects of its download.
openai_public.load_tiktoken_bpe = lambda _url, expected_hash: load_tiktoken_bpe(sys.argv[1], expected_hash)
encode = tiktoken.get_encoding("o200k_base").encode_ordinary
warnings.simplefilter("ignore", RuntimeWarning)

sources, history, states = [], [], [None]


def send(reply):
    print(json.dumps(reply), flush=True)


def convert(index):
    source = sources[index]
    [message] = convert_to_messages([{**source, "content": source.get("content") or "", "id": str(index)}])
    if source.get("tool_calls"):
        message.additional_kwargs["tool_calls"] = source["tool_calls"]
    return message


def count_exactly(messages):
    total = 0
    for message in messages:
        total += 4 + len(encode(message.text))
        for call in message.additional_kwargs.get("tool_calls", ()):
            total += len(encode(call["function"]["name"])) + len(encode(call["function"]["arguments"]))
    return total


def export(message):
    """A message of the history goes back as its index."""
    if (message.id or "").isdigit() and message.content == history[int(message.id)].content:
        return int(message.id)
    return {"role": {"human": "user", "ai": "assistant"}.get(message.type, message.type), "content": message.text}


class Model:
    seconds = 0.0

    def invoke(self, messages):
        started = time.perf_counter()
        send({"prompt": [export(message) for message in messages]})
        answer = AIMessage(json.loads(sys.stdin.readline()))
        self.seconds += time.perf_counter() - started
        return answer


while line := sys.stdin.readline():
    request = json.loads(line)
    keep = request["keep"]
    sources[keep:] = request["add"]
    history[keep:] = map(convert, range(keep, len(sources)))
    options = request["options"] | ({"token_counter": count_exactly} if request["exact"] else {})
    model = Model()

    started = time.perf_counter()
    result = summarize_messages(history, running_summary=states[request["state"]], model=model, **options)
    seconds = time.perf_counter() - started - model.seconds

    if result.running_summary is not states[-1]:
        states.append(result.running_summary)
    send({"input": [export(m) for m in result.messages], "state": len(states) - 1, "milliseconds": seconds * 1000})
