import { LRUCache } from 'lru-cache';
import { SemrecError } from '../../../common/errors.js';
import { checkTime } from '../../../common/scheduling/deadline.js';
import { whileTimeLasts, type Work } from '../../../common/scheduling/pacing.js';
import { namesLocation } from '../../naming/property-words.js';
import type { Withdrawn } from '../catalogue/withdrawn.js';
import type { Effect } from '../derived.js';
import type { Roles } from '../features/roles.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import type { Variants } from '../identity/variants.js';
import { BitSet } from '../tables/bit-set.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Statements } from '../tables/statements.js';
import { coordinatesOf } from './geo.js';
import { ValueIndex } from './value-index.js';

/** For each property of a chain, its spellings. */
export type Chain = readonly (readonly Node[])[];

interface Inputs extends Statements {
  readonly aliases: Aliases;
  readonly resources: Resources;
  readonly roles: Roles;
  readonly items: NodeSet;
  readonly variants: Variants;
  readonly withdrawn: Withdrawn;
}

/** How an item's values are read. */
interface ValueReader {
  readonly read: (item: Node) => Node[];
  /** How many facts may lie between an item and a value. */
  readonly steps: number;
  readonly follows: (predicate: Node) => boolean;
}

const MAX_KEPT = 256;
/** How much memory all indexes together may take. */
const BYTES = { base: 128 * 2 ** 20, aFact: 100 };
/** How many more links than there are facts one index may have. Only a chain can multiply them. */
const SPARE_LINKS = 1_000_000;
/** From a thing to its `location`, that one's `geo`, and its latitude. */
const STEPS_TO_COORDINATES = 3;

/** In no order. It never leads to a withdrawn item, nor through one. */
function endsAlong({ facts, resources, aliases, withdrawn }: Inputs, start: Node, chain: Chain): Node[] {
  const gone = withdrawn.bits;
  let ends = [start];
  for (const predicates of chain) {
    const reached = new Set<Node>();
    for (const end of ends) {
      const rows = resources.factsBy(end, predicates);
      checkTime();
      for (const row of rows) {
        const value = aliases.representative(facts.object.get(row));
        if (!gone.has(value)) reached.add(value);
      }
    }
    ends = [...reached];
  }
  return ends;
}

export const valuesAlong = (inputs: Inputs, start: Node, chain: Chain): Node[] =>
  endsAlong(inputs, start, chain).sort(inputs.terms.compare);

/** Only the admin asks about users, and seldom, so it is made each time. */
export function indexOfUsers(inputs: Inputs & { readonly users: NodeSet }, chain: Chain): ValueIndex {
  const index = new ValueIndex(inputs.terms, (user) => valuesAlong(inputs, user, chain));
  for (const user of inputs.users) index.refresh(user);
  return index;
}

/** An index with what it has yet to read. A write only notes its nodes here, and the next reader catches up. */
class KeptIndex {
  readonly index: ValueIndex;
  /** By distance: the items that lie up to so many facts before these nodes must be read again. */
  readonly #pending: BitSet[];
  #isBehind = true;
  #withdrawn: BitSet;

  constructor(
    private readonly inputs: Inputs,
    private readonly reader: ValueReader,
  ) {
    const { terms, items, variants, withdrawn } = inputs;
    this.index = new ValueIndex(terms, (node) => (this.#covers(node) ? reader.read(node) : []));
    this.#pending = [
      items.bits.new_union(variants.all.bits),
      ...Array.from({ length: reader.steps }, () => new BitSet()),
    ];
    this.#withdrawn = withdrawn.bits;
  }

  get isBehind(): boolean {
    return this.#isBehind || this.#withdrawn !== this.inputs.withdrawn.bits;
  }

  /** Their own facts are the last step at most. */
  noteChanged(nodes: Iterable<Node>): void {
    for (const node of nodes) {
      this.#pending[this.reader.steps - 1].add(node);
      this.index.forgetDerived(node);
      this.#isBehind = true;
    }
  }

  /** Anything may be written between its steps, and another run of it may take turns with this one. */
  *catchUp(): Work {
    while (this.isBehind) {
      const { bits } = this.inputs.withdrawn;
      this.#pending[this.reader.steps].union(bits.new_change(this.#withdrawn));
      this.#withdrawn = bits;
      const distance = this.#pending.findLastIndex((nodes) => !nodes.isEmpty());
      this.#isBehind = distance >= 0;
      const nodes = this.#pending[distance] ?? new BitSet();
      for (const node of nodes) {
        if (this.#withdrawn !== this.inputs.withdrawn.bits) break;
        if (!nodes.has(node)) continue;
        if (distance > 0) this.#passBack(node, this.#pending[distance - 1]);
        else if (this.#covers(node) || this.index.held.count(node) > 0) this.index.refresh(node);
        nodes.remove(node);
        yield;
      }
    }
  }

  #covers(node: Node): boolean {
    return this.inputs.items.has(this.inputs.variants.productOf(node));
  }

  #passBack(node: Node, nearer: BitSet): void {
    const { resources, aliases, variants, facts } = this.inputs;
    for (const kin of variants.withKin([node])) nearer.add(kin);
    for (const row of resources.factsTo(node)) {
      if (!this.reader.follows(facts.predicate.get(row))) continue;
      for (const representative of variants.withKin(aliases.representatives(facts.subject.get(row))))
        nearer.add(representative);
    }
  }
}

/** The value indexes that have lately been asked for. */
export class ValueIndexes {
  readonly #kept = new LRUCache<string, KeptIndex>({ max: MAX_KEPT });

  constructor(private readonly inputs: Inputs) {}

  of(chain: Chain): ValueIndex {
    return this.#current(chain.join('/'), () => ({
      read: (item) => endsAlong(this.inputs, item, chain),
      steps: chain.length,
      follows: (predicate) => chain.some((spellings) => spellings.includes(predicate)),
    }));
  }

  /** Its values are the coordinates of what the chain leads to, as text. */
  ofCoordinates(chain: Chain): ValueIndex {
    const { inputs } = this;
    return this.#current(`places ${chain.join('/')}`, () => ({
      read: (item) =>
        endsAlong(inputs, item, chain)
          .flatMap((end) => coordinatesOf(inputs, end))
          .map((place) => inputs.terms.intern(`"${place.map((degrees) => degrees.toFixed(6)).join(' ')}"`)),
      steps: chain.length + STEPS_TO_COORDINATES,
      follows: (predicate) =>
        chain.some((spellings) => spellings.includes(predicate)) || namesLocation(inputs.roles.words(predicate)),
    }));
  }

  /** These nodes have other facts, other names, or have joined or left the catalogue. */
  update(changed: ReadonlySet<Node>): Effect {
    if (changed.size > 0) for (const kept of this.#kept.values()) kept.noteChanged(changed);
    return 'changed';
  }

  #current(key: string, reader: () => ValueReader): ValueIndex {
    let kept = this.#kept.get(key);
    if (!kept) this.#kept.set(key, (kept = new KeptIndex(this.inputs, reader())));
    if (kept.isBehind) whileTimeLasts(this.#withinMemory(key, kept));
    return kept.index;
  }

  /** It ends early where another request has pushed the index out meanwhile. */
  *#withinMemory(key: string, kept: KeptIndex): Work {
    const { index } = kept;
    const { size } = this.inputs.facts;
    let weighed = 0;
    for (const steps = kept.catchUp(); this.#kept.peek(key) === kept && !steps.next().done; yield) {
      if (index.linkCount > size + SPARE_LINKS) {
        this.#kept.delete(key);
        throw new SemrecError('LIMIT_EXCEEDED', 'a chain of properties leads to too many values');
      }
      if (index.bytes < 1.1 * weighed) continue;
      weighed = index.bytes;
      this.#makeRoom(BYTES.base + BYTES.aFact * size, key);
    }
  }

  /** Drops the least recently used. */
  #makeRoom(room: number, spared: string): void {
    let used = 0;
    for (const [key, { index }] of [...this.#kept.entries()])
      if ((used += index.bytes) > room && key !== spared) this.#kept.delete(key);
  }
}
