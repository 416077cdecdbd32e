/** Groups of three digits, parted as in any country: 2.500, 2,500, 2 500 or 2'500. */
const GROUPED = /^[1-9]\d{0,2}([.,'’\s])\d{3}(\1\d{3})*$/;

/** A whole number as people type it, or NaN. */
export function parseCount(typed: string): number {
  const text = typed.trim();
  return /^\d+$/.test(text) || GROUPED.test(text) ? Number(text.replace(/\D/g, "")) : Number.NaN;
}
