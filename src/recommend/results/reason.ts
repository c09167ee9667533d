import type { Sentence } from '../../knowledge/definitions/localized.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Scope } from '../../knowledge/index/privacy/scope.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Wording } from '../paths/path.js';
import { pathsIn } from '../paths/weighted-path.js';
import type { Profile } from '../profile/profile.js';
import type { ReasonGroup } from '../reasons/reasons.js';
import { redacted } from '../reasons/redaction.js';
import { reasonSentence, type PlacedReason } from '../reasons/sentences.js';
import { somePaths, type Readers, type RecommendationPath } from './recommendation-path.js';
import { Resource } from './resource.js';
import { Worded } from './worded.js';

/** Some of an item's paths, as a person would say them. */
export class Reason extends Worded implements PlacedReason {
  readonly kind: PathKind;
  readonly contribution: number;
  #wording?: Wording;

  constructor(
    private readonly readers: Readers,
    private readonly profile: Profile,
    readonly item: Node,
    readonly group: ReasonGroup,
    /** Its place on the page and among its item's reasons, added up. */
    readonly phrasing: number,
  ) {
    super();
    this.kind = group.lead.kind;
    this.contribution = group.contribution;
  }

  within(scope: Scope): Reason {
    const { readers, profile, item, group, phrasing } = this;
    return scope === readers.scope ? this : new Reason({ ...readers, scope }, profile, item, group, phrasing);
  }

  leadWording(): Wording {
    return (this.#wording ??= redacted(this.readers.graph, this.readers.customer, this.group.lead.trace()).wording);
  }

  protected word(language?: string): Sentence {
    return reasonSentence(this.readers.graph, this.profile, this, language);
  }

  get basedOn(): Resource[] {
    const { graph, scope } = this.readers;
    const { claim, bundles } = this.group;
    if (claim) return bundles.map(({ anchor }) => new Resource(graph, anchor, scope));
    // Where the sentence may not name it, neither may this.
    const [{ anchor }] = bundles;
    const { seed, value } = anchor ? this.leadWording() : {};
    return anchor && (anchor === seed || anchor === value) ? [new Resource(graph, anchor, scope)] : [];
  }

  get about(): Resource | undefined {
    const { graph, scope } = this.readers;
    const { claim, lead } = this.group;
    const { features } = graph;
    if (claim === 'nearValue') return new Resource(graph, features.propertyPath.get(lead.feature), scope);
    const phrase = claim === 'sharedWords' ? this.leadWording().phrase : undefined;
    if (phrase) return new Resource(graph, NONE, scope, `"${phrase}"`);
    const value = !claim ? this.leadWording().value : claim === 'sharedFact' && features.value.get(lead.feature);
    return value ? new Resource(graph, value, scope) : undefined;
  }

  get pathCount(): number {
    return pathsIn(this.group.bundles).length;
  }

  paths(first: number, skip = 0): RecommendationPath[] {
    return somePaths(this.readers, pathsIn(this.group.bundles), first, skip);
  }
}
