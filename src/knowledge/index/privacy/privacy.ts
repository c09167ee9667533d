import { memo } from '../../../common/collections.js';
import { excused } from '../../../common/scheduling/deadline.js';
import { spelledOut } from '../../rdf/ids.js';
import type { Term } from '../../rdf/term.js';
import type { Withdrawn } from '../catalogue/withdrawn.js';
import type { Caches } from '../derived.js';
import type { PropertyNames } from '../identity/property-names.js';
import type { Chain, ValueIndexes } from '../search/value-indexes.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import { PublicView, type Inputs } from './public-view.js';
import { propertyKey } from './publication.js';

const MAX_CHAINS_KEPT = 1000;

interface Verdicts {
  readonly view: PublicView;
  readonly chains: Map<string, boolean>;
}

/** Tells people from things, and what is open to anybody from what is not. */
export class Privacy {
  readonly #verdicts: { readonly value: Verdicts };
  /** For each question about a property, the subject that last answered it. It seldom stops doing so. */
  readonly #witnesses = new Map<string, Node>();

  constructor(
    private readonly graph: Inputs & {
      readonly properties: PropertyNames;
      readonly valueIndexes: ValueIndexes;
      readonly withdrawn: Withdrawn;
      readonly caches: Caches;
    },
  ) {
    this.#verdicts = graph.caches.add({
      dependsOn: ['facts', 'settings', 'membership', 'withdrawn'],
      create: (): Verdicts => ({ view: new PublicView(graph, this, graph.withdrawn.bits), chains: new Map() }),
    });
  }

  /** Good until the next write. */
  get view(): PublicView {
    return this.#verdicts.value.view;
  }

  isUser(node: Node): boolean {
    const { users, items, aliases } = this.graph;
    return aliases
      .representatives(node)
      .some((representative) => users.has(representative) && !items.has(representative));
  }

  /** Whether the admin has named it in a domain's user attributes or in a requirement. */
  isUsersToSet(predicate: Term): boolean {
    const { properties, settings } = this.graph;
    const named = [
      ...settings.domains.flatMap(({ userAttributes = [] }) =>
        userAttributes.map(({ property }) => spelledOut(property)),
      ),
      ...settings.get('requirements').map(({ userProperty }) => userProperty),
    ];
    return named.some((id) => propertyKey(properties.termOf(id)) === propertyKey(predicate));
  }

  /** Whether filtering, sorting or counting items by these properties could tell nothing of a user, and nothing PRIVATE. */
  isDiscreet(chain: Chain): boolean {
    const { roles, valueIndexes, users, items } = this.graph;
    const { chains, view } = this.#verdicts.value;
    if (chains.size > MAX_CHAINS_KEPT) chains.clear();
    const isClosed = (predicate: Node) =>
      roles.isPrivate(predicate) || (view.isPersonal(predicate) && users.bits.intersects(items.bits));
    const leadsToUser = (length: number) => {
      const index = valueIndexes.of(chain.slice(0, length));
      return index.resources.some((slot) => index.holders.count(slot) > 0 && this.isUser(index.values[slot]));
    };
    return memo(
      chains,
      chain.join('/'),
      () => !chain.flat().some(isClosed) && !chain.some((_, n) => leadsToUser(n + 1)),
    );
  }

  /** Whether any fact with this predicate is of a kind, which `question` names. */
  isUsedIn(question: string, predicate: Node, isOfKind: (fact: Row) => boolean): boolean {
    const { facts } = this.graph;
    const key = `${question} ${predicate}`;
    const witness = this.#witnesses.get(key);
    if (witness && facts.from(witness, [predicate]).some(isOfKind)) return true;
    const fact = excused(() => facts.matching(undefined, predicate).find(isOfKind));
    if (fact !== undefined) this.#witnesses.set(key, facts.subject.get(fact));
    return fact !== undefined;
  }
}
