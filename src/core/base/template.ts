/** Fills a placeholder so that `$&` or another placeholder in the value stays text. */
export function fill(template: string, placeholder: string, value: string): string {
  return template.split(placeholder).join(value);
}
