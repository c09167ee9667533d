import { compareText, sum } from '../../../common/collections.js';
import type { Hit } from '../../../knowledge/definitions/document.js';
import type { MatchCandidate } from '../../../knowledge/definitions/match.js';
import type { Clues, Traits } from './clues.js';
import { nameOfId, type Identifier } from './identifiers.js';
import { keyOf, withoutQualifier, wordingOf } from './names.js';

// Weighs what speaks for and against a candidate. A wrong link is worse than none.

export interface Found extends Hit, Traits {
  readonly label: string;
  /** Absent where it was found by name. */
  readonly by?: Identifier;
}

export interface Judged extends MatchCandidate {
  readonly score: number;
  /** More than its name speaks for it, so that another item may be an edition of the same thing. */
  readonly isConfirmed: boolean;
  /** No namesake could fit better. */
  readonly isSure: boolean;
}

type Evidence = readonly [points: number, words: string];

/** A name that is nearly the same is just enough, where nothing speaks against it. */
const ENOUGH = 2;
const CONFIRMED = 5;
const SURE = 6;

function byName({ label, title }: Clues, { labels, otherNames, by }: Found): Evidence | undefined {
  if (!label || !title) return undefined;
  const bare = labels.map(withoutQualifier);
  const keys = [...bare, ...otherNames.map(withoutQualifier)].map(keyOf);
  if (labels.some((one) => one !== withoutQualifier(one) && wordingOf(one) === wordingOf(label)))
    return [4, 'the very same label'];
  if (bare.some((one) => one.toLowerCase() === title.name.toLowerCase())) return [3.5, 'the same name'];
  if (bare.some((one) => wordingOf(one) === wordingOf(title.name))) return [3, 'the same name'];
  if (keys.includes(keyOf(title.name))) return [2, 'a like name'];
  if (title.alternatives.some((other) => keys.includes(keyOf(other)))) return [by ? 0 : -1, 'part of the name'];
  return by && labels.length > 0 ? [-1, 'another name'] : undefined;
}

/** Premiere and release are often a year apart. */
function byYear(ours: readonly number[], theirs: readonly number[]): Evidence | undefined {
  if (ours.length === 0 || theirs.length === 0) return undefined;
  const gapTo = (year: number) => Math.min(...ours.map((own) => Math.abs(own - year)));
  const [nearest] = theirs.toSorted((a, b) => gapTo(a) - gapTo(b));
  if (gapTo(nearest) === 0) return [3, `the same year (${nearest})`];
  return gapTo(nearest) === 1 ? [2, `nearly the same year (${nearest})`] : [-3, `another year (${nearest})`];
}

/** Compares creators by family name, since given names are cut to initials, and may stand last. */
function byCreator(ours: readonly string[], theirs: readonly string[]): Evidence | undefined {
  if (ours.length === 0 || theirs.length === 0) return undefined;
  const words = new Set(ours.flatMap((name) => wordingOf(name).split(' ')));
  const familyName = (name: string) =>
    wordingOf(name)
      .replace(/ (jr|sr|ii|iii)$/, '')
      .split(' ')
      .at(-1) ?? '';
  const shared = theirs.find((name) => words.has(familyName(name)));
  return shared ? [3, `the same creator (${shared})`] : [-4, `another creator (${theirs[0]})`];
}

function judged(clues: Clues, found: Found): Judged {
  const evidence = [
    found.by && ([CONFIRMED, `the ${nameOfId(found.by)}`] as const),
    byName(clues, found),
    byYear(clues.years, found.years),
    byCreator(clues.creators, found.creators),
  ].filter((one) => one !== undefined);
  const score = sum(evidence.map(([points]) => points));
  const list = new Intl.ListFormat('en').format(evidence.map(([, words]) => words));
  const why = `It has ${list || 'nothing known in common'}.`;
  return { iri: found.iri, label: found.label, why, score, isConfirmed: score >= CONFIRMED, isSure: score >= SURE };
}

/** The best first. */
export const judge = (clues: Clues, found: readonly Found[]): Judged[] =>
  found.map((one) => judged(clues, one)).sort((a, b) => b.score - a.score || compareText(a.iri, b.iri));

/** Why the best of these is not certain, if it is not. */
export function doubtAbout([best, next]: readonly Judged[]): string | undefined {
  if (best.score < ENOUGH) return 'Too little speaks for any candidate.';
  return next && next.score === best.score ? 'Several candidates fit equally well.' : undefined;
}
