/** The file that a replay was made from. */
export interface OpenedFile {
  /** Unless that is UTF-8. */
  encoding?: string | undefined;
}
