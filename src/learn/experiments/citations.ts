import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { readListId, type ServedList } from '../../knowledge/definitions/list-id.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { textOf } from '../../knowledge/rdf/term.js';

/** Visits each event that cites a list. */
export const eachCitation = ({ events, terms }: Statements, visit: (row: Row, list: ServedList) => void): Work =>
  forEach(events.rows(), (row) => {
    const list = events.list.get(row);
    if (list && events.counts(row)) visit(row, readListId(textOf(terms.term(list))));
  });
