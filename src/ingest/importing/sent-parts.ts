import { z } from 'zod';
import { badInput } from '../../common/errors.js';
import { FEEDBACK_KINDS } from '../../knowledge/definitions/feedback.js';
import type { ImportOptions, ImportPart } from '../../knowledge/definitions/import.js';
import { isAbsoluteIri, isWellFormed } from '../../knowledge/rdf/ids.js';
import { MAPPING } from '../tables/mapping-file.js';

// What comes over the network need not be from our own reader, and one bad statement would spoil the record.

const text = z.string();
const number = z.number();
const iri = text.refine(isAbsoluteIri, 'not an absolute IRI');

const QUAD = z.object({
  subject: iri,
  predicate: iri,
  object: text.refine(isWellFormed, 'neither an IRI nor a literal'),
  graph: text.refine((graph) => graph === '' || isAbsoluteIri(graph), 'not an absolute IRI'),
});

const EVENT = z.object({
  user: text,
  item: text,
  kind: z.enum(FEEDBACK_KINDS),
  value: number.optional(),
  at: number.int().optional(),
  context: text.optional(),
  id: text.optional(),
  list: text.optional(),
  order: text.optional(),
  amount: number.optional(),
});

const ROW = z.object({
  id: text,
  label: text.optional(),
  cells: z.array(z.array(z.union([text, number, z.boolean()]))),
  otherId: text.optional(),
  variantOf: text.optional(),
  isHidden: z.boolean().optional(),
  inStock: z.boolean().optional(),
});
const CANCELLATION = z.object({
  order: text,
  user: text.optional(),
  at: number.int().optional(),
  amount: number.min(0).optional(),
});
const INTEREST = z.object({ user: text, topic: text, weight: number.min(-1).max(1), context: text.optional() });

const PART: z.ZodType<ImportPart> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('file'), name: text, source: text }),
  z.object({ type: z.literal('rdf'), quads: z.array(QUAD), prefixes: z.array(z.tuple([text, text])) }),
  z.object({ type: z.literal('feedback'), events: z.array(EVENT) }),
  z.object({ type: z.literal('cancellations'), cancellations: z.array(CANCELLATION) }),
  z.object({ type: z.literal('joins'), joins: z.array(z.tuple([text, text])) }),
  z.object({ type: z.literal('mapping'), mapping: MAPPING, whole: MAPPING }),
  z.object({ type: z.literal('labels'), labels: z.array(z.tuple([text, text])) }),
  z.object({ type: z.literal('rows'), rows: z.array(ROW) }),
  z.object({ type: z.literal('interests'), interests: z.array(INTEREST) }),
  z.object({ type: z.literal('rules'), swrl: text }),
  z.object({ type: z.literal('skipped'), reason: text }),
  z.object({ type: z.literal('note'), note: text }),
]);

const OPTIONS: z.ZodType<ImportOptions> = z.object({
  itemClasses: z.array(text).optional(),
  userClasses: z.array(text).optional(),
  replace: z.boolean().optional(),
  force: z.boolean().optional(),
  publish: z.array(text).optional(),
  unpublish: z.array(text).optional(),
  offerDespite: z.array(text).optional(),
  holdBackBy: z.array(text).optional(),
});

/** A dry run's options come in a list, which a server that knows no dry runs refuses rather than imports. */
const REQUEST = z.union([
  OPTIONS.transform((options) => ({ options, isDryRun: false })),
  z.tuple([z.literal('dry run'), OPTIONS]).transform(([, options]) => ({ options, isDryRun: true })),
]);

function read<T>(schema: z.ZodType<T>, line: string): T {
  try {
    return schema.parse(JSON.parse(line));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    throw badInput(
      `The upload is not from semrec import: ${issue ? `${issue.path.join('.')}: ${issue.message}` : 'a line is not JSON'}.`,
    );
  }
}

export const requestIn = (line: string): { options: ImportOptions; isDryRun: boolean } => read(REQUEST, line);

export async function* partsIn(lines: AsyncIterable<string>): AsyncGenerator<ImportPart> {
  for await (const line of lines) yield read(PART, line);
}
