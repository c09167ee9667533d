// An import names the options that would settle its doubts. A terminal has flags for them, and an upload has fields.

export interface Remedy {
  /** A field of the upload, or `columns.ROLE`. */
  readonly option: string;
  /** Where the advice suggests one. */
  readonly value?: string;
}

export interface Remark {
  /** For a terminal: all of it, with the options as flags. */
  readonly message: string;
  /** For an upload: what is the matter, without the advice. */
  readonly cause: string;
  readonly remedies: readonly Remedy[];
}

export const remarkOf = (said: Remark | string): Remark =>
  typeof said === 'string' ? { message: said, cause: said, remedies: [] } : said;

/** A tag for a text that has options or other remarks in it. */
export function remark(texts: TemplateStringsArray, ...values: (Remark | string | number)[]): Remark {
  const parts = values.map((value) => remarkOf(typeof value === 'number' ? String(value) : value));
  const written = (form: 'message' | 'cause') => String.raw({ raw: texts }, ...parts.map((part) => part[form]));
  return { message: written('message'), cause: written('cause'), remedies: parts.flatMap(({ remedies }) => remedies) };
}

/** Words that only a terminal shows. Their remedies go to an upload as data. */
export const inTerminal = (said: Remark | string): Remark => ({ ...remarkOf(said), cause: '' });

/** A cause with the advice that follows it, which begins with the mark that parts them. */
export const advised = (cause: Remark | string, advice: Remark): Remark => remark`${cause}${inTerminal(advice)}`;

/** Words a remark for a terminal, or with `inPlainWords`, for an upload. */
export const worded = (said: Remark | string, inPlainWords = false): string =>
  remarkOf(said)[inPlainWords ? 'cause' : 'message'];
