import { createHash } from 'node:crypto';
import { decoded } from '../rdf/ids.js';
import type { Term } from '../rdf/term.js';
import type { Finding } from './document.js';

export const SOURCE_GRAPH = 'urn:semrec:source:';

/** The sources that semrec itself writes to. */
export const SETTINGS = '_settings';
export const MUTATIONS = '_mutations';
export const UPSERTS = '_upserts';
export const WRITTEN_SOURCES = [MUTATIONS, UPSERTS];

/** The source of cached documents, with a graph for each. */
export const CACHE = '_web';
/** The source of the facts that the linker keeps for good, also with a graph for each document. */
export const LINKS = '_links';

const FOUND = '_found-';

/** Holds one kind of thing that a profiler worked out about one subject. */
export const findingSource = (finding: Finding, subject: Term): string =>
  `${FOUND}${finding}-${createHash('sha256').update(subject).digest('hex').slice(0, 16)}`;

/** Enrichment writes to these, each fact in the graph of the document that it rests on. */
export const isEnrichment = (source: string): boolean =>
  source === CACHE || source === LINKS || source.startsWith(FOUND);

/** Conclusions are in the index alone, and are drawn again at each start. */
export const INFERRED = '_inferred';
export const INFERRED_GRAPH = SOURCE_GRAPH + INFERRED;

const FETCHED_GRAPHS = [CACHE, LINKS].map((source) => `${SOURCE_GRAPH}${source}/`);

/** A stranger's word: it describes things, and decides nothing. */
export const isFetchedGraph = (graph: Term): boolean =>
  graph.startsWith(FETCHED_GRAPHS[0]) || graph.startsWith(FETCHED_GRAPHS[1]);

/** The graph that stands for a source and, for TriG and N-Quads, the graph that a fact came in. */
export const sourceGraph = (source: string, originalGraph: Term = ''): Term =>
  `${SOURCE_GRAPH}${encodeURIComponent(source)}${originalGraph && `/${originalGraph}`}`;

export const isSourceGraph = (graph: Term): boolean => graph.startsWith(SOURCE_GRAPH);

export function readSourceGraph(graph: Term): { source: string; originalGraph: Term } {
  const [name, ...rest] = graph.slice(SOURCE_GRAPH.length).split('/');
  return { source: decoded(name), originalGraph: rest.join('/') };
}
