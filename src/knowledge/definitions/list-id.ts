import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { badInput, quoted } from '../../common/errors.js';
import { decodedList, encodedList } from '../../common/opaque.js';
import type { Term } from '../rdf/term.js';
import { PATH_KINDS, type PathKind } from './path-kind.js';

/** The variants that every scenario has: for the users who are left over, for those held out, and for no user at all. */
export const DEFAULT_VARIANT = 'default';
export const HOLDOUT = 'holdout';
export const ANONYMOUS = 'anonymous';

/** Users who get recommendations, users who get popular items, and requests that name no user. */
export const ARMS = ['PERSONAL', 'HOLDOUT', 'ANONYMOUS'] as const;
export type Arm = (typeof ARMS)[number];
/** By arm. An id spells out only another variant. */
const USUAL_VARIANTS = [DEFAULT_VARIANT, HOLDOUT, ANONYMOUS];

/** Where a list was shown. Without a scenario, its name is empty. */
export interface Placement {
  readonly scenario: string;
  readonly variant: string;
  /** As `phaseId` gives it. Undefined without a scenario, and for what release 0.2.0 served. */
  readonly phase?: string;
}

export const armOf = ({ variant }: Placement): Arm => ARMS[Math.max(0, USUAL_VARIANTS.indexOf(variant))];
export const armKey = (arm: Arm, scenario: string): string => `${arm} ${scenario}`;

export interface ListedItem {
  readonly item: Term;
  /** Of its first reason. */
  readonly kind?: PathKind;
}

/** A list's items are a Bloom filter of this size, which keeps the id of the longest within the limit on ids. */
const BYTES_AN_ITEM = 4;
const MAX_FILTER_BYTES = 256;
/** For so many items, it also has two bytes that tell the item from the others, and one for its kind of reason. */
export const MOST_REASONS = 24;

const digestOf = (salt: string, text: string) => createHash('sha256').update(`${salt} ${text}`).digest();
const userTag = (salt: string, marker: string) => digestOf(salt, marker).toString('base64url', 0, 6);
const bitsOf = (digest: Buffer, filter: Buffer) =>
  Array.from({ length: 6 }, (_, n) => digest.readUInt32LE(4 * n) % (8 * filter.length));
const signatureOf = (key: string, fields: readonly unknown[]) =>
  createHmac('sha256', key).update(JSON.stringify(fields)).digest().toString('base64url', 0, 12);
const itemTag = (digest: Buffer) => digest.subarray(-2);

/** Makes a list's id. It carries all that a report needs, so that only counts are kept of served lists. */
export function newListId(
  key: string,
  placement: Placement,
  day: number,
  listed: readonly ListedItem[],
  userMarker?: string,
): string {
  const salt = randomBytes(6).toString('base64url');
  const filter = Buffer.alloc(Math.min(MAX_FILTER_BYTES, BYTES_AN_ITEM * (listed.length + 2)));
  const reasons: number[] = [];
  for (const { item, kind } of listed) {
    const digest = digestOf(salt, item);
    for (const bit of bitsOf(digest, filter)) filter[bit >> 3] |= 1 << (bit & 7);
    if (kind) reasons.push(...itemTag(digest), PATH_KINDS.indexOf(kind));
  }
  const { scenario, variant, phase = '' } = placement;
  const fields = [
    scenario,
    ARMS.indexOf(armOf(placement)),
    salt,
    filter.toString('base64url'),
    userMarker ? userTag(salt, userMarker) : '',
    USUAL_VARIANTS.includes(variant) ? '' : variant,
    day,
    Buffer.from(reasons).toString('base64url'),
    phase,
  ];
  return encodedList([...fields, signatureOf(key, fields)]);
}

export interface ServedList extends Placement {
  /** When it was served. Ids of the first release do not say. */
  readonly day?: number;
  isSignedWith(key: string): boolean;
  has(item: Term): boolean;
  /** A list that was for nobody in particular is anybody's. */
  wasFor(userMarker: string): boolean;
  /** The id as an event keeps it, without its user and its other items. An id of this form holds for any. */
  shortIdFor(item: Term): string;
  /** In a short id: the kind of reason that its item had. */
  readonly kind?: PathKind;
}

export function readListId(id: string): ServedList {
  const fields = (/^[\w-]{1,2000}$/.test(id) && decodedList(id)) || [];
  const [scenario, arm, nonce, items, tag, named, day, reasons, phase, signature] = fields;
  if (typeof scenario !== 'string' || typeof arm !== 'number' || !(arm in ARMS))
    throw badInput(`${quoted(id)} is not the id of a list`);
  const salt = typeof nonce === 'string' ? nonce : '';
  const filter = typeof items === 'string' ? Buffer.from(items, 'base64url') : undefined;
  function kindAt(item: Term): number | undefined {
    const entries = Buffer.from(typeof reasons === 'string' ? reasons : '', 'base64url');
    const wanted = itemTag(digestOf(salt, item));
    for (let at = 0; at < entries.length; at += 3)
      if (wanted.equals(entries.subarray(at, at + 2))) return entries[at + 2];
    return undefined;
  }
  return {
    scenario,
    variant: (typeof named === 'string' && named) || USUAL_VARIANTS[arm],
    day: typeof day === 'number' ? day : undefined,
    kind: typeof reasons === 'number' ? PATH_KINDS.at(reasons) : undefined,
    phase: (typeof phase === 'string' && phase) || undefined,
    isSignedWith(key) {
      const [given, due] = [String(signature), signatureOf(key, fields.slice(0, -1))].map((text) => Buffer.from(text));
      return given.length === due.length && timingSafeEqual(given, due);
    },
    has: (item) => !filter || bitsOf(digestOf(salt, item), filter).every((bit) => filter[bit >> 3] & (1 << (bit & 7))),
    wasFor: (marker) => !tag || tag === userTag(salt, marker),
    shortIdFor: (item) => (filter ? encodedList([scenario, arm, '', 0, 0, named, day, kindAt(item), phase]) : id),
  };
}
