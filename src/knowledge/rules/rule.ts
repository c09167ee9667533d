import { at, badInput, quoted } from '../../common/errors.js';
import { isFeedback } from '../definitions/feedback.js';
import { isLiteral } from '../rdf/term.js';
import { owl, semrec } from '../rdf/vocabulary.js';
import { checkCall, givesValue } from './built-ins.js';
import type { Argument, Call } from './call.js';

export interface Atom {
  readonly subject: Argument;
  readonly predicate: Argument;
  readonly object: Argument;
  /** Matches local statements alone, so that no remote document can change what follows from what. */
  readonly isAxiom?: boolean;
  /** Of advice, where it is given. */
  readonly weight?: number;
  /** For messages: "line 2, column 14". */
  readonly place?: string;
}

export interface WrittenRule {
  readonly name: string;
  readonly body: readonly Atom[];
  readonly calls: readonly Call[];
  readonly head: readonly Atom[];
}

export interface Rule extends WrittenRule {
  /** In an order in which each has its inputs. One that `computes` binds its first argument, and the others test. */
  readonly calls: readonly (Call & { readonly computes?: string })[];
  /** Equal for two rules only if they mean the same. */
  readonly key: string;
  /** Whether it comes from RDFS or OWL, rather than from the admin. */
  readonly isStandard?: boolean;
}

const ADVICE = ['likes', 'dislikes', 'suggests'] as const;
export type AdviceKind = (typeof ADVICE)[number];

/** Heads that weigh items in a request, rather than conclude facts. */
export const adviceKindOf = ({ predicate }: Pick<Atom, 'predicate'>): AdviceKind | undefined =>
  ADVICE.find((kind) => 'term' in predicate && predicate.term === semrec(kind));

const MAX_ATOMS = 30;

export const variablesIn = (args: readonly Argument[]): string[] =>
  args.flatMap((arg) => ('variable' in arg ? arg.variable : []));

export const argumentsOf = ({ subject, predicate, object }: Atom): Argument[] => [subject, predicate, object];

function orderedCalls(calls: readonly Call[], bound: Set<string>): Rule['calls'] {
  const waiting: Call[] = [...calls];
  const ordered: Rule['calls'][number][] = [];
  const unboundIn = ({ builtIn, args }: Call) =>
    variablesIn(args.slice(Number(givesValue(builtIn)))).filter((name) => !bound.has(name));
  while (waiting.length > 0) {
    const [call] = waiting.splice(
      Math.max(
        0,
        waiting.findIndex((one) => unboundIn(one).length === 0),
      ),
      1,
    );
    const [missing] = unboundIn(call);
    if (missing)
      throw badInput(`${call.place}: swrlb:${call.builtIn} needs ?${missing}, which nothing in the body gives a value`);
    const computes = variablesIn(call.args.slice(0, 1)).find((name) => !bound.has(name));
    if (computes) bound.add(computes);
    ordered.push({ ...call, computes });
  }
  return ordered;
}

function checkConclusion(atom: Atom, bound: ReadonlySet<string>): void {
  const loose = variablesIn(argumentsOf(atom)).find((name) => !bound.has(name));
  if (loose) throw badInput(`the rule is unsafe, as ?${loose} is in its head and not in its body`);
  if (adviceKindOf(atom) && new Set(variablesIn([atom.subject, atom.object])).size < 2)
    throw badInput(
      `semrec:${adviceKindOf(atom)} needs two different variables: whom or what it starts from, and an item`,
    );
  const predicate = 'term' in atom.predicate ? atom.predicate.term : '';
  if (predicate === owl('sameAs') || isFeedback({ predicate }))
    throw badInput(`a rule cannot conclude ${quoted(predicate)}`);
  if ('term' in atom.subject && isLiteral(atom.subject.term)) throw badInput('a plain value cannot have properties');
}

/** Refuses a rule that is unsafe or unsupported, naming the place. */
export function checkedRule({ name, body, calls, head }: WrittenRule): Rule {
  if (head.length === 0 || body.length === 0)
    throw badInput(`${name}: a rule needs a class or a property in both its body and its head`);
  if (body.length + calls.length + head.length > MAX_ATOMS)
    throw badInput(`${name}: a rule can have at most ${MAX_ATOMS} atoms`);
  for (const call of calls) at(call.place ?? name, () => checkCall(call));
  for (const { predicate, place = name } of body) {
    if ('term' in predicate && isFeedback({ predicate: predicate.term }))
      throw badInput(`${place}: rules read facts, and not feedback`);
  }
  if (body.some(adviceKindOf) || new Set(head.map((atom) => adviceKindOf(atom) === undefined)).size > 1)
    throw badInput(
      `${name}: semrec:likes, semrec:dislikes and semrec:suggests stand only in a head, and not beside other conclusions`,
    );
  const bound = new Set(variablesIn(body.flatMap(argumentsOf)));
  const ordered = orderedCalls(calls, bound);
  for (const atom of head) at(atom.place ?? name, () => checkConclusion(atom, bound));
  const key = JSON.stringify([body, ordered, head], (field, value: unknown) => (field === 'place' ? undefined : value));
  return { name, body, calls: ordered, head, key };
}
