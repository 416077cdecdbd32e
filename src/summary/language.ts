const SIGNS = {
  English: /\b(the|and|you|is|to|of|my|it|for|with|have|what|please)\b/gi,
  Spanish: /(?<!\p{L})(el|los|las|y|del|una|es|con|lo|su|mi|muy|pero|hola|gracias|quiero)(?!\p{L})|[ñ¿¡]/giu,
  Chinese: /[的是了我你吗这请]/g,
};

export type Language = keyof typeof SIGNS;

/** The language of a text, when it is clearly one of those that we know. Models follow a named language far better. */
export function detectLanguage(text: string): Language | undefined {
  const sample = text.slice(0, 2000);
  const [first, second] = Object.entries(SIGNS)
    .map(([language, signs]) => ({ language: language as Language, hits: sample.match(signs)?.length ?? 0 }))
    .sort((a, b) => b.hits - a.hits);
  return first && first.hits >= Math.max(3, sample.length / 60, 2 * (second?.hits ?? 0)) ? first.language : undefined;
}
