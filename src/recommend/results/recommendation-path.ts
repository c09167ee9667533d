import { topK } from '../../common/collections.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { Sentence } from '../../knowledge/definitions/localized.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import { isBand } from '../../knowledge/index/features/bands.js';
import { EVERYTHING, type Scope } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Step, Trace } from '../paths/path.js';
import { byWeight, type WeightedPath } from '../paths/weighted-path.js';
import { redacted, showsStep } from '../reasons/redaction.js';
import { pathSentence } from '../reasons/sentences.js';
import { pathSteps, Resource, type PathStep } from './resource.js';
import { Worded } from './worded.js';

export interface RecommendationPath {
  readonly kind: PathKind;
  readonly contribution: number;
  readonly steps: readonly PathStep[];
  /** What a user could reject of it. */
  readonly because: readonly Resource[];
  sentence(language?: string): string;
  sentenceLanguage(language?: string): string;
  /** As a caller with this scope may have it, if at all. */
  within(scope: Scope): RecommendationPath | undefined;
}

/** Who reads some paths. */
export interface Readers {
  readonly graph: UserItemGraph;
  /** That of the person whose list it is. Sentences stay within it. */
  readonly customer: Scope;
  /** That of whoever asks. */
  readonly scope: Scope;
}

class ScoredPath extends Worded implements RecommendationPath {
  readonly kind: PathKind;
  readonly contribution: number;
  #whole?: Trace;
  #forCustomer?: Trace;

  constructor(
    private readonly readers: Readers,
    private readonly weighed: WeightedPath,
  ) {
    super();
    this.kind = weighed.kind;
    this.contribution = weighed.contribution;
  }

  get #trace(): Trace {
    return (this.#whole ??= this.weighed.trace());
  }

  get #shown(): Trace {
    return (this.#forCustomer ??= redacted(this.readers.graph, this.readers.customer, this.#trace));
  }

  within(scope: Scope): ScoredPath {
    return scope === this.readers.scope ? this : new ScoredPath({ ...this.readers, scope }, this.weighed);
  }

  /** The admin gets the whole proof, in which the steps that the customer does not get are marked. */
  get steps(): PathStep[] {
    const { graph, customer, scope } = this.readers;
    const shown = this.#shown.steps;
    const steps = scope === EVERYTHING ? redacted(graph, scope, this.#trace).steps : shown;
    const isShown = (step: Step) => shown.some((other) => isSameStep(step, other)) && showsStep(graph, customer, step);
    return pathSteps(graph, steps, scope, (step) => !isShown(step));
  }

  get because(): Resource[] {
    const { graph, scope } = this.readers;
    const { seed, value, predicate, ancestor } = this.#shown.wording;
    // A phrase stands for all the words that two texts share, so there is no rejecting it alone.
    const grounds =
      this.kind === 'SHARED_WORDS'
        ? [seed]
        : [seed, value && isBand(graph.terms.term(value)) ? predicate : value, ancestor];
    return [...new Set(grounds)].flatMap((node) => (node ? new Resource(graph, node, scope) : []));
  }

  protected word(language?: string): Sentence {
    return pathSentence(this.readers.graph, this.#shown.wording, language);
  }
}

const isSameStep = (a: Step, b: Step) => a.from === b.from && a.predicate === b.predicate && a.to === b.to;

export function somePaths(
  readers: Readers,
  all: readonly WeightedPath[],
  first: number,
  skip = 0,
): RecommendationPath[] {
  const start = checkCount('skip', skip, Infinity);
  const end = start + checkCount('first', first);
  // A surprise's label comes before the reasons.
  const label = all.at(-1)?.kind === 'SURPRISE' ? all.slice(-1) : [];
  const ordered = label.concat(topK(label.length > 0 ? all.slice(0, -1) : all, end, byWeight(readers.graph)));
  return ordered.slice(start, end).map((path) => new ScoredPath(readers, path));
}
