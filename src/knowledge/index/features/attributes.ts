import { namesClass } from '../../naming/property-words.js';
import { foaf } from '../../rdf/vocabulary.js';
import type { Aliases } from '../identity/aliases.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import type { Interests } from '../taxonomy/interests.js';
import type { ExtractedFeature, FeatureExtractor } from './feature-extractor.js';
import type { Roles } from './roles.js';

/** Reads what users can have in common: their attributes and their interests. */
export class Attributes {
  /** The property path of every interest, however it was stated. */
  readonly interestPath: Node;

  constructor(
    tables: Statements,
    private readonly aliases: Aliases,

    private readonly roles: Roles,
    private readonly extractor: FeatureExtractor,
    private readonly interests: Interests,
  ) {
    this.interestPath = tables.terms.intern(foaf('topic_interest'));
  }

  extract(user: Node): ExtractedFeature[] {
    const statements = new Set(this.interests.statementsBy(user));
    const isAttribute = ({ propertyPath, facts: [first] }: ExtractedFeature) =>
      !statements.has(first) && !namesClass(this.roles.words(propertyPath));
    const topics = this.interests
      .of(user)
      .filter(({ weight }) => weight > 0)
      .map(({ topic, weight, fact }) => ({
        propertyPath: this.interestPath,
        value: this.aliases.canonical(topic),
        strength: weight,
        facts: [fact],
      }));
    return [...topics, ...this.extractor.extract(user).filter(isAttribute)];
  }
}
