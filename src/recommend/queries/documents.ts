import { addTo } from '../../common/collections.js';
import { quoted, SemrecError } from '../../common/errors.js';
import { readDocument, type CachedDocument } from '../../knowledge/definitions/document.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { FactGraph } from '../../knowledge/index/readers.js';
import { withoutFragment } from '../../knowledge/rdf/ids.js';
import { pageOf, type Page, type PageRequest } from '../results/paging.js';

export interface DocumentView {
  readonly url: string;
  readonly finalUrl?: string;
  readonly fetchedAt?: Date;
  readonly freshUntil: Date;
  readonly etag?: string;
  readonly lastModified?: string;
  readonly facts: number;
  readonly bytes: number;
  readonly failure?: string;
}

function viewOf({ id, freshUntil, failure, copy }: CachedDocument): DocumentView {
  const { url: finalUrl, fetchedAt, etag, lastModified, facts = 0, bytes = 0 } = copy ?? {};
  return {
    url: id,
    finalUrl,
    fetchedAt: fetchedAt === undefined ? undefined : new Date(fetchedAt),
    freshUntil: new Date(freshUntil),
    etag,
    lastModified,
    facts,
    bytes,
    failure,
  };
}

export function listDocuments(
  bookkeeping: Bookkeeping,
  request: PageRequest & { search?: string },
): Page<DocumentView> {
  const wanted = request.search?.toLowerCase() ?? '';
  const entries = bookkeeping.sorted('document').filter(([id]) => id.toLowerCase().includes(wanted));
  return pageOf(
    entries,
    ([id]) => [0, id],
    ([, json]) => viewOf(readDocument(json)),
    request,
  );
}

/** Each is a document's URL, or the id of what it describes. Without any, all. */
export function findDocuments(
  { ids }: FactGraph,
  bookkeeping: Bookkeeping,
  urls?: readonly string[],
): CachedDocument[] {
  const all = Array.from(bookkeeping.section('document').values(), readDocument);
  const byName = new Map<string, CachedDocument[]>();
  for (const document of all)
    for (const name of [document.id, ...('about' in document.lookup ? [document.lookup.about] : [])])
      addTo(byName, name, document);
  const named = urls?.flatMap((url) => {
    const iri = ids.term(url, 'resource');
    const found = byName.get(iri) ?? byName.get(withoutFragment(iri));
    if (!found) throw new SemrecError('NOT_FOUND', `the cache has no document ${quoted(url)}`);
    return found;
  });
  return named ? [...new Set(named)] : all;
}
