import { DAY_MS } from '../../common/time.js';
import type { Term } from '../rdf/term.js';
import { IDLE_DAYS } from './visitor.js';

// The people in a phase are stored by hash, in buckets. So enrolling, merging or erasing one rewrites one short entry.

export const BUCKETS = 2 ** 14;
/** Which makes about two million people a phase. Whoever finds their bucket full is served, and not counted. */
const MOST_A_BUCKET = 128;
/** Five bytes of the hash, six of the time, and one with the group and two flags. */
const BYTES = 12;
const [WAS_VISITOR, IS_JOINED] = [0x40, 0x80];

export interface Participant {
  /** From `participantHash`. */
  readonly hash: number;
  /** When they were first served a list. */
  readonly exposedAt: number;
  /** Its place among the phase's groups. */
  readonly group: number;
  readonly wasVisitor: boolean;
  /** They were first served under an id that has since been merged into this one. */
  readonly isJoined: boolean;
}

function scrambled(lane: number, other: number): number {
  const mixed = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b) + Math.imul(other ^ (other >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

/** Of 52 bits. It is stored, so it must never change. A report takes one for each person, which rules out SHA-256. */
export function participantHash(user: Term): number {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  for (let n = 0; n < user.length; n++) {
    low = Math.imul(low ^ user.charCodeAt(n), 0x9e3779b1);
    high = Math.imul(((high << 5) | (high >>> 27)) ^ user.charCodeAt(n), 0x27d4eb2f);
  }
  return (scrambled(high, low) >>> 12) * 2 ** 32 + scrambled(low, high);
}

export const bucketOf = (hash: number): number => Math.floor(hash / 2 ** 38);

export const bucketKey = (scenario: string, phase: string, bucket: number): string => `${bucket} ${phase} ${scenario}`;

/** The events of a visitor who never came back are deleted. So all visitors of that age drop out, or rates would sink. */
export const hasExpired = ({ wasVisitor, exposedAt }: Participant, now: number): boolean =>
  wasVisitor && exposedAt < now - IDLE_DAYS * DAY_MS;

export class Bucket {
  readonly #bytes: Buffer;
  readonly size: number;

  constructor(
    private readonly number: number,
    text = '',
  ) {
    this.#bytes = Buffer.from(text, 'base64');
    this.size = this.#bytes.length / BYTES;
  }

  at(place: number): Participant {
    const bytes = this.#bytes;
    const last = bytes[BYTES * place + 11];
    return {
      hash: this.number * 2 ** 38 + bytes.readUIntLE(BYTES * place, 5),
      exposedAt: bytes.readUIntLE(BYTES * place + 5, 6),
      group: last & ~(WAS_VISITOR | IS_JOINED),
      wasVisitor: (last & WAS_VISITOR) > 0,
      isJoined: (last & IS_JOINED) > 0,
    };
  }

  find(hash: number): Participant | undefined {
    const bytes = this.#bytes;
    const low = hash >>> 0;
    for (let at = 0; at < bytes.length; at += BYTES) {
      const participant = bytes[at] === (low & 0xff) && bytes.readUInt32LE(at) === low && this.at(at / BYTES);
      if (participant && participant.hash === hash) return participant;
    }
    return undefined;
  }

  /** Whether storing this exposure would change anything. */
  wants({ hash, exposedAt }: Pick<Participant, 'hash' | 'exposedAt'>): boolean {
    const known = this.find(hash);
    if (known) return exposedAt < known.exposedAt || hasExpired(known, exposedAt);
    return this.size < MOST_A_BUCKET || this.#all.some((other) => hasExpired(other, exposedAt));
  }

  /** Its text with another entry for this hash, or with none. Undefined where that leaves it empty. */
  replacing(hash: number, participant: Participant | undefined, now: number): string | undefined {
    const kept = this.#all.filter((other) => other.hash !== hash && !hasExpired(other, now));
    if (participant) kept.push(participant);
    const bytes = Buffer.alloc(BYTES * kept.length);
    kept.forEach(({ hash: own, exposedAt, group, wasVisitor, isJoined }, place) => {
      bytes.writeUIntLE(own % 2 ** 38, BYTES * place, 5);
      bytes.writeUIntLE(exposedAt, BYTES * place + 5, 6);
      bytes[BYTES * place + 11] = group | (wasVisitor ? WAS_VISITOR : 0) | (isJoined ? IS_JOINED : 0);
    });
    return bytes.toString('base64') || undefined;
  }

  get #all(): Participant[] {
    return Array.from({ length: this.size }, (_, place) => this.at(place));
  }
}
