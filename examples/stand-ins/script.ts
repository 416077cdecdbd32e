// The examples run without a key because their models are scripted stand-ins. The agent's model is a pattern match,
// and the summary model, "extractive", picks sentences. The customer's lines are model-written.

export const instructions = "You answer the customers of a sports shop.";

export const questions = [
  "Hello, my order is ZX-48213. The trail shoes came in the wrong size, and I would like to change them.",
  ...["jacket", "tent", "backpack", "head torch", "sleeping bag", "stove", "compass", "water filter"].map(
    (item) =>
      `I am also planning a week in the mountains, where it rains most afternoons. Which ${item} would you take ` +
      "for that? I care more about weight than about price, and it has to last for several seasons.",
  ),
  "What was my order number?",
];

/** Answers from its input alone, so it knows the order number only while the input holds it. */
export function scriptedReply(input: unknown): string {
  const text = JSON.stringify(input);
  if (!text.includes("What was my order number?")) return "Noted. I will look into that for you.";
  return `(scripted) Your order number is ${/ZX-\d+/.exec(text)?.[0] ?? "not in my input"}.`;
}
