import { DAY_MS } from '../../common/time.js';
import type { HoldReason } from '../definitions/import.js';
import { localName, wordsOf } from '../rdf/ids.js';
import { parseTime } from '../rdf/quantity.js';
import { isLiteral, parseNumber, textOf, type Term } from '../rdf/term.js';
import { kindOfClass } from './meanings.js';

// Which facts say that an item is not to be shown, guessed from the English names of their properties and their values.

/** An item is held back from one time until another. Either may be infinite. */
export interface Hold {
  readonly reason: HoldReason;
  readonly from: number;
  readonly until: number;
}

const YES = ['true', 't', 'yes', 'y', '1'];
const NO = ['false', 'f', 'no', 'n', '0'];

const UNPUBLISHED_STATES = [
  ...['draft', 'auto-draft', 'pending', 'pending review', 'in review', 'private', 'unpublished', 'unlisted', 'hidden'],
  // WordPress gives these to a scheduled post, and to attachments and revisions.
  ...['future', 'inherit'],
  'scheduled',
];
const WITHDRAWN_STATES =
  'archived trash trashed deleted removed disabled inactive discontinued withdrawn expired closed filled'.split(' ');

const always = (reason: HoldReason): Hold => ({ reason, from: -Infinity, until: Infinity });

/** Databases write "never" as a date at the start of time, and ISO 8601 with a space and a short zone. */
function timeIn(text: string): number | undefined {
  const time = /^\d{10}(\d{3})?$/.test(text)
    ? Number(text.padEnd(13, '0'))
    : parseTime(text.replace(/ (?=\d\d:)/, 'T').replace(/(?<=:\d\d(\.\d+)?) ?([+-]\d\d):?(\d\d)?$/, zone));
  return time !== undefined && time > DAY_MS ? time : undefined;
}

const zone = (_all: string, _fraction: string, hours: string, minutes = '00') => `${hours}:${minutes}`;

interface Rule {
  readonly names: RegExp;
  holdOf(text: string): Hold | undefined;
  /** The texts that always hold, for a mapping's conditions. */
  readonly texts?: readonly string[];
}

const named = (names: string) =>
  new RegExp(`^(wp )?((product|item|post|article|listing|job|content) )?(is )?(${names})( gmt| utc)?$`);

const byWord = (reason: HoldReason, names: string, texts: readonly string[]): Rule => ({
  names: named(names),
  texts,
  holdOf: (text) => (texts.includes(wordsOf(text)) || texts.includes(text.toLowerCase()) ? always(reason) : undefined),
});

const byTime = (names: string, holdAt: (time: number, isWholeDay: boolean) => Hold): Rule => ({
  names: named(names),
  holdOf(text) {
    const time = timeIn(text);
    return time === undefined ? undefined : holdAt(time, /^\d{4}-\d\d-\d\d$/.test(text));
  },
});

const STATUS = '((publication|publish|moderation|creative work) )?(status|state)|visibility';
const GONE = 'archived|deleted|discontinued|withdrawn|removed|trashed|disabled|unpublished';
/** Of a film or a book, these are its release date. */
const RELEASE = 'date published|publication date|published';
const PUBLICATION = `${RELEASE}|(publish(ed)?|pub|posted|go live) (at|on|date|from)|post date|date posted|valid from|embargo(ed)? (until|date)`;
const EXPIRY =
  '(valid|available) (through|until|to)|expires( at| on)?|expir(y|ation)( date)?|date expires|availability ends|unpublish (at|on|date)|closing date|application deadline';

const RULES: readonly Rule[] = [
  byWord('UNPUBLISHED', 'published|visible|is public|is live', NO),
  byWord('UNPUBLISHED', 'draft|hidden|unlisted|is private', YES),
  byWord('UNPUBLISHED', STATUS, UNPUBLISHED_STATES),
  byWord('WITHDRAWN', 'active|enabled', NO),
  byWord('WITHDRAWN', `${GONE}|inactive|expired`, YES),
  byWord('WITHDRAWN', STATUS, WITHDRAWN_STATES),
  byWord('WITHDRAWN', 'availability', ['discontinued']),
  byTime(`(${GONE})( at| on| date)?`, (from) => ({ reason: 'WITHDRAWN', from, until: Infinity })),
  // The last day still counts.
  byTime(EXPIRY, (time, isWholeDay) => ({
    reason: 'EXPIRED',
    from: isWholeDay ? time + DAY_MS : time,
    until: Infinity,
  })),
  byTime(PUBLICATION, (until) => ({ reason: 'SCHEDULED', from: -Infinity, until })),
];

/** `Active (0/1)` gives "active", and `wp:status` "wp status". */
const plainWords = (name: string) =>
  wordsOf(
    name
      .slice(0, 100)
      .replace(/\(.*\)|[?*]/g, '')
      .replace(':', ' '),
  ).trim();

const rulesFor = (name: string) => RULES.filter(({ names }) => names.test(plainWords(name)));

/** What a value of this property says. Undefined for a property whose name says nothing of the kind. */
export function holdReader(property: Term): ((value: Term) => Hold | undefined) | undefined {
  const rules = rulesFor(localName(property));
  if (rules.length === 0) return undefined;
  return (value) => {
    const text = (isLiteral(value) ? textOf(value) : localName(value)).trim();
    return rules.reduce<Hold | undefined>((found, rule) => found ?? rule.holdOf(text), undefined);
  };
}

/** The texts that hold a row back in a column of this name. */
export const holdingTexts = (column: string): string[] => [
  ...rulesFor(column).flatMap(({ texts = [] }) => texts),
  ...(named(`(${GONE}) (at|on|date)`).test(plainWords(column)) ? ['2*'] : []),
];

/** Among years or counts, 0 and 1 are no "no" and "yes". */
export function isQuantity(value: Term): boolean {
  const text = textOf(value);
  return parseNumber(text) !== undefined && !/^[01]$/.test(text) && timeIn(text) === undefined;
}

export const isScheduledStatus = (value: Term): boolean => /^(future|scheduled)$/i.test(textOf(value));

const RELEASE_NAMES = named(RELEASE);

export const namesRelease = (property: Term): boolean => RELEASE_NAMES.test(plainWords(localName(property)));

/** Things of such a class are announced, and can be wished for, before they come out. */
export const isAnnounced = (type: Term): boolean =>
  ['film', 'show', 'book', 'recording', 'game'].includes(kindOfClass(wordsOf(localName(type))) ?? '');
