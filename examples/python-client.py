"""Python's own OpenAI client, with summarizing added by its base URL alone. The questions are model-written.

    npx summarizer-node serve --max-tokens 300 --max-summary-tokens 60
    pip install openai
    python examples/python-client.py [BASE_URL]
"""

import sys

from openai import OpenAI

client = OpenAI(base_url=sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8787/v1", api_key="example")
model = client.models.list().data[0].id
messages = [{"role": "system", "content": "You are a sports shop's support agent. Answer briefly."}]

for question in [
    "Hello. My order number is ORD-48213, and the running shoes in it are too small.",
    "I paid 89.90 EUR for them. Can I change them for a larger size?",
    "How should I pack the shoes to send them back?",
    "How do I measure my feet, so that the next pair fits?",
    "Which socks do you recommend for long runs in winter?",
    "How should I wash running shoes after a muddy race?",
    "What is my order number?",
]:
    messages.append({"role": "user", "content": question})
    stream = client.chat.completions.create(model=model, messages=messages, max_tokens=50, stream=True)
    reply = "".join(chunk.choices[0].delta.content or "" for chunk in stream)
    messages.append({"role": "assistant", "content": reply})
    before, after = (stream.response.headers[f"x-summarizer-tokens-{when}"] for when in ("before", "after"))
    print(f"> {question}\n{reply}\n[{before} tokens, {after} sent]\n", flush=True)
