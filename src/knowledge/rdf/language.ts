export const DEFAULT_LANGUAGE = 'en';

/** The tags to look up for a request, most specific first (RFC 4647, 3.4): `de-AT` gives `de-at`, then `de`. */
export function fallbacksOf(language: string): string[] {
  const subtags = language.toLowerCase().split('-', 8);
  return subtags.map((_, dropped) => subtags.slice(0, subtags.length - dropped).join('-'));
}

/** How far text tagged `tag` is from what was asked: 0 for the very language, Infinity for another one. */
export function languageDistance(tag: string, fallbacks: readonly string[]): number {
  const exact = fallbacks.indexOf(tag);
  if (exact >= 0) return exact;
  const wider = fallbacks.findIndex((fallback) => tag.startsWith(`${fallback}-`));
  return wider >= 0 ? wider + 0.5 : Infinity;
}
