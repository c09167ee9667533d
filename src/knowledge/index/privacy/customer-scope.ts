import { isFeedback } from '../../definitions/feedback.js';
import type { Node } from '../tables/dictionary.js';
import { describesThings } from './publication.js';
import { UserScope } from './user-scope.js';

/**
 * What the sentences, titles and reasons for one person may name, whoever asks for them. That is what the person may
 * read, less those of their own attributes that the admin has not allowed a sentence to name.
 */
export class CustomerScope extends UserScope {
  protected override readsOwn(predicate: Node): boolean {
    const iri = this.graph.terms.term(predicate);
    const isAttribute = !isFeedback({ predicate: iri }) && describesThings(iri);
    return isAttribute ? this.isNamed(predicate) : super.readsOwn(predicate);
  }
}
