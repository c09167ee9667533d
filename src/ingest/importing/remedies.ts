// An import's messages name the flags that settle a doubt. Whoever uploads a file has options in their place.

export interface Remedy {
  /** A field of the upload, or `columns.ROLE`. */
  readonly option: string;
  /** Where the message suggests one. */
  readonly value?: string;
}

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** Up to a full stop or a semicolon that is not in quotes. */
const CLAUSE = new RegExp(`(?:${QUOTED}|.)+?(?:[.;](?= )|$)`, 'gs');
const FLAG = new RegExp(`${QUOTED}|--([a-z][a-z-]+)(?: (${QUOTED}))?`, 'g');
const OF_ONE_LINE = /^[^:]+:\d+:/;
const FOR_THE_TERMINAL = /^ To open one, run/;

const optionOf = (flag: string) =>
  flag.replace(/^(\w+)-column$/, 'columns.$1').replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

const remediesIn = (text: string): Remedy[] =>
  Array.from(text.matchAll(FLAG), ([, flag, value]: (string | undefined)[]) =>
    flag && flag !== 'dry-run' ? [{ option: optionOf(flag), value: value && (JSON.parse(value) as string) }] : [],
  ).flat();

/** What is wrong, apart from what would mend it. */
export function withoutFlags(message: string): { cause: string; remedies: Remedy[] } {
  const clauses = message.replaceAll(' (see --dry-run)', '').match(CLAUSE) ?? [];
  const [first = '', ...rest] = clauses;
  const kept = rest.filter((clause) => remediesIn(clause).length === 0 && !FOR_THE_TERMINAL.test(clause));
  const cause =
    first.replace(FLAG, (all, flag?: string) => (flag ? `the option ${optionOf(flag)}` : all)) + kept.join('');
  const remedies = remediesIn(message);
  if (remedies.length === 0 && OF_ONE_LINE.test(message)) remedies.push({ option: 'skipInvalid' });
  return { cause: cause.replace(/[.;]?$/, '.'), remedies };
}
