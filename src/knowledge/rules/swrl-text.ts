import { badInput, quoted } from '../../common/errors.js';
import { isAbsoluteIri, localName, prefixOf } from '../rdf/ids.js';
import { languageOf, literalOf, numberOf, textOf, type Term } from '../rdf/term.js';
import { COMMON_PREFIXES, owl, rdf, xsd } from '../rdf/vocabulary.js';
import { isBuiltIn } from './built-ins.js';
import type { Argument, Call } from './call.js';
import { adviceKindOf, checkedRule, type Atom, type Rule } from './rule.js';
import { Tokens, type Token } from './swrl-tokens.js';

/** Editors leave `swrlb:` out, but these are as likely to be somebody's properties. */
const ALSO_PROPERTIES = ['contains', 'matches', 'floor', 'ceiling', 'round', 'abs'];
const OF_INDIVIDUALS = new Map([
  ['sameAs', 'equal'],
  ['differentFrom', 'notEqual'],
]);
/** SQWRL, and the other extensions of rule editors. */
const EXTENSION = /^(sqwrl|swrlx|swrlm|swrla|temporal|abox|tbox|rbox)$/;
const NAMES = ['iri', 'prefixed', 'word'];

/** The atom or the call that `operator(args)` stands for, in either syntax. */
export function atomOf(operator: Argument, args: readonly Argument[], place: string): Atom | Call {
  const iri = 'term' in operator ? operator.term : '';
  const name = 'name' in operator ? operator.name : '';
  const ofIndividuals = OF_INDIVIDUALS.get(iri.startsWith(owl('')) ? localName(iri) : name);
  if (iri.startsWith(COMMON_PREFIXES.swrlb)) return { builtIn: iri.slice(COMMON_PREFIXES.swrlb.length), args, place };
  if (ofIndividuals) return { builtIn: ofIndividuals, args, place };
  if (isBuiltIn(name) && !ALSO_PROPERTIES.includes(name)) return { builtIn: name, args, place };
  if (iri.startsWith(xsd(''))) throw badInput(`${place}: data ranges such as xsd:${localName(iri)} are not supported`);
  if (adviceKindOf({ predicate: operator }) && args.length === 3) {
    const weight = 'term' in args[2] ? numberOf(args[2].term) : undefined;
    if (weight === undefined || weight < 0 || weight > 10)
      throw badInput(`${place}: its weight must be a number from 0 to 10`);
    return { subject: args[0], predicate: operator, object: args[1], weight, place };
  }
  if (args.length === 1) return { subject: args[0], predicate: { term: rdf('type') }, object: operator, place };
  if (args.length === 2) return { subject: args[0], predicate: operator, object: args[1], place };
  throw badInput(
    `${place}: ${quoted(iri || name)} has ${args.length} arguments; a class has one and a property two, and it is not a supported built-in`,
  );
}

export function ruleOf(name: string, body: readonly (Atom | Call)[], head: readonly (Atom | Call)[]): Rule {
  const misplaced = head.find((atom) => 'builtIn' in atom);
  if (misplaced)
    throw badInput(`${misplaced.place}: a built-in, sameAs or differentFrom can only be in the body of a rule`);
  const facts = (atoms: readonly (Atom | Call)[]) => atoms.filter((atom) => 'predicate' in atom);
  return checkedRule({ name, body: facts(body), calls: body.filter((atom) => 'builtIn' in atom), head: facts(head) });
}

class SwrlParser {
  readonly #declared = new Map<string, string>();

  constructor(
    private readonly tokens: Tokens,
    private readonly namespaceOf: (prefix: string) => string | undefined,
  ) {}

  rules(setName: string): Rule[] {
    const { tokens } = this;
    const rules: Rule[] = [];
    while (!tokens.take('end')) {
      if (/^@?prefix$/i.test(tokens.next.text)) this.#declaration();
      else {
        const name = tokens.take('label')?.text.slice(0, -1) || `${setName} #${rules.length + 1}`;
        const body = this.#atoms();
        tokens.expect('"^" or "->"', 'arrow');
        rules.push(ruleOf(name, body, this.#atoms()));
      }
      tokens.take('.', ';');
    }
    return rules;
  }

  #declaration(): void {
    this.tokens.take('word');
    const prefix = this.tokens.expect('a prefix', 'label');
    const iri = this.tokens.expect('an IRI', 'iri');
    this.#declared.set(prefix.text.slice(0, -1), this.#iri(iri));
  }

  #atoms(): (Atom | Call)[] {
    const { tokens } = this;
    const atoms: (Atom | Call)[] = [];
    do {
      const operator = tokens.expect('the name of a class, a property or a built-in', ...NAMES);
      if (operator.text === 'not') throw badInput(`${operator.place}: negation is not supported`);
      tokens.expect('"("', '(');
      const args = [this.#argument()];
      while (tokens.take(',')) args.push(this.#argument());
      tokens.expect('"," or ")"', ')');
      atoms.push(atomOf(this.#name(operator), args, operator.place));
    } while (tokens.take('and', ','));
    return atoms;
  }

  #argument(): Argument {
    const token = this.tokens.expect('a variable, a name or a value', 'variable', 'number', 'text', ...NAMES);
    const { kind, text, place } = token;
    if (kind === 'variable') return { variable: text.slice(1) };
    if (kind === 'number' && !Number.isFinite(Number(text))) throw badInput(`${place}: ${text} is too large`);
    if (kind === 'number') return { term: literalOf(Number(text)) };
    if (kind !== 'text')
      return text === 'true' || text === 'false' ? { term: literalOf(text === 'true') } : this.#name(token);

    // Other backslashes stay, as patterns are full of them.
    const literal = `"${textOf(text).replace(/\\(["\\])/g, '$1')}"`;
    const datatype = this.tokens.take('datatype') && this.#iri(this.tokens.expect('a datatype', 'iri', 'prefixed'));
    if (languageOf(text)) return { term: `${literal}@${languageOf(text).toLowerCase()}` };
    return { term: datatype && datatype !== xsd('string') ? `${literal}^^${datatype}` : literal };
  }

  #name(token: Token): Argument {
    return token.kind === 'word' ? { name: token.text } : { term: this.#iri(token) };
  }

  #iri({ kind, text, place }: Token): Term {
    if (kind === 'iri' && !isAbsoluteIri(text.slice(1, -1))) throw badInput(`${place}: ${text} is not an absolute IRI`);
    if (kind === 'iri') return text.slice(1, -1);
    const prefix = prefixOf(text) ?? '';
    if (EXTENSION.test(prefix)) throw badInput(`${place}: the built-in ${text} is not supported`);
    const namespace = this.#declared.get(prefix) ?? this.namespaceOf(prefix);
    if (namespace === undefined) throw badInput(`${place}: the prefix ${prefix}: is unknown; declare it with @prefix`);
    return namespace + text.slice(prefix.length + 1);
  }
}

/** SWRL in its written form: `Person(?u) ^ hasProfile(?u, family) -> minSeats(?u, 4)`. */
export const parseSwrl = (setName: string, swrl: string, namespaceOf: (prefix: string) => string | undefined): Rule[] =>
  new SwrlParser(new Tokens(swrl), namespaceOf).rules(setName);
