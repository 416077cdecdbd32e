/** Whether a model's name, in any host's spelling, is that of a default that was trained on English alone. */
export function writesOnlyEnglish(name: string): boolean {
  return /smollm2/i.test(name);
}
