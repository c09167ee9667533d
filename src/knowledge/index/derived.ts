import { reachable } from '../../common/collections.js';
import { atOnce, type Work } from '../../common/scheduling/pacing.js';

/** The tables, and the indexes that others are derived from. */
export type Dependency =
  | 'facts'
  | 'events'
  | 'settings'
  | 'aliases'
  | 'variants'
  | 'membership'
  | 'domains'
  | 'withdrawn'
  | 'hierarchy'
  | 'features'
  | 'words'
  | 'interactions';

/** What a write does to an index. A stale one is dropped, and built again when it is next read. */
export type Effect = 'unchanged' | 'changed' | 'stale';

export interface Declaration<Index, Change> {
  /** Needed only where another index depends on this one. */
  readonly name?: Dependency;
  readonly dependsOn: readonly Dependency[];
  create(): Index;
  /** For an index that takes long to build, and so is created empty. */
  fill?(index: Index): Work<unknown>;
  /** Catches up in place. Without it, any change to a dependency makes the index stale. */
  update?(index: Index, change: Change): Effect;
  /** When the clock alone makes it stale, and with it the indexes that depend on it. */
  expiresAt?(index: Index): number;
}

/** One index or cache, built when it is first read. */
export class Derived<Index, Change = never> {
  /** Undefined until it is built. */
  current?: Index;
  #expiry = Infinity;

  constructor(
    readonly declaration: Declaration<Index, Change>,
    private readonly expiryOfDependencies: () => number,
  ) {}

  get value(): Index {
    if (this.current !== undefined && (this.#expiry === Infinity || Date.now() < this.#expiry)) return this.current;
    return atOnce(this.#build());
  }

  get ownExpiry(): number {
    return this.declaration.expiresAt?.(this.value) ?? Infinity;
  }

  *warmUp(): Work {
    if (this.current === undefined) yield* this.#build();
  }

  follow(change: Change): Effect {
    const effect = (this.current && this.declaration.update?.(this.current, change)) ?? 'stale';
    if (effect === 'stale') this.current = undefined;
    return effect;
  }

  *#build(): Work<Index> {
    const expiry = this.expiryOfDependencies();
    const index = this.declaration.create();
    if (this.declaration.fill) yield* this.declaration.fill(index);
    this.#expiry = Math.min(expiry, this.declaration.expiresAt?.(index) ?? Infinity);
    return (this.current = index);
  }
}

/** For whoever keeps something that was read from the graph. */
export interface Caches {
  add<Index>(declaration: Declaration<Index, unknown>): { readonly value: Index };
}

/** Keeps all that is derived from the tables current, by what each part says that it depends on. */
export class DerivedIndexes<Change> implements Caches {
  readonly #all: Derived<unknown, Change>[] = [];

  add<Index>(declaration: Declaration<Index, Change>): Derived<Index, Change> {
    const derived = new Derived(declaration, () =>
      Math.min(...this.#dependenciesOf(declaration).map(({ ownExpiry }) => ownExpiry)),
    );
    this.#all.push(derived);
    return derived;
  }

  /** Updates each index after those that it depends on, and only if one of them has changed. */
  follow(tables: readonly Dependency[], change: Change): void {
    const changed = new Set<Dependency>();
    const done = new Set<Derived<unknown, Change>>();
    // An update may read any cache, so the caches go as soon as they are known to be stale.
    const noteChanged = (name: Dependency) => {
      changed.add(name);
      for (const derived of this.#dependentsOf(name)) if (!derived.declaration.update) derived.current = undefined;
    };
    const visit = (derived: Derived<unknown, Change>) => {
      if (done.has(derived)) return;
      done.add(derived);
      const { name, dependsOn } = derived.declaration;
      this.#dependenciesOf(derived.declaration).forEach(visit);
      if (dependsOn.some((one) => changed.has(one)) && derived.follow(change) !== 'unchanged' && name)
        noteChanged(name);
    };
    tables.forEach(noteChanged);
    this.#all.forEach(visit);
  }

  /** Runs `work` with this index and all that depends on it built anew, and then puts the former ones back. */
  setAside<T>(name: Dependency, work: () => T): T {
    const affected = () =>
      reachable(this.#dependenciesOf({ dependsOn: [name] }), ({ declaration }) => this.#dependentsOf(declaration.name));
    const former = new Map(Array.from(affected(), (derived) => [derived, derived.current]));
    for (const derived of former.keys()) derived.current = undefined;
    try {
      return work();
    } finally {
      for (const derived of affected()) derived.current = former.get(derived);
    }
  }

  #dependenciesOf({ dependsOn }: { dependsOn: readonly Dependency[] }): Derived<unknown, Change>[] {
    return this.#all.filter(({ declaration: { name } }) => name && dependsOn.includes(name));
  }

  #dependentsOf(name?: Dependency): Derived<unknown, Change>[] {
    return this.#all.filter(({ declaration }) => name && declaration.dependsOn.includes(name));
  }
}
