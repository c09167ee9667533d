import { decoded } from '../rdf/ids.js';
import type { Term } from '../rdf/term.js';

export const SOURCE_GRAPH = 'urn:semrec:source:';

/** The sources that semrec itself writes to. */
export const SETTINGS = '_settings';
export const MUTATIONS = '_mutations';
export const UPSERTS = '_upserts';
export const WRITTEN_SOURCES = [MUTATIONS, UPSERTS];

/** The graph that stands for a source and, for TriG and N-Quads, the graph that a fact came in. */
export const sourceGraph = (source: string, originalGraph: Term = ''): Term =>
  `${SOURCE_GRAPH}${encodeURIComponent(source)}${originalGraph && `/${originalGraph}`}`;

export const isSourceGraph = (graph: Term): boolean => graph.startsWith(SOURCE_GRAPH);

export function readSourceGraph(graph: Term): { source: string; originalGraph: Term } {
  const [name, ...rest] = graph.slice(SOURCE_GRAPH.length).split('/');
  return { source: decoded(name), originalGraph: rest.join('/') };
}
