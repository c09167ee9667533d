import { badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import type { Mapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { localName } from '../../knowledge/rdf/ids.js';
import { textOf, type Term } from '../../knowledge/rdf/term.js';
import { rdf, rdfs, usualSpelling } from '../../knowledge/rdf/vocabulary.js';
import type { Stage } from './stage.js';

/** Refuses a table whose ids would make one thing of two, or two of one. */
export class IdentityCheck {
  readonly #type: Node[];
  readonly #label: Node[];
  readonly #idProperty: Node[];
  readonly #class: Term;
  readonly #twins = { rows: 0, count: 0, example: '' };

  /** `idProperty` is that of the column with the ids. */
  constructor(
    private readonly stage: Stage,
    private readonly present: Tables,
    private readonly mapping: Mapping,
    rowClass: Term,
    idProperty?: Term,
  ) {
    this.#type = present.vocabulary(rdf('type'));
    this.#label = present.vocabulary(rdfs('label'));
    this.#idProperty = idProperty ? present.vocabulary(idProperty) : [];
    this.#class = usualSpelling(rowClass);
  }

  check(subject: Term, id: string, label?: string): void {
    const node = this.present.terms.find(subject);
    this.#twins.rows++;
    if (!this.present.mentions(node)) this.#noteTwin(id.slice(this.mapping.idPrefix?.length), label);
    else if (this.mapping.as === 'items' && this.mapping.class && label !== undefined)
      this.#checkIsSame(node, id, label);
  }

  finish(): void {
    const { rows, count, example } = this.#twins;
    if (count > rows / 2)
      throw badInput(
        advised(
          `its rows are already there under other ids: ${example}`,
          remark`. Give the earlier id column with ${option('columns.item')}, or swap the ids with ${option('replace')} ${option('force')} under the earlier ${option('source')}`,
        ),
      );
  }

  #objectOf(row: Row): Term {
    return usualSpelling(this.present.terms.term(this.present.facts.object.get(row)));
  }

  #sourceOf(row: Row): string {
    return this.present.sourceOf(this.present.facts.graph.get(row));
  }

  #labelsOf(node: Node): string[] {
    return this.present.facts.from(node, this.#label).map((row) => textOf(this.#objectOf(row)));
  }

  /** Counts a row that is already there under another id, as every row is when the id column has changed. */
  #noteTwin(id: string, label?: string): void {
    const { facts, terms } = this.present;
    const isTwin = (row: Row) => {
      const other = facts.subject.get(row);
      return (
        !(this.stage.replaces && this.#sourceOf(row) === this.stage.source) &&
        localName(terms.term(other)) !== id &&
        facts.from(other, this.#type).some((type) => this.#objectOf(type) === this.#class) &&
        this.#labelsOf(other).at(0) === label
      );
    };
    const twin = facts.to(terms.find(`"${id}"`), this.#idProperty).find(isTwin);
    if (!twin) return;
    this.#twins.count++;
    this.#twins.example ||= `${quoted(id)} is ${quoted(localName(terms.term(facts.subject.get(twin))))}`;
  }

  /** Book 1 and film 1 would become one item. */
  #checkIsSame(item: Node, id: string, label: string): void {
    const types = this.present.facts.from(item, this.#type);
    if (types.some((row) => this.#objectOf(row) === this.#class)) return;
    const other = types.find(
      (row) =>
        this.present.settings.itemClasses.includes(this.#objectOf(row)) && this.#sourceOf(row) !== this.stage.source,
    );
    const labels = this.#labelsOf(item);
    if (other && labels.length > 0 && !labels.includes(label))
      throw badInput(
        advised(
          `the item ${quoted(id)} is already the ${localName(this.#objectOf(other))} ${quoted(labels[0])}`,
          remark`. Keep these apart with ${option('itemPrefix')}, here and for their feedback`,
        ),
      );
  }
}
