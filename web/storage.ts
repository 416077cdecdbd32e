// A browser that blocks site data throws on any use of its storage. The page then works without remembering.
type Place = "localStorage" | "sessionStorage";

export function recall(place: Place, key: string): string {
  try {
    return window[place].getItem(`summarizer-node:${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(place: Place, key: string, value: string): void {
  try {
    window[place].setItem(`summarizer-node:${key}`, value);
  } catch {}
}
